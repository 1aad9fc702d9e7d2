"""Short digests, by which a later run sees what changed. They are stored, so they must stay."""

import hashlib
import json


def digest(*parts: object) -> str:
    return bytes_digest(json.dumps(parts, sort_keys=True).encode("ascii"))


def bytes_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
