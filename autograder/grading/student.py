"""A worker's job: from one student's files to their result, as plain data."""

import traceback
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

from autograder.gradebook.autograded import answer_digests, shown_in
from autograder.grading.arrivals import Task, is_answered, take_in
from autograder.intake import HandedIn
from autograder.masters.lessons import Lesson, is_automatic
from autograder.results import CellResult, NotebookResult, StudentResult, added_test
from autograder.results.outputs import with_inert_text
from autograder.results.problems import explain_problems
from autograder.results.state import NotebookState
from evalcourse.checks.model import Status
from evalcourse.checks.runner import FAULT_MESSAGE
from evalcourse.digests import bytes_digest, digest
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.files import notebook_bytes
from evalcourse.notebook.repair import restore
from evalcourse.notes import Note, as_notes

if TYPE_CHECKING:
    from autograder.sandbox.grader.sandbox import Sandbox

_NOT_FOUND = "No readable copy of this notebook was found among the student's files."
_ALL_BLANK = "No notebook holds an answer. Was it the wrong file?"


def grade_student(task: Task, lessons: dict[str, Lesson], sandbox: "Sandbox") -> StudentResult:
    arrival, earlier = take_in(task, lessons), task.earlier
    state = arrival.state
    result = StudentResult(state)
    for name, lesson in lessons.items():
        handed_in, before = arrival.notebooks.get(name), earlier.notebooks.get(name)
        if handed_in is None and name in arrival.kept:
            state.notebooks |= {name: before} if before else {}
            continue
        seen = digest(handed_in.notebook, [*map(str, handed_in.repairs)]) if handed_in else ""
        if handed_in is None:
            notebook = _absent(lesson, shown=state.in_doubt or bool(state.setbacks))
        elif before and name in task.reusable and before.handed_in == seen:
            state.notebooks[name] = before
            continue
        else:
            notebook = _grade(handed_in, lesson, sandbox)
        result.notebooks[name] = notebook.scores_only()
        entry = state.notebooks[name] = NotebookState(
            seen,
            lesson.checks,
            lesson.tests,
            bytes_digest(notebook.file) if notebook.file else "",
            answer_digests(notebook, lesson) if handed_in else {},
            notebook.repairs,
            as_notes(notebook.notes),
            notebook.fault,
            notebook.problems,
            notebook.doubt,
        )
        is_emptied = handed_in and is_answered(before, lesson) > is_answered(entry, lesson)
        if arrival.is_new and is_emptied:
            state.setbacks.append(f"An earlier submission had answers in {name}; this has none.")
    state.notes = [note for note in state.notes if note != _ALL_BLANK]
    if arrival.notebooks and not any(
        is_answered(state.notebooks[name], lesson) if name in state.notebooks else True
        for name, lesson in lessons.items()
    ):
        state.notes.append(_ALL_BLANK)
    is_next = arrival.notebooks and not state.setbacks and state.work not in earlier.history
    state.history = [*earlier.history, state.work] if is_next else earlier.history
    return result


def _grade(handed_in: HandedIn, lesson: Lesson, sandbox: "Sandbox") -> NotebookResult:
    restored, repairs = None, []
    try:
        restored, mended = restore(handed_in.notebook, lesson.master, for_marker=True)
        repairs = as_notes([*handed_in.repairs, *mended])
        ran = sandbox.grade(lesson.name, restored)
        python = handed_in.notebook["metadata"].get("language_info", {}).get("version", "")
        found = explain_problems(ran.notebook, lesson.blank, str(python))
        result = _scored(replace(ran, notes=[*ran.notes, *found.notes]), lesson, repairs)
        return replace(result, problems=found.problems, doubt=found.doubt)
    except Exception as error:
        broken = CellResult([added_test(Status.FAULT, FAULT_MESSAGE, traceback.format_exc())])
        notebook = _all_showing(broken, restored or lesson.blank)
        result = _scored(NotebookResult(notebook, {}), lesson, repairs)
        if not restored:  # the blank notebook says nothing about the student's answers
            for name, cell in result.cells.items():
                result.cells[name] = replace(cell, auto=None, unanswered=False)
        return replace(result, fault=traceback.format_exception_only(error)[-1].strip())


def _absent(lesson: Lesson, *, shown: bool) -> NotebookResult:
    """`shown` leaves a blank notebook, in which Formgrader can take manual scores."""
    file = None
    if shown:
        not_found = CellResult([added_test(Status.NOT_ATTEMPTED, _NOT_FOUND)])
        notebook = _all_showing(not_found, lesson.blank)
        notice = {"cell_type": "markdown", "id": "not-found", "metadata": {}}
        notebook["cells"].insert(0, notice | {"source": f"**{_NOT_FOUND}**"})
        file = notebook_bytes(notebook)
    zeros = {name: replace(lesson.cells[name], auto=0.0) for name in lesson.points}
    return NotebookResult({}, lesson.cells | zeros, file=file, handed_in=False)


def _all_showing(result: CellResult, notebook: Notebook) -> Notebook:
    notebook = deepcopy(notebook)
    for cell in filter(is_automatic, notebook["cells"]):
        cell["outputs"] = result.outputs()
    return notebook


def _scored(ran: NotebookResult, lesson: Lesson, repairs: list[Note]) -> NotebookResult:
    """The sandbox's result, with the answers and the automatic scores added."""
    cells = shown_in(ran.notebook, lesson).cells
    for name, points in lesson.points.items():
        if cells[name].unanswered:
            cells[name] = replace(cells[name], auto=0.0)
        elif name in ran.cells:
            cells[name] = replace(cells[name], auto=ran.cells[name].score(points))
    fault = ran.fault.strip().rpartition("\n")[2]
    if not fault and any(cell.is_test and cell.auto is None for cell in cells.values()):
        fault = "A check broke."
    file = notebook_bytes(with_inert_text(ran.notebook, lesson.blank), compact=True)
    return NotebookResult({}, cells, ran.notes, fault, repairs, file=file)
