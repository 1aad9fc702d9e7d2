"""A master notebook that is graded with another answer in one of its solution cells."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from autograder.masters.lessons import is_automatic
from autograder.masters.reference import Reference
from autograder.results import CellResult
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.model import Exercise, RuleResult, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.overrides import Steps, swapped
from evalcourse.checks.runner import run_check
from evalcourse.checks.subject import Subject
from evalcourse.course import read_master
from evalcourse.notebook.cells import grade_id, is_test, points_of, with_answer
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.running import run_needed

Cells = dict[str, CellResult]  # by the grade id of the test cell


def broken_rules(cells: Cells) -> list[RuleResult]:
    return [
        rule for cell in cells.values() for rule in cell.results if rule.status is not Status.PASSED
    ]


class AuditedNotebook:
    def __init__(self, sandbox: Sandbox, reference: Reference, path: Path) -> None:
        self.sandbox, self.reference, self.path = sandbox, reference, path
        self.cells = read_master(path)["cells"]
        self.functions = [name for name, s in reference.solutions.items() if s.notebook == path]
        self.tests = {grade_id(cell) or "": cell for cell in self.cells if is_automatic(cell)}

    @cached_property
    def baseline(self) -> Cells:
        """The reference's results."""
        return dict(self.grade("", ""))

    def points(self, cells: Iterable[str]) -> float:
        return sum(points_of(self.tests[name]) for name in cells)

    def losses(self, cells: Cells) -> dict[str, float]:
        """The points lost, by cell. An undecided cell costs nothing."""
        scores = {name: cell.score(self.points([name])) for name, cell in cells.items()}
        lost = {name: self.points([name]) - s for name, s in scores.items() if s is not None}
        return {name: points for name, points in lost.items() if points}

    def points_lost(self, cells: Cells) -> float:
        return sum(self.losses(cells).values())

    def cells_of(self, function: str) -> set[str]:
        """The test cells that are about this function."""
        return {
            name
            for name, cell in self.baseline.items()
            if len(self.functions) == 1
            or function
            in ({r.exercise for r in cell.results if r.exercise} or self.tests[name]["source"])
        }

    def grade(self, function: str, code: str) -> Iterator[tuple[str, CellResult]]:
        """A plain test counts as a rule that is named after its cell."""
        cells = with_answer(self.cells, function, code)
        needed = set(needed_cells(cells))
        cells = [cell for at, cell in enumerate(cells) if at in needed or is_test(cell)]
        for name, result in self.sandbox.results(self.path.stem, cells):
            rules = [r if r.exercise else replace(r, rule=name) for r in result.results]
            yield name, replace(result, results=rules)

    def in_a_kernel(self, function: str, code: str, earlier: Steps | None = None) -> LocalLearner:
        """The answer as the self-check finds it. `earlier` is the work in other notebooks."""
        others = [name for name in self.reference.solutions if name not in self.functions]
        saved = {name: self.reference.function(name) for name in others} | dict(earlier or {})
        with swapped(saved, {}):
            cells = with_answer(self.cells, function, code)
            return LocalLearner(run_needed(cells, self.path.parent, self.path)[0])

    def self_check_catches(self, function: str, code: str, cells: Cells) -> bool | None:
        """None where there is no self-check."""
        exercise = exercise_of(function)
        if exercise is None:
            return None
        # Grading starts each rule with its visible check, so a rule that passed needs no retry.
        results = [result for cell in cells.values() for result in cell.results]
        passed = {(r.exercise, r.rule) for r in results if r.status is Status.PASSED}
        learner = self.in_a_kernel(function, code)
        subject = Subject(function, learner, self.reference.steps_for(function))
        findings = (
            run_check(r, subject) for r in exercise.rules if (function, r.name) not in passed
        )
        return any(found and found.status is not Status.FAULT for found in findings)


def exercise_of(function: str) -> Exercise | None:
    """None for a solution cell that is tested with plain asserts only."""
    return all_exercises().get(function)
