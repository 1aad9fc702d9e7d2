"""Finds out whether the results of two calls are independent of each other."""

from collections.abc import Callable, Iterator
from typing import Any

from evalcourse.checks.arrays import is_a
from evalcourse.checks.plain import plain, same

# A student's process reports only the key, so it cannot choose what the feedback says.
LEAKS = {
    "changed": "A later call changed the result of an earlier call.",
    "shared": "Two calls returned the very same dict or list, so editing one result edits both.",
    "spoiled": "After an earlier result was edited, the same call gave another result.",
}
_ATOMS = frozenset({str, int, float, bool, type(None)})


def containers(value: Any, depth: int = 3) -> Iterator[Any]:
    """Yield the parts of `value` that can be changed in place."""
    if isinstance(value, dict | list):
        yield value
    elif type(value) is not tuple:
        if is_a(value, "numpy", "ndarray"):
            yield value if value.base is None else value.base
        elif is_a(value, "pandas", "DataFrame", "Series"):
            yield value
    if depth > 1 and isinstance(value, dict | list | tuple):
        for child in value.values() if isinstance(value, dict) else value:
            if type(child) not in _ATOMS:
                yield from containers(child, depth - 1)


def find_leak(earlier: Any, call: Callable[[], Any]) -> tuple[Any, str]:
    """Return what `call` gives after the result `earlier`, and a key of `LEAKS` or nothing."""
    before = plain(earlier)
    result = call()
    if not same(plain(earlier), before):
        return result, "changed"
    held = {id(part): part for part in containers(earlier)}
    if any(id(part) in held for part in containers(result)):
        return result, "shared"
    expected = plain(result)
    parts = [*held.values(), *containers(result)]
    contents = [(part, part.copy()) for part in parts if isinstance(part, dict | list)]
    try:
        for part, _ in contents:
            part.clear()
        is_spoiled = not same(plain(call()), expected)
    finally:
        # Put back, or this one slip would fail every later check too.
        for part, content in contents:
            part.clear()
            (part.extend if isinstance(part, list) else part.update)(content)
    return result, "spoiled" if is_spoiled else ""
