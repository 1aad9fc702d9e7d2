"""Runs whose outcome is known, and a predictor that notes its calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

from .given import LABELS
from .samples import Cases, make_case, reply


class Spy(Protocol):
    calls: list[tuple[Any, ...]]

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...


def make_spy(script: dict[str, Any] | None = None, name: str = "constant_predictor") -> Spy:
    """A predictor that notes its calls and answers from a script; exceptions in it are raised."""

    def predictor(*args: Any, **kwargs: Any) -> Any:
        spy.calls.append((*args, kwargs) if kwargs else args)
        text = next(iter([*args, *kwargs.values()]), None)
        answer = (
            script[text]
            if script and isinstance(text, str) and text in script
            else reply(LABELS[0])
        )
        if isinstance(answer, BaseException):
            raise type(answer)(*answer.args)
        return answer

    predictor.__name__ = name
    spy = cast(Spy, predictor)
    spy.calls = []
    return spy


@dataclass(frozen=True)
class Planned:
    """A case, what the predictor will do with it, and what that is known to amount to."""

    case: dict[str, Any]
    answer: Any
    outcome: str  # right, wrong, json, schema or model


@dataclass(frozen=True)
class Scenario:
    planned: list[Planned]

    @property
    def cases(self) -> Cases:
        return [dict(entry.case) for entry in self.planned]

    def predictor(self, name: str = "scripted_predictor") -> Spy:
        return make_spy({entry.case["input"]: entry.answer for entry in self.planned}, name)

    def of(self, split: str) -> list[Planned]:
        return [entry for entry in self.planned if entry.case["split"] == split]

    def outcomes(self, split: str) -> list[str]:
        return [entry.outcome for entry in self.of(split)]

    def tally(self, split: str, counted: Sequence[str] = ("right",)) -> dict[str, tuple[int, int]]:
        """Per category: how many have a `counted` outcome, and how many there are."""
        outcomes: dict[str, list[str]] = {}
        for entry in self.of(split):
            outcomes.setdefault(entry.case["category"], []).append(entry.outcome)
        return {
            name: (sum(map(found.count, counted)), len(found)) for name, found in outcomes.items()
        }


def scenario(*plan: tuple[str, str, str]) -> Scenario:
    """One case for each (split, category, outcome), after an example. The ids are not in order."""
    answers = {
        "right": reply(LABELS[0]),
        "wrong": reply(LABELS[1]),
        "json": "{",
        "schema": reply(0.5),
        "model": TimeoutError("the model did not answer"),
    }
    return Scenario(
        [
            Planned(
                make_case(
                    f"c{n * 7 % 20}", f"mail-{n}", split, category, f"Ticket {n}?", LABELS[0]
                ),
                answers[outcome],
                outcome,
            )
            for n, (split, category, outcome) in enumerate([("examples", "short", "right"), *plan])
        ]
    )
