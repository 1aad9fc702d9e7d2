"""Lesson 4: the rules for going from rows to figures and a decision."""

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick
from evalharness import wilson_interval

from .own_evaluation import Record

EXERCISE = Exercise(
    "conclude",
    hints=(
        "First make a list of the holdout rows. Every later step looks only at that list.",
        "A set drops repeats: if the set of ids is smaller than the list, an id occurs twice.",
        "`wilson_interval` gives two ends. Hold the low one against the bar, then the high one.",
    ),
)


def rows(passed: int, failed: int, split: str = "holdout", **other: str) -> list[Record]:
    row = {"split": split, "input": "Why?", "output": "So.", "error": None}
    marks = [False] * failed + [True] * passed
    return [row | {"id": f"{split}-{n}", "passed": mark} | other for n, mark in enumerate(marks)]


@EXERCISE.rule("figures")
def counts_the_holdout(f: Subject) -> None:
    """`n` is the number of rows whose `split` is `"holdout"`, and `passed` is how many of those
    passed. A row with an `error` always has `passed` false, and still counts in `n`."""
    crash = rows(0, 1, id="crash", error="request", output="")
    for given, passed, n in [(rows(3, 1) + rows(2, 3, "dev"), 3, 4), (crash + rows(1, 1), 1, 3)]:
        got = [pick(f(given, 0.5), key) for key in ("passed", "n")]
        f.expect(got, [passed, n], "Count every holdout row, and no other.", part="passed and n")


@EXERCISE.rule("figures")
def wilson(f: Subject, *other_rows: list[Record]) -> None:
    """`interval` is the pair that `wilson_interval(passed, n)` gives, not rounded."""
    for given in (rows(7, 2), rows(0, 1), rows(4, 1) + rows(1, 2, "dev"), *other_rows):
        k, n = pick(result := f(given, 0.5), "passed"), pick(result, "n")
        assert type(k) is type(n) is int and 0 <= k <= n, "First get `passed` and `n` right."
        ends = pick(result, "interval", 0), pick(result, "interval", 1)
        f.expect(ends, wilson_interval(k, n), "Your interval is wrong.", part="interval")


@EXERCISE.rule("decision")
def follows_the_rule(f: Subject, passed: int = 14, failed: int = 6) -> None:
    """`decision` is `"yes"` if the interval's low end is at least `bar`, `"no"` if its high end is
    below `bar`, and otherwise `"unclear"`."""
    low, high = wilson_interval(passed, passed + failed)
    bars = {low / 2: "yes", low: "yes", low + 1e-7: "unclear", high: "unclear", high + 1e-7: "no"}
    for bar, expected in bars.items():
        got = pick(f(rows(passed, failed), bar), "decision")
        f.expect(got, expected, "Hold the interval's exact ends against the bar.", part="decision")


@EXERCISE.rule("refusals")
def refuses_no_test(f: Subject) -> None:
    """Raise `ValueError` if there is no holdout row, or if two holdout rows have the same `id`."""
    crashes = rows(0, 1, error="request") + rows(0, 1, id="Holdout-0", error="request")
    for given, n in [(crashes, 2), (rows(1, 1) + rows(2, 0, "dev", id="holdout-0"), 2)]:
        result = f(given, 0.5, given="holdout rows whose ids differ, whatever dev holds")
        assert pick(result, "n") in (0, n, len(given)), "Valid rows must give their figures."
    f.refuses([], 0.5, given="no rows")
    f.refuses(rows(2, 1, "dev"), 0.5, given="only dev rows")
    f.refuses(rows(2, 1) + rows(1, 0), 0.5, given="a holdout case that was run twice")
