"""Lesson 1: the gain on random labels."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.systems import gain as rules

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject, pick


def _labels(rng: Random, size: int) -> tuple[dict[str, str], dict[str, str]]:
    labels = ("right", "wrong", "abstained")
    now = {f"ask-{n}": rng.choice(labels) for n in rng.sample(range(999), size)}
    return now, {name: rng.choice(labels) for name in rng.sample([*now], rng.randint(1, size))}


@generated(rules.changed_answers, part=lambda r: [pick(r, "fixed"), pick(r, "broken")], rounds=8)
def other_counts(rng: Random) -> Iterator[Example]:
    for size in (1, 3, 11, 130):
        yield valid(*_labels(rng, size), given="other questions")


@hidden(rules.net_share)
def other_gains(measure: Subject, rng: Random) -> None:
    for size in (3, 11, 130) * 3:
        rules.expect_share(measure, *_labels(rng, size), "other questions")


@generated(rules.same_questions, rounds=6)
def other_strangers(rng: Random) -> Iterator[Example]:
    now, ideal = _labels(rng, rng.randint(2, 12))
    del now[rng.choice([*ideal])]
    yield faulty(now, ideal, given="an id that only `ideal` has")
    yield faulty({}, ideal, given="an empty `now`")
