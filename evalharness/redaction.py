"""Keep secrets out of reports and messages."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

REDACTED = "[redacted]"

_SECRET_NAME = re.compile(
    r"((^|_)((API|ACCESS|PRIVATE)?KEYS?|(API|AUTH|ACCESS)?TOKEN|PASS|PAT)"
    r"|SECRET(KEY)?|PASS(WORD|WD|PHRASE))\d*(_|$)"
)
# These name data, or say where a secret is, so a model may well give their values.
_ORDINARY_NAME = re.compile(
    r"(^|_)((PARTITION|SORT|RANGE|ROW|FOREIGN|ROUTING|CACHE|OBJECT|PROJECT|PUBLIC)_KEY"
    r"|(BOS|EOS|PAD|STOP)_TOKEN)\d*(_|$)"
    r"|_(FILE|PATH|DIR|NAME|HEADER|TYPE|LIMIT|TTL)$"
)
_SURELY_SECRET_NAME = re.compile("API|ACCESS|PRIVATE|TOKEN|SECRET|PASS")
_PASSWORD_IN_URL = re.compile(r"://[^/@:\s]*:([^/\s]+)@")
# Anything shorter is a placeholder, and would blank out ordinary words.
_SHORTEST_SECRET = 8
_SHORTEST_GENERATED_KEY = 16


def redactor(also: Iterable[str] = (), *, for_outputs: bool = False) -> Callable[[str], str]:
    """Return a function that blanks the environment's keys and passwords, and `also` these.

    In a message, whatever may be a secret goes. An output is evidence, so `for_outputs` spares
    values that are more likely ordinary data.
    """
    found = {*_in_environment(for_outputs), *also}
    secrets = {secret.strip() for secret in found if len(secret.strip()) >= _SHORTEST_SECRET}
    secrets |= {repr(secret)[1:-1] for secret in secrets}  # as a message quotes it
    longest_first = sorted(secrets, key=len, reverse=True)

    def redact(text: str) -> str:
        for secret in longest_first:
            if secret[:_SHORTEST_SECRET] in text:
                text = text.replace(secret, REDACTED)
                for end in range(len(secret) - 1, _SHORTEST_SECRET - 1, -1):  # a shortened quote
                    text = text.replace(f"{secret[:end]}...", f"{REDACTED}...")
        return text

    return redact


def _in_environment(for_outputs: bool) -> Iterator[str]:
    shortest_unsure = _SHORTEST_GENERATED_KEY if for_outputs else 0
    for spelled, value in os.environ.items():
        name = spelled.upper()
        unsure = _PASSWORD_IN_URL.findall(value)
        if _SECRET_NAME.search(name) and not (for_outputs and _ORDINARY_NAME.search(name)):
            if _SURELY_SECRET_NAME.search(name):
                yield value
            else:
                unsure.append(value)
        yield from (secret for secret in unsure if len(secret) >= shortest_unsure)


def split_secrets(url: str) -> tuple[str, tuple[str, ...]]:
    """Return a URL without its login and query, and the secrets that those may hold."""
    parts = urlsplit(url)
    login = (unquote(parts.password or parts.username or ""), parts.password or "")
    public = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    query = [value for name, value in parse_qsl(parts.query) if "version" not in name.lower()]
    return public, (*login, *query)
