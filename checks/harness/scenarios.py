"""Runs whose outcome is known, and a predictor that notes its calls."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from .given import LABELS, summarize_eval
from .samples import Cases, make_case, reply

RIGHT = reply(LABELS[0])
# What the predictor does for each outcome. Only the answer for `model` is raised.
ANSWERS = {
    "right": RIGHT,
    "wrong": reply(LABELS[1]),
    "json": "{",
    "schema": reply(0.5),
    "model": TimeoutError("the model did not answer"),
}


@dataclass
class Planned:
    case: dict[str, Any]
    answer: Any
    outcome: str


@dataclass(frozen=True)
class Scenario:
    planned: list[Planned]

    @property
    def cases(self) -> Cases:
        return [dict(entry.case) for entry in self.planned]

    def of(self, split: str) -> list[Planned]:
        return [entry for entry in self.planned if entry.case["split"] == split]

    def predictor(self) -> Any:
        """Return a function that answers as planned, and keeps its arguments in `calls`."""
        script = {entry.case["input"]: entry for entry in self.planned}
        calls: list[tuple[Any, ...]] = []

        def scripted_predictor(*args: Any, **kwargs: Any) -> Any:
            calls.append((*args, kwargs) if kwargs else args)
            entry = script.get(str(next(iter([*args, *kwargs.values()]), "")))
            if entry and entry.outcome == "model":
                raise copy(entry.answer)
            return entry.answer if entry else RIGHT

        vars(scripted_predictor)["calls"] = calls
        return scripted_predictor

    def report(self, split: str) -> dict[str, Any]:
        """Return the report of a run that goes as planned."""
        rows = [
            {"id": entry.case["id"], "group": entry.case["category"]}
            | {"valid": entry.outcome in ("right", "wrong"), "correct": entry.outcome == "right"}
            for entry in self.of(split)
        ]
        outcomes = [entry.outcome for entry in self.of(split)]
        failures = {kind: outcomes.count(kind) for kind in ("model", "json", "schema")}
        return {"split": split, "rows": rows, "failures": failures, "summary": summarize_eval(rows)}


def make_spy() -> Any:
    return Scenario([]).predictor()


def scenario(*plan: tuple[str, str, str]) -> Scenario:
    """Plan an example, and a case for each (split, category, outcome). The ids are not in order."""
    planned = []
    for n, (split, category, outcome) in enumerate([("examples", "short", "right"), *plan]):
        case = make_case(f"c{-n % 3}{n}", f"mail-{n}", split, category, f"Text {n}?", LABELS[0])
        planned.append(Planned(case, ANSWERS[outcome], outcome))
    return Scenario(planned)


def dev_run(outcomes: str, answers: Sequence[Any] = (), **values: Sequence[str]) -> Scenario:
    """Plan a dev case for each outcome. The first ones get the `answers` and `values` given."""
    dev = [("dev", ("short", "long")[n % 2], each) for n, each in enumerate(outcomes.split())]
    plan = scenario(dev[0], ("test", "short", "right"), *dev[1:], ("test", "odd", "right"))
    for n, entry in enumerate(plan.of("dev")):
        entry.answer = answers[n] if n < len(answers) else entry.answer
        entry.case |= {key: column[n] for key, column in values.items() if n < len(column)}
    return plan
