"""Write the grade sheet, the report and the feedback pages to results/<assignment>/."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path

from autograder.masters.lessons import Lesson
from autograder.printed import with_assignment
from autograder.reports.feedback import feedback_page
from autograder.reports.render import Heading, templates_digest
from autograder.results import StudentResult, number
from evalcourse.course import Course
from evalcourse.digests import digest
from evalcourse.notes import sentences
from evalharness.textfiles import write_atomically

SYNTHETIC_LABEL = "SYNTHETIC.txt"  # in a course folder, it puts a banner on every page
# A spreadsheet may also start a cell after a semicolon, a tab or a line end.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class ResultsFolder:
    def __init__(self, course: Course, lessons: dict[str, Lesson]) -> None:
        self._course = course
        self.report = course.results / "report.html"
        self.sheet = course.results / "grades.csv"
        self.feedback = course.results / "feedback"
        self.heading = Heading(course.assignment, lessons, (course.root / SYNTHETIC_LABEL).exists())
        self.warnings: list[str] = []
        self.feedback.mkdir(parents=True, exist_ok=True)

    def page(self, student: str) -> Path:
        return self.feedback / f"{student}.html"

    def write_page(self, student: StudentResult) -> None:
        """Write the page, unless the one that is there was made from the same facts."""
        lessons = [(lesson.title, lesson.checks) for lesson in self.heading.lessons.values()]
        stamp = digest(repr(student), lessons, templates_digest())
        with suppress(FileNotFoundError), self.page(student.id).open("rb") as existing:
            if stamp.encode("ascii") in existing.read(500):
                return
        write_atomically(self.page(student.id), feedback_page(self.heading, student, stamp))

    def write_class(self, students: list[StudentResult], report: bytes) -> None:
        heading, text = self.heading, io.StringIO()
        sheet = csv.writer(text)
        totals = ["auto_score", "auto_max", "score", "max_score"]
        sheet.writerow(["student_id", "name", "status", *totals, *heading.lessons, "notes"])
        for student in students:
            scores = [student.auto_score, heading.auto_max, student.score, heading.max_score]
            scores += [student.notebook_score(name) for name in heading.lessons]
            texts = [_as_text(student.id), _as_text(student.name), student.status]
            notes = with_assignment(self._course, sentences(student.notes))
            sheet.writerow([*texts, *map(number, scores), _as_text(notes)])
        write_atomically(self.report, with_assignment(self._course, report.decode()).encode())
        self._write_sheet(text.getvalue().encode("utf-8", "replace"))

    def _write_sheet(self, data: bytes) -> None:
        spare = self.sheet.with_name("grades-new.csv")
        try:
            write_atomically(self.sheet, data)
        except PermissionError:  # On Windows, a file that is open cannot be replaced.
            write_atomically(spare, data)
            self.warnings.append(
                f"{self.sheet} still holds the OLD grades, because it cannot be replaced. Is it "
                f"open in Excel? Close it and run this again, or use {spare.name} beside it."
            )
            self.sheet = spare
        else:
            with suppress(OSError):
                spare.unlink()


def _as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)
