"""The forms that a type takes. Each comes with the words by which a message names it."""

from collections.abc import Callable
from functools import partial
from inspect import isclass, isroutine
from types import MethodType
from typing import Any

Function = Callable[..., Any]
Forms = list[tuple[Any, str]]


class _Model:
    def __init__(self, function: Function) -> None:
        self._function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)


class _EmptyModel(_Model):
    def __len__(self) -> int:
        return 0


class ServiceError(Exception):
    """This is an exception such as a library would define."""


CALLABLES: dict[str, Callable[[Function], Function]] = {
    "a function": lambda function: function,
    "a `functools.partial`": partial,
    "an object with `__call__`": _Model,
    "a bound method": lambda function: _Model(function).__call__,
    "a callable object of length 0": _EmptyModel,
}
EXCEPTIONS: Forms = [
    (RuntimeError(), "an exception without arguments"),
    (ServiceError("no reply"), "an exception of a library's own class"),
    (Exception("no reply"), "a plain Exception"),
    (KeyError(429), "an exception that holds a number"),
    (ValueError("no reply"), "a ValueError"),
    (TypeError("no reply"), "a TypeError"),
    (OSError("no reply"), "an OSError"),
    (AssertionError("no reply"), "an AssertionError"),
    (StopIteration("no reply"), "a StopIteration"),
]
NOT_TEXT: Forms = [
    (None, "None"),
    (7, "a number"),
    (0, "the number 0"),
    (0.5, "a float"),
    (True, "a boolean"),
    (b"abc", "bytes"),
    (("abc",), "a tuple"),
    (["abc"], "a list"),
    ({"abc": 1}, "a dict"),
]
NOT_TEXT_KEYS: Forms = [form for form in NOT_TEXT if not isinstance(form[0], list | dict)]
BLANK: Forms = [
    ("", "empty text"),
    (" ", "a single space"),
    ("\t\r\n\v\f", "nothing but tabs and line breaks"),
    ("\u00a0\u2003", "nothing but whitespace from outside ASCII"),
]
AWKWARD_TEXT: Forms = [
    ("  two  words ", "text with spaces around it"),
    ("MiXed Case", "text in mixed case"),
    ("one\r\n\ttwo\n", "text with line breaks"),
    ("\n\nthree", "text that starts with a line break"),
    ("\"a\" 'b' \\n {c} %s <d>", "text with quotes, braces and a backslash"),
    ("cafe\u0301 ﬁ ß 語 😀", "text that is not plain ASCII"),
    ("?", "text of one punctuation mark"),
    ("0", "text that looks like a number"),
    ("None", "text that looks like None"),
]


def callables(function: Function) -> Forms:
    """Return `function` in every form. A partial and an object have no `__name__`."""
    return [(wrap(function), words) for words, wrap in CALLABLES.items()]


def form_of(function: Function) -> str:
    """Return its key in `CALLABLES`, by which another process gives its copy the same form."""
    if isinstance(function, partial):
        return "a `functools.partial`"
    if isinstance(function, _EmptyModel):
        return "a callable object of length 0"
    if isinstance(function, MethodType):
        return "a bound method"
    return "a function" if isroutine(function) or isclass(function) else "an object with `__call__`"


def near_misses(word: str) -> Forms:
    """Return texts that a careless comparison takes for `word`, which has two letters or more."""
    return [
        (word.swapcase(), "in other letter case"),
        (word[0].swapcase() + word[1:], "in other letter case"),
        (f" {word}", "with a space before it"),
        (f"{word} ", "with a space after it"),
        (f"{word}\n", "with a line break after it"),
        (word[:-1], "without its last letter"),
        (word[1:], "without its first letter"),
        (f"{word}s", "with a letter added"),
    ]
