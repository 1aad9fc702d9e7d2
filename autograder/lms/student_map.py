"""In the course's student-map.csv, the instructor says whose a submission is."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.lms.values import FORMULA, comparable
from evalcourse.errors import CourseError
from evalharness.tables import decode_table, find_table
from evalharness.textfiles import write_atomically

FILE_NAME = "student-map.csv"
NOBODY = "none"
_COLUMNS = ("student_id", "roster_id", "assignment", "note")


class StudentMap:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._titles: list[str] = []
        self._delimiter, self._rows = ",", [list(_COLUMNS)]
        if self.path.exists():
            try:
                self._read()
            except ValueError as error:
                raise CourseError(f"{self.path} cannot be read: {error}.") from error

    def answers(self, assignment: str, student_ids: list[str]) -> dict[str, list[str]]:
        """Return the roster ids by student id. This assignment's lines replace general ones."""
        general: dict[str, list[str]] = {}
        own: dict[str, list[str]] = {}
        # A spreadsheet drops the zeros in front of an id that is a number.
        padded = {id.lstrip("0"): id for id in student_ids if id.isdigit()}
        for student, answer, scope in self._lines():
            if answer and scope.casefold() in ("", assignment.casefold()):
                student = student if student in student_ids else padded.get(student, student)
                (own if scope else general).setdefault(student, []).append(answer)
        return general | own

    def warnings(self, assignments: list[str]) -> list[str]:
        """A mistyped assignment would leave a line without effect, and nobody would know."""
        known = {"", *map(str.casefold, assignments)}
        return [
            f"{FILE_NAME}: the line for {student} is not used, as there is no assignment {scope!r}."
            for student, answer, scope in self._lines()
            if answer and scope.casefold() not in known
        ]

    def ask(self, notes: Mapping[tuple[str, str], str]) -> None:
        """Add a line with its note for each student id and assignment that the file lacks."""
        asked = {(student, scope) for student, _, scope in self._lines()}
        new = [(*key, note) for key, note in notes.items() if key not in asked]
        if not new:
            return
        header = self._rows[0]
        header += [name for name in _COLUMNS if comparable(name) not in map(comparable, header)]
        for student, scope, note in new:
            cells = dict(zip(map(comparable, _COLUMNS), (student, "", scope, note), strict=True))
            row = (cells.get(comparable(name), "") for name in header)
            self._rows.append([f"'{text}" if FORMULA.match(text) else text for text in row])
        text = io.StringIO()
        text.writelines(f"{title}\r\n" for title in self._titles)
        csv.writer(text, delimiter=self._delimiter).writerows(self._rows)
        # Without the mark, Excel garbles the accents in a name.
        write_atomically(self.path, text.getvalue().encode("utf-8-sig", "replace"))

    def _read(self) -> None:
        needed = set(map(comparable, _COLUMNS[:2]))
        text = decode_table(self.path.read_bytes())[0]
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
