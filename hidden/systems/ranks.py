"""Lesson 1: recall and reciprocal rank of random rankings."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.systems import ranks as rules

from autograder.hidden import faulty, generated, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import pick


def passage_ids(rng: Random, size: int) -> list[str]:
    return [f"part-{n:03}" for n in rng.sample(range(3 * size), size)]


def _rankings(rng: Random) -> Iterator[Example]:
    for size in (3, 8, 20, 150):
        ids = passage_ids(rng, size)
        relevant = rng.sample(ids, rng.randint(1, min(size, 7)))
        ranked = ids[: rng.randint(size // 2, size)]
        yield valid(ranked, relevant, rng.randint(1, size + 1), given="another ranking")


@generated(rules.recall_at_k, part=lambda result: pick(result, "recall"), rounds=15)
def other_recalls(rng: Random) -> Iterator[Example]:
    return _rankings(rng)


@generated(rules.reciprocal_rank, part=lambda result: pick(result, "reciprocal_rank"), rounds=15)
def other_ranks(rng: Random) -> Iterator[Example]:
    return _rankings(rng)


@generated(rules.nothing_to_find, rounds=3)
def other_refusals(rng: Random) -> Iterator[Example]:
    ids = passage_ids(rng, rng.randint(1, 9))
    yield faulty(ids, [], rng.randint(1, 12), given="a question without relevant passages")
    yield faulty(ids, ids[-2:], -rng.randint(0, 12), given="a k of less than 1")
