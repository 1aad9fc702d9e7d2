"""The one way to copy a value, within a process or as JSON to another.

A copy holds only the exact types of Python, NumPy and pandas, so it is the same on both sides of
the sandbox, and reading one runs nobody's code. Tags stand for what JSON lacks.
"""

import base64
import numbers
import reprlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from json import JSONDecoder, JSONEncoder  # by name, since a student's cell may change the module
from typing import Any, NamedTuple

from evalcourse.checks.arrays import TooLarge, as_python, build, take_apart


class _Limits(NamedTuple):
    items: int
    depth: int
    array_bytes: int


MAX_BYTES = 48 * 2**20
_OF_VALUE = _Limits(200_000, 40, 32 * 2**20)
_OF_MESSAGE = _Limits(1_000_000, 60, MAX_BYTES)
_MAX_INTEGER_BITS = 10_000
_MAX_EQUAL_HASHES = 100
_TAG = "\0"
_ATOMS = frozenset({str, bool, float, type(None)})
_CONTAINERS = (dict, list, tuple, set)
_to_json = JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Garbled(Exception):
    """These bytes were not written by a Codec."""


@dataclass(frozen=True)
class Opaque:
    """This stands for a value that is not plain data."""

    description: str
    is_error: bool = False

    @classmethod
    def of(cls, value: object) -> "Opaque":
        if callable(value):
            return cls(str(getattr(value, "__name__", type(value).__name__)))
        return cls(reprlib.repr(value), issubclass(type(value), BaseException))

    def __repr__(self) -> str:
        return self.description


class Codec:
    """What is not data is written as whatever `export` makes of it, and `adopt` reads that back."""

    def __init__(
        self, export: Callable[[Any], Any] = Opaque.of, adopt: Callable[[Any], Any] = Opaque.of
    ) -> None:
        self._export, self._adopt = export, adopt

    def copy(self, value: object, *, python_numbers: bool = False) -> Any:
        """Return what `decode` would make of the encoded value, or raise TooLarge."""
        return self._convert(value, self._rebuild, _OF_VALUE, python_numbers)

    def tagged(self, message: object) -> Any:
        """Return the message in a form that the json module can write, or raise TooLarge."""
        return self._convert(message, _tag, _OF_MESSAGE, python_numbers=False)

    def encode(self, message: object) -> bytes:
        data = _to_json(self.tagged(message)).encode("utf-8", "surrogatepass")
        _check_size(data)
        return data

    def decode(self, data: bytes) -> Any:
        def untag(found: dict[str, Any]) -> Any:
            return self._rebuild(*found[_TAG]) if _TAG in found else found

        try:
            _check_size(data)
            return JSONDecoder(object_hook=untag).decode(data.decode("utf-8", "surrogatepass"))
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
            raise Garbled from error

    def _convert(
        self, whole: object, wrap: Callable[[str, Any], Any], limits: _Limits, python_numbers: bool
    ) -> Any:
        """Whatever JSON lacks is handed to `wrap`, as a tag and its converted content."""
        items_left, max_depth, bytes_left = limits

        def convert(value: Any, depth: int) -> Any:
            nonlocal items_left
            kind = type(value)
            if kind in _ATOMS or (kind is int and value.bit_length() <= _MAX_INTEGER_BITS):
                return value
            if kind not in _CONTAINERS:
                return convert_other(as_python(value) if python_numbers else value, depth)
            items_left -= len(value)
            depth += 1
            if items_left < 0 or depth > max_depth:
                raise TooLarge
            if kind is not dict:
                parts = [part if type(part) is str else convert(part, depth) for part in value]
                return parts if kind is list else wrap(kind.__name__, parts)
            is_flat = True
            for key, part in value.items():
                if type(key) is not str or key == _TAG:
                    return wrap("dict", [convert([*pair], depth) for pair in value.items()])
                if type(part) not in _ATOMS:
                    is_flat = False
            return value.copy() if is_flat else {k: convert(v, depth) for k, v in value.items()}

        def convert_other(value: Any, depth: int) -> Any:
            nonlocal bytes_left
            kind = type(value)
            if kind is Opaque:
                return wrap("opaque", [str(value.description), bool(value.is_error)])
            if parts := take_apart(value):
                with suppress(ValueError):  # the library cannot build it again
                    return wrap("parts", convert(parts, depth))
            if issubclass(kind, bytes):
                if (bytes_left := bytes_left - len(value)) < 0:
                    raise TooLarge
                return wrap("bytes", bytes.__bytes__(value))
            if (base := _as_base_type(value)) is not None:
                return convert(base, depth)
            reference = self._export(value)
            if type(reference) is Opaque:
                return convert(reference, depth)
            return wrap("object", convert(reference, depth))

        return convert(whole, 0)

    def _rebuild(self, tag: str, content: Any) -> Any:
        match tag, content:
            case "tuple", list():
                return tuple(content)
            case "set", list():
                return set(_as_keys(content))
            case "dict", list():
                keys = _as_keys([key for key, _ in content])
                return dict(zip(keys, (value for _, value in content), strict=True))
            case "bytes", str() | bytes():
                return base64.b64decode(content) if isinstance(content, str) else content
            case "opaque", [str(description), bool(is_error)]:
                return Opaque(description[:1000], is_error)
            case "parts", _:
                return build(content)
            case "object", _:
                return self._adopt(content)
        raise ValueError("unknown tag")


def _tag(tag: str, content: Any) -> dict[str, Any]:
    return {_TAG: [tag, base64.b64encode(content).decode("ascii") if tag == "bytes" else content]}


def _as_base_type(value: Any) -> Any:
    """Return the data of a subclass without its methods, or None if the value is not data."""
    kind = type(value)
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, numbers.Integral):
        if int(value).bit_length() > _MAX_INTEGER_BITS:
            raise TooLarge
        return value if isinstance(value, bool) else int(value)
    if issubclass(kind, numbers.Real):
        return float(value)
    if issubclass(kind, frozenset):
        return set(value)
    return next((base(value) for base in _CONTAINERS if issubclass(kind, base)), None)


def _check_size(data: bytes) -> None:
    # Millions of empty lists are short on the wire and huge in memory.
    most = _OF_MESSAGE.items
    if len(data) > MAX_BYTES or (len(data) > most and sum(map(data.count, b",[{")) > 2 * most):
        raise TooLarge


def _as_keys(keys: list[Any]) -> list[Any]:
    hashes = set()
    for at, key in enumerate(keys):
        try:
            hashes.add(str(hash(key)))
        except TypeError:  # such as a frozenset, which has become a set
            keys[at] = Opaque.of(key)
            hashes.add(keys[at].description)
    # Keys that share one hash would keep the receiver busy for quadratic time.
    if len(keys) - len(hashes) > _MAX_EQUAL_HASHES + len(keys) // 100:
        raise TooLarge("too many keys have one hash")
    return keys
