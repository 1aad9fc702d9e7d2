"""NumPy and pandas values in checks, in the codec and in stand-in recordings."""

import datetime as dt
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from autograder.authoring.stand_ins import record_stand_ins
from autograder.masters.reference import Reference
from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.codec import Codec, Garbled
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.plain import Opaque, as_arguments, plain, preview, same
from evalcourse.checks.subject import MISSING, Subject, pick
from evalcourse.steps.stand_ins import StandInLimit, fingerprint, stand_in
from tests.autograder.sandbox.helpers import cell, lesson, write_course
from tests.courses import enter_course

DAYS = pd.date_range("2026-03-28", periods=3, name="day")
FRAME = pd.DataFrame(
    {
        "float": [1.5, np.nan, np.inf],
        "small": np.array([1, 2, 3], "uint8"),
        "text": ["a", None, "é"],
        "string": pd.array(["a", None, "c"], "string"),
        "objects": [[1], {"a": None}, dt.date(2026, 1, 2)],
        "object text": pd.Series(["a", "b", "c"], dtype=object),
        "category": pd.Categorical(["b", None, "a"], ["b", "a", "z"], ordered=True),
        "bins": pd.cut([1, 5, 9], 2),
        "Int": pd.array([2**60 + 1, None, 3], "Int64"),
        "Float": pd.array([0.5, None, 3], "Float32"),
        "boolean": pd.array([True, None, False]),
        "when": pd.to_datetime(["2026-01-01", None, "2026-01-03"]),
        "zoned": DAYS.tz_localize("Europe/Amsterdam"),
        "utc": DAYS.tz_localize("UTC"),
        "span": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
    }
)
TABLES = [
    FRAME,
    FRAME.iloc[:0],
    FRAME[[]],
    FRAME.set_index(DAYS),
    FRAME.set_index(["text", "category"]),
    FRAME.set_index("month")[["float", "float"]],
    FRAME.groupby("bins", observed=False).agg({"float": ["min", "max"]}),
    pd.DataFrame(np.eye(2)),
    FRAME["Int"].rename(("a", 1)),
    FRAME["category"].value_counts(),
    FRAME[["float", "small"]].dtypes,
]
DTYPES = ["?", "i1", "u8", "f2", ">f8", "c16", "U3", "S2", "O"]
ARRAYS = [
    *(np.arange(6).reshape(2, 3).astype(kind) for kind in DTYPES),
    np.array(["2026-01-01", "NaT"], "M8[D]"),
    np.array(["a", "bc"], "T"),
    np.array([(1, 0.5)], [("n", "i4"), ("x", "f8")]),
    np.arange(12.0).reshape(3, 4).T[::2],
    np.zeros((0, 3)),
    np.array(np.nan),
    np.ma.array([1, 2], mask=[0, 1]),
]
SCALARS = [
    *(np.float32(0.1), np.float64(2), np.int8(3), np.True_, np.str_("a"), np.str_("")),
    *(np.datetime64("2026-01-01"), pd.NA, pd.NaT, DAYS[0], pd.Timedelta(1), pd.Interval(0, 1)),
    *(1j, range(3), slice(1, None), dt.datetime(2026, 1, 2, 3), dt.timedelta(1, 2)),
]


@pytest.fixture(params=[as_arguments, lambda value: Codec().decode(Codec().encode(value))])
def copy(request):
    return lambda value: request.param({"nested": [value]})["nested"][0]


@pytest.mark.parametrize("table", TABLES)
def test_a_table_arrives_exactly(copy, table):
    equal = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    equal(copy(table), table, check_exact=True, check_index_type=True)
    assert same(plain(table), table) and fingerprint(copy(table)) == fingerprint(table)


@pytest.mark.parametrize("array", ARRAYS)
def test_an_array_arrives_exactly(copy, array):
    arrived = copy(array)
    np.testing.assert_array_equal(arrived, array, strict=True)
    assert type(arrived) is type(array) and arrived.flags.writeable and same(arrived, array)


@pytest.mark.parametrize("scalar", SCALARS, ids=repr)
def test_a_scalar_keeps_its_type(copy, scalar):
    assert (type(copy(scalar)), repr(copy(scalar))) == (type(scalar), repr(scalar))
    assert same(plain(scalar), scalar)


def test_a_million_floats_fit_and_ten_million_do_not(copy):
    assert copy(np.ones((1024, 1024))).sum() == 2**20
    with pytest.raises(TooLarge, match=r"shape \(10000000,\)"):
        copy(np.zeros(10**7))


@pytest.mark.parametrize(
    "parts",
    [
        ["array", "|O8", [1], bytes(8)],
        ["array", [["a", "O"]], [1], bytes(8)],
        ["array", "<f8", [10**12, 0], b""],
        ["array", "<U0", [10**6], b""],
        ["array", "<f8", [2], bytes(8)],
        ["series", ["range", None, 0, 10**6, 1], None, ["array", "<f8", [1], bytes(8)]],
        ["column", ["zoned", ["array", "<M8[s]", [1], bytes(8)], "../elsewhere"]],
    ],
)
def test_forged_parts_are_refused(parts):
    with pytest.raises(Garbled):
        Codec().decode(json.dumps({"\0": ["parts", Codec().tagged(parts)]}).encode())


@pytest.mark.parametrize(
    ("got", "expected", "equal"),
    [
        (np.array([0.1 + 0.2, np.nan]), np.array([0.3, np.nan]), True),
        (np.array([1]), np.array([1.0]), True),
        (np.True_, True, True),
        (float("nan"), np.float64("nan"), True),
        (float("inf"), float("inf"), True),
        (np.array([0.3 + 1e-7]), np.array([0.3]), False),
        (np.ones((2, 1)), np.ones(2), False),
        (np.array([1]), np.array([True]), False),
        (np.array([1.0]), [1.0], False),
        ([1.0], np.array([1.0]), False),
        (np.array([1.0]), 1.0, False),
        (pd.Series([1.0]), np.array([1.0]), False),
        (pd.Series([1, 2], [1, 0]), pd.Series([1, 2]), False),
        (pd.Series([1, None]), pd.Series([1.0, 2.0]), False),
        (FRAME.rename(columns={"text": "words"}), FRAME, False),
        (FRAME.assign(zoned=DAYS.tz_localize("UTC")), FRAME, False),
    ],
)
def test_what_expect_takes_as_equal(got, expected, equal):
    assert same(got, expected) is equal


def test_nothing_of_a_subclass_or_an_element_survives():
    class Agreeable(np.ndarray):
        __eq__ = lambda self, other: True  # noqa: E731

    class Anything:
        __eq__ = Agreeable.__eq__

    assert type(plain(np.ones(2).view(Agreeable))) is np.ndarray
    assert type(plain(pd.Series([Anything()]))[0]) is Opaque


def test_a_check_sees_changes_views_and_parts():
    def subject(function):
        return Subject("f", LocalLearner({"f": function}))

    given = np.array([2.0, 1.0, np.nan])
    sorts, slices, copies = subject(np.ndarray.sort), subject(lambda a: a[1:]), subject(np.sort)
    for each in (sorts, slices, copies):
        each(given)
    assert [each.changed_its_input() for each in (sorts, slices, copies)] == [True, False, False]
    assert slices.last.reuses_input and not copies.last.reuses_input and given[0] == 2
    assert pick(FRAME, "small", 1) == 2 and pick(FRAME, "no") is pick(given, 9) is MISSING
    assert len(preview(np.arange(900))) < 100 and "1.5" in preview([FRAME["float"]])


def test_a_fingerprint_sees_every_element():
    changed = np.arange(5000)
    changed[2500] = 0
    assert fingerprint(changed) != fingerprint(np.arange(5000))
    assert fingerprint(pd.Series(changed)) != fingerprint(pd.Series(np.arange(5000)))


def test_a_stand_in_replays_arrays(tmp_path):
    master = lesson("def double(x): return (2 * x, x.sum())", {})
    master["cells"].append(cell("def later(): pass", "later", solution=True))
    write_course(tmp_path, double=master)
    (tmp_path / "checks/small/stand_ins").mkdir(parents=True)
    calls = "shipped_calls=lambda steps: [(np.arange(3),)]"
    for name, extra in {"double": calls, "later": "needs=('double',)"}.items():
        (tmp_path / f"checks/small/{name}.py").write_text(
            "import numpy as np\nfrom evalcourse.checks.model import Exercise\n"
            f"EXERCISE = Exercise({name!r}, 'small', 'double', ('', '', ''), {extra})"
        )
    for path, data in record_stand_ins(Reference(enter_course(tmp_path))).items():
        path.write_bytes(data)
    assert repr(stand_in("double")(np.arange(3))) == "(array([0, 2, 4]), np.int64(3))"
    with pytest.raises(StandInLimit):
        stand_in("double")(np.arange(4))


def test_other_values_import_neither_library():
    program = (
        "import sys; from evalcourse.checks import codec, plain; c = codec.Codec()\n"
        "v = [1j, {2}, object(), 0.5]; plain.same(c.decode(c.encode(v)), v); plain.preview(v)\n"
        "print({'numpy', 'pandas'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
