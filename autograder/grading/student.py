"""Turn one student's files into their result, as plain data. This is a worker's job."""

import traceback
from copy import deepcopy
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from autograder.gradebook.autograded import answer_digests, shown_in
from autograder.grading.arrivals import Task, answered, take_in
from autograder.intake import HandedIn
from autograder.masters.lessons import Lesson, is_automatic
from autograder.results import CellResult, NotebookResult, StudentResult, added_test
from autograder.results.doubts import saved_run
from autograder.results.outputs import with_inert_text
from autograder.results.problems import explain_problems
from autograder.results.state import NotebookState
from evalcourse.checks.model import Status
from evalcourse.checks.runner import FAULT_MESSAGE
from evalcourse.digests import bytes_digest, digest
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.files import notebook_bytes
from evalcourse.notebook.repair import restore
from evalcourse.notes import Note

if TYPE_CHECKING:
    from autograder.sandbox.grader.sandbox import Sandbox

_NOT_FOUND = "No readable copy of this notebook was found among the student's files."


def grade_student(task: Task, lessons: dict[str, Lesson], sandbox: "Sandbox") -> StudentResult:
    (state, at_hand), earlier = take_in(task, lessons), task.earlier
    result = StudentResult(state)
    is_replaced = not state.merged.fingerprints and (
        state.fingerprint != earlier.fingerprint and state.version != earlier.version
    )
    for name, lesson in lessons.items():
        handed_in, before = at_hand.get(name), earlier.notebooks.get(name)
        seen = digest(handed_in.notebook, [*map(asdict, handed_in.repairs)]) if handed_in else ""
        if handed_in is None:
            if name in state.notebooks:
                continue
            notebook = _absent(lesson, shown=state.may_lack_work)
        elif before and name in task.reusable and before.handed_in == seen:
            state.notebooks[name] = before
            continue
        else:
            notebook = _grade(handed_in, lesson, sandbox)
        result.notebooks[name] = notebook
        entry = state.notebooks[name] = NotebookState(
            seen,
            lesson.checks,
            lesson.tests,
            bytes_digest(notebook.file) if notebook.file else "",
            answer_digests(notebook, lesson) if handed_in else {},
            repairs=notebook.repairs,
            notes=notebook.notes,
            fault=notebook.fault,
            problems=notebook.problems,
            doubt=notebook.doubt,
        )
        gone = sorted(answered(before, lesson) - answered(entry, lesson))
        if handed_in and gone and (is_replaced or task.merge):
            values = {"lessons": [name], "tasks": gone}
            state.file_notes.append(Note("answers_gone", values, needs_review=True))
    state.file_notes = [note for note in state.file_notes if note.kind != "no_answers"]
    if at_hand and not any(answered(state.notebooks[n], lessons[n]) for n in lessons):
        state.file_notes.append(Note("no_answers"))
    if at_hand and not state.worse_than_before and state.version not in earlier.history:
        state.history = [*earlier.history, state.version]
    return result


def _grade(handed_in: HandedIn, lesson: Lesson, sandbox: "Sandbox") -> NotebookResult:
    restored, repairs = None, []
    try:
        restored, mended = restore(handed_in.notebook, lesson.master, for_marker=True)
        repairs = handed_in.repairs + mended
        ran = sandbox.grade(lesson.name, restored)
        found = explain_problems(ran.notebook, saved_run(handed_in.notebook), lesson.blank)
        result = _scored(replace(ran, notes=ran.notes + found.notes), lesson, repairs)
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
    """Add the answers and the automatic scores to the sandbox's result."""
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
