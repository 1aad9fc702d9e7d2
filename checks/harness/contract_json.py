"""A JSON parser that refuses what two programs could read differently."""

import re
import sys
from typing import Any

from evalharness.text import parse_json

MAX_BYTES = 4096
MAX_DEPTH = 8


def parse_contract_json(text: object) -> dict[str, Any]:
    """Return the JSON object in `text`, or raise ValueError.

    Refused: a non-string, more than 4,096 UTF-8 bytes, bad syntax, a repeated key, NaN or
    Infinity, a number that overflows a float, a lone surrogate, more than eight nested
    containers, and a top level that is not an object.
    """
    if not isinstance(text, str):
        raise ValueError(f"the reply must be a string, not {type(text).__name__}")
    _inspect(text)
    if len(text.encode()) > MAX_BYTES:
        raise ValueError(f"the reply is longer than {MAX_BYTES:,} bytes")
    value = parse_json(text)
    if not isinstance(value, dict):
        raise ValueError("the top level of the reply must be a JSON object")
    _inspect(value)
    return value


def _inspect(value: object, depth: int = 1) -> None:
    if isinstance(value, str) and re.search(r"[\ud800-\udfff]", value):
        raise ValueError("the reply holds a lone surrogate, which is not valid text")
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        raise ValueError("the reply holds an integer that is not a finite number as a float")
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise ValueError(f"the reply is nested too deeply: more than {MAX_DEPTH} containers")
        for child in [*value, *value.values()] if isinstance(value, dict) else value:
            _inspect(child, depth + 1)
