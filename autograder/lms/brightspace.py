"""Brightspace imports its own grade export, whose ids are not those of the download."""

import re

from autograder.lms.sheets import Sheet

_ITEM = re.compile(r"(?P<title>.*?)[\s_]*points[\s_]grade\s*(<.*>)?", re.I)


class Brightspace(Sheet):
    lms = "brightspace"
    export_menu = "Grades > Enter Grades > Export, with first and last names"
    grade_header = "a header such as 'Harness Points Grade'. Export with Points grade ticked"
    upload_steps = (
        "Import {grades} under Grades > Enter Grades > Import.",
        "Upload {feedback} in the assignment, with Add Feedback Files.",
    )
    headers = {
        "number": ("OrgDefinedId",),
        "login": ("Username",),
        "last name": ("Last Name", "Achternaam"),
        "first name": ("First Name", "Voornaam"),
        "email": ("Email", "E-mail"),
        "end": ("End-of-Line Indicator",),
    }
    required_roles = (("number", "login"),)
    id_roles = ("number", "login", "email")

    def grade_columns(self, assignment: str, wanted: str | None) -> dict[int, str]:
        return {
            n: m["title"] for n, text in self.other_columns.items() if (m := _ITEM.fullmatch(text))
        }

    def maxima(self, column: int) -> list[str]:
        return re.findall(r"max[\s_]?points:\s*([^\s>]+)", self.header[column], re.I)

    def import_columns(self, comments: bool) -> set[int]:
        return {column for role, column in self.roles.items() if role != "end"}

    def lines(self, header: list[str], rows: list[list[str]]) -> list[list[str]]:
        """Brightspace wants a last column with # in every row."""
        header = [re.sub("(?i)points grade", "Points Grade", text) for text in header]
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)]
