"""Lesson 2: pass@k and pass^k of other trials."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.systems import reliability as rules

from autograder.hidden import faulty, generated, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import pick


def _trials(rng: Random, size: int) -> list[bool]:
    chance = rng.choice((0, 0.1, 0.5, 0.8, 0.97, 1))
    return [rng.random() < chance for _ in range(size)]


def _tasks(rng: Random) -> Iterator[Example]:
    for count, least, most in ((1, 1, 9), (3, 4, 4), (5, 2, 12), (40, 6, 10), (3, 180, 200)):
        trials = {f"T{n}": _trials(rng, rng.randint(least, most)) for n in range(count)}
        fewest = min(map(len, trials.values()))
        for k in (1, min(3, fewest), rng.randint(1, fewest), fewest):
            yield valid(trials, k, given="other tasks and another `k`")


@generated(rules.at_least_one, part=lambda result: pick(result, "pass@k"), rounds=4)
def other_passes(rng: Random) -> Iterator[Example]:
    return _tasks(rng)


@generated(rules.every_one, part=lambda result: pick(result, "pass^k"), rounds=4)
def other_streaks(rng: Random) -> Iterator[Example]:
    return _tasks(rng)


@generated(rules.enough_trials, part=lambda result: None, rounds=4)
def other_refusals(rng: Random) -> Iterator[Example]:
    k = rng.randint(1, 12)
    trials = {name: _trials(rng, k) for name in "abc"}
    yield valid(trials, k, given="exactly `k` trials")
    yield faulty(trials, k + 1, given="too few trials in every task")
    yield faulty(trials, -k, given="a `k` below 1")
    for name in trials:
        yield faulty(trials | {name: _trials(rng, k - 1)}, k, given="a task with too few trials")
