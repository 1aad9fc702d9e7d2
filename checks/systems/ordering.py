"""Lesson 3: the rules for judging pairs of replies in both orders."""

from typing import Any
from unittest.mock import Mock

from evalcourse.checks import forms
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

EXERCISE = Exercise(
    "both_orders",
    hints=(
        "Start with a dict in which all five counts are 0. Each pair adds 1 to one of them.",
        "Call `judge(question, a, b)` and `judge(question, b, a)`. In the second call, the verdict "
        '`"first"` is a vote for B.',
        "Put the two verdicts in a tuple. Four tuples have a meaning; any other is unusable.",
    ),
)
NONE = {"A": 0, "B": 0, "first": 0, "second": 0, "unusable": 0}
FOR_A, FOR_B = ("first", "second"), ("second", "first")


def inputs(*verdicts: tuple[str, str]) -> tuple[Any, list[tuple[str, str, str]]]:
    """A judge and its pairs, from its verdicts with A's reply first and with B's reply first."""
    pairs = [(f"Question {n}?", "Yes.", "No.") for n in range(len(verdicts))]
    said: dict[tuple[str, str, str], str] = {}
    for (question, a, b), (one, other) in zip(pairs, verdicts, strict=True):
        said |= {(question, a, b): one, (question, b, a): other}
    return (lambda question, first, second: said.get((question, first, second), "?")), pairs


def expect(count: Subject, args: tuple[Any, ...], given: str, **counts: int) -> None:
    count.expect(count(*args, given=given), NONE | counts, f"The counts are wrong for {given}.")


@EXERCISE.rule("orders")
def five_counts(count: Subject) -> None:
    """Return a dict with exactly the keys `"A"`, `"B"`, `"first"`, `"second"` and `"unusable"`.
    Each value is a number of pairs, and may be 0. Leave `pairs` as it was."""
    count(*inputs(FOR_B, FOR_A))
    assert not count.changed_its_input(), "Your function changed `pairs`."
    expect(count, inputs(), "no pairs")


@EXERCISE.rule("orders")
def winners(count: Subject) -> None:
    """For each pair, call `judge(question, a, b)` once and `judge(question, b, a)` once. If
    `(a, b)` gives `"first"` and `(b, a)` gives `"second"`, the pair counts for `"A"`. If it is the
    other way round, it counts for `"B"`."""
    expect(count, inputs(FOR_A, FOR_B, FOR_A), "two wins for A and one for B", A=2, B=1)
    judge, pairs = inputs(FOR_B)
    expect(count, (judge, pairs * 2), "a pair that is listed twice", B=2)
    pairs = [(" Why? ", " Yes\n", "NO"), ("Why?", "", "No."), ("Why?", "Same.", "Same.")]
    count(judge := Mock(return_value="tie"), pairs, given="untidy, empty and equal replies")
    calls = sorted((*call.args, *call.kwargs.values()) for call in judge.call_args_list)
    asked = sorted([*pairs, *((question, b, a) for question, a, b in pairs)])
    count.expect(calls, asked, "Always ask both ways, with the texts unchanged.", part="calls")


@EXERCISE.rule("orders")
def same_position(count: Subject) -> None:
    """Twice `"first"` counts for `"first"`, and twice `"second"` for `"second"`, even if the two
    replies are the same text."""
    verdicts = [(word, word) for word in ("second", "first", "second")]
    expect(count, inputs(*verdicts), "verdicts that follow the position", first=1, second=2)
    twins = [("Question?", "Yes.", "Yes.")]
    expect(count, (lambda question, first, second: "first", twins), "equal replies", first=1)


@EXERCISE.rule("unusable")
def unusable(count: Subject) -> None:
    """If one or both verdicts are not exactly `"first"` or `"second"`, the pair counts once, for
    `"unusable"` only."""
    for odd, words in [("A", "such as `A`"), ("", "that is empty"), *forms.near_misses("first")]:
        result = count(*inputs((odd, "second"), ("first", odd), (odd, odd)), given="odd verdicts")
        count.expect(pick(result, "unusable"), 3, f"Three pairs have a verdict {words}.")
        assert sum(result.values()) == 3, "An unusable pair counts for nothing else."
