"""Lesson 2: outcomes on other accounts, with other fields."""

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any

from evalcourse.exercises.systems import outcome as rules

from autograder.hidden import generated, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import pick

# Each field's values differ as little as they can.
VALUES: dict[str, list[Any]] = {
    "refunded": [0, 1, 20, 21, 1000, 1001],
    "address": ["New 1", "New 10", "new 1", "New 1 ", ""],
    "referred": [False, True],
    "postcode": ["0007", "007", "7", 7],
    "refund": [None, "None", "", 0],
}


def _outcomes(rng: Random) -> Iterator[Example]:
    names = rng.sample(["C1", "C10", "c1", "C2", "C12", "K7", "1C"], rng.randint(1, 7))
    fields = rng.sample([*VALUES], rng.randint(2, 5))
    before = {name: {field: rng.choice(VALUES[field]) for field in fields} for name in names}
    places = [(name, field) for name in names for field in fields]
    wanted: dict[str, dict[str, Any]] = {rng.choice(names): {}} if rng.random() < 0.3 else {}
    asked = rng.sample(places, rng.randint(0, min(4, len(places))))
    after = {name: dict(reversed(before[name].items())) for name in reversed(names)}
    for name, field in asked:
        after[name][field] = wanted.setdefault(name, {})[field] = rng.choice(VALUES[field])
    yield valid(before, after, wanted, given="other accounts")
    for slips in ([], asked[:1], asked[-1:], asked):
        slipped = deepcopy(after)
        for name, field in [*slips, rng.choice(places)]:
            slipped[name][field] = rng.choice(VALUES[field])
        yield valid(before, slipped, wanted, given="other accounts")


@generated(rules.wanted_values, part=lambda result: pick(result, "done"), rounds=60)
def other_wishes(rng: Random) -> Iterator[Example]:
    return _outcomes(rng)


@generated(rules.nothing_else, part=lambda result: pick(result, "clean"), rounds=60)
def other_changes(rng: Random) -> Iterator[Example]:
    yield from _outcomes(rng)
    one, other = ({"refunded": euros} for euros in rng.sample(range(99), 2))
    yield valid({"A": one, "B": other}, {"A": other, "B": one}, {}, given="changes that cancel out")
