"""Lesson 3: the rules for judging pairs of replies in both orders."""

from typing import Any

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
    pairs, said = [(f"Question {n}?", "Yes.", "No.") for n in range(len(verdicts))], {}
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
    """Ask about each pair twice: with A's reply first, then with B's reply first. The verdicts
    `"first"`, `"second"` count for `"A"`, and `"second"`, `"first"` count for `"B"`."""
    expect(count, inputs(FOR_A, FOR_B, FOR_A), "two wins for A and one for B", A=2, B=1)
    judge, pairs = inputs(FOR_B)
    expect(count, (judge, pairs * 2), "a pair that is listed twice", B=2)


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
