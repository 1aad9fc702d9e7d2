"""Plain data: what a check sees of a learner's value.

Only exact built-in types survive, so no method of the learner's runs while a check compares,
and a result that claims to equal everything equals nothing.
"""

import math
import numbers
import pprint
import reprlib
from dataclasses import dataclass
from typing import Any

MAX_ITEMS = 200_000
MAX_DEPTH = 40
MAX_TEXT = 1_000_000
MAX_INTEGER_BITS = 10_000


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


class _TooLarge(Exception):
    pass


def plain(value: object, *, keep_callables: bool = False) -> Any:
    """A deep copy made of None, bool, int, float, str, bytes, list, tuple, set, dict and Opaque."""
    items = 0

    def convert(value: Any, depth: int) -> Any:
        nonlocal items
        items += 1
        if items > MAX_ITEMS or depth > MAX_DEPTH:
            raise _TooLarge
        kind = type(value)
        if kind is dict and depth < MAX_DEPTH and _is_flat(value):
            items += 2 * len(value)
            if items > MAX_ITEMS:
                raise _TooLarge
            return value.copy()
        if value is None or kind is bool or kind is float or kind is Opaque:
            return value
        if issubclass(kind, (str, bytes)):
            text = str.__str__(value) if issubclass(kind, str) else bytes.__bytes__(value)
            if len(text) > MAX_TEXT:
                raise _TooLarge
            return text
        if issubclass(kind, dict):
            return {key(k, depth + 1): convert(v, depth + 1) for k, v in value.items()}
        if issubclass(kind, list):
            return [convert(item, depth + 1) for item in value]
        if issubclass(kind, tuple):
            return tuple(convert(item, depth + 1) for item in value)
        if issubclass(kind, (set, frozenset)):
            return {key(item, depth + 1) for item in value}
        if kind is int or issubclass(kind, numbers.Integral):
            if int(value).bit_length() > MAX_INTEGER_BITS:
                raise _TooLarge
            return int(value)
        if issubclass(kind, numbers.Real):
            return float(value)
        if callable(value):
            return value if keep_callables else Opaque(getattr(value, "__name__", kind.__name__))
        return Opaque(reprlib.repr(value))

    def key(value: object, depth: int) -> Any:
        converted = convert(value, depth)
        try:
            hash(converted)
        except TypeError:
            return Opaque(reprlib.repr(converted))
        return converted

    try:
        return convert(value, 0)
    except _TooLarge:
        return Opaque("<a value too large or too deeply nested to look at>")


def _is_flat(row: dict[Any, Any]) -> bool:
    """Most of what checks handle is rows of short values, which are quick to copy whole."""
    for key, value in row.items():
        if type(key) is not str or len(key) > MAX_TEXT:
            return False
        kind = type(value)
        if kind is str:
            if len(value) > MAX_TEXT:
                return False
        elif kind is int:
            if value.bit_length() > MAX_INTEGER_BITS:
                return False
        elif kind is not bool and kind is not float and value is not None:
            return False
    return True


def same(got: Any, expected: Any) -> bool:
    """Equality for plain data in which True is not 1, and 0.1 + 0.2 is 0.3."""
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key]) for key in expected)
        )
    if isinstance(expected, list | tuple):
        return (
            type(got) is type(expected)
            and len(got) == len(expected)
            and all(map(same, got, expected))
        )
    if type(expected) is float and type(got) in (int, float):
        return abs(got) < 1e300 and math.isclose(got, expected, abs_tol=1e-9)
    return type(got) is type(expected) and bool(got == expected)


def preview(value: object, width: int = 120) -> str:
    """A value as a learner should see it: laid out, with long parts cut short."""
    return pprint.pformat(_shorten(plain(value)), width=width, sort_dicts=False)


def _shorten(value: Any) -> Any:
    if isinstance(value, str | bytes) and len(value) > 80:
        return Opaque(f"{value[:24]!r}... ({len(value):,} characters)")
    if isinstance(value, str):
        return Opaque(repr(value))  # pprint would fold it over several lines
    if isinstance(value, dict):
        kept = {_shorten(key): _shorten(value[key]) for key in list(value)[:10]}
        return kept | ({Opaque("..."): Opaque(f"{len(value):,} in all")} if len(value) > 10 else {})
    if isinstance(value, list | tuple):
        if len(value) > 10:
            value = type(value)([*value[:2], Opaque(f"... ({len(value):,} in all)")])
        return type(value)(map(_shorten, value))
    return value
