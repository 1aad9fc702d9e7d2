"""Casework 1: the confusion matrix of other cases and other labels."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.casework import confusion as rules
from evalcourse.exercises.casework.judging import expect_pure

from autograder.hidden import generated, hidden
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .names import words


def _counts(rng: Random, most: int) -> list[list[int]]:
    """Every label occurs, as an expected label and as a prediction."""
    return [[rng.randint(int(i == j), most) for j in range(3)] for i in range(3)]


@hidden(rules.counts_by_label)
def other_counts(confusion: Subject, rng: Random) -> None:
    for most in (2, 9, 150):
        rules.expect_counts(confusion, _counts(rng, most), "other cases")


@hidden(rules.invalid_column)
def other_invalid_replies(confusion: Subject, rng: Random) -> None:
    for reply in (None, *words(rng, 2), rng.choice(rules.THREE).upper()):
        rules.expect_invalid(confusion, rng.sample(range(9), 3), "other invalid replies", reply)


@generated(rules.any_labels, part=rules.label_columns, rounds=4)
def other_labels(rng: Random) -> Iterator[Example]:
    labels = words(rng, rng.randint(2, 8))
    yield rules.with_labels(labels, "other labels than the desk's")
    yield rules.with_labels(tuple(labels), "a tuple of labels")
    yield rules.with_labels(labels, "a label that never occurs", [rng.choice(labels)])


@generated(rules.bad_set_up, rounds=2)
def other_faults(rng: Random) -> Iterator[Example]:
    expected, predicted, _ = rules.cases_with(_counts(rng, 4))
    yield from rules.faults(expected, predicted, rng.randrange(len(expected)))


@hidden(rules.leaves_arguments)
def other_calls(confusion: Subject, rng: Random) -> None:
    expect_pure(confusion, *(rules.cases_with(_counts(rng, 5)) for _ in range(2)))
