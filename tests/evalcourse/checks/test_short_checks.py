"""What a check need not say, and what its asserts tell a student."""

import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.model import Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_check, run_visible
from evalcourse.checks.subject import Subject
from tests.autograder.sandbox.helpers import answered, cell, lesson, write_course
from tests.courses import enter_course

CHECKS = '''
from evalcourse.checks.model import Exercise

EXERCISE = Exercise("double")
LARGEST = 2000


@EXERCISE.rule("all")
def doubles(double):
    """Double numbers up to {LARGEST}, and return no {"dict": 1} or {UNKNOWN}."""
    assert double(1) == 2, "Twice 1 is 2."
    assert double(2) == 4
    assert (result := double(3)) == 6, f"You gave {result} for " + "three."
'''
RULES = """
from autograder.exam import cites, examine

@cites("doubles")
def large(double):
    "Large numbers count too."
    secret = "90210"
    assert double(50) == 100, "Fifty is a number."
    assert double(int(secret)) == 180420, secret

examine("double", "all", large)
"""
PLAIN = """

def positive(x):
    assert double(x) > 0, "The result must be positive."

positive(7)
assert (
    double(8) == 16
), f"Eight gave {double(8)}."
assert double(9) == 18
"""
BOTH = 'from evalcourse.lesson import verify\nverify("double", "all")\nassert double(4) == 8'
MASTER = lesson(tests={"test_rules": RULES, "test_both": BOTH, "test_plain": ""})
MASTER["cells"][-1]["source"] = PLAIN


def named(name, solution, setup="", *more):
    cells = [cell(setup, "setup", locked=True), cell(solution, name, solution=True), *more]
    return lesson() | {"cells": cells}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    root = tmp_path_factory.mktemp("short")
    folder = root / "checks/small"
    folder.mkdir(parents=True)
    (folder / "double.py").write_text(CHECKS)
    for name in ("second", "third", "calls", "apart"):
        head = "from evalcourse.checks.model import Exercise"
        (folder / f"{name}.py").write_text(f"{head}\nEXERCISE = Exercise({name!r})")
    course = write_course(
        root,
        first=MASTER,
        second=named("second", "def second(): pass", 'double = earlier_step("double")'),
        third=named(
            "third",
            "def third(): pass",
            "second = earlier_step('second')\n# earlier_step('apart')",
            cell("def apart(): pass", "apart", solution=True),
            cell("def calls(): return third()", "calls", solution=True),
        ),
    )
    with Sandbox(course) as sandbox:
        yield course.root, sandbox


@pytest.fixture
def sandbox(opened):
    enter_course(opened[0])
    return opened[1]


def wrong_for(number, does="return -90210"):
    return f"def double(x):\n    if x == {number}: {does}\n    return 2 * x"


def test_an_exercise_finds_its_notebook_and_its_earlier_steps(sandbox):
    exercises = map(find_exercise, ("double", "third", "calls"))
    assert [(each.assignment, each.notebook, each.needs) for each in exercises] == [
        ("small", "first", ()),
        ("small", "third", ("double", "second")),
        ("small", "third", ("double", "second", "third")),
    ]


def test_a_rule_states_its_modules_constants(sandbox):
    statement = find_exercise("double").rules[0].statement
    assert statement == 'Double numbers up to 2,000, and return no {"dict": 1} or {UNKNOWN}.'


@pytest.mark.parametrize(
    ("number", "message"),
    [
        (1, "Twice 1 is 2."),
        (2, "Your result is not what this rule describes."),
        (3, "You gave … for three."),
    ],
)
def test_the_button_and_the_grader_give_an_asserts_own_words(sandbox, number, message):
    exec(wrong_for(number), names := {})
    (shown,) = run_visible(find_exercise("double"), LocalLearner(names))
    assert (shown.status, shown.message) == (Status.FAILED, message)
    assert (shown.details["Call"], shown.details["Your result"]) == (f"double({number})", "-90210")
    graded = sandbox.grade("first", answered(MASTER, wrong_for(number))).cells["test_rules"]
    assert [result.message for result in graded.results] == [message]


@pytest.mark.parametrize(
    ("answer", "test", "message"),
    [
        (wrong_for(50), "test_rules", "Fifty is a number."),
        (wrong_for(90210), "test_rules", "Large numbers count too."),
        (wrong_for(7), "test_plain", "The result must be positive."),
        (wrong_for(8), "test_plain", "Eight gave …."),
        (wrong_for(9), "test_plain", "Your answer did not pass it."),
        (wrong_for(8, "assert False, '90210'"), "test_plain", "Your answer did not pass it."),
    ],
)
def test_feedback_has_only_words_from_the_instructors_source(sandbox, answer, test, message):
    graded = sandbox.grade("first", answered(MASTER, answer)).cells[test]
    assert [result.message for result in graded.results] == [message]


def test_an_assert_beside_rules_is_counted_also_when_it_passes(sandbox):
    results = sandbox.grade("first", answered(MASTER)).cells["test_both"].results
    assert [(each.number, each.status) for each in results] == [(n, Status.PASSED) for n in (1, 0)]


def test_a_result_of_another_form_is_the_answers_fault_and_not_the_checks(sandbox):
    def reads(double):
        assert double(1)["twice"] == 2

    finding = run_check(reads, Subject("double", LocalLearner({"double": lambda x: {}})))
    assert finding.status is Status.FAILED and "KeyError('twice')" in finding.details["Expected"]


def test_the_students_process_has_read_no_master(sandbox):
    look = "from evalcourse.checks.discovery import all_lessons\nprint('read', all_lessons())"
    graded = sandbox.grade("first", answered(MASTER, after=[look]))
    assert "read []" in repr(graded)
