"""What a student reads of a crash: on their page, in Gradescope, and in nbgrader's feedback."""

import html

import nbformat
import pytest

from autograder.gradebook.autograded import shown_in
from autograder.gradescope.results import results_for
from autograder.intake import Student
from autograder.masters.lessons import read_lessons
from autograder.reports.feedback import feedback_page
from autograder.reports.render import Heading
from autograder.results import StudentResult
from autograder.results.state import StudentState
from autograder.sandbox.grader.sandbox import Sandbox
from autograder.stock.feedback import ScrubTestOutputs
from evalcourse.course import Course
from tests.autograder.sandbox.helpers import answered, lesson, write_course
from tests.helpers import ROOT, cell_of, solved, text_of

HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
# It keeps every input, in memory and in a file, and lets them all out in its next error.
SPY = """
def double(x, seen=[]):
    seen.append(x)
    with open("seen.txt", "a") as file:
        file.write(f"{x} ")
    if x in (2, 60601):
        raise RuntimeError(f"{seen} {open('seen.txt').read()}")
    return 2 * x
"""


def read_by_student(course, name, notebook):
    """Returns the text of each of the three kinds of feedback, and the instructor's results."""
    lessons = {name: read_lessons(course)[name]}
    with Sandbox(course) as sandbox:
        graded = sandbox.grade(name, notebook)
    shown = shown_in(graded.notebook, lessons[name])
    student = StudentResult(StudentState(Student("ada")), "Ada", {name: shown})
    page = feedback_page(Heading(course.assignment, lessons), student).decode()
    tests = results_for(lessons, student, student)["tests"]
    published = "\n".join(test["output"] for test in tests if test["visibility"] != "visible")
    stock = ScrubTestOutputs().preprocess(nbformat.from_dict(graded.notebook), {})[0]
    stock_text = "\n".join(text_of(cell_of(stock, test)) for test in graded.cells)
    return [html.unescape(page), published, stock_text], graded.cells


def scoring_with(code):
    notebook = solved("02_scoring")
    cell_of(notebook, "score_response")["source"] = code
    return read_by_student(Course(ROOT), "02_scoring", notebook)


@pytest.mark.exhaustive
def test_a_typo_is_said_once_in_python_s_words():
    texts, cells = scoring_with("def score_response(raw, expected):\n    return 'a'.stirp()")
    assert len(cells) > 1
    for text in texts:
        assert text.count("AttributeError: 'str' object has no attribute 'stirp'") == 1
        assert text.count("Your line 2: return 'a'.stirp()") == 1
        assert text.count("(your line 2)") == 1
    assert texts[0].count("same error") == 1


@pytest.mark.exhaustive
def test_a_visible_crash_tells_nothing_of_the_hidden_calls_before_it():
    right = cell_of(solved("02_scoring"), "score_response")["source"]
    texts, cells = scoring_with(
        f"{right}\nright, seen = score_response, []\n"
        "def score_response(raw, expected):\n"
        "    seen.append(raw)\n"
        "    result = right(raw, expected)\n"
        "    if result['error'] == 'schema':\n"
        "        raise RuntimeError(f'{len(seen)} inputs.')\n"
        "    return result"
    )
    rule = next(rule for cell in cells.values() for rule in cell.results if rule.crash)
    after_hidden, visible = rule.details["Raised"], rule.crash.splitlines()[0]
    assert int(visible.split()[1]) < int(after_hidden.split()[1])
    for text in texts:
        assert visible in text and after_hidden not in text


@pytest.mark.exhaustive
def test_a_plain_test_shows_a_visible_crash_and_no_remembered_input(tmp_path):
    tests = {
        "first": "assert double(1) == 2\n" + HIDDEN.format("assert double(90210) == 180420"),
        "second": "assert double(2) == 4",
        "third": "assert double(3) == 6\n" + HIDDEN.format("assert double(60601) == 121202"),
    }
    course = write_course(tmp_path, double=lesson(tests=tests))
    texts, cells = read_by_student(
        course, "double", answered(course.masters["double"], SPY.strip())
    )
    assert "90210" in cells["second"].results[0].details["Error"]
    assert not cells["third"].passed
    for text in texts:
        assert "RuntimeError: [1, 2] 1 2" in text and "Your line 6: raise RuntimeError(" in text
        assert "90210" not in text and "[1, 2, 3" not in text
