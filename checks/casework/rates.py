"""Casework 1: the rules of precision and recall."""

from collections.abc import Sequence
from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview, same
from evalcourse.checks.subject import Subject, pick

from .confusion import LABEL_SETS, THREE, Counts
from .judging import expect_pure, holds, is_unrounded

KEYS = ["precision", "recall"]
PLAIN = [[6, 1, 0, 3], [2, 3, 1, 1], [1, 4, 2, 2]]
# A matrix, its precisions, its recalls, and what kind of matrix that is.
SHARES: list[tuple[Counts, Any, Any, str]] = [
    (PLAIN, [6 / 9, 3 / 8, 2 / 3], [6 / 10, 3 / 7, 2 / 9], "three labels"),
    ([[4, 0, 0], [0, 1, 0]], [1, 1], [1, 1], "a perfect predictor"),
    ([[3, 1]], [1], [3 / 4], "a single label"),
    ([[1] * 7] * 6, [1 / 6] * 6, [1 / 7] * 6, "six labels"),
    ([[10**9, 1, 0], [0, 2, 1]], [1, 2 / 3], [10**9 / (10**9 + 1), 2 / 3], "uneven counts"),
    ([[1, 10**9, 0], [0, 1, 0]], [1, 1 / (10**9 + 1)], [1 / (10**9 + 1), 1], "tiny shares"),
]
UNDEFINED: list[tuple[Counts, Any, Any, str]] = [
    ([[2, 0, 0], [3, 0, 0]], [2 / 5, None], [1, 0], "a label that is never predicted"),
    ([[0, 0, 0], [1, 2, 0]], [0, 1], [None, 2 / 3], "a label without cases"),
    ([[0, 0, 0], [0, 1, 1]], [None, 1], [None, 1 / 2], "a label that never occurs"),
    ([[0, 2, 0], [1, 0, 0]], [0, 0], [0, 0], "predictions that are all wrong"),
    ([[0, 0, 0], [0, 0, 0]], [None, None], [None, None], "a matrix of zeros"),
]
_ADVICE = {
    "precision": "Divide the count on the diagonal by the sum of the label's column.",
    "recall": "Divide the count on the diagonal by the sum of the label's whole row. An invalid "
    "reply is a miss too, so the last column counts.",
}

EXERCISE = Exercise(
    "precision_recall",
    hints=(
        "Go through `enumerate(labels)`. For label number `i`, both shares have the same count "
        "above the line: `matrix[i, i]`.",
        "`matrix[i, :]` is a row, the cases that really have the label. `matrix[:, i]` is a "
        "column, the cases that were given the label. Each has a `.sum()`.",
        "NumPy does not raise an error on 0 / 0: it warns, and gives `nan`. Look at the sum "
        "before you divide by it.",
    ),
)


def arguments(counts: Counts, labels: Sequence[str] = (), dtype: type = int) -> tuple[Any, ...]:
    import numpy as np  # here, so that the other assignments' checks do not wait for it

    return np.array(counts, dtype=dtype), labels or [*THREE, *"wxyz"][: len(counts)]


def is_swapped(score: Subject) -> bool:
    result = score.once("plain", lambda: score(*arguments(PLAIN), given="a confusion matrix"))
    return same([pick(result, label, "recall") for label in THREE], SHARES[0][1])


def shares_of(score: Subject, key: str, args: Any, given: str, tip: str = "") -> list[Any]:
    """Swapped keys are read the right way round, and charged once, as a wrong precision."""
    own_key = KEYS[1 - KEYS.index(key)] if is_swapped(score) else key
    result = score(*args, given=given, tip=tip)
    return [pick(result, label, own_key) for label in args[1]]


def expect_form(score: Subject, labels: Sequence[str], given: str) -> None:
    result = score(*arguments([[1] * (len(labels) + 1)] * len(labels), labels), given=given)
    if not isinstance(result, dict) or set(result) != set(labels):
        score.fail(f"For {given}, return a dict with exactly the labels as keys.", repr([*labels]))
    for rates in result.values():
        has_keys = isinstance(rates, dict) and set(rates) == set(KEYS)
        assert has_keys, "Each label has a dict with exactly the keys `precision` and `recall`."


def expect_shares(score: Subject, key: str, args: Any, expected: list[Any], given: str) -> None:
    for got, share in zip(shares_of(score, key, args, given), expected, strict=True):
        if share is not None and not is_unrounded(got, share):
            advice = _ADVICE[key]
            if isinstance(got, float) and abs(got - share) < 0.006:
                advice = "It is close. Do not round it, and add nothing to the sum."
            elif isinstance(got, float) and abs(got / 100 - share) < 0.006:
                advice = "Return a share from 0 to 1, not a percentage."
            message = f"Your {key} is wrong for {given}. {advice}"
            score.fail(message, preview(share), got=preview(got), part=key)


def expect_undefined(score: Subject, key: str, args: Any, expected: list[Any], given: str) -> None:
    tip = "Look at a sum before you divide by it."
    for got, share in zip(shares_of(score, key, args, given, tip), expected, strict=True):
        if share is None:
            message = f"For {given}, a {key} with nothing to divide by must be `None`. {tip}"
            score.expect(got, None, message, part=key)
        elif share == 0:
            message = f"For {given}, a {key} of none out of some is 0, not `None`."
            score.expect(got, 0.0, message, part=key)
    if holds(precision_by_column, score) and holds(recall_by_row, score):
        expect_shares(score, key, args, expected, given)


@EXERCISE.rule("form")
def dict_per_label(score: Subject) -> None:
    """Return a dict with exactly the `labels` as its keys. Each holds a dict with exactly the keys
    `precision` and `recall`."""
    for labels, given in [(THREE, "three labels"), *LABEL_SETS]:
        expect_form(score, labels, given)


@EXERCISE.rule("precision")
def precision_by_column(score: Subject) -> None:
    """A label's `precision` is its count on the diagonal divided by the sum of its column, not
    rounded."""
    assert not is_swapped(score), "Precision and recall are swapped: precision goes by column."
    for counts, precisions, _, given in SHARES:
        expect_shares(score, "precision", arguments(counts), precisions, given)
    expect_shares(score, "precision", arguments(PLAIN, dtype=float), SHARES[0][1], "floats")
    for labels, given in LABEL_SETS[:5]:  # those with three labels or more
        expect_shares(score, "precision", arguments(PLAIN, labels[:3]), SHARES[0][1], given)


@EXERCISE.rule("recall")
def recall_by_row(score: Subject) -> None:
    """A label's `recall` is its count on the diagonal divided by the sum of its whole row, invalid
    replies included, not rounded."""
    for counts, _, recalls, given in SHARES:
        expect_shares(score, "recall", arguments(counts), recalls, given)
    expect_shares(score, "recall", arguments(PLAIN, dtype=float), SHARES[0][2], "floats")


@EXERCISE.rule("undefined")
def nothing_to_divide(score: Subject) -> None:
    """A share whose sum is 0 is `None`. Any other share is a number, also when it is 0."""
    invalid = [[0, 0, 2], [0, 0, 1]], [None, None], [0, 0], "replies that are all invalid"
    for counts, precisions, recalls, given in UNDEFINED + [invalid] * holds(recall_by_row, score):
        for dtype in (int, float):
            expect_undefined(score, "precision", arguments(counts, (), dtype), precisions, given)
            expect_undefined(score, "recall", arguments(counts, (), dtype), recalls, given)


@EXERCISE.rule("form")
def leaves_arguments(score: Subject) -> None:
    """The arguments stay as they were, and every call returns new dicts."""
    with_gaps = arguments([[0, 0, 0], [0, 2, 1]], ["vraag", "factuur"], float)
    expect_pure(score, arguments(PLAIN), with_gaps, arguments([[0, 0]]))
