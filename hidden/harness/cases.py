"""Lesson 1: every rule again, starting from a random dataset."""

from random import Random

from evalcourse.exercises.harness import cases as rules

from autograder.hidden import hidden
from evalcourse.checks.model import Rule
from evalcourse.checks.subject import Subject

from .generate import dataset, token


def _repeat(rule: Rule) -> None:
    @hidden(rule)
    def other_dataset(prepare: Subject, rng: Random) -> None:
        rule(prepare, dataset(rng))


for _rule in rules.EXERCISE.rules:
    _repeat(_rule)


@hidden(rules.three_splits)
def other_unknown_split(prepare: Subject, rng: Random) -> None:
    rules.three_splits(prepare, dataset(rng), token(rng))


@hidden(rules.known_labels)
def other_unknown_label(prepare: Subject, rng: Random) -> None:
    first, *rest = dataset(rng)
    prepare.refuses([first | {"expected": token(rng)}, *rest], given="an unknown label")
