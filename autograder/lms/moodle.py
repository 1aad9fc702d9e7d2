"""Moodle takes grades and comments in its offline grading worksheet."""

import re
from typing import Self

from autograder.intake import Student
from autograder.lms.sheets import Sheet
from autograder.lms.values import comparable
from evalcourse.errors import CourseError

_NOT_IN_FOLDER = re.compile(r"[^\w -]|_")


def is_blind(student: Student) -> bool:
    """Say whether the download hides the name, which it does for people and not for groups."""
    return comparable(student.name) in ("participant", "deelnemer")


class Moodle(Sheet):
    lms = "moodle"
    export_menu = "the assignment's Download grading worksheet"
    grade_header = "the header 'Grade'. If it has another, name it with --column"
    skips_above_maximum = True
    # Newer importers take 0 for an empty cell. Moodle keeps five decimals, so it stores this as 0.
    zero = "0.000001"
    upload_steps = (
        'First upload {grades}, with "Upload grading worksheet". If you returned grades or '
        'feedback before, tick "Allow updating records that have been modified more recently in '
        'Moodle than in the spreadsheet", or Moodle skips the new grades.',
        'Then upload {feedback}, with "Upload multiple feedback files in a zip". In the other '
        "order, Moodle skips the grades as stale.",
    )
    headers = {
        "id": ("Identifier", "Identificatie"),
        "name": ("Full name", "Volledige naam"),
        "email": ("Email address", "E-mailadres"),
        "number": ("ID number", "ID-nummer"),
        "login": ("Username", "Gebruikersnaam"),
        "status": ("Status",),
        "group": ("Group", "Groep"),
        "grade": ("Grade", "Cijfer", "Beoordeling"),
        "maximum": (
            "Maximum Grade",
            "Maximum grade",
            "Maximaal cijfer",
            "Maximumcijfer",
            "Maximum cijfer",
        ),
        "scale": ("Scale", "Schaal"),
        "can change": ("Grade can be changed", "Cijfer kan gewijzigd worden"),
        "submitted": ("Last modified (submission)", "Laatst gewijzigd (inzending)"),
        "modified": (
            "Last modified (grade)",
            "Laatst gewijzigd (beoordeling)",
            "Laatst gewijzigd (cijfer)",
        ),
        "comment": (
            "Feedback comments",
            "Feedback tekstvak",
            "Feedback",
            "Feedbackcommentaar",
            "Feedback opmerkingen",
        ),
    }
    required_roles = (("id",),)
    id_roles = ("number", "login", "email")

    @classmethod
    def without_roster(
        cls, students: list[Student], title: str, maximum: float, comments: bool
    ) -> Self:
        header = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
        rows = [[f"Participant {student.lms_id}", student.name, "", "-"] for student in students]
        if comments:
            header, rows = [*header, "Feedback comments"], [[*row, ""] for row in rows]
        return cls(header, rows)

    @classmethod
    def why_roster_is_needed(cls, student: Student) -> str:
        return "" if is_blind(student) else "Moodle names a group's folder just like a person's."

    def grade_columns(self, assignment: str, wanted: str | None) -> dict[int, str]:
        if "scale" in self.roles:
            raise CourseError(
                "This Moodle assignment is graded on a scale. Set its grade type to Point."
            )
        if (column := self.roles.get("grade")) is not None:
            return {column: self.header[column]}
        return self.other_columns if wanted else {}

    def maxima(self, column: int) -> list[str]:
        return [self.cell(row, "maximum") for row in self.rows]

    def import_columns(self, comments: bool) -> set[int]:
        needed = {column for role, column in self.roles.items() if comments or role != "comment"}
        # Moodle needs "Last modified (grade)", which may be there in a spelling that we lack.
        return needed if "modified" in self.roles else needed | set(self.other_columns)

    def warnings(self, comments: bool) -> list[str]:
        notes = []
        if "modified" not in self.roles:
            notes.append("Moodle needs the column 'Last modified (grade)', which was not found.")
        if comments and "comment" not in self.roles:
            notes.append("The roster has no comment column, so comments are in the pages only.")
        return notes

    def feedback_paths(self, student: Student, rows: list[list[str]]) -> list[str]:
        """Go by the rows, since Moodle takes the number in a group's folder for a person's."""
        return [
            f"{_NOT_IN_FOLDER.sub('', self.name(row)) or 'Participant'}_{self.number(row)}"
            "_assignsubmission_file/feedback.html"
            for row in rows
        ]

    def lines(self, header: list[str], rows: list[list[str]]) -> list[list[str]]:
        """To Moodle's CSV reader a backslash is an escape, which can swallow the next row."""
        return [[cell.replace("\\", "&#92;") for cell in row] for row in [header, *rows]]
