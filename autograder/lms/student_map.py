"""In the course's student-map.csv, the instructor says whose a submission is."""

import csv
import io
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from autograder.lms.values import FORMULA, comparable
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.settings import ENCODING_SETTING
from evalharness.tables import decode_table, find_table
from evalharness.textfiles import encoding_notes, write_atomically

FILE_NAME = "student-map.csv"
NOBODY = "none"
_EVERY = "*"
_COLUMNS = ("student_id", "roster_id", "assignment", "note")


class StudentMap:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.notes: list[str] = []
        self._titles: list[str] = []
        self._delimiter, self._rows = ",", [list(_COLUMNS)]
        if self.path.exists():
            try:
                self._read()
            except ValueError as error:
                raise CourseError(f"{self.path} cannot be read: {error}.") from error

    def answers(self, course: Course, handed_in: Mapping[str, set[str]]) -> dict[str, list[str]]:
        """Return the roster ids by student id. This assignment's lines replace general ones.

        `handed_in` has every student of the gradebook, with the assignments that they handed in.
        """
        assignment, assignments = course.assignment, course.assignments
        general: dict[str, list[str]] = {}
        own: dict[str, list[str]] = {}
        faults, unscoped = [], set()
        # A spreadsheet drops the zeros in front of a number, and a Mac may split off an accent.
        respelled = {id.lstrip("0"): id for id in handed_in if id.isdigit()}
        respelled |= {normalize(form, id): id for id in handed_in for form in ("NFC", "NFD")}
        for student, answer, scope in self._lines():
            student = student if student in handed_in else respelled.get(student, student)
            is_own = scope.casefold() == assignment.casefold()
            if not answer or (not is_own and scope.casefold() in map(str.casefold, assignments)):
                continue
            known = [id for id, work in handed_in.items() if assignment in work or not is_own]
            if not is_own and scope not in ("", _EVERY):
                faults.append(f"{student!r}: there is no assignment {scope!r}.")
            elif student not in known:
                close = get_close_matches(student, known, 1, 0.8)
                hint = f" Did you mean {close[0]!r}?" if close else ""
                faults.append(f"{student!r}: no work has this student_id.{hint}")
            (own if is_own else general).setdefault(student, []).append(answer)
            if not scope:
                unscoped.add(student)
        faults += [
            f"{student!r}: this group handed in several assignments. Under assignment, "
            f"write which one its lines are for, or {_EVERY} if its members stay the same."
            for student in sorted(unscoped - own.keys())
            if len(set(general[student])) > 1 and {assignment} < handed_in.get(student, set())
        ]
        if faults:
            head = f"Nothing was exported. Correct or delete these lines of {self.path}:"
            lines = [head, *(f"  {fault}" for fault in dict.fromkeys(faults)), *self.notes]
            raise CourseError("\n".join(lines))
        return general | own

    def ask(self, assignment: str, notes: Mapping[str, str]) -> None:
        """Add a line with its note for each student id that has none for this assignment.

        The line names the assignment, since the id may be a group's, whose members can change.
        """
        asked = {student for student, _, scope in self._lines() if scope == assignment}
        new = [(student, note) for student, note in notes.items() if student not in asked]
        if not new:
            return
        header = self._rows[0]
        header += [name for name in _COLUMNS if comparable(name) not in map(comparable, header)]
        for student, note in new:
            line = (student, "", assignment, note)
            cells = dict(zip(map(comparable, _COLUMNS), line, strict=True))
            row = (cells.get(comparable(name), "") for name in header)
            self._rows.append([f"'{text}" if FORMULA.match(text) else text for text in row])
        text = io.StringIO()
        text.writelines(f"{title}\r\n" for title in self._titles)
        csv.writer(text, delimiter=self._delimiter).writerows(self._rows)
        # Without the mark, Excel garbles the accents in a name.
        write_atomically(self.path, text.getvalue().encode("utf-8-sig", "replace"))

    def _read(self) -> None:
        needed = set(map(comparable, _COLUMNS[:2]))
        text, encoding = decode_table(self.path.read_bytes())
        self.notes = encoding_notes(FILE_NAME, text, encoding, ENCODING_SETTING)
        table = find_table(text, lambda cells: needed <= set(map(comparable, cells)))
        if table is None:
            raise ValueError("it has no header row with student_id and roster_id")
        self._titles, self._delimiter = table.titles, table.delimiter
        self._rows = [cells for _, cells in table.rows()]

    def _lines(self) -> Iterator[tuple[str, str, str]]:
        header = list(map(comparable, self._rows[0]))
        for row in self._rows[1:]:
            cells = dict(zip(header, map(str.strip, row), strict=False))
            student, answer, scope = (cells.get(comparable(name), "") for name in _COLUMNS[:3])
            is_guarded = student.startswith("'") and FORMULA.match(student[1:])
            yield student[1:] if is_guarded else student, answer, scope
