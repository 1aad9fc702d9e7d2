"""Loads a learner's functions from their saved notebooks, and checks them."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalcourse.checks.discovery import find_step
from evalcourse.checks.model import Exercise, RuleResult, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.overrides import swapped
from evalcourse.checks.runner import not_written, run_visible
from evalcourse.course import current_course
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_test
from evalcourse.notebook.code import names_in
from evalcourse.notebook.files import UnreadableNotebook, read_notebook
from evalcourse.notebook.problems import why_not_found
from evalcourse.notebook.repair import blanked, restore
from evalcourse.notebook.running import inside, run_needed
from evalcourse.steps.stand_ins import stand_in


@dataclass(frozen=True)
class SavedAnswer:
    function: Callable[..., Any] | None = None  # only when it breaks no rule
    results: list[RuleResult] = field(default_factory=list)
    problem: str = ""  # why there is no function, as the end of "Your `name` ..."
    why_not_found: str = ""  # if something was written that cannot be run or found


class SavedWork:
    """Reads the notebooks in `folder`. Those of another assignment lie in a folder beside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._answers: dict[str, SavedAnswer] = {}

    def path_of(self, exercise: Exercise) -> Path:
        filename = f"{exercise.notebook}.ipynb"
        beside = self.folder.parent / exercise.assignment / filename
        return (
            beside
            if beside.is_file() and not (self.folder / filename).is_file()
            else self.folder / filename
        )

    def answer(self, name: str) -> SavedAnswer:
        if name not in self._answers:
            self._answers[name] = self._load(find_step(name))
        return self._answers[name]

    def step(self, name: str) -> Callable[..., Any]:
        return self.answer(name).function or stand_in(name)

    def remedy(self, exercise: Exercise) -> str:
        """Say what makes a learner's own function available."""
        return "finish it, save"

    def _load(self, exercise: Exercise) -> SavedAnswer:
        path = self.path_of(exercise)
        lesson = current_course().notebooks / exercise.assignment / path.name
        try:
            cells = saved_cells(path, lesson)
        except FileNotFoundError:
            return SavedAnswer(problem=f"was not found: there is no {path.name} in this folder")
        except (OSError, UnreadableNotebook) as error:
            return SavedAnswer(problem=f"cannot be read from {path.name} ({error})")
        steps = {need: self.step(need) for need in exercise.needs}
        with swapped(steps, {}), inside(path.parent):
            namespace, errors = run_needed(cells, Path.cwd(), lesson, with_tests=not exercise.rules)
            if not exercise.rules:
                failed = [test for test in tests_of({exercise.name}, cells) if test in errors]
                return plain_answer(namespace.get(exercise.name), path.name, failed)
            results = run_visible(exercise, LocalLearner(namespace))
        if not (broken := broken_rules(results)):
            return SavedAnswer(namespace[exercise.name], results)
        if not not_written(results):
            return SavedAnswer(None, results, f"in {path.name} breaks rule {broken[0].number}")
        if why := why_not_found_in(cells, exercise.name, lesson, errors):
            return SavedAnswer(None, results, f"in {path.name} cannot be used. {why[:-1]}", why)
        return SavedAnswer(None, results, f"is not written yet in the saved {path.name}")


def tests_of(names: set[str], cells: list[Cell]) -> list[str]:
    """Give the ids of the test cells that use one of these names."""
    tests = (cell for cell in filter(is_test, cells) if names & names_in(cell["source"]).used)
    return [grade_id(cell) or "" for cell in tests]


def plain_answer(function: Any, place: str, failed: list[str]) -> SavedAnswer:
    """Judge a function that has no rules, by the visible tests that it failed."""
    uses = function.__code__.co_names if inspect.isfunction(function) else ()
    if not callable(function) or "NotImplementedError" in uses:
        return SavedAnswer(problem=f"in {place} is not written yet, or cannot be run")
    if failed:
        return SavedAnswer(problem=f"in {place} does not pass its visible tests")
    return SavedAnswer(function)


def broken_rules(results: list[RuleResult]) -> list[RuleResult]:
    return [result for result in results if result.status not in (Status.PASSED, Status.FAULT)]


def why_not_found_in(
    cells: list[Cell], name: str, lesson: Path, errors: dict[str, BaseException]
) -> str:
    fresh = _fresh(lesson)["cells"]
    source, stub = (
        next((cell["source"] for cell in each if grade_id(cell) == name), "")
        for each in (cells, fresh)
    )
    given = {cell["source"] for cell in fresh}
    own = [c["source"] for c in cells if c["cell_type"] == "code" and c["source"] not in given]
    error = f"{type(errors[name]).__name__}: {errors[name]}" if name in errors else ""
    return why_not_found(name, source, stub, error, own)


def _fresh(lesson: Path) -> Notebook:
    with suppress(OSError, UnreadableNotebook):
        return blanked(read_notebook(lesson.read_bytes())[0])
    return {"cells": []}


def saved_cells(path: Path, lesson: Path) -> list[Cell]:
    """Return a learner's cells as the graders see them, repaired from the fresh `lesson`."""
    notebook = read_notebook(path.read_bytes())[0]
    fresh = _fresh(lesson)
    return list((restore(notebook, fresh)[0] if fresh["cells"] else notebook)["cells"])
