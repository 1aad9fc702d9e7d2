"""Plain data: what a check sees of a learner's value.

Only the exact types of Python, NumPy and pandas survive, so no method of the learner's runs while
a check compares, and a result that claims to equal everything equals nothing.
"""

import math
import pprint
import sys
from collections.abc import Callable
from typing import Any

from evalcourse.checks.arrays import TooLarge, as_python, is_a
from evalcourse.checks.codec import Codec
from evalcourse.checks.codec import Opaque as Opaque

_COMMON = frozenset({str, int, dict, list, tuple})


def plain(value: object) -> Any:
    """Return a copy made of data and Opaque, in which NumPy's numbers have become Python's."""
    try:
        return Codec().copy(value, python_numbers=True)
    except TooLarge as error:
        return Opaque(f"<{error}>")


def as_arguments(value: object) -> Any:
    """Return a copy in which callables and NumPy's numbers stay as they are, or raise TooLarge."""
    callables: list[Callable[..., Any]] = []

    def export(part: object) -> int | Opaque:
        if not callable(part):
            return Opaque.of(part)
        callables.append(part)
        return len(callables) - 1

    return Codec(export, callables.__getitem__).copy(value)


def same(got: Any, expected: Any) -> bool:
    """Compare plain data, so that True is not 1, 0.1 + 0.2 is 0.3, and NaN is NaN."""
    if type(got) is not type(expected) or type(got) not in _COMMON:
        got, expected = as_python(got), as_python(expected)
        if is_a(expected, "numpy", "ndarray", "generic"):
            return is_a(got, "numpy", "ndarray", "generic") and _same_arrays(got, expected)
        for name in ("DataFrame", "Series", "Index", "Categorical"):
            if is_a(expected, "pandas", name):
                return is_a(got, "pandas", name) and _same_tables(got, expected)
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
        if type(got) is int and abs(got) > 1e300:
            return False
        return math.isclose(got, expected, abs_tol=1e-9) or (got != got and expected != expected)
    if type(expected) is complex and type(got) is complex:
        return same([got.real, got.imag], [expected.real, expected.imag])
    return got is expected or (type(got) is type(expected) and (got == expected) is True)


def _same_arrays(got: Any, expected: Any) -> bool:
    import numpy as np

    kinds = got.dtype.kind + expected.dtype.kind
    if got.shape != expected.shape:
        return False
    is_masked = any(is_a(array, "numpy.ma", "MaskedArray") for array in (got, expected))
    if not is_masked and kinds in ("ff", "if", "uf", "cc"):
        return bool(np.allclose(got, expected, rtol=1e-9, atol=1e-9, equal_nan=True))
    if not is_masked and kinds in ("ii", "bb", "MM", "mm"):
        return bool(np.array_equal(got, expected, equal_nan=True))
    return not {"m", "M"} & {*kinds} and same(got.tolist(), expected.tolist())


def _same_tables(got: Any, expected: Any) -> bool:
    """Labels, their order and the values count. Names and the kind of missing value do not."""
    import pandas as pd

    if got.shape != expected.shape:
        return False
    if not all(map(same, getattr(got, "axes", ()), getattr(expected, "axes", ()))):
        return False
    if got.ndim == 2:
        return all(same(got.iloc[:, n], expected.iloc[:, n]) for n in range(got.shape[1]))
    got, expected = (
        pd.Series(v.to_numpy() if getattr(v, "nlevels", 1) > 1 else v) for v in (got, expected)
    )
    return _same_arrays(got.isna().to_numpy(), expected.isna().to_numpy()) and _same_arrays(
        got.dropna().to_numpy(), expected.dropna().to_numpy()
    )


def preview(value: object, width: int = 120) -> str:
    """Lay a value out for a learner, with its long parts cut short."""
    return pprint.pformat(_shorten(plain(value)), width=width, sort_dicts=False)


def _shorten(value: Any) -> Any:
    if is_a(value, "numpy", "ndarray"):
        with sys.modules["numpy"].printoptions(threshold=50, precision=10):
            return Opaque(repr(value)[:2000])
    if is_a(value, "pandas", "DataFrame", "Series"):
        with sys.modules["pandas"].option_context("display.max_rows", 10, "display.precision", 10):
            return Opaque(repr(value)[:2000])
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
