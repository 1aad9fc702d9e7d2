"""Follow-up 2: where a judge goes wrong."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

from evalcourse.exercises.regression import slicing as rules

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject, pick

from .generate import lookalikes, word


def _marks(rng: Random, wrong: int, size: int) -> str:
    return "".join(rng.sample("x" * wrong + "." * (size - wrong), size))


def _groups(rng: Random) -> rules.Groups:
    """Each has a mistake, since clean groups have a rule of their own."""
    sizes = {name: rng.randint(1, 9) for name in lookalikes(rng, rng.randint(2, 7))}
    return {name: _marks(rng, rng.randint(1, size), size) for name, size in sizes.items()}


def _by_name(rows: Any) -> Any:
    return sorted(rows, key=lambda row: str(pick(row, "group"))) if isinstance(rows, list) else rows


def _ranked(spots: Subject, groups: rules.Groups) -> rules.Groups:
    assert spots.solution
    return {row["group"]: groups[row["group"]] for row in spots.solution(*rules.arguments(groups))}


@generated(rules.row_per_group, part=_by_name, rounds=4)
def other_groups_and_keys(rng: Random) -> Iterator[Example]:
    groups, key = _groups(rng), rng.choice((word(rng), "wrong", "Kind"))
    items, wrong, _ = rules.arguments(groups, key, lookalikes(rng, len("".join(groups.values()))))
    rng.shuffle(items)
    yield valid(items, wrong, key, given="names and ids that look alike, under another key")


@hidden(rules.groups_without_mistakes)
def other_clean_groups(spots: Subject, rng: Random) -> None:
    rules.groups_without_mistakes(spots, [{**_groups(rng), word(rng): "." * rng.randint(3, 9)}])


@hidden(rules.worst_first)
def other_shares(spots: Subject, rng: Random) -> None:
    message = "Put the highest share first, however close the shares and whatever the sizes."
    for largest in (6, 15, 60):
        shares = {Fraction(rng.randint(1, n), n) for n in rng.choices(range(1, largest), k=9)}
        groups = {word(rng): _marks(rng, *share.as_integer_ratio()) for share in sorted(shares)}
        rules.expect_order(spots, _ranked(spots, groups), message)


@hidden(rules.then_by_name)
def other_ties(spots: Subject, rng: Random) -> None:
    message = "Groups with equal shares stand as `sorted` puts their names, whatever the sizes."
    most_times = 7 if rules.ranks_by_share(spots) else 1
    for _ in range(3):
        marks = _marks(rng, rng.randint(1, 3), rng.randint(3, 7))
        groups = {name: marks * rng.randint(1, most_times) for name in lookalikes(rng, 6)}
        rules.expect_order(spots, _ranked(spots, groups), message)


@hidden(rules.repeated_ids)
def other_repeats(spots: Subject, rng: Random) -> None:
    for _ in range(2):
        rules.repeated_ids(spots, _groups(rng))


@generated(rules.known_ids, part=lambda rows: None, rounds=3)
def other_strays(rng: Random) -> Iterator[Example]:
    items, wrong, key = rules.arguments(_groups(rng))
    yield valid(items, wrong, key, given="sound items")
    place, stray = rng.randint(0, len(wrong)), rng.choice((word(rng), f"j{len(items):04}"))
    yield faulty(
        items, [*wrong[:place], stray, *wrong[place:]], key, given="an id that no item has"
    )
