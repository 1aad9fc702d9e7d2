"""Tells how far the saved notebooks are, by the same checks as the button."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from evalcourse.checks.discovery import exercise_in, find_exercise
from evalcourse.checks.model import Status
from evalcourse.checks.runner import not_written
from evalcourse.display.overview import Task
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, grade_id, is_solution
from evalcourse.notebook.code import names_in
from evalcourse.notebook.files import UnreadableNotebook
from evalcourse.notebook.regions import TEXT_STUB, trimmed
from evalcourse.notebook.running import run_needed
from evalcourse.steps.saved import SavedWork, saved_cells, tests_of, why_not_found_in
from evalcourse.workspace.folders import answered_in, find_folders, lessons, read_fresh

_WHERE = f": it goes in the cell that says {TEXT_STUB}"
_SHOWN_CHARACTERS = 60  # of a written answer, at its start and at its end


def progress(folder: Path, assignment: str) -> Iterator[Task]:
    return tasks_of(assignment, SavedWork(folder), partial(_state_without_rules, folder))


def folder_warnings(folder: Path, assignment: str) -> Iterator[str]:
    """Warn of work that lies somewhere else than where it is checked."""
    answered = answered_in(folder, assignment)
    for path, lesson in answered.items():
        if path.stem != lesson:
            yield (
                f"{path.name} holds answers too, but only {lesson}.ipynb is checked here. "
                "Give that name to the one you mean, and move the other out of this folder."
            )
    if not answered:
        with suppress(CourseError):  # no lesson is here, as each task says
            if advice := advice_if_unused(find_folders(None, folder)):
                yield advice


def advice_if_unused(found: dict[str, Path]) -> str:
    """Say how to bring work in, if none of the assignments' folders has any."""
    if any(answered_in(folder, assignment) for assignment, folder in found.items()):
        return ""
    return (
        "This folder has no work yet, which is fine if you are just starting. "
        "If you began in an earlier copy of the course, "
        "close JupyterLab, copy the old `work` folder into the new course's folder, replacing "
        "the one there, and run the command `update`."
    )


def tasks_of(
    assignment: str, work: SavedWork, without_rules: Callable[[Path, Cell], tuple[Status, str]]
) -> Iterator[Task]:
    for lesson in lessons(assignment):
        for stub in filter(is_solution, read_fresh(lesson)["cells"]):
            name = grade_id(stub) or ""
            if exercise_in(lesson, name):
                yield Task(lesson.stem, name, *_function_state(work, name))
            else:
                label = name if stub["cell_type"] == "code" else "written answer"
                yield Task(lesson.stem, label, *without_rules(lesson, stub))


def _function_state(work: SavedWork, name: str) -> tuple[Status, str]:
    answer = work.answer(name)
    if answer.function and find_exercise(name).sealed_rules:
        return Status.PASSED, "has the right form; its content is checked after you hand in"
    if answer.function:
        return Status.PASSED, f"all {len(answer.results)} rules pass"
    if answer.why_not_found:
        return Status.FAILED, answer.why_not_found
    if not_written(answer.results):
        return Status.NOT_ATTEMPTED, answer.problem
    passed = sum(result.status is Status.PASSED for result in answer.results)
    first = next(result for result in answer.results if result.status is not Status.PASSED)
    tally = f"{passed} of {len(answer.results)} rules pass"
    return Status.FAILED, f"{tally}. Rule {first.number}: {first.message}"


def _state_without_rules(folder: Path, lesson: Path, stub: Cell) -> tuple[Status, str]:
    try:
        cells = saved_cells(folder / lesson.name, lesson)
    except (OSError, UnreadableNotebook):
        return Status.NOT_ATTEMPTED, "its notebook is missing or unreadable"
    name = grade_id(stub) or ""
    text = next(cell["source"] for cell in cells if grade_id(cell) == name)
    words = len(text.replace(TEXT_STUB, "").split())
    if not words or trimmed(text) == trimmed(stub["source"]):
        return Status.NOT_ATTEMPTED, "is not written yet" + _WHERE * (stub["cell_type"] != "code")
    if stub["cell_type"] != "code":
        shown = _start_and_end(text.replace(TEXT_STUB, ""))
        return Status.PASSED, f"{words} word{'s' * (words > 1)}, for a person to mark: “{shown}”"

    errors = run_needed(cells, folder, lesson, with_tests=True)[1]
    own = names_in(text).bound | names_in(stub["source"]).bound | {name}
    tests = tests_of({*own}, cells)
    failed = [test for test in errors if test in tests]
    if name in errors and (failed or not tests):
        return Status.FAILED, why_not_found_in(cells, name, lesson, errors)
    if not tests:
        return Status.PASSED, "is written and runs; it has no visible test to try it on"
    if not failed:
        return Status.PASSED, f"its visible tests pass ({', '.join(tests)})"
    if all(isinstance(errors[test], NotImplementedError) for test in failed):
        return Status.NOT_ATTEMPTED, "is not written yet"
    tally = f"{len(tests) - len(failed)} of {len(tests)} test cells pass"
    return Status.FAILED, f"{tally}. {failed[0]}: {errors[failed[0]]!r}"


def _start_and_end(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= 2 * _SHOWN_CHARACTERS:
        return text
    start, end = text[:_SHOWN_CHARACTERS], text[-_SHOWN_CHARACTERS:]
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
