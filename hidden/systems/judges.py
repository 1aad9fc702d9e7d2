"""Lesson 3: other samples, counts and pairs."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from random import Random
from typing import Any

from evalcourse.exercises.systems import correcting, judge_interval, ordering

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks import forms
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject, pick

Count = tuple[int, int]


def _count(rng: Random, low: float, high: float, most: int = 90) -> Count:
    total = rng.randint(12, most)
    return round(total * rng.uniform(low, high)), total


def _shuffled(rng: Random, *counts: Count) -> tuple[list[Any], list[bool]]:
    sample, rest = correcting.inputs(*counts)
    return rng.sample(sample, len(sample)), rng.sample(rest, len(rest))


def _samples(rng: Random) -> Iterator[Example]:
    for good, bad in (((0.6, 1), (0, 0.4)), ((0.3, 0.5), (0, 0.1)), ((0.9, 1), (0.5, 0.7))):
        for rest in (_count(rng, 0, 1), _count(rng, bad[0], bad[1], most=400), (0, 3), (3, 3)):
            args = _shuffled(rng, _count(rng, *good), _count(rng, *bad), rest)
            yield valid(*args, given="another sample and another rest")


def _shares(result: Any) -> dict[str, Any]:
    return {key: pick(result, key) for key in ("on_good", "on_bad", "raw")}


@hidden(correcting.four_keys)
def other_order(correct: Subject, rng: Random) -> None:
    for rest in ((0, 9), (5, 9), (9, 9)):
        result = correct(*_shuffled(rng, (7, 9), (2, 8), rest))
        assert not correct.changed_its_input(), "Your function changed an argument."
        assert isinstance(result, dict), "Return a dict."
        assert set(result) == {"on_good", "on_bad", "raw", "corrected"}, "Look at the keys again."


@generated(correcting.three_shares, part=_shares, rounds=2)
def other_shares(rng: Random) -> Iterator[Example]:
    return _samples(rng)


@generated(correcting.correction, part=lambda result: pick(result, "corrected"), rounds=3)
def other_corrections(rng: Random) -> Iterator[Example]:
    yield from _samples(rng)
    yield valid(*_shuffled(rng, (56, 100), (50, 100), (101, 200)), given="a weak judge")


@generated(correcting.something_to_count, part=lambda result: None, rounds=2)
def other_gaps(rng: Random) -> Iterator[Example]:
    good, bad, rest = _count(rng, 0.6, 1), _count(rng, 0, 0.4), _count(rng, 0, 1)
    yield valid(*_shuffled(rng, good, (0, 5), (0, 7)), given="a rest in which nothing passed")
    yield faulty(*_shuffled(rng, (0, 0), bad, rest), given="a sample without a good reply")
    yield faulty(*_shuffled(rng, good, (0, 0), rest), given="a sample without a bad reply")
    yield faulty(*_shuffled(rng, good, bad, (0, 0)), given="an empty `rest`")


@generated(correcting.better_than_chance, part=lambda result: None)
def other_judges(rng: Random) -> Iterator[Example]:
    yield valid(*_shuffled(rng, (1, 1200), (1, 1201), (1, 2)), given="a judge with a tiny lead")
    for total in (3, 7, 10):
        for passed in range(total + 1):
            rest, few, many = _count(rng, 0, 1), (passed, total), (3 * passed, 3 * total)
            yield faulty(*_shuffled(rng, few, many, rest), given="a judge with two equal rates")
            yield faulty(*_shuffled(rng, many, few, rest), given="a judge with two equal rates")
            more = (3 * passed + 1, 3 * total + 1)
            yield faulty(*_shuffled(rng, few, more, rest), given="a judge that prefers bad replies")


@generated(judge_interval.candidates_that_fit, part=judge_interval.ends, rounds=8)
def other_counts(rng: Random) -> Iterator[Example]:
    for most in (20, 150, 3000):
        good, bad = _count(rng, 0.8, 1, most), _count(rng, 0, 0.2, most)
        yield valid(good, bad, _count(rng, 0.25, 0.75, most), given="other counts")
    few = rng.randint(1, 4)
    yield valid((few, few), (0, few), (rng.randint(0, few), few), given="very small counts")


@generated(judge_interval.nothing_fits, part=lambda result: None, rounds=4)
def other_misfits(rng: Random) -> Iterator[Example]:
    good, bad = (rng.randint(120, 140), 200), (rng.randint(60, 80), 200)
    yield valid(good, bad, (good[0] + 5, 200), given="a high pass rate that still fits")
    yield valid(good, bad, (bad[0] - 5, 200), given="a low pass rate that still fits")
    yield faulty(good, bad, (rng.randint(180, 200), 200), given="a pass rate too high to fit")
    yield faulty(good, bad, (rng.randint(0, 20), 200), given="a pass rate too low to fit")


@generated(judge_interval.any_judge, part=lambda result: None, rounds=4)
def other_poor_judges(rng: Random) -> Iterator[Example]:
    good, bad, rest = _count(rng, 0, 0.2), _count(rng, 0.8, 1), _count(rng, 0.3, 0.7)
    yield valid(good, bad, rest, given="a judge that prefers bad replies")
    yield valid(rest, rest, rest, given="a judge with two equal rates")


@hidden(judge_interval.any_judge)
def other_gap(interval: Subject, rng: Random) -> None:
    judge_interval.any_judge(interval, rng.randint(240, 260))


def _pairs(rng: Random, kinds: list[tuple[str, str]]) -> Iterator[Example]:
    judge, pairs = ordering.inputs(*rng.choices(kinds, k=rng.randint(6, 14)))
    yield valid(judge, [*pairs, *rng.choices(pairs, k=3)], given="other pairs, some listed twice")


def _prefers(choose: Any, question: str, first: str, second: str) -> str:
    return "first" if choose(first, second) == first else "second"


@generated(ordering.winners, rounds=2)
def other_winners(rng: Random) -> Iterator[Example]:
    yield from _pairs(rng, [ordering.FOR_A, ordering.FOR_B])
    replies = ["A", "B", "a", "first", "second", "", " A"]
    pairs = [("Question?", *rng.sample(replies, 2)) for _ in range(9)]
    yield valid(partial(_prefers, rng.choice((min, max))), pairs, given="other replies")


@generated(ordering.same_position, rounds=2)
def other_positions(rng: Random) -> Iterator[Example]:
    yield from _pairs(rng, [(a, b) for a, b in product(("first", "second"), repeat=2)])
    yield valid(lambda question, first, second: "second", [("?", "", "")], given="equal replies")


def _unusable_and_total(result: Any) -> Any:
    counts = [pick(result, key) for key in ordering.NONE]
    return pick(result, "unusable"), sum(n for n in counts if isinstance(n, int))


@generated(ordering.unusable, part=_unusable_and_total)
def other_verdicts(rng: Random) -> Iterator[Example]:
    misses = [word for word, _ in forms.near_misses("second")]
    for odd in ("B", "unusable", "tie", "1", "first.", "first or second", *misses):
        verdicts = [(odd, "first"), ("second", odd), (odd, "?"), (odd, odd), ordering.FOR_B]
        yield valid(*ordering.inputs(*rng.sample(verdicts, 5)), given="other unusable verdicts")
