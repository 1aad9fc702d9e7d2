"""Follow-up 3: the rules of the paired comparison."""

import math
from collections.abc import Sequence
from typing import Any

from evalcourse.checks.forms import near_misses
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview, same
from evalcourse.checks.subject import Subject, pick

from .earlier_results import expect_own_result

Report = dict[str, Any]
Counts = Sequence[tuple[int, int]]  # cases gained, and cases lost
ALPHA = 0.05
PLAIN: Counts = ((12, 1), (1, 12), (3, 1), (1, 3), (6, 0), (0, 6), (5, 0), (0, 5), (4, 4), (0, 0))
# Their p-values lie so close to 0.05, on either side, that rounding changes the verdict.
CLOSE: Counts = ((13, 4), (4, 13), (22, 10), (10, 22), (42, 25), (150, 117), (188, 229))
TOSS = "Toss only the changed cases, sum from 0 up to and including k, and do not round."
EXACT = "Use the exact formula, uncut, and keep to Python's whole numbers until the one division."
P_VALUES: Sequence[tuple[int, int, float, str, str]] = (
    (3, 1, 0.625, "a few changed cases", TOSS),
    (5, 0, 0.0625, "gains without a loss", TOSS),
    (1, 7, 0.0703125, "more losses than gains", TOSS),
    (0, 2, 0.5, "losses without a gain", TOSS),
    (1, 0, 1.0, "a single changed case", TOSS),
    (13, 4, 0.049041748046875, "a p-value with many decimals", TOSS),
    (45, 1, 1.3358203432289883e-12, "a very small p-value", "Do not round it or cut it off."),
    (40, 30, 0.2819789217936561, "seventy changed cases", EXACT),
    (0, 200, 1.2446030555722283e-60, "an extremely small p-value", EXACT),
    (580, 520, 0.07520553360263939, "more than a thousand changed cases", EXACT),
    (1000, 100, 2.3274498138259826e-187, "a thousand gains and far fewer losses", EXACT),
)

EXERCISE = Exercise(
    "paired_comparison",
    hints=(
        "Turn each report's rows into a dict from `id` to `correct`. Then the order no longer "
        "matters, and comparing the two sets of keys tells you whether to refuse.",
        "Only the changed cases are tossed: `n` is `gained + lost`. For 3 gained and 1 lost, the "
        "tail is `comb(4, 0) + comb(4, 1)`, 5 of the 16 outcomes, and the p-value is 0.625.",
        "`range(k + 1)` includes `k`. When gained equals lost the two tails overlap, so doubling "
        "gives more than 1: that is what `min(1, ...)` is for. It also covers `n = 0`.",
    ),
)


def report(marks: str, ids: Sequence[str] = (), split: str = "test") -> Report:
    """Make a row for each mark: + is right, - is wrong and x is invalid."""
    rows = [
        {"id": name, "group": "typo", "valid": mark != "x", "correct": mark == "+"}
        for name, mark in zip(ids or [f"c{n}" for n in range(len(marks))], marks, strict=True)
    ]
    # Equal in two reports but never the same object, as when they are read from files.
    return {"split": split.upper().lower(), "rows": rows}


def reports(gained: int, lost: int, steady: str = "+-") -> tuple[Report, Report]:
    return report("-" * gained + "+" * lost + steady), report("+" * gained + "-" * lost + steady)


def counts_in(result: Any) -> dict[str, Any]:
    return {key: pick(result, key) for key in ("gained", "lost")}


@EXERCISE.rule("counts")
def four_keys(compare: Subject, examples: Counts = PLAIN) -> None:
    """Return a dict with exactly the keys `gained`, `lost`, `p_value` and `verdict`."""
    compare(*reports(3, 1), given="comparable reports")
    for counts in examples:
        seen = compare.observe(*reports(*counts))
        if not seen.raised:  # a crash on these counts is charged under rule 4 or 5
            keys = set(seen.value) if isinstance(seen.value, dict) else None
            is_complete = keys == {"gained", "lost", "p_value", "verdict"}
            assert is_complete, "Return a dict with exactly the four keys, whatever the counts."
    for earlier, later in (((3, 1), (1, 3)), ((3, 1), (3, 1)), ((0, 0), (0, 0))):
        expect_own_result(compare, reports(*earlier), reports(*later))


@EXERCISE.rule("counts")
def gained_and_lost(compare: Subject) -> None:
    """`gained` is the number of cases that are `correct` in `after` but not in `before`. `lost` is
    the number for which it is the other way round."""
    for before, after, gained, lost in (
        ("-x-++-x", "+++x+x-", 3, 1),
        ("+++-x+", "-x-+x+", 1, 3),
        ("+-", "-+", 1, 1),
        ("xxx", "+++", 3, 0),
        ("+", "x", 0, 1),
        ("+-x", "+x-", 0, 0),
    ):
        if gained == lost == 0 and compare.observe(report(before), report(after)).raised:
            continue  # charged under rule 5
        got = counts_in(compare(report(before), report(after), given="comparable reports"))
        message = "Count the cases whose `correct` changed, each way. Invalid is not correct."
        if gained != lost and got == {"gained": lost, "lost": gained}:
            message = "Gained and lost are swapped: a gained case is one that `after` gets right."
        compare.expect(got, {"gained": gained, "lost": lost}, message, part="counts")


@EXERCISE.rule("pairs")
def paired_by_id(compare: Subject, old: str = "++---+x-", new: str = "+++--+-+") -> None:
    """Rows are paired by `id`. They may stand in any order."""
    before, after = report(old), report(new)
    # The function's own result is the yardstick, so that a slip in counting is not charged again.
    expected = compare(before, after, given="comparable reports")
    assert compare(after, before) != expected, "Your result does not depend on the rows."
    alike = ["t10", "t1", "T1", "t01", "t", "t1 ", "1", "d1", *map(str, range(8, len(old)))]
    turned = before | {"rows": before["rows"][3:] + before["rows"][:3]}
    regrouped = after | {"rows": [row | {"group": "direct"} for row in after["rows"]]}
    for first, second, given in (
        (before, after | {"rows": after["rows"][::-1]}, "the same cases in another order"),
        (turned, after, "a first report in another order"),
        (report(old, alike), report(new, alike), "ids that look alike"),
        (before, regrouped, "cases that moved to another group"),
    ):
        message = f"Your result changes on {given}. Pair the rows by id, exactly as it is."
        compare.expect(compare(first, second, given=given), expected, message)


@EXERCISE.rule("p_value")
def exact_sign_test(compare: Subject, examples: Sequence[Any] = P_VALUES) -> None:
    """With `n = gained + lost` and `k` the smaller of the two, `p_value` is `2 * (comb(n, 0) + ...
    + comb(n, k)) / 2**n`, not rounded."""
    for gained, lost, p_value, given, tip in examples:
        got = pick(compare(*reports(gained, lost), given=given, tip=tip), "p_value")
        # `same` alone would take every very small p-value for zero.
        if not (same(got, p_value) and math.isclose(got, p_value, rel_tol=1e-6)):
            if got == p_value / 2:
                tip = "That is one tail. The change could have gone either way, so double it."
            message = f"Your p-value is wrong for {given}. {tip}"
            compare.fail(message, repr(p_value), got=preview(got), part="p_value")


@EXERCISE.rule("p_limit")
def at_most_one(compare: Subject, ties: Sequence[int] = (2, 0, 1, 25)) -> None:
    """Where that formula gives more than 1, `p_value` is 1. That includes two reports in which no
    case changed."""
    message = "When as many cases are lost as gained, or none changed, the p-value is 1."
    for tie, steady in [*((tie, "+-") for tie in ties), (0, "+"), (0, "xx"), (3, "")]:
        given = "as many gains as losses" if tie else "reports in which no case changed"
        got = pick(compare(*reports(tie, tie, steady), given=given), "p_value")
        compare.expect(got, 1.0, message, part="p_value")
    assert pick(compare(*reports(9, 1)), "p_value") != 1, "Your p-value is 1 whatever the counts."


@EXERCISE.rule("verdict")
def verdict_by_p_value(compare: Subject, examples: Counts = (*PLAIN, *CLOSE)) -> None:
    """`verdict` is `"unclear"` unless `p_value` is below {ALPHA}. Then it is `"better"` if more
    cases were gained than lost, and `"worse"` if more were lost."""
    for gained, lost, steady in [*((*counts, "+-") for counts in examples), (7, 0, "+-" * 100)]:
        # The function's own p-value decides. A slip in that, or a crash, is rule 4's or 5's.
        seen = compare.observe(*reports(gained, lost, steady))
        p_value, verdict = pick(seen.value, "p_value"), pick(seen.value, "verdict")
        if isinstance(p_value, int | float) and p_value >= ALPHA:
            message = f"Unless the p-value is below {ALPHA}, the verdict is unclear."
            compare.expect(verdict, "unclear", message, part="verdict")
        elif isinstance(p_value, int | float) and gained != lost:
            message = f"With a p-value below {ALPHA}, the larger count decides: better or worse."
            compare.expect(verdict, "better" if gained > lost else "worse", message, part="verdict")
    verdict = pick(compare(*reports(20, 0), given="gains without a loss"), "verdict")
    compare.expect(verdict, "better", "A long run of gains is more than noise.", part="verdict")


@EXERCISE.rule("refusals")
def same_cases(compare: Subject) -> None:
    """Raise `ValueError` if the reports differ in `split` or in their set of case ids."""
    for split in ("dev", "test"):
        compare(report("+--", split=split), report("-++", split=split), given=f"{split} reports")
    for other, given in (
        (report("+-+", split="dev"), "reports of different splits"),
        (report("-++", split="dev"), "reports of different splits"),
        (report("+-"), "a report that lacks a case"),
        (report("++", ("c0", "c2")), "a report that lacks a case which the other gets wrong"),
        (report("+-+x"), "a report with one more case, whose reply is invalid"),
        (report("+-+", ("k0", "k1", "k2")), "reports on different cases"),
        *((report("--+", ("c0", near, "c2")), f"an id {how}") for near, how in near_misses("c1")),
    ):
        compare.refuses(report("+-+"), other, given=given)
        compare.refuses(other, report("+-+"), given=given)
