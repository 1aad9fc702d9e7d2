"""A student's page, on a made-up result."""

from dataclasses import replace

import pytest

from autograder.intake import Student
from autograder.masters.lessons import read_lessons
from autograder.reports.feedback import feedback_page
from autograder.reports.render import Heading
from autograder.results import CellResult, NotebookResult, StudentResult, added_test
from autograder.results.state import StudentState
from evalcourse.checks.model import RuleResult, Status
from evalcourse.course import Course
from tests.accessibility import assert_accessible
from tests.autograder.sandbox.helpers import lesson, write_course
from tests.helpers import ROOT
from tests.lab import picture

CODE = '\n\ndef f():\n    return "</pre><b>x</b>"  # &amp;'


def show_notebook(page, course, name, notebook):
    student = StudentResult(StudentState(Student("ada")), "Ada", {name: notebook})
    heading = Heading(course.assignment, read_lessons(course))
    page.set_content(feedback_page(heading, student).decode())


def show_cells(page, course, name, cells):
    show_notebook(page, course, name, NotebookResult({}, cells))


def show(page, cell):
    show_cells(page, Course(ROOT), "02_scoring", {"score_response": cell})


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


COMMENT = """**Good**, but see `n`:

- <img src=x onerror=alert(1)><script>alert(1)</script>
- ![a pixel](https://example.org/p.png) [this](javascript:alert(1))"""


def test_a_comment_is_markdown_and_never_html(page):
    show(page, CellResult(is_test=False, points=5, manual=3, comment=COMMENT))
    comment = page.locator(".comment")
    assert comment.locator("strong, code").all_inner_texts() == ["Good", "n"]
    assert comment.locator("li").first.inner_text().startswith("<img src=x")
    assert page.locator("img, script, [href^=javascript]").count() == 0


def test_cells_are_named_by_what_the_student_saw_of_them(page, tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\n# Try 90210.\nassert True\n### END HIDDEN TESTS"
    tests = {"cell-1a": '"""It doubles."""\nassert double(1) == 2', "cell-2b": hidden}
    course = write_course(tmp_path, double=lesson(tests=tests))
    failed = CellResult([added_test(Status.FAILED)], points=2, auto=0)
    show_cells(page, course, "double", dict.fromkeys(tests, failed))
    text = page.locator("main").inner_text()
    assert "Test 1: It doubles." in text and "Test 2" in text
    assert "cell-" not in text and "90210" not in text


def test_each_unwritten_function_is_said_once(page):
    course = Course(ROOT, "casework")
    tests = [name for name, cell in read_lessons(course)["01_errors"].cells.items() if cell.is_test]
    rule = RuleResult("f", "r", 1, "A rule.", Status.NOT_ATTEMPTED, "f is not written.")
    rules = [rule, rule, *[replace(rule, exercise="g", message="g is not written.")] * 2]
    cells = {name: CellResult([r], points=2, auto=0) for name, r in zip(tests, rules, strict=False)}
    show_cells(page, course, "01_errors", cells)
    assert page.locator(".notice").all_inner_texts() == ["f is not written.", "g is not written."]


@pytest.mark.exhaustive
@pytest.mark.parametrize("width", [320, 1280])
def test_it_is_accessible_and_fits_the_screen(page, width):
    cells = read_lessons(Course(ROOT))["05_final_test"].cells
    statuses = iter([*Status, *Status])
    for at, (name, cell) in enumerate(cells.items()):
        if cell.is_test:
            status = next(statuses)
            crash = f"KeyError: '{'x' * 80}'" * (status is Status.FAILED)
            rule = RuleResult("f", name, at, "A `rule`.", status, f"Why `{at}`.", crash=crash)
            result = replace(cell, results=[rule])
            cells[name] = replace(result, auto=result.score(cell.points))
        else:
            cells[name] = replace(cell, answer=CODE, unanswered=False, comment=COMMENT, manual=1)
    page.set_viewport_size({"width": width, "height": 900})
    show_cells(page, Course(ROOT), "05_final_test", cells)
    assert_accessible(page)
    picture(page.locator("main"), f"feedback-{width}")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert "claims" not in page.locator("main").inner_text()
