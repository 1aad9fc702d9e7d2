"""Inputs to try a function on, each with the words for its kind."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Example:
    args: tuple[Any, ...]
    given: str
    tip: str
    is_valid: bool
    expected: Any = ...  # any result will do


def valid(*args: Any, given: str, tip: str = "", expected: Any = ...) -> Example:
    """Give arguments for which the function must return a result."""
    return Example(args, given, tip, is_valid=True, expected=expected)


def faulty(*args: Any, given: str, tip: str = "") -> Example:
    """Give arguments with exactly one fault, which the function must refuse."""
    return Example(args, given, tip, is_valid=False)
