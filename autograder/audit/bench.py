"""Grades a notebook in this process, with a candidate in the place of one solution cell."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course import read_master
from autograder.exam import CellGrader
from autograder.masters.reference import Reference
from autograder.results import CellResult
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.figures import watching_figures
from evalcourse.checks.model import Exercise, RuleResult, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.overrides import Steps, swapped
from evalcourse.checks.runner import run_check
from evalcourse.checks.subject import Subject
from evalcourse.notebook.cells import grade_id, is_test, points_of, with_answer
from evalcourse.notebook.running import Namespace, inside, run_needed

Cells = dict[str, CellResult]  # by the grade id of the test cell


def broken_rules(cells: Cells) -> list[RuleResult]:
    return [
        rule for cell in cells.values() for rule in cell.results if rule.status is not Status.PASSED
    ]


class Bench:
    """One master notebook, set up as the graders set up a student's copy of it."""

    def __init__(self, reference: Reference, path: Path) -> None:
        self.reference, self.path = reference, path
        self.cells = read_master(path)["cells"]
        self.functions = [name for name, s in reference.solutions.items() if s.notebook == path]
        self.tests = {
            grade_id(c) or "": c for c in self.cells if is_test(c) and c["cell_type"] == "code"
        }

    @cached_property
    def baseline(self) -> Cells:
        """The reference's results."""
        return dict(self.grade(self.load()))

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

    def load(self, function: str = "", code: str = "", earlier: Steps | None = None) -> Namespace:
        """Run the notebook with one other answer. `earlier` is the student's work in other ones."""
        others = [name for name in self.reference.solutions if name not in self.functions]
        saved = {name: self.reference.function(name) for name in others} | dict(earlier or {})
        with swapped(saved, {}):
            return run_needed(with_answer(self.cells, function, code), self.path.parent)[0]

    def grade(self, namespace: Namespace) -> Iterator[tuple[str, CellResult]]:
        """A plain `assert` counts as a rule that is named after its cell."""
        grader = CellGrader(LocalLearner(namespace), self.reference)
        for name, cell in self.tests.items():
            with swapped(self._steps, {}), watching_figures(), inside(self.path.parent):
                result = grader.run_cell(cell["source"], namespace)
            rules = [r if r.exercise else replace(r, rule=name) for r in result.results]
            yield name, replace(result, results=rules)

    def try_answer(self, function: str, code: str) -> Cells:
        return dict(self.grade(self.load(function, code)))

    def self_check_catches(self, function: str, namespace: Namespace, cells: Cells) -> bool | None:
        """None where there is no self-check."""
        exercise = exercise_of(function)
        if exercise is None:
            return None
        # Grading starts each rule with its visible check, so a rule that passed needs no retry.
        results = [result for cell in cells.values() for result in cell.results]
        passed = {(r.exercise, r.rule) for r in results if r.status is Status.PASSED}
        subject = Subject(function, LocalLearner(namespace), self.reference.steps_for(function))
        findings = (
            run_check(r, subject) for r in exercise.rules if (function, r.name) not in passed
        )
        return any(found and found.status is not Status.FAULT for found in findings)

    @cached_property
    def _steps(self) -> dict[str, Callable[..., Any]]:
        return {
            need: step
            for name in self.functions
            for need, step in self.reference.steps_for(name).items()
        }


def exercise_of(function: str) -> Exercise | None:
    """None for a solution cell that is tested with plain asserts only."""
    return all_exercises().get(function)
