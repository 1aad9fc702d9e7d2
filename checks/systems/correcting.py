"""Lesson 3: the rules for correcting a judge's pass rate (Rogan and Gladen, 1978)."""

from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

EXERCISE = Exercise(
    "corrected_rate",
    hints=(
        "First make two lists of verdicts: those on the good replies, and those on the bad ones.",
        "`sum(verdicts) / len(verdicts)` is the share that passed. Refuse before you divide.",
        "Both rates count passes, also `on_bad`. `min(1, max(0, x))` keeps `x` between 0 and 1.",
    ),
)
Count = tuple[int, int]  # so many passed, of so many


def inputs(good: Count, bad: Count, rest: Count) -> tuple[list[Any], list[bool]]:
    sample: list[Any] = [{"good": False, "passed": n < bad[0]} for n in range(bad[1])]
    sample[1:1] = [{"reply": "No.", "passed": n < good[0], "good": True} for n in range(good[1])]
    return sample, [n < rest[0] for n in range(rest[1])]


def expect(correct: Subject, key: str, expected: float, given: str, *counts: Count) -> None:
    got = pick(correct(*inputs(*counts), given=given), key)
    correct.expect(got, expected, f"`{key}` is wrong for {given}.", part=key)


@EXERCISE.rule("rates")
def four_keys(correct: Subject) -> None:
    """Return a dict with exactly the keys `on_good`, `on_bad`, `raw` and `corrected`. Round
    nothing, and leave the arguments as they were."""
    result = correct(*inputs((3, 4), (1, 4), (1, 2)))
    assert isinstance(result, dict), "Return a dict."
    assert set(result) == {"on_good", "on_bad", "raw", "corrected"}, "Look at the keys again."
    assert not correct.changed_its_input(), "Your function changed an argument."


@EXERCISE.rule("rates")
def three_shares(correct: Subject) -> None:
    """`on_good` is the share of the sample's good replies that the judge passed, `on_bad` the
    share of its bad replies that the judge passed, and `raw` the share of `rest` that it passed."""
    for key, share in {"on_good": 2 / 3, "on_bad": 1 / 7, "raw": 5 / 11}.items():
        expect(correct, key, share, "3 good replies, 7 bad and 11 others", (2, 3), (1, 7), (5, 11))
    expect(correct, "raw", 1.0, "a rest that all passed", (2, 3), (1, 7), (4, 4))


@EXERCISE.rule("corrected")
def correction(correct: Subject) -> None:
    """`corrected` is `(raw - on_bad) / (on_good - on_bad)`, but 0 if that is below 0, and 1 if it
    is above 1."""
    expect(correct, "corrected", 1 / 3, "a lenient judge", (9, 10), (3, 5), (7, 10))
    expect(correct, "corrected", 0.25, "a perfect judge", (1, 1), (0, 1), (1, 4))
    expect(correct, "corrected", 0.0, "a `raw` below `on_bad`", (3, 4), (1, 4), (0, 1))
    expect(correct, "corrected", 1.0, "a `raw` above `on_good`", (3, 4), (1, 4), (9, 10))


@EXERCISE.rule("refusals")
def something_to_count(correct: Subject) -> None:
    """Raise `ValueError` if `sample` has no good reply, or no bad reply, or `rest` is empty."""
    correct(*inputs((1, 1), (0, 1), (0, 1)), given="one reply of each kind")
    correct.refuses(*inputs((0, 0), (1, 4), (1, 2)), given="a sample without a good reply")
    correct.refuses(*inputs((3, 4), (0, 0), (1, 2)), given="a sample without a bad reply")
    correct.refuses(*inputs((0, 0), (0, 0), (1, 2)), given="an empty sample")
    correct.refuses(*inputs((3, 4), (1, 4), (0, 0)), given="an empty `rest`")


@EXERCISE.rule("refusals")
def better_than_chance(correct: Subject) -> None:
    """Raise `ValueError` if `on_good` is not greater than `on_bad`. Any lead, however small, is
    enough."""
    correct(*inputs((1, 40), (1, 41), (1, 2)), given="a strict judge with a tiny lead")
    correct(*inputs((2, 2), (8, 9), (1, 2)), given="a lenient judge with a lead")
    correct.refuses(*inputs((1, 10), (2, 20), (1, 2)), given="a judge with two equal rates")
    correct.refuses(*inputs((4, 4), (2, 2), (2, 2)), given="a judge that passes everything")
    correct.refuses(*inputs((6, 9), (3, 4), (7, 10)), given="a judge that prefers bad replies")
