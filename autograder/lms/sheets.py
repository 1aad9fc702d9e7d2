"""A grade sheet has a header and rows. Each LMS has a subclass that describes its own."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import ClassVar, Self

from autograder.intake import Student
from autograder.lms.names import as_spoken
from autograder.lms.values import FORMULA, comparable, read_id, read_number

NOT_ASSIGNED = "N/A"
_NAMES = ("name", "first name", "last name")


class Sheet(ABC):
    lms: ClassVar[str]
    export_menu: ClassVar[str]  # where in the LMS the roster is exported
    grade_header: ClassVar[str]  # what a grade column looks like, and how to get one
    upload_steps: ClassVar[tuple[str, ...]]  # in order, for the files {grades} and {feedback}
    headers: ClassVar[dict[str, tuple[str, ...]]]  # how the LMS spells each role of a column
    required_roles: ClassVar[tuple[tuple[str, ...], ...]]  # one out of each of these groups
    id_roles: ClassVar[tuple[str, ...]]  # those whose cell names one student for certain
    skips_above_maximum: ClassVar[bool] = False
    zero: ClassVar[str] = "0"  # what to write so that the LMS stores a grade of 0

    def __init__(self, header: list[str], rows: list[list[str]], encoding: str = "utf-8") -> None:
        self.header, self.rows, self.encoding = header, rows, encoding
        self.roles: dict[str, int] = {}
        for column, text in enumerate(header):
            if (role := self.role_of(text)) and self.roles.setdefault(role, column) == column:
                # The LMS wants its own spelling back.
                spellings = [s for s in self.headers[role] if comparable(s) == comparable(text)]
                header[column] = text if text in spellings else spellings[0]
        self.other_columns = {
            column: text for column, text in enumerate(header) if column not in self.roles.values()
        }

    @classmethod
    def role_of(cls, header: str) -> str:
        roles = (
            role for role, own in cls.headers.items() if comparable(header) in map(comparable, own)
        )
        return next(roles, "")

    @classmethod
    def is_header(cls, cells: list[str]) -> bool:
        roles = set(map(cls.role_of, cells))
        return all(roles.intersection(group) for group in cls.required_roles)

    @classmethod
    def column_order(cls, header: list[str]) -> list[int]:
        """Return the roster's columns that have a header, in the import's order."""
        return [column for column, text in enumerate(header) if text]

    @classmethod
    def without_roster(
        cls, students: list[Student], title: str, maximum: float, comments: bool
    ) -> Self | None:
        """Make the smallest sheet that the LMS imports, or return None if there is none."""
        return None

    @classmethod
    def why_roster_is_needed(cls, student: Student) -> str:
        """Say why the download's number alone does not tell whose grade this is, if it does not."""
        return ""

    @abstractmethod
    def grade_columns(self, assignment: str, wanted: str | None) -> dict[int, str]:
        """Return the columns that can take a grade, each with its title."""

    @abstractmethod
    def maxima(self, column: int) -> list[str]:
        """Return each statement of what the column is out of."""

    def keeps(self, row: list[str]) -> bool:
        """Say whether the roster's next row is a student's, or one that the import needs."""
        return self.is_student(row)

    def warnings(self, comments: bool) -> list[str]:
        return []

    def feedback_paths(self, student: Student, rows: list[list[str]]) -> list[str]:
        """Return where in the zip the LMS finds the page of this student, who has these rows."""
        is_ours = student.lms == self.lms and student.feedback_prefix
        return [f"{student.feedback_prefix}feedback.html"] if is_ours else []

    def cell(self, row: list[str], role: str) -> str:
        return row[self.roles[role]].strip() if role in self.roles else ""

    def listed_name(self, row: list[str]) -> str:
        """The last name comes first, if the sheet says which that is."""
        parts = (self.cell(row, role) for role in ("last name", "first name"))
        return self.cell(row, "name") or ", ".join(filter(None, parts))

    def name(self, row: list[str]) -> str:
        return as_spoken(self.listed_name(row))

    def number(self, row: list[str]) -> str:
        """Return the number that the download has too."""
        return read_id(self.cell(row, "id"))

    def grade(self, row: list[str], column: int) -> str:
        """Canvas writes N/A, which is no grade, for whoever was not given the assignment."""
        return "" if row[column].strip() == NOT_ASSIGNED else row[column].strip()

    def is_student(self, row: list[str]) -> bool:
        return any(self.cell(row, role) for role in ("id", *self.id_roles))

    def import_columns(self, comments: bool) -> set[int]:
        """Return the columns that the import needs besides the grade's."""
        return set(self.roles.values())

    def to_bytes(self, target: int, filled: Collection[int], comments: bool) -> bytes:
        """Leave out other grades and unfilled rows, which would undo what was entered since."""
        columns = sorted({target, *self.import_columns(comments)})
        rows = [row for at, row in enumerate(self.rows) if at in filled or not self.is_student(row)]
        lines = [[self._importable(row[n], n, target) for n in columns] for row in rows]
        text = io.StringIO()
        csv.writer(text).writerows(self.lines([self.header[n] for n in columns], lines))
        return text.getvalue().encode("utf-8", errors="replace")

    def lines(self, header: list[str], rows: list[list[str]]) -> list[list[str]]:
        return [header, *rows]

    def _importable(self, cell: str, column: int, target: int) -> str:
        """Give numbers a decimal point, and keep students' text from becoming a formula."""
        if column in (target, self.roles.get("maximum")):
            has_comma = re.fullmatch(r"-?\d+,\d+", cell) and read_number(cell) is not None
            return cell.replace(",", ".") if has_comma else cell
        is_text = column in self.other_columns or column in map(self.roles.get, _NAMES)
        return f"'{cell}" if is_text and FORMULA.match(cell) else cell
