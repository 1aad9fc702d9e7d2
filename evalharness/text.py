"""Small operations on text that several parts share."""

import hashlib
import json
import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalharness.errors import HarnessError
from evalharness.textfiles import decode_text, encoding_notes

ENCODING_OPTION = "evalharness --encoding cp1250 COMMAND ..."
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def parse_json(text: str) -> Any:
    """Parse JSON, and refuse what Python would let through: NaN, infinity and repeated keys."""
    try:
        return _STRICT_JSON.decode(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} occurs twice in one object")
        found[key] = value
    return found


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError(f"{literal} is not a finite number")
    return number


_STRICT_JSON = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_constant=_finite, parse_float=_finite
)


def content_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode("ascii")).hexdigest()


def json_bytes(value: object) -> bytes:
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    # A lone surrogate has no UTF-8; this writes it as the escape that JSON has for it.
    return text.encode("utf-8", "backslashreplace")


def read_text(path: Path, what: str) -> str:
    """Read a user's file in any encoding. `what` names it in the message when that fails."""
    try:
        text, encoding = decode_text(path.read_bytes())
    except OSError as error:
        raise HarnessError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except ValueError as error:
        raise HarnessError(f"Cannot read the {what} {path}: {error}.") from error
    for note in encoding_notes(f"The {what} {path}", text, encoding, ENCODING_OPTION):
        print(f"Note: {note}", file=sys.stderr)
    return re.sub(r"\r\n?", "\n", text)


def printable(text: str) -> str:
    """Spell out control characters, so that nobody's text can steer a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)


def shorten(text: str, limit: int = 80) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def quoted(text: str, limit: int = 80) -> str:
    """Quote a value with its white space and hidden characters visible: they may be the fault."""
    return repr(text if len(text) <= limit else text[: limit - 3] + "...")


def token_count(value: object) -> int | None:
    """Servers also send counts as "3" or 3.0. Anything else is unknown."""
    found = re.fullmatch(r"([0-9]{1,15})(?:\.0*)?", str(value).strip())
    return int(found[1]) if found else None


def some_of(names: Sequence[str], limit: int = 10) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def percent(rate: float) -> str:
    """Never round to a flawless 100% or a hopeless 0%."""
    if 0 < rate < 0.001 or 0.999 < rate < 1:
        return "<0.1%" if rate < 0.5 else ">99.9%"
    return f"{rate:.1%}".replace(".0%", "%")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
