"""Lesson 3: the rules for an interval around a corrected pass rate (Fieller's method)."""

from typing import Any

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import same
from evalcourse.checks.subject import Subject

EXERCISE = Exercise(
    "rate_interval",
    hints=(
        "Write a helper that turns one count into its share and its variance. Call it three times.",
        "The candidates are `n / 1000` for `n` in `range(1001)`. Collect those that fit in a list.",
        "Square `t` and `1 - t` in the variance, but not in `expected`. Try every candidate, "
        "refuse if your list is empty, and return its `min` and `max`.",
    ),
)
PLAIN = [
    valid((45, 50), (10, 50), (60, 100), expected=(0.394, 0.75), given="the worked example"),
    valid((8, 8), (0, 30), (400, 1000), expected=(0.333, 0.551), given="a faultless sample"),
    valid((18, 20), (3, 12), (2, 9), expected=(0.0, 0.492), given="a low pass rate"),
    valid((18, 20), (3, 12), (9, 9), expected=(0.717, 1.0), given="a high pass rate"),
    valid((4, 5), (10, 23), (23, 29), expected=(0.383, 1.0), given="an end that needs 1.96 itself"),
]


def ends(result: Any) -> Any:
    return tuple(result) if isinstance(result, list) else result


def has_the_formula(interval: Subject) -> bool:
    """If not, rule 1 says so, and the other rules ask for no exact figure."""
    results = interval.results(example.args for example in PLAIN)
    return same([*map(ends, results)], [example.expected for example in PLAIN])


@EXERCISE.rule("interval")
def candidates_that_fit(interval: Subject) -> None:
    """Try the 1,001 candidates 0, 0.001, 0.002 and so on up to 1. Return the tuple `(low, high)`:
    the smallest and the largest that fit."""
    interval.tries(PLAIN, ends)


@EXERCISE.rule("limits")
def nothing_fits(interval: Subject) -> None:
    """Raise `ValueError` if no candidate fits."""
    interval((70, 100), (30, 100), (50, 100), given="a pass rate that fits")
    interval.refuses((70, 100), (30, 100), (99, 100), given="a pass rate too high to fit")
    interval.refuses((70, 100), (30, 100), (1, 100), given="a pass rate too low to fit")
    if has_the_formula(interval):
        interval((70, 100), (30, 100), (5, 36), given="counts that only one candidate fits")


@EXERCISE.rule("limits")
def any_judge(interval: Subject, gap: int = 750) -> None:
    """Treat a judge that is no better than chance like any other. With such a judge, candidates
    that do not fit can lie between those that do."""
    examples = [
        valid((5, 10), (5, 10), (20, 40), expected=(0.0, 1.0), given="a judge that tosses a coin"),
        valid((10, 50), (45, 50), (60, 100), expected=(0.25, 0.606), given="a contrary judge"),
        valid((5, 10), (5, 10), (gap, 1000), expected=(0.0, 1.0), given="candidates with a gap"),
    ]
    interval.tries(examples if has_the_formula(interval) else [], ends)
    interval(*examples[0].args, given=examples[0].given)
