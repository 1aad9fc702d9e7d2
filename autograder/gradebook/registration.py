"""Make the gradebook's cells and points those of source/.

`nbgrader generate_assignment` writes the same rows, but it takes seconds, commits cell by cell,
and refuses a new test cell once somebody has been graded.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import nbformat
from nbgrader import api, utils
from traitlets.config import Config

from autograder.gradebook.scores import add_rows
from autograder.gradebook.settings import Say, course_lock
from autograder.gradebook.storage import Book
from autograder.masters.lessons import Lesson, read_lessons
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import grade_id

_KINDS = {
    api.GradeCell: utils.is_grade,
    api.SolutionCell: utils.is_solution,
    api.TaskCell: utils.is_task,
}


def register_assignment(course: Course, say: Say) -> None:
    """Create the gradebook if there is none, after any other command in the course has ended."""
    with (
        course_lock(course, say),
        open_book(course, course.nbgrader_config(), read_lessons(course)),
    ):
        pass


@contextmanager
def open_book(course: Course, config: Config, lessons: dict[str, Lesson]) -> Iterator[Book]:
    """Open the assignment, registered as source/ has it now. The caller holds `course_lock`."""
    book = Book(course, config, lessons)
    with closing(book.gradebook):
        book.assignment_id = book.transact(_register, book)
        yield book


def _register(book: Book) -> str:
    db, lessons, title = book.db, book.lessons, book.course.assignment
    book.add_tables()
    assignment = db.query(api.Assignment).filter_by(name=title).one_or_none()
    if assignment is None:
        assignment = api.Assignment(title, course_id=book.gradebook.course_id)
        db.add(assignment)
    known = {notebook.name: notebook for notebook in assignment.notebooks}
    for name in known.keys() - lessons.keys():
        _set_cells(db, known[name], {})
        for row in [*known[name].submissions, known[name]]:
            db.delete(row)
    for name, lesson in lessons.items():
        if name not in known:
            known[name] = api.Notebook(name=name, assignment=assignment)
            db.add(known[name])
            for submission in assignment.submissions:
                db.add(api.SubmittedNotebook(notebook=known[name], assignment=submission))
        known[name].kernelspec = json.dumps(lesson.master["metadata"].get("kernelspec", {}))
        _set_cells(db, known[name], _cells_of(lesson))
    db.flush()
    return str(assignment.id)


def _cells_of(lesson: Lesson) -> dict[str, Any]:
    """Return the cells without solutions, but with hidden tests and mark schemes."""
    return {
        name: nbformat.from_dict(cell | {"source": lesson.stubs.get(name, cell["source"])})
        for cell in lesson.master["cells"]
        if (name := grade_id(cell))
    }


def _set_cells(db: Any, notebook: Any, cells: dict[str, Any]) -> None:
    for kind, is_kind in _KINDS.items():
        rows = {row.name: row for row in db.query(kind).filter_by(notebook=notebook)}
        wanted = {name: cell for name, cell in cells.items() if is_kind(cell)}
        for name in rows.keys() - wanted.keys():
            _remove(db, rows[name], notebook.name)
        for name, cell in wanted.items():
            values = {}
            if kind is not api.SolutionCell:
                points = float(cell.metadata.nbgrader.points)
                values = {"max_score": points, "cell_type": cell.cell_type}
            row = _upsert(db, kind, rows.get(name), name=name, notebook=notebook, **values)
            if name not in rows:
                db.flush()
                add_rows(db, [(row, submitted) for submitted in notebook.submissions])

    rows = {row.name: row for row in notebook.source_cells}
    for name, cell in cells.items():
        summed = utils.is_grade(cell) or utils.is_solution(cell) or utils.is_locked(cell)
        if summed or utils.is_task(cell):
            _upsert(
                db,
                api.SourceCell,
                rows.pop(name, None),
                name=name,
                notebook=notebook,
                cell_type=cell.cell_type,
                locked=utils.is_locked(cell),
                source=cell.source,
                checksum=utils.compute_checksum(cell) if summed else None,
            )
    for row in rows.values():
        db.delete(row)


def _upsert(db: Any, kind: Any, row: Any, **values: object) -> Any:
    if row is None:
        row = kind(**values)
        db.add(row)
    for column, value in values.items():
        setattr(row, column, value)
    return row


def _remove(db: Any, cell: Any, notebook: str) -> None:
    grades = db.query(api.Grade).filter_by(cell_id=cell.id).all()
    comments = db.query(api.Comment).filter_by(cell_id=cell.id).all()
    by_hand = [g for g in grades if g.manual_score is not None or g.extra_credit]
    by_hand += [comment for comment in comments if comment.manual_comment]
    if by_hand:
        raise CourseError(
            f"source/ no longer has the cell {cell.name} of {notebook}, but {len(by_hand)} manual "
            f"score(s) or comment(s) belong to it, such as {by_hand[0].student.id}'s. Nothing was "
            "changed. Put the cell back (it may be worth 0 points), or clear those in Formgrader."
        )
    for row in [*grades, *comments, cell]:
        db.delete(row)
