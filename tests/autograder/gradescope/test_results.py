"""results.json, from made-up results."""

from dataclasses import replace

from autograder.gradescope.results import results_for
from autograder.intake import Student
from autograder.masters.lessons import read_lessons
from autograder.results import NotebookResult, StudentResult, added_test
from autograder.results.state import StudentState
from evalcourse.checks.model import Status
from evalcourse.checks.runner import FAULT_MESSAGE
from evalcourse.course import Course
from evalcourse.notes import Note
from tests.helpers import ROOT


def results_when(status, auto, message="", visible=None, **facts):
    lesson = read_lessons(Course(ROOT))["02_scoring"]
    outcome = {"results": [added_test(status, message, "HIDDEN INPUT")], "auto": auto}
    cells = {name: replace(cell, **outcome) for name, cell in lesson.cells.items()}
    notebooks = {lesson.name: NotebookResult({}, cells, **facts)}
    student = StudentResult(StudentState(Student("ada")), notebooks=notebooks)
    return results_for({lesson.name: lesson}, visible or student, student)


def scores(results):
    assert results["score"] == sum(test.get("score", 0) for test in results["tests"])
    return {test["score"] for test in results["tests"] if "score" in test}


def test_only_the_student_s_own_mistake_is_a_zero():
    note = Note("cell_left_out", {"number": 2, "error": "\0\ud800"})
    wrong = results_when(Status.FAILED, 0, "Too high.", notes=[note])
    assert scores(wrong) == {0} and wrong["tests"][0]["status"] == "failed"
    assert "Too high." in wrong["tests"][1]["output"] and "HIDDEN INPUT" not in str(wrong)
    assert r"Cell 2 raised \x00\ud800." in wrong["tests"][0]["output"]
    broken = results_when(Status.FAULT, None, FAULT_MESSAGE)
    assert scores(broken) == set() and "status" not in broken["tests"][-1]
    lacks_package = results_when(Status.FAILED, 0, doubt="cell 3 raised ModuleNotFoundError")
    assert scores(lacks_package) == set()
    assert "may be the grader's computer" in lacks_package["tests"][-1]["output"]


def test_a_pass_that_needs_review_is_no_score():
    doubted = Note("defines_equality", {"names": ["Anything"]}, needs_review=True)
    assert scores(results_when(Status.PASSED, 2)) == {2}
    results = results_when(Status.PASSED, 2, notes=[doubted])
    assert scores(results) == set() and "not final" in results["output"]


def test_a_hidden_check_that_broke_comes_first_and_shows_nothing_at_once():
    lesson = read_lessons(Course(ROOT))["02_scoring"]
    cells = {n: replace(c, results=[added_test(Status.PASSED)]) for n, c in lesson.cells.items()}
    notebooks = {lesson.name: NotebookResult({}, cells)}
    visible = StudentResult(StudentState(Student("ada")), notebooks=notebooks)
    broken = results_when(Status.FAULT, None, FAULT_MESSAGE, visible)
    assert broken["output"] == results_when(Status.PASSED, 2)["output"]
    first = broken["tests"][0]
    assert first["name"].startswith("NOT SCORED") and first["visibility"] == "after_published"


def test_a_missing_notebook_is_named_at_once():
    results = results_when(Status.FAILED, 0, handed_in=False)
    assert "No notebook was found for 02_scoring" in results["output"] and scores(results) == {0}
