"""Lesson 1: sorting answers that were given random passages."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.systems import sorting as rules

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .ranks import passage_ids


def _answers(rng: Random, *labels: str) -> Iterator[Example]:
    for label in labels:
        ids = passage_ids(rng, 2)
        for passage in ids:
            yield valid(label, [passage], ids[:1], given=f"the label `{label}` and other ids")


@generated(rules.right_answers, rounds=3)
def other_right_answers(rng: Random) -> Iterator[Example]:
    return _answers(rng, "right")


@generated(rules.failed_answers, rounds=3)
def other_failures(rng: Random) -> Iterator[Example]:
    return _answers(rng, "wrong", "abstained")


@hidden(rules.one_is_enough)
def other_passages(sort: Subject, rng: Random) -> None:
    table = []
    for size in (4, 12, 40) * 15:
        ids = passage_ids(rng, size)
        given, relevant = ids[: rng.randint(0, size)], rng.sample(ids, rng.randint(1, 4))
        table.append((given, relevant, bool({*given} & {*relevant}), "other lists of passages"))
    rules.one_is_enough(sort, table)


@generated(rules.handbook_is_silent, rounds=5)
def other_silences(rng: Random) -> Iterator[Example]:
    for label in ("right", "wrong", "abstained"):
        given = passage_ids(rng, rng.randint(1, 6))
        yield valid(label, given, [], given=f"the label `{label}` with nothing relevant")


@generated(rules.known_labels)
def other_labels(rng: Random) -> Iterator[Example]:
    for label in ("correct", "misused", "not right", "abstain", "right wrong"):
        ids = passage_ids(rng, 3)
        for given, relevant in ((ids, ids[1:]), (ids[:1], ids[1:]), (ids, []), ([], [])):
            yield faulty(label, given, relevant, given="an unknown label")
