"""Canvas exports its whole gradebook as one sheet, and imports any part of it."""

import re
from itertools import takewhile
from typing import Self

from autograder.intake import Student
from autograder.intake.lms_names import CANVAS_RETURNS
from autograder.lms.sheets import Sheet
from autograder.lms.values import comparable, write_number

_ITEM = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.S)


class Canvas(Sheet):
    lms = "canvas"
    export_menu = "Grades > Export"
    grade_header = "a header such as 'Harness (456)'. Create the assignment in Canvas first"
    upload_steps = (
        "Import {grades} under Grades > Import.",
        "Upload {feedback} in the assignment, with Re-Upload Submissions.",
    )
    headers = {
        "name": ("Student",),
        "last name": ("LastName",),
        "first name": ("FirstName",),
        "id": ("ID",),
        "number": ("SIS User ID",),
        "login": ("SIS Login ID",),
        "integration": ("Integration ID",),
        "account": ("Root Account",),
        "section": ("Section",),
    }
    required_roles = (("name", "last name"), ("id",))
    id_roles = ("number", "login")

    @classmethod
    def column_order(cls, header: list[str]) -> list[int]:
        """Canvas reads its identifying columns by position."""
        order = [*cls.headers, ""]
        return sorted(
            super().column_order(header), key=lambda n: order.index(cls.role_of(header[n]))
        )

    @classmethod
    def without_roster(
        cls, students: list[Student], title: str, maximum: float, comments: bool
    ) -> Self:
        rows = [[student.name, student.lms_id, "", ""] for student in students]
        points = ["Points Possible", "", "", write_number(maximum)]
        return cls(["Student", "ID", "Section", title], [points, *rows])

    @classmethod
    def why_roster_is_needed(cls, student: Student) -> str:
        both = f"The file's name may mean user {student.lms_id} or {student.other_lms_id}."
        return both if student.other_lms_id else ""

    def feedback_paths(self, student: Student, rows: list[list[str]]) -> list[str]:
        """The student gets the file under the name of their own upload, whatever we call it."""
        if not student.returned_as:  # format 1 did not store it
            return super().feedback_paths(student, rows)
        can_hold_page = student.returned_as.lower().endswith(CANVAS_RETURNS)
        return [student.feedback_prefix + student.returned_as] * can_hold_page

    def grade_columns(self, assignment: str, wanted: str | None) -> dict[int, str]:
        items = {
            n: m["title"] for n, text in self.other_columns.items() if (m := _ITEM.fullmatch(text))
        }
        name = comparable(wanted or assignment)  # A column that was added by hand has no number.
        return items | {
            n: text for n, text in self.other_columns.items() if comparable(text) == name
        }

    def maxima(self, column: int) -> list[str]:
        above = takewhile(lambda row: not self.is_student(row), self.rows)
        labelled = [row for row in self.rows if comparable(row[0]) == "pointspossible"]
        return [row[column] for row in labelled or above if row[0].strip()][-1:]

    def keeps(self, row: list[str]) -> bool:
        """The rows above the students hold Canvas's settings."""
        is_above = not any(map(self.is_student, self.rows))
        return self.is_student(row) or is_above or comparable(row[0]) == "pointspossible"
