"""Casework 1: the rules of the confusion matrix."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalcourse.checks import forms
from evalcourse.checks.arrays import is_a
from evalcourse.checks.examples import Example, faulty, valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject

from .judging import expect_pure, holds

Counts = list[list[int]]
# In alphabetical order, so that sorting the labels is charged only under the rule on their order.
THREE = ["factuur", "storing", "vraag"]
LABEL_SETS: list[tuple[Sequence[str], str]] = [
    (["vraag", "factuur", "storing"], "labels that are not in alphabetical order"),
    (("vraag", "storing", "factuur"), "a tuple of labels"),
    (["PASS", "FAIL", "UNSURE"], "other labels than the desk's"),
    (["storing tv", "Storing", "storing", "st.ring"], "labels that look alike"),
    (["valid", "invalid", "None", "other", "unknown", "0"], "labels with names such as `invalid`"),
    (["vraag"], "a single label"),
    (list("lkjihgfedcba"), "another number of labels"),
]
NOT_LABELS = [
    (None, "None"),
    *((word, "an unknown word") for word in ("klacht", "invalid", "None")),
    ("", "empty text"),
    *((near, f"a label {words}") for near, words in forms.near_misses("storing")),
    *((text, "a label inside other text") for text in ("geen storing", "storing.", '"storing"')),
]

EXERCISE = Exercise(
    "confusion_matrix",
    hints=(
        "Start from `np.zeros((rows, columns), dtype=int)`. Every case adds 1 to exactly one "
        "place, so the whole array adds up to the number of cases.",
        "`labels.index(label)` gives a label's row, and also its column. A prediction that is not "
        "`in labels` goes to the last column.",
        "`zip(expected, predicted)` stops at the end of the shorter list without a word. Compare "
        "the two lengths first.",
    ),
)


def cases_with(counts: Counts, labels: Sequence[str] = THREE, invalid: Any = None) -> Any:
    """Return the arguments that give these counts. A further column counts `invalid`."""
    copies = ["".join(label) for label in labels]  # equal, but other objects, as read from a file
    pairs = [
        (label, prediction)
        for label, row in zip(labels, counts, strict=True)
        for prediction, count in zip([*copies, invalid], row, strict=False)
        for _ in range(count)
    ]
    pairs = pairs[1::2] + pairs[::2]  # or the cases would come sorted by label
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs], labels


def rows_in(result: Any) -> Counts:
    """Whole numbers may be floats. That the result is an array is the first rule's concern."""
    rows = result.tolist() if is_a(result, "numpy", "ndarray") else result
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        return []
    return [[int(n) if isinstance(n, float) and n.is_integer() else n for n in row] for row in rows]


def label_columns(result: Any) -> Counts:
    return [row[: len(result)] for row in rows_in(result)]


def expect_counts(confusion: Subject, counts: Counts, given: str) -> None:
    result = confusion(*cases_with(counts), given=given)
    got = [row[:3] for row in rows_in(result)[:3]]
    assert is_a(result, "numpy", "ndarray") and got, "Return a NumPy array with rows and columns."
    advice = "Every case adds 1 to the row of its expected label, in the column of its prediction."
    if got == [list(column) for column in zip(*counts, strict=True)]:
        advice = "Rows and columns are swapped: a row is an expected label."
    elif got == [[min(count, 1) for count in row] for row in counts]:
        advice = "No count gets above 1. `matrix[rows, columns] += 1` adds only once per place."
    message = f"Your counts are wrong for {given}. {advice}"
    confusion.expect(got, counts, message, part="columns of the labels")


def expect_invalid(
    confusion: Subject, last: list[int], given: str, reply: Any = None, labels: Any = THREE
) -> None:
    """Add so many invalid replies to each label's row. Only the last column may change."""
    tip = "A prediction that is not exactly one of `labels` goes to the last column."
    without = label_columns(confusion(*cases_with([[1] * len(labels)] * len(labels), labels)))
    counts = [[1] * len(labels) + [count] for count in last]
    rows = rows_in(confusion(*cases_with(counts, labels, reply), given=given, tip=tip))
    if not rows or any(len(row) != len(rows) + 1 for row in rows):
        confusion.fail(f"For {given}, your matrix must have one column more than it has rows.")
    message = f"Your last column is wrong for {given}. {tip}"
    confusion.expect([row[-1] for row in rows[: len(last)]], last, message, part="last column")
    message = "An invalid reply is counted in the last column, and under no label."
    confusion.expect(label_columns(rows), without, message, part="other columns")


def with_labels(labels: Sequence[str], given: str, absent: Sequence[str] = ()) -> Example:
    """The counts are symmetric, so that swapped rows and columns are not charged again."""
    sizes = [0 if label in absent else n for n, label in enumerate(labels, 1)]
    counts = [[min(row, column) for column in sizes] for row in sizes]
    tip = "Take the rows and columns from `labels` alone, in its order."
    return valid(*cases_with(counts, labels), given=given, tip=tip, expected=counts)


def faults(expected: list[str], predicted: list[Any], at: int) -> Iterator[Example]:
    tip = "`zip` stops at the end of the shorter list."
    yield faulty(expected, predicted[:-1], THREE, given="fewer predictions than cases", tip=tip)
    yield faulty(expected[:-1], predicted, THREE, given="more predictions than cases", tip=tip)
    yield faulty([], predicted, THREE, given="predictions without any case", tip=tip)
    yield faulty(expected, [], THREE, given="cases without any prediction", tip=tip)
    tip = "That is a fault of the set-up, and must never count against the predictor."
    for value, words in NOT_LABELS:
        spoiled = [*expected[:at], value, *expected[at + 1 :]]
        yield faulty(spoiled, predicted, THREE, given=f"a bad expected label ({words})", tip=tip)


@EXERCISE.rule("counts")
def counts_by_label(confusion: Subject) -> None:
    """Return a NumPy array in which row `i` and column `j` count the cases whose expected label is
    `labels[i]` and whose prediction is `labels[j]`."""
    expect_counts(confusion, [[2, 1, 0], [0, 1, 0], [0, 2, 1]], "a few cases")
    expect_counts(confusion, [[0, 1, 0], [0, 0, 2], [1, 0, 0]], "predictions that are all wrong")
    expect_counts(confusion, [[0, 0, 0], [1, 2, 0], [1, 1, 0]], "labels that only one list has")
    expect_counts(confusion, [[300, 2, 9], [14, 130, 0], [1, 5, 40]], "hundreds of cases")
    expect_counts(confusion, [[33_000, 0, 1], [0, 1, 0], [0, 0, 1]], "a very large test")


@EXERCISE.rule("invalid")
def invalid_column(confusion: Subject) -> None:
    """There is always one more column, the last. It counts, in each row, the predictions that are
    not exactly one of `labels`: `None`, an unknown word, other letter case or padding."""
    expect_invalid(confusion, [0, 0, 0], "replies that are all valid")
    for reply, words in NOT_LABELS:
        expect_invalid(confusion, [2, 1, 0], f"{words} as a prediction", reply)
    if holds(counts_by_label, confusion) and holds(any_labels, confusion):
        for labels, given in LABEL_SETS:
            expect_invalid(confusion, [1] * len(labels), f"None beside {given}", None, labels)
        for n, given in ((2, "replies that are all invalid"), (0, "empty lists")):
            counts = [[0, 0, 0, n], [0, 0, 0, 0], [0, 0, 0, n]]
            confusion.tries([valid(*cases_with(counts), given=given, expected=counts)], rows_in)


@EXERCISE.rule("labels")
def any_labels(confusion: Subject) -> None:
    """The matrix has one row for each of `labels`, in that order, whatever their names and number.
    A label that never occurs keeps its row and its column, also when both lists are empty."""
    examples = [with_labels(labels, given) for labels, given in LABEL_SETS]
    examples += [with_labels(THREE, "a label that never occurs", [label]) for label in THREE]
    confusion.tries([*examples, with_labels(THREE, "empty lists", THREE)], label_columns)


@EXERCISE.rule("refusals")
def bad_set_up(confusion: Subject) -> None:
    """Raise `ValueError` if the two lists differ in length, or if an expected label is not exactly
    one of `labels`."""
    confusion(THREE, THREE, THREE, given="lists of equal length")
    confusion.tries(each for at in range(3) for each in faults(THREE, THREE, at))
    confusion.refuses([None], ["None"], ["None"], given="None where the label is the word `None`")
    if not confusion.observe(THREE, [None, *THREE[1:]], THREE).raised:  # else it is rule 2's slip
        confusion.tries(faults(THREE, [None, "klacht", None], 0))
        confusion.tries(faults(THREE, [None, "klacht", None], 1))


@EXERCISE.rule("counts")
def leaves_arguments(confusion: Subject) -> None:
    """The arguments stay as they were, and every call returns a new array."""
    invalid = THREE, [None, "klacht", " Vraag"], THREE[::-1]
    expect_pure(confusion, (THREE[::-1], THREE, THREE), invalid, ([], [], THREE))
