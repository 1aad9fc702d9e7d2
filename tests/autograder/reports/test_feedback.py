"""A student's page, on a made-up result."""

import pytest

from autograder.intake import Student
from autograder.masters.lessons import read_lessons
from autograder.reports.feedback import feedback_page
from autograder.reports.render import Heading
from autograder.results import CellResult, NotebookResult, StudentResult
from autograder.results.state import StudentState
from evalcourse.checks.model import RuleResult, Status
from evalcourse.course import Course
from tests.helpers import ROOT

CODE = '\n\ndef f():\n    return "</pre><b>x</b>"  # &amp;'


def show(page, cell):
    notebook = NotebookResult({}, {"f": cell})
    student = StudentResult(StudentState(Student("ada")), "Ada", {"02_scoring": notebook})
    page.set_content(
        feedback_page(Heading("harness", read_lessons(Course(ROOT))), student).decode()
    )


def test_code_is_numbered_as_in_the_cell_and_stays_text(page):
    show(page, CellResult(is_test=False, answer=CODE))
    lines = page.locator(".code").text_content().rstrip().split("\n")
    assert lines == [f"{number}{line}" for number, line in enumerate(CODE.split("\n"), 1)]
    colour = "element => getComputedStyle(element).color"
    keyword, plain = (page.locator(css).first.evaluate(colour) for css in (".code .k", ".code .p"))
    assert keyword != plain


@pytest.mark.parametrize(("message", "is_open"), [("", False), ("Your file is sound.", True)])
def test_met_rules_are_folded_away_unless_one_explains_something(page, message, is_open):
    rule = RuleResult("f", "named", 1, "Every flaw is named.", Status.PASSED, message)
    show(page, CellResult([rule], points=2, auto=2))
    assert page.get_by_text("Every rule is met").is_visible()
    assert page.locator(".rule").is_visible() == is_open
