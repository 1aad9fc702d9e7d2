"""Open nbgrader's gradebook, and change it in whole transactions only."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import sqlalchemy as sql
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from pydantic import TypeAdapter
from sqlalchemy.exc import DatabaseError
from traitlets import TraitError
from traitlets.config import Config

from autograder.gradebook.deadlines import Deadlines
from autograder.gradebook.migration import in_format_3
from autograder.intake import Student
from autograder.masters.lessons import Lesson
from autograder.results.state import StudentState
from evalcourse.console import put_scripts_on_path
from evalcourse.course import Course
from evalcourse.errors import CourseError

_LOCK_WAIT_SECONDS = "60"
_FORMAT = 4
_STATE_READER = TypeAdapter(StudentState)
T = TypeVar("T")
Args = TypeVarTuple("Args")

# In the same database, so that a student's scores and state are stored together or not at all.
_STATE = sql.Table(
    "autograder_state",
    sql.MetaData(),
    sql.Column("assignment_id", sql.String(32), primary_key=True),
    sql.Column("student_id", sql.String(128), primary_key=True),  # empty: about the whole class
    sql.Column("data", sql.Text, nullable=False),
)
# Without these, finding one student's rows reads those of the whole class.
_INDEXES = [
    sql.Index(f"autograder_{column.table.name}_{column.name}", column)
    for column in (
        api.Grade.__table__.c.notebook_id,
        api.Comment.__table__.c.notebook_id,
        api.SubmittedNotebook.__table__.c.assignment_id,
    )
]


class Book:
    """A book is one assignment in the gradebook. `registration.open_book` opens it."""

    def __init__(self, course: Course, config: Config, lessons: dict[str, Lesson]) -> None:
        self.course, self.lessons = course, lessons
        try:
            self._folders = CourseDirectory(config=config)
        except TraitError as error:
            raise CourseError(f"nbgrader_config.py has a wrong setting: {error}") from error
        self.deadlines = Deadlines(config)
        self._url = sql.make_url(self._folders.db_url)
        with self._errors_explained():
            self.gradebook = self._open()
        self.db: Any = self.gradebook.db
        self.assignment_id = ""  # known once it is registered
        self._is_changing = False

    def transact(self, change: Callable[[*Args], T], *args: *Args) -> T:
        """Store all of `change`, or none of it. Inside another change, it is part of that one."""
        if self._is_changing:
            result = change(*args)
            self.db.flush()
            self.db.expire_all()
            return result
        self._is_changing = True
        try:
            with self._errors_explained(), closing(self.db):
                result = change(*args)
                self.db.commit()
                return result
        finally:
            self._is_changing = False

    def folder(self, step: str, student: str) -> Path:
        directory = getattr(self._folders, f"{step}_directory")
        return Path(self._folders.format_path(directory, student, self.course.assignment))

    def autograded(self, student: str, notebook: str) -> Path:
        return self.folder("autograded", student) / f"{notebook}.ipynb"

    # What follows is for use inside `transact`.

    def assignment(self) -> Any:
        return self.db.get(api.Assignment, self.assignment_id)

    def student_ids(self) -> list[str]:
        return sorted(self.db.scalars(sql.select(api.Student.id)))

    def listed_names(self) -> dict[str, str]:
        """Return the names that Formgrader shows, by student id."""
        rows = self.db.query(api.Student.id, api.Student.first_name, api.Student.last_name)
        return {student: " ".join(filter(None, name)) for student, *name in rows}

    def handed_in(self) -> dict[str, set[str]]:
        """Return, for each student of the gradebook, the assignments that they have work for."""
        names: dict[str, set[str]] = {student: set() for student in self.student_ids()}
        work = sql.select(api.SubmittedAssignment.student_id, api.Assignment.name)
        for student, name in self.db.execute(work.join(api.SubmittedAssignment.assignment)):
            names[student].add(name)
        return names

    def submission(self, student: str) -> Any:
        rows = self.db.query(api.SubmittedAssignment)
        return rows.filter_by(assignment_id=self.assignment_id, student_id=student).one_or_none()

    def state(self, student: str) -> StudentState:
        """Return the stored state, or a fresh one for a student who has none."""
        text = self.db.scalar(sql.select(_STATE.c.data).where(self._row(student)))
        if not text:
            return StudentState(Student(student))
        data = _decoded(text)
        # Format 4 only added fields, and their defaults are right for format 3.
        return _STATE_READER.validate_python(data if data["format"] >= 3 else in_format_3(data))

    def identities(self) -> tuple[dict[str, Student], dict[str, Student]]:
        """Return this assignment's students and all of the gradebook's, each by id."""
        everyone = {student: Student(student) for student in self.student_ids()}
        here = {row.student_id: Student(row.student_id) for row in self.assignment().submissions}
        for assignment, student, data in self.db.execute(sql.select(_STATE)):
            if student in everyone:
                stored = Student(**json.loads(data)["student"])
                if stored.lms:
                    everyone[student] = stored
                if assignment == self.assignment_id:
                    here[student] = stored
        return here, everyone

    def save_state(self, state: StudentState) -> None:
        self.save(asdict(state), state.student.id)

    def load(self, student: str = "") -> dict[str, Any]:
        text = self.db.scalar(sql.select(_STATE.c.data).where(self._row(student)))
        return {key: value for key, value in _decoded(text or "{}").items() if key != "format"}

    def save(self, data: dict[str, Any], student: str = "") -> None:
        self.db.execute(_STATE.delete().where(self._row(student)))
        row = {"assignment_id": self.assignment_id, "student_id": student}
        self.db.execute(_STATE.insert(), row | {"data": json.dumps({"format": _FORMAT, **data})})

    def add_tables(self) -> None:
        _STATE.create(self.db.connection(), checkfirst=True)
        for index in _INDEXES:
            index.create(self.db.connection(), checkfirst=True)

    def _row(self, student: str) -> sql.ColumnElement[bool]:
        return (_STATE.c.assignment_id == self.assignment_id) & (_STATE.c.student_id == student)

    def _open(self) -> Any:
        put_scripts_on_path()
        url, course_id = self._url, self._folders.course_id
        if url.get_backend_name() == "sqlite" and url.database:
            if not Path(url.database).exists():
                # nbgrader makes a gradebook in many steps; a kill must not leave half of one.
                draft = Path(f"{url.database}.new")
                for leftover in (draft, Path(f"{draft}-journal")):
                    leftover.unlink(missing_ok=True)
                api.Gradebook(url.set(database=str(draft)), course_id).close()
                draft.replace(url.database)
            url = url.update_query_dict({"timeout": _LOCK_WAIT_SECONDS, **url.query})
        return api.Gradebook(url, course_id)

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (DatabaseError, api.InvalidEntry) as error:
            # nbgrader raises InvalidEntry while it handles the database's own error.
            original = getattr(error, "orig", None) or getattr(error.__context__, "orig", error)
            if getattr(original, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise CourseError(
                    "Another program, such as Formgrader, keeps the gradebook locked. Close it "
                    "and run this command again; what was graded so far is kept."
                ) from error
            cause = str(original).partition("\n")[0]
            raise CourseError(
                f"The gradebook {self._url.database} cannot be used: {cause}. "
                "If an older nbgrader made it, run `nbgrader db upgrade`."
            ) from error


def _decoded(text: str) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(text)
    if data.get("format", _FORMAT) > _FORMAT:
        raise CourseError("The gradebook was filled by a newer autograder. Upgrade this one.")
    return data
