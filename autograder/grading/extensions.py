"""Decide each student's extension, from extensions.csv and from `--extension`.

What counts is kept in nbgrader's own column, so that its commands find the same lateness.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta

from autograder.gradebook.storage import Book
from autograder.grading.extension_file import FILE_NAME, Line, read_extra, read_lines
from autograder.grading.identities import near_ids
from autograder.intake import Student
from autograder.lms.names import spellings
from autograder.results.state import ListedExtension
from evalcourse.errors import CourseError
from evalcourse.notes import Note


def read_option(text: str) -> tuple[str, timedelta]:
    student, _, extra = text.strip().rpartition("=")
    if not student or (time := read_extra(extra)) is None:
        raise CourseError(f"--extension {text!r} must read STUDENT=DAYS, such as jan=2 or jan=12h.")
    return student, time


class Extensions:
    """Make and use this inside `Book.transact`."""

    def __init__(
        self,
        book: Book,
        arriving: Iterable[Student] = (),
        given: Mapping[str, timedelta] | None = None,
    ) -> None:
        """`arriving` are about to be graded, and `given` is from `--extension`."""
        self._book, self._given = book, given or {}
        self._lines: dict[tuple[str, bool], Line] = {}  # by student id, and whether it is general
        self.unused: list[Note] = []
        course = book.course
        if any(self._given.values()) and book.assignment().duedate is None:
            raise CourseError("An extension needs a due date. Give one with --due.")
        others = {name.casefold() for name in course.assignments if name != course.assignment}
        lines = [n for n in read_lines(course.root) if n.assignment.casefold() not in others]
        if lines:
            self._place(lines, book.identities()[0] | {each.id: each for each in arriving})
        if self._lines and book.assignment().duedate is None:
            self._lines = {}
            self.unused.append(Note("extensions_without_date"))

    def apply(self, student: str) -> Line | None:
        """Store the extension that counts, and return its line if the file gave it.

        A line for this assignment goes first, then `--extension`, then a line for every assignment.
        """
        book = self._book
        if (row := book.submission(student)) is None:
            return None
        state, own = book.state(student), row.extension or timedelta()
        if (listed := state.listed_extension) and listed.seconds == own.total_seconds():
            own = timedelta(seconds=listed.in_place_of)
        own = self._given.get(student, own)
        if book.assignment().duedate is None:
            own = timedelta()  # nbgrader crashes on an extension of no date
        general = None if own else self._lines.get((student, True))
        line = self._lines.get((student, False), general)
        row.extension = (line.extra if line else own) or None
        now = None
        if line:
            now = ListedExtension(line.extra.total_seconds(), own.total_seconds(), line is general)
        if now != listed:
            book.save_state(replace(state, listed_extension=now))
        return line

    def apply_given(self) -> list[Note]:
        """Return a note on each `--extension` that does not count as it was given."""
        notes = []
        for student, time in self._given.items():
            if self._book.submission(student) is None:
                notes.append(Note("extension_without_work", {"student": student}))
            elif (line := self.apply(student)) and line.extra != time:
                notes.append(Note("extension_overruled", {"student": student, "row": line.row}))
        return notes

    def _place(self, lines: list[Line], students: Mapping[str, Student]) -> None:
        by_id, by_name, listed = defaultdict(set), defaultdict(set), self._book.listed_names()
        for student in students.values():
            by_id[_plain(student.id)].add(student.id)
            for name in {student.name, listed.get(student.id, "")} - {student.id}:
                for form in spellings(name):
                    by_name[form].add(student.id)
        for line in lines:
            values = {"row": line.row, "student": line.student}
            if line.assignment.casefold() not in ("", self._book.course.assignment.casefold()):
                self.unused.append(Note("extension_elsewhere", values | {"name": line.assignment}))
                continue
            named = {each for form in spellings(line.student) for each in by_name[form]}
            fits = students.keys() & {line.student} or by_id[_plain(line.student)] or named
            if not fits:
                values["near"] = near_ids(line.student, students)
                self.unused.append(Note("extension_for_nobody", values))
                continue
            if len(fits) > 1:
                raise CourseError(
                    f"Row {line.row} of {FILE_NAME} fits {' and '.join(sorted(fits))}. Write the "
                    "id of the one that you mean in its place."
                )
            first = self._lines.setdefault((min(fits), not line.assignment), line)
            if first.extra != line.extra:
                raise CourseError(
                    f"Rows {first.row} and {line.row} of {FILE_NAME} give {min(fits)} different "
                    "extensions. They do not add up, so keep one, with all the extra time."
                )


def _plain(student_id: str) -> str:
    """A spreadsheet drops the zeros in front of an id that is a number."""
    return student_id.lstrip("0") if student_id.isdigit() else student_id.casefold()
