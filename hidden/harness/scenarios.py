"""Random runs whose outcome is known."""

from random import Random
from typing import Any

from evalcourse.exercises.harness.samples import make_case, reply
from evalcourse.exercises.harness.scenarios import Planned, Scenario

from evalcourse.given import LABELS

from .generate import text, token

EXCEPTIONS = (RuntimeError, KeyError, ConnectionError, ValueError, TypeError, AssertionError)


def _answer(rng: Random, outcome: str, expected: str) -> Any:
    options: dict[str, list[Any]] = {
        "right": [reply(expected), f'\n{{ "label":"{expected}" }}'],
        "wrong": [reply(label) for label in LABELS if label != expected],
        "json": [expected, reply(expected)[:-1], f"Label: {reply(expected)}", "[]"],
        "schema": [reply(f" {expected}"), reply([expected]), "{}"],
        "model": [kind("no reply") for kind in EXCEPTIONS],
    }
    return rng.choice(options[outcome])


def scenario(rng: Random, plan: list[tuple[str, str, str]]) -> Scenario:
    """A case for each (split, category, outcome) and one example, shuffled."""
    planned = []
    for split, category, outcome in [("examples", token(rng), "right"), *plan]:
        expected = rng.choice(LABELS)
        case = make_case(token(rng), token(rng), split, category, text(rng), expected)
        planned.append(Planned(case, _answer(rng, outcome, expected), outcome))
    rng.shuffle(planned)
    return Scenario(planned)


def run(rng: Random, wrong: int = 3, **extra: int) -> Scenario:
    """Right and wrong replies in both splits, and in dev so many more of each `extra` outcome."""
    categories = [token(rng) for _ in range(3)]
    dev = (
        ["right"] * 4 + ["wrong"] * wrong + [o for o, count in extra.items() for _ in range(count)]
    )
    plan = [("dev", o) for o in dev] + [("test", o) for o in ("right", "wrong", "wrong", "right")]
    return scenario(rng, [(split, rng.choice(categories), outcome) for split, outcome in plan])
