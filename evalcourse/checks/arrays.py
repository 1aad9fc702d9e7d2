"""NumPy and pandas values, dates and a few others, taken apart into lists and built again.

`build` may be given forged parts. It makes only the libraries' own types, and nothing that is
much larger than its parts. Neither library is imported until one of its values appears.
"""

import datetime as dt
import math
import re
import sys
from contextlib import suppress
from types import FunctionType
from typing import Any
from zoneinfo import ZoneInfo

MAX_BYTES = 2**24  # of one array or column: two million float64 values
_DTYPE = re.compile(r"[<>|][biufcmMSU][1-9]\d*(\[\w+\])?")
_NULLABLE = re.compile(r"(U?Int|Float)\d+|boolean")
_PYTHON_TYPES: dict[str, Any] = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


class TooLarge(OverflowError):
    """A value cannot be copied. The message says which, for an instructor."""

    def __init__(self, message: str = "a value is too large or too deeply nested") -> None:
        super().__init__(message)


def is_a(value: object, library: str, *names: str) -> bool:
    module = sys.modules.get(library)
    return module is not None and any(
        issubclass(type(value), getattr(module, n, ())) for n in names
    )


def as_python(value: Any) -> Any:
    """Return a NumPy number or text as Python's, and any other value as it is."""
    if not is_a(value, "numpy", "generic"):
        return value
    if value.dtype.kind in "SU":
        return value.item()
    kind = _PYTHON_TYPES.get(value.dtype.kind)
    return kind(value) if kind else value


def take_apart(value: Any) -> list[Any] | None:
    """Return the value's parts, or None for a value of another kind. This may raise TooLarge."""
    if type(value) is FunctionType:  # the commonest by far, as a predictor or an earlier step
        return None
    try:
        return _pandas_parts(value) or _numpy_parts(value) or _standard_parts(value)
    except (TypeError, ValueError, AttributeError, LookupError):
        return None


def _standard_parts(value: Any) -> list[Any] | None:
    kind = type(value)
    if kind is complex:
        return ["complex", value.real, value.imag]
    if kind is slice or (kind is range and not value[MAX_BYTES:]):
        return [kind.__name__, value.start, value.stop, value.step]
    if kind in (dt.date, dt.time, dt.datetime):
        return [kind.__name__, value.isoformat()]
    if kind is dt.timedelta:
        return ["timedelta", value.days, value.seconds, value.microseconds]
    return None


def _numpy_parts(value: Any) -> list[Any] | None:
    if is_a(value, "numpy.ma", "MaskedArray"):
        return ["masked", _array(value.data), _array(sys.modules["numpy.ma"].getmaskarray(value))]
    if is_a(value, "numpy", "generic"):
        return ["scalar", _array(value)]
    if is_a(value, "numpy", "dtype"):
        return ["dtype", _array(sys.modules["numpy"].empty(0, value))]
    return _array(value) if is_a(value, "numpy", "ndarray") else None


def _array(value: Any) -> list[Any]:
    import numpy as np

    array = np.asarray(value)
    if array.nbytes > MAX_BYTES or _extent(array.shape) > MAX_BYTES:
        raise TooLarge(f"an array of shape {array.shape} is larger than {MAX_BYTES >> 20} MB")
    if array.dtype.kind in "OT":
        return ["objects", array.dtype.kind, [*array.shape], array.ravel().tolist()]
    fields = [[name, array.dtype[name].str] for name in array.dtype.names or ()]
    described = fields or array.dtype.str
    packed = array.astype(_dtype(described), copy=False)
    return ["array", described, [*array.shape], packed.tobytes()]


def _pandas_parts(value: Any) -> list[Any] | None:
    pd = sys.modules.get("pandas")
    if pd is None:
        return None
    if is_a(value, "pandas", "DataFrame"):
        columns = [_column(column) for _, column in value.items()]
        return ["frame", _index(value.index), _index(value.columns), columns]
    if is_a(value, "pandas", "Series"):
        return ["series", _index(value.index), value.name, _column(value)]
    if is_a(value, "pandas", "Index"):
        return ["index", _index(value)]
    if is_a(value, "pandas.api.extensions", "ExtensionArray"):
        return ["column", _column(value)]
    if is_a(value, "pandas", "Timestamp", "Timedelta", "Period", "Interval"):
        return ["element", _column(pd.array([value]))]
    return ["missing", value is pd.NA] if value is pd.NA or value is pd.NaT else None


def _index(index: Any) -> list[Any]:
    if is_a(index, "pandas", "RangeIndex") and len(index) <= MAX_BYTES:
        return ["range", index.name, index.start, index.stop, index.step]
    if is_a(index, "pandas", "MultiIndex"):
        levels = [_column(index.get_level_values(n)) for n in range(index.nlevels)]
        return ["levels", [*index.names], levels]
    return ["labels", index.name, _column(index), getattr(index, "freqstr", None)]


def _column(column: Any) -> list[Any]:
    values, dtype = getattr(column, "array", column), column.dtype
    if is_a(dtype, "pandas", "StringDtype"):
        return ["text", dtype.name, _array(values)]
    if is_a(dtype, "numpy", "dtype") or is_a(values, "pandas.arrays", "NumpyExtensionArray"):
        return _array(values)
    if is_a(dtype, "pandas", "CategoricalDtype"):
        return ["category", _array(values.codes), _column(values.categories), bool(values.ordered)]
    if is_a(dtype, "pandas", "DatetimeTZDtype"):
        offset = dtype.tz.utcoffset(None)
        named = offset is None or isinstance(dtype.tz, ZoneInfo)
        zone = str(ZoneInfo(str(dtype.tz))) if named else offset.total_seconds()
        return ["zoned", _array(values.tz_convert(None)), zone]
    if is_a(dtype, "pandas", "PeriodDtype"):
        return ["period", _array(values.asi8), values.freqstr]
    if is_a(dtype, "pandas", "IntervalDtype"):
        return ["interval", _column(values.left), _column(values.right), values.closed]
    if _NULLABLE.fullmatch(dtype.name):
        filled = values.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return ["nullable", _array(filled), _array(values.isna())]
    raise TypeError(dtype)


def build(parts: Any) -> Any:
    """Build the value that `take_apart` gave these parts for, or raise ValueError."""
    try:
        return _build(parts)
    except Exception as error:  # the libraries refuse bad input in many ways
        raise ValueError("these are not the parts of a value") from error


def _build(parts: Any) -> Any:
    match parts:
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["slice", start, stop, step]:
            return slice(start, stop, step)
        case ["range", int(start), int(stop), int(step)]:
            return range(start, stop, step)[:MAX_BYTES]
        case ["date" | "time" | "datetime" as kind, str(text)]:
            return getattr(dt, kind).fromisoformat(text)
        case ["timedelta", int(days), int(seconds), int(microseconds)]:
            return dt.timedelta(days, seconds, microseconds)
        case ["masked", data, mask]:
            from numpy.ma import MaskedArray

            return MaskedArray(_build_array(data), _build_array(mask))
        case ["scalar", ["array", _, [], _] as array]:
            return _build_array(array)[()]
        case ["dtype", array]:
            return _build_array(array).dtype
        case ["array" | "objects", *_]:
            return _build_array(parts)
    import pandas as pd

    match parts:
        case ["frame", index, labels, list(columns)]:
            rows = _build_index(index)
            series = {n: _build_series(rows, column) for n, column in enumerate(columns)}
            frame = pd.DataFrame(series, index=pd.RangeIndex(len(rows)))
            frame.index, frame.columns = rows, _build_index(labels)
            return frame
        case ["series", index, name, column]:
            rows = _build_index(index)
            built = _build_series(rows, column)
            built.index, built.name = rows, name
            return built
        case ["index", index]:
            return _build_index(index)
        case ["column", column]:
            return pd.array(_build_column(column))
        case ["element", column]:
            return pd.array(_build_column(column))[0]
        case ["missing", bool(is_na)]:
            return pd.NA if is_na else pd.NaT
    raise ValueError


def _build_array(parts: Any) -> Any:
    import numpy as np

    match parts:
        case ["objects", "O" | "T" as kind, list(shape), list(items)]:
            flat = np.fromiter(items, object, len(items)).astype(kind)
        case ["array", described, list(shape), bytes(data)] if len(data) <= MAX_BYTES:
            flat = np.frombuffer(data, _dtype(described))
        case _:
            raise ValueError
    if not all(type(n) is int and n >= 0 for n in shape[:65]) or _extent(shape[:65]) > MAX_BYTES:
        raise ValueError
    return flat.reshape(shape).copy()


def _extent(shape: Any) -> int:
    """An array of shape (10**12, 0) holds nothing, but a loop over it would never end."""
    return math.prod(max(length, 1) for length in shape)


def _dtype(described: Any) -> Any:
    """Return the described dtype, and refuse one that holds pointers."""
    fields = [("", described)] if isinstance(described, str) else [*map(tuple, described)]
    if not all(_DTYPE.fullmatch(code) for _, code in fields):
        raise ValueError
    return described if isinstance(described, str) else fields


def _build_series(rows: Any, column: Any) -> Any:
    import pandas as pd

    values = _build_column(column)
    if len(values) != len(rows):
        raise ValueError
    return pd.Series(values, dtype=values.dtype)


def _build_index(parts: Any) -> Any:
    import pandas as pd

    match parts:
        case ["range", name, int(start), int(stop), int(step)]:
            return pd.RangeIndex(start, stop, step, name=name)[:MAX_BYTES]
        case ["levels", list(names), list(levels)]:
            built = [_build_index(["labels", None, level, None]) for level in levels]
            return pd.MultiIndex.from_arrays(built, names=names)
        case ["labels", name, column, str() | None as frequency]:
            values = _build_column(column)
            index = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
            if frequency and values.dtype.kind in "mM":
                with suppress(ValueError):  # a calendar of holidays has no name
                    index.freq = frequency
            return index
    raise ValueError


def _build_column(parts: Any) -> Any:
    import pandas as pd

    match parts:
        case ["text", "str" | "string" as dtype, ["objects", *_] as values]:
            return pd.array(_build_array(values), dtype=dtype)
        case ["category", codes, categories, bool(ordered)]:
            labels = _build_index(["labels", None, categories, None])
            return pd.Categorical.from_codes(_build_array(codes), labels, ordered)
        case ["zoned", values, str() | float() as zone]:
            tz = ZoneInfo(zone) if isinstance(zone, str) else dt.timezone(dt.timedelta(0, zone))
            return pd.array(_build_array(values)).tz_localize("UTC").tz_convert(tz)
        case ["period", ordinals, str(frequency)]:
            return pd.arrays.PeriodArray(_build_array(ordinals), dtype=pd.PeriodDtype(frequency))
        case ["interval", left, right, str(closed)]:
            ends: list[Any] = [_build_column(left), _build_column(right), closed]
            return pd.arrays.IntervalArray.from_arrays(*ends)
        case ["nullable", values, missing]:
            column = pd.array(_build_array(values))
            column[_build_array(missing)] = pd.NA
            return column
    return _build_array(parts)
