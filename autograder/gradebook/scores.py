"""Read and write one student's rows. Every function here runs inside `Book.transact`."""

import re
from dataclasses import replace
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from autograder.gradebook.autograded import answer_digests, read_autograded
from autograder.gradebook.storage import Book
from autograder.intake import Student
from autograder.results import CellResult, NotebookResult, StudentResult
from autograder.results.state import NotebookState, StudentState
from evalcourse.digests import bytes_digest, digest
from evalcourse.notes import Note


def enrol(book: Book, student: Student) -> None:
    """Names that the instructor put in the gradebook stay."""
    row = book.db.get(api.Student, student.id) or api.Student(id=student.id)
    if student.name != student.id and not (row.first_name or row.last_name):
        row.first_name, row.last_name = _first_and_last(student.name)
    row.lms_user_id = row.lms_user_id or student.lms_id or None
    book.db.add(row)


def _first_and_last(name: str) -> tuple[str, str]:
    # `nbgrader export` quotes nothing, and Formgrader does not escape everywhere.
    words = re.sub(r"""[,;"<>=+@&]|(?<!\w)-""", " ", name).split()
    return " ".join(words[:-1]), "".join(words[-1:])


def set_roster_name(book: Book, student: str, name: str) -> None:
    """It also replaces Canvas's squeezed name in Formgrader and in the next assignments."""
    state, row = book.state(student), book.db.get(api.Student, student)
    ours = map(_first_and_last, (state.student.name, state.roster_name))
    if state.student.lms == "canvas" and (row.first_name, row.last_name) in ours:
        row.first_name, row.last_name = _first_and_last(name or state.student.name)
    book.save_state(replace(state, roster_name=name))


def given_name(book: Book, student: Student) -> str:
    """Return the name that the download or the instructor gave."""
    row = book.db.get(api.Student, student.id)
    listed = " ".join(filter(None, (row.first_name, row.last_name)))
    from_download = student.name if student.name != student.id else ""
    # Canvas squeezes a name into one word, so a name that the instructor entered goes first.
    return (listed if student.lms == "canvas" else "") or from_download or listed or student.id


def store(book: Book, result: StudentResult, earlier: StudentState) -> None:
    """Manual scores and comments stay. One whose answer changed is flagged for a new look."""
    submission = book.submission(result.id)
    if submission is None:
        if not any(entry.file for entry in result.state.notebooks.values()):
            return
        submission = _new_submission(book, result.id)
    grades, comments = (_rows(book, table, submission) for table in (api.Grade, api.Comment))
    for name, notebook in result.notebooks.items():
        lesson, now = book.lessons[name], result.state.notebooks[name]
        before = earlier.notebooks.get(name, NotebookState())
        for cell, shown in notebook.cells.items():
            # A test cell or a task is about all the answers that have no points of their own.
            about = {cell} if cell in lesson.stubs else lesson.stubs.keys() - lesson.points.keys()
            old, new = (digest({c: of.answers.get(c) for c in about}) for of in (before, now))
            if cell in lesson.points:
                _set_score(grades[name, cell], shown, answer_changed=old != new)
            if cell in lesson.stubs:
                comments[name, cell].auto_comment = "No response." if shown.unanswered else None
            if (row := comments.get((name, cell))) and row.manual_comment:
                # A comment is about the answer that was there when it was first seen.
                comment, seen = digest(row.manual_comment), before.old_comments.get(cell)
                written_on = seen[1] if seen and seen[0] == comment else old
                if written_on != new:
                    now.old_comments[cell] = comment, written_on


def _set_score(grade: Any, cell: CellResult, answer_changed: bool) -> None:
    if grade.manual_score is None:
        grade.needs_manual_grade = cell.auto is None
    elif answer_changed or cell.auto != grade.auto_score or grade.manual_score > cell.points:
        grade.needs_manual_grade = True
    grade.auto_score = cell.auto


def _new_submission(book: Book, student: str) -> Any:
    """This replaces `Gradebook.add_submission`, which would commit before the scores are in."""
    submission = api.SubmittedAssignment(assignment_id=book.assignment_id, student_id=student)
    submitted = {
        notebook.id: api.SubmittedNotebook(notebook_id=notebook.id, assignment=submission)
        for notebook in book.assignment().notebooks
    }
    book.db.add_all([submission, *submitted.values()])
    book.db.flush()
    table = api.BaseCell.__table__
    cells = book.db.execute(sql.select(table).where(table.c.notebook_id.in_(submitted)))
    add_rows(book.db, [(cell, submitted[cell.notebook_id]) for cell in cells])
    return submission


def add_rows(db: Any, places: list[tuple[Any, Any]]) -> None:
    """Add the empty grade or comment for each cell and student's notebook. A task has both."""
    for table, without in ((api.Grade, "SolutionCell"), (api.Comment, "GradeCell")):
        rows = [
            {"cell_id": cell.id, "notebook_id": submitted.id}
            for cell, submitted in places
            if cell.type != without
        ]
        if rows:
            db.execute(table.__table__.insert(), rows)


def _rows(book: Book, table: Any, submission: Any) -> dict[tuple[str, str], Any]:
    """Return a submission's grades or comments, by the names of their notebook and cell."""
    cell, submitted = api.BaseCell.__table__, api.SubmittedNotebook.__table__
    found = book.db.execute(
        sql.select(api.Notebook.name, cell.c.name, table)
        .join_from(table, cell, table.cell_id == cell.c.id)
        .join(submitted, table.notebook_id == submitted.c.id)
        .join(api.Notebook, submitted.c.notebook_id == api.Notebook.id)
        .where(submitted.c.assignment_id == submission.id)
    )
    return {(notebook, cell): row for notebook, cell, row in found}


def confirm(book: Book, student: str) -> None:
    """The instructor has looked: doubts are settled, and kept manual scores stand."""
    state = replace(book.state(student), reviewed=True)
    if state.unfinished:  # the earlier scores stand, if there are any
        state.download_notes.append(Note("latest_not_graded"))
        state.unfinished, state.fingerprint = None, ""
    if book.load(student):
        book.save_state(state)
    if submission := book.submission(student):
        conflicts = [note.values for note in read_result(book, student).conflicts]
        for place, grade in _rows(book, api.Grade, submission).items():
            if not any(place == (each["lesson"], each["cell"]) for each in conflicts):
                grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None


def log_changes(book: Book, student: StudentResult, changes: list[Note]) -> None:
    """Keep these notes for the report."""
    if changes:
        student.state.changes = student.state.changes + changes
        book.save_state(replace(book.state(student.id), changes=student.state.changes))


def log_export(book: Book, student: StudentResult) -> None:
    """Keep the score that went out, so that the pages can tell when it changes."""
    state = book.state(student.id)
    if student.score is not None and (student.is_to_export_again or not state.exported):
        exported = [*state.exported, (book.deadlines.now(), student.score)]
        book.save_state(replace(state, exported=exported))


def apply_late_penalty(book: Book, student: StudentResult) -> StudentResult:
    """Store the late penalties that go with these scores, manual ones included."""
    notebooks = dict(student.notebooks)
    for name, notebook in student.notebooks.items():
        earned = sum(cell.earned or 0 for cell in notebook.cells.values())
        penalty = book.deadlines.penalty(student.id, earned, student.seconds_late)
        if penalty != notebook.penalty:
            row = book.gradebook.find_submission_notebook(name, book.course.assignment, student.id)
            row.late_submission_penalty = penalty
            notebooks[name] = replace(notebook, penalty=penalty)
    return replace(student, notebooks=notebooks)


def read_result(book: Book, student: str) -> StudentResult:
    """Return what the gradebook and autograded/ hold now, and change neither."""
    submission, state = book.submission(student), read_state(book, student)
    name = state.roster_name or given_name(book, state.student)
    if submission is None:
        return StudentResult(state, name)

    grades, comments = (_rows(book, table, submission) for table in (api.Grade, api.Comment))
    penalties = {each.notebook_id: each.late_submission_penalty for each in submission.notebooks}
    notebooks, ids = {}, {each.name: each.id for each in submission.assignment.notebooks}
    for lesson in book.lessons:
        entry = state.notebooks.get(lesson, NotebookState())
        notebook = _read_notebook(book, state, lesson, entry)
        cells = {
            cell: _with_rows(shown, grades.get((lesson, cell)), comments.get((lesson, cell)))
            for cell, shown in notebook.cells.items()
        }
        for cell, shown in cells.items():
            if (lesson, cell) in grades and not shown.is_test:
                cells[cell] = _with_marks(shown, book.load(marking_key(grades[lesson, cell])))
            for last in state.standing_adjustments(lesson, cell)[-1:]:
                if last.new == shown.manual:  # Formgrader or a sheet may have replaced it
                    cells[cell] = replace(cells[cell], reason=last.reason)
            if cell in entry.old_comments and entry.old_comments[cell][0] == digest(shown.comment):
                cells[cell] = replace(cells[cell], comment_is_old=True)
        notebooks[lesson] = replace(notebook, cells=cells, penalty=penalties[ids[lesson]])
    is_due, extension = bool(submission.assignment.duedate), submission.extension
    # An extension for every assignment says nothing about how late this one was.
    is_excused = extension and not (state.listed_extension and state.listed_extension.is_general)
    untimed = state.marked_late and not (submission.timestamp or is_excused)
    rules = (rule for n in notebooks.values() for cell in n.cells.values() for rule in cell.results)
    return StudentResult(
        state,
        name,
        notebooks,
        handed_in_at=book.deadlines.shown(submission.timestamp),
        seconds_late=submission.total_seconds_late if is_due else 0.0,
        extension_seconds=extension.total_seconds() if is_due and extension else 0.0,
        lateness_unknown=untimed and book.deadlines.has_penalties,
        claims=tuple(sorted({rule.unique for rule in rules if rule.unique})),
    )


def read_state(book: Book, student: str) -> StudentState:
    """Return the stored state, with an entry for each notebook that plain nbgrader graded since."""
    state = book.state(student)
    for name, lesson in book.lessons.items():
        entry, path = state.notebooks.get(name), book.autograded(student, name)
        # A run that was killed may have replaced the file, but not the scores.
        if path.exists() and not (entry and (state.unfinished or entry.describes(path))):
            entry, file = entry or NotebookState(), bytes_digest(path.read_bytes())
            state.notebooks[name] = NotebookState(
                handed_in=entry.handed_in or file,
                file=file,
                answers=answer_digests(read_autograded(path, lesson), lesson),
                old_comments=entry.old_comments,
            )
    return state


def _read_notebook(
    book: Book, state: StudentState, name: str, entry: NotebookState
) -> NotebookResult:
    lesson, path = book.lessons[name], book.autograded(state.student.id, name)
    is_new = name not in state.notebooks and any(each.tests for each in state.notebooks.values())
    return replace(
        read_autograded(path, lesson) if entry.handed_in else NotebookResult({}, lesson.cells),
        notes=entry.notes,
        fault=entry.fault,
        repairs=entry.repairs,
        problems=entry.problems,
        doubt=entry.doubt,
        handed_in=bool(entry.handed_in),
        outdated=is_new or entry.tests not in ("", lesson.tests),
    )


def marking_key(grade: Any) -> str:
    """`autograder mark` keeps its record of an answer under this key. No student id has a slash."""
    return f"marking/{grade.id}"


def answer_version(cell: CellResult) -> str:
    return f"V-{digest(cell.answer.strip(), cell.pictures)[:10]}"


def _with_marks(cell: CellResult, record: dict[str, Any]) -> CellResult:
    """Add the open conflict, and the score's parts: as imported, or as the one marker gave them."""
    is_current = record.get("version") == answer_version(cell)
    parts = [tuple(part) for part in record.get("criteria", [])]
    if round(sum(score for _, score, _ in parts), 6) != cell.manual:
        given = {tuple(mark["scores"]) for mark in record["marks"].values()} if is_current else ()
        fitting = [scores for scores in given if round(sum(scores), 6) == cell.manual]
        pairs = zip(record["scheme"], fitting[0], strict=True) if len(fitting) == 1 else ()
        parts = [(text, score, points) for (text, points), score in pairs]
    conflict = record["conflict"] if is_current and cell.unconfirmed else ""
    return replace(cell, criteria=parts, conflict=conflict)


def _with_rows(cell: CellResult, grade: Any, comment: Any) -> CellResult:
    if grade:
        cell = replace(cell, auto=grade.auto_score, manual=grade.manual_score)
        cell = replace(cell, extra=grade.extra_credit, unconfirmed=grade.needs_manual_grade)
    return replace(cell, comment=comment.manual_comment or "") if comment else cell
