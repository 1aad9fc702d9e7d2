"""Part 1: wrong work loses points, in the right place and with the right message."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from autograder.audit.candidates import Mistake, reference_code
from autograder.audit.notebook import AuditedNotebook, Cells, broken_rules, exercise_of
from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.observe import Call, LocalLearner, Observation
from evalcourse.checks.runner import run_visible

MOST_A_SLIP_COSTS = 0.5
MOST_NO_WORK_EARNS = 0.1
_CONSTANTS_TRIED = 4


@dataclass(frozen=True)
class TriedMistake:
    mistake: Mistake
    lost: float
    broken: list[RuleResult]
    self_check_catches: bool | None  # None where there is no self-check
    holes: list[str]


def try_mistake(notebook: AuditedNotebook, function: str, mistake: Mistake) -> TriedMistake:
    cells = dict(notebook.grade(function, mistake.code))
    broken = broken_rules(cells)
    caught = notebook.self_check_catches(function, mistake.code, cells)
    holes = list(_holes(notebook, function, mistake, cells))
    if (exercise := exercise_of(function)) and mistake.rule in exercise.sealed_rules:
        holes += ["is given away by the self-check, though its rule is sealed"] * bool(caught)
        caught = None
    return TriedMistake(mistake, notebook.points_lost(cells), broken, caught, holes)


def _holes(
    notebook: AuditedNotebook, function: str, mistake: Mistake, cells: Cells
) -> Iterator[str]:
    lost, points = notebook.losses(cells), notebook.points(notebook.cells_of(function))
    broken = {result.rule: result for result in broken_rules(cells)}
    known = rule_names(notebook, function)
    if unknown := {mistake.rule, *mistake.also} - set(known):
        yield f"names the rule {min(unknown)!r}; the rules are {', '.join(known)}"
        return
    if faults := [name for name, result in broken.items() if result.status is Status.FAULT]:
        yield f"breaks the check of {faults[0]}"
    if not lost:
        yield "loses no points"
        return
    own = notebook.cells_of(function)
    if foreign := [cell for cell in lost if cell not in own]:
        yield f"also loses {foreign[0]}, which tests another function"
    pointed = broken.get(mistake.rule)
    if pointed is None or pointed.status is Status.SKIPPED:
        yield f"is not reported under {mistake.rule} but under {', '.join(broken)}"
    elif mistake.says not in pointed.message:
        yield f"should be told {mistake.says!r}, but is told: {pointed.message}"
    if mistake.kind == "hard-coded":  # no slip, and it breaks whichever rules it likes
        return
    expected = {mistake.rule, *mistake.also}
    for name, result in broken.items():
        if name not in expected and result.exercise and result.status is not Status.SKIPPED:
            yield f"is also blamed under {name}: {result.message}"
    losses = [lost[cell] for cell in lost if cell in own]
    if len(losses) > 1 and sum(losses) > points * MOST_A_SLIP_COSTS:
        yield f"costs {sum(losses):g} of {points:g} points, too much for one slip"


def rule_names(notebook: AuditedNotebook, function: str) -> list[str]:
    """The function's rules in order, then the test cells that hold nothing but plain asserts."""
    exercise, own = exercise_of(function), notebook.cells_of(function)
    plain = [
        name
        for name, cell in notebook.baseline.items()
        if name in own and not any(result.exercise for result in cell.results)
    ]
    return [*(rule.name for rule in (exercise.rules if exercise else ())), *plain]


def earned_without_work(notebook: AuditedNotebook, function: str) -> dict[str, float]:
    """What a function earns that always raises or always returns the same, by its body."""
    bodies = ["raise ValueError", "raise RuntimeError", "return None", "return args[0]"]
    bodies += [f"return {constant}" for constant in _results_of_reference(notebook, function)]
    code, own = reference_code(notebook.reference, function), notebook.cells_of(function)
    earned = {}
    for body in dict.fromkeys(bodies):
        cells = dict(notebook.grade(function, f"{code}\ndef {function}(*args, **kwargs): {body}"))
        earned[body] = notebook.points(own) - notebook.points_lost(
            {name: cells[name] for name in own}
        )
    return earned


class _Listener(LocalLearner):
    results: list[str]

    def call(self, call: Call) -> Observation:
        seen = super().call(call)
        self.results.append(repr(seen.value))
        return seen


def _results_of_reference(notebook: AuditedNotebook, function: str) -> list[str]:
    """The best constants to return are those that the visible checks expect."""
    exercise = exercise_of(function)
    if exercise is None or exercise.sealed_rules:  # there a constant is the answer
        return []
    listener = _Listener(notebook.in_a_kernel("", "").namespace)
    listener.results = []
    run_visible(exercise, listener)
    constants = []
    for text in dict.fromkeys(listener.results):
        with suppress(ValueError, SyntaxError):
            if len(text) < 5000 and ast.literal_eval(text) is not None:
                constants.append(text)
    return constants[:_CONSTANTS_TRIED]
