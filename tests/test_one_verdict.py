"""On every audit candidate, the button, `status` and the sandbox agree on the visible checks.

`pack` and earlier steps use what `status` uses, and plain nbgrader calls what the button calls.
"""

import re
from copy import deepcopy

import pytest

from autograder.audit import named_mistakes, right_answers
from autograder.masters.reference import Reference
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.model import Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_visible
from evalcourse.course import Course
from evalcourse.steps.saved import SavedWork
from tests.helpers import LESSONS, ROOT, cell_of, save, solved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # some right answers warn


def passed(results):
    return {result.rule for result in results if result.status is Status.PASSED}


@pytest.mark.parametrize(
    ("function", "every"),
    [
        ("run_eval", 12),
        *(pytest.param(name, 1, marks=pytest.mark.exhaustive) for name in all_exercises()),
    ],
)
def test_all_three_pass_the_same_rules(function, every, tmp_path):
    reference, exercise = Reference(ROOT), all_exercises()[function]
    course = Course(ROOT, exercise.assignment)
    master = course.masters[exercise.notebook]
    for cell in master["cells"]:
        hidden = r"(?s)### BEGIN HIDDEN TESTS.*"
        is_about_it = f'verify("{function}"' in cell["source"]
        if re.search(hidden, cell["source"]):
            cell["source"] = re.sub(hidden, "", cell["source"]) if is_about_it else "pass"
    for assignment, name in LESSONS:
        save(tmp_path / assignment, {name: solved(name, assignment)})
    work, notebook = (
        SavedWork(tmp_path / exercise.assignment),
        solved(exercise.notebook, exercise.assignment),
    )

    differences = {}
    with Sandbox(course, visible_only=True) as sandbox:
        for candidate in [
            *named_mistakes(reference, function),
            *right_answers(reference, function),
        ][::every]:
            button = run_visible(exercise, LocalLearner(reference.load(function, candidate.code)))
            handed_in = deepcopy(master)
            for each in (notebook, handed_in):
                cell_of(each, function)["source"] = candidate.code
            save(work.folder, {exercise.notebook: notebook})
            work._answers.pop(function, None)  # the earlier steps stay loaded
            cells = sandbox.grade(exercise.notebook, handed_in).cells.values()
            graded = [result for cell in cells for result in cell.results if result.exercise]
            verdicts = [passed(each) for each in (button, work.answer(function).results, graded)]
            if any(result.status is Status.TIMED_OUT for result in button):
                verdicts[2] &= verdicts[0]  # the button stops at a time-out, and grading goes on
            if verdicts.count(verdicts[0]) < 3:
                differences[candidate.name] = verdicts
    assert differences == {}
