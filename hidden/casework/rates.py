"""Casework 1: precision and recall of other matrices."""

from random import Random
from typing import Any

from evalcourse.exercises.casework import rates as rules
from evalcourse.exercises.casework.judging import expect_pure

from autograder.hidden import hidden
from evalcourse.checks.subject import Subject

from .names import words


def _counts(rng: Random, size: int, most: int = 30) -> list[list[int]]:
    """No row and no column is empty, and no share is 0."""
    return [[rng.randint(int(i == j), most) for j in range(size + 1)] for i in range(size)]


def _solved(score: Subject, key: str, args: tuple[Any, ...]) -> list[float | None]:
    assert score.solution
    shares = [rates[key] for rates in score.solution(*args).values()]
    return [None if share is None else float(share) for share in shares]


def _compare(score: Subject, rng: Random, key: str) -> None:
    for size, most in ((1, 9), (2, 3), (4, 30), (7, 5000)):
        labels = sorted(words(rng, size))
        args = rules.arguments(_counts(rng, size, most), labels, rng.choice((int, float)))
        rules.expect_shares(score, key, args, _solved(score, key, args), "another matrix")


@hidden(rules.dict_per_label)
def other_labels(score: Subject, rng: Random) -> None:
    for size in (2, rng.randint(4, 9)):
        rules.expect_form(score, words(rng, size), "other labels")


@hidden(rules.precision_by_column)
def other_precisions(score: Subject, rng: Random) -> None:
    _compare(score, rng, "precision")


@hidden(rules.recall_by_row)
def other_recalls(score: Subject, rng: Random) -> None:
    _compare(score, rng, "recall")


@hidden(rules.nothing_to_divide)
def other_empty_sums(score: Subject, rng: Random) -> None:
    for size in (3, 4, 6):
        row, column, missed = rng.sample(range(size), 3)
        counts = [[rng.randint(1, 9) for _ in range(size)] + [0] for _ in range(size)]
        counts[row] = [0] * (size + 1)
        counts[missed][missed] = 0
        for each in counts:
            each[column] = 0
        args, given = rules.arguments(counts), "a matrix with an empty row and an empty column"
        for key in rules.KEYS:
            rules.expect_undefined(score, key, args, _solved(score, key, args), given)


@hidden(rules.leaves_arguments)
def other_calls(score: Subject, rng: Random) -> None:
    expect_pure(score, *(rules.arguments(_counts(rng, 4)) for _ in range(2)))
