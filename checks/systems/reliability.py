"""Lesson 2: the rules of pass@k and pass^k."""

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

EXERCISE = Exercise(
    "pass_rates",
    hints=(
        "Work out both shares for each task, from its own `n` and `c`. Take the means last.",
        "`comb(n, k)` counts all picks, and `comb(c, k)` those with only passes: 0 if `c < k`.",
        "A pick has at least one pass unless it has only failures. There are `n - c` failures.",
    ),
)
TIP = "Count the picks of each task by itself, and do not round."
MIXED = [False, True, True, False, True]
# The trials, k, pass@k, pass^k, and the words for them.
RATES = [
    ({"a": MIXED}, 2, 9 / 10, 3 / 10, "one task"),
    ({"a": MIXED}, 5, 1.0, 0.0, "as many trials as `k`"),
    ({"a": [True], "b": [False], "c": [False]}, 1, 1 / 3, 1 / 3, "a `k` of 1"),
    ({"a": [True] * 3, "b": [False] * 3}, 2, 1 / 2, 1 / 2, "tasks that always or never pass"),
    ({"a": [True, False], "b": MIXED}, 2, 19 / 20, 3 / 20, "unequal numbers of trials"),
    ({"a": [True] * 199 + [False]}, 150, 1.0, 1 / 4, "200 trials"),
    ({"a": [True, False] * 100}, 1, 1 / 2, 1 / 2, "200 trials and a small `k`"),
]


@EXERCISE.rule("any")
def two_rates(rates: Subject) -> None:
    """Return a dict with exactly the keys `"pass@k"` and `"pass^k"`, each a number that is not
    rounded. Leave `results` as it was."""
    result = rates({"a": [False, True, False]}, 1)
    assert isinstance(result, dict) and set(result) == {"pass@k", "pass^k"}, "Check the keys."
    assert all(type(v) in (int, float) for v in result.values()), "Each value is a number."
    assert not any(1e-14 < abs(v - 1 / 3) < 1e-9 for v in result.values()), "Do not round."
    assert not rates.changed_its_input(), "Your function changed `results`, or a list in it."


@EXERCISE.rule("any")
def at_least_one(rates: Subject) -> None:
    """For each task, take the share of all picks of `k` of its trials that hold at least one pass.
    `"pass@k"` is the mean of these shares, in which every task weighs the same."""
    examples = (valid(t, k, expected=share, given=g, tip=TIP) for t, k, share, _, g in RATES)
    rates.tries(examples, lambda result: pick(result, "pass@k"))


@EXERCISE.rule("all")
def every_one(rates: Subject) -> None:
    """`"pass^k"` is the same mean for the picks that hold nothing but passes."""
    examples = (valid(t, k, expected=share, given=g, tip=TIP) for t, k, _, share, g in RATES)
    rates.tries(examples, lambda result: pick(result, "pass^k"))


@EXERCISE.rule("refusals")
def enough_trials(rates: Subject) -> None:
    """Raise `ValueError` if there are no tasks, if `k` is less than 1, or if any task has fewer
    than `k` trials."""
    rates({"a": [True]}, 1, given="one task with one trial")
    rates.refuses({}, 1, given="no tasks")
    for k in (0, -1):
        rates.refuses({"a": MIXED}, k, given="a `k` below 1")
    for short in ([True, True], [False], []):
        rates.refuses({"a": MIXED, "b": short, "c": MIXED}, 3, given="a task with too few trials")
