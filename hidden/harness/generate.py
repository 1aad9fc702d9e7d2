"""Inputs without the coincidences of the shipped data: other names, unequal groups, any script."""

from collections.abc import Iterable
from random import Random
from typing import Any, TypeVar

from evalcourse.exercises.harness.samples import Cases, make_case

from evalcourse.given import LABELS

T = TypeVar("T")
_WORDS = ("modem", "coördinaat", "privé", "€25", "Zoë", "wifi", "naïef", "één", "pakket", "😀")


def token(rng: Random) -> str:
    return "".join(rng.choices("bcdfghjklmnpqrstvwz", k=7))


def text(rng: Random) -> str:
    return " ".join([*rng.sample(_WORDS, 3), token(rng)])


def names(rng: Random, count: int = 3) -> list[str]:
    """Lower-case, of different lengths, and in alphabetical order."""
    return sorted(token(rng)[: rng.randint(4, 7)] + f"-v{n}" for n in range(count))


def dataset(rng: Random) -> Cases:
    """Valid, with nothing repeated, and with one case in each split."""
    first, last = rng.sample(["examples", "test"], 2)
    splits = [first, "dev", last]  # so a fixed source stays in the split that it has in the rules
    label = LABELS[1]  # the visible checks start from the first
    return [make_case(token(rng), token(rng), s, token(rng), text(rng), label) for s in splits]


def some(rng: Random, examples: Iterable[T], count: int = 12) -> list[T]:
    """The visible check has tried every kind, so a few suffice to expose a tailored answer."""
    pool = list(examples)
    return rng.sample(pool, min(count, len(pool)))


def accepted(result: Any) -> None:
    """The part of a result that a rule about refusals looks at: none of it."""
