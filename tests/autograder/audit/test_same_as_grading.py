"""The audit grades in its own process. What it proves must hold for `autograder grade` too."""

from copy import deepcopy

import pytest

from autograder.audit import named_mistakes, right_answers
from autograder.audit.bench import Bench, broken_rules
from autograder.course import Course
from autograder.masters.reference import Reference
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.model import Status
from evalcourse.notebook.cells import grade_id
from tests.autograder.audit.helpers import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # some right answers warn

HARNESS = [each for each in all_exercises().values() if each.assignment == "harness"]
EVERY_NTH_MISTAKE = 8


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(Course(ROOT)) as sandbox:
        yield sandbox


@pytest.mark.parametrize("exercise", HARNESS, ids=lambda exercise: exercise.name)
def test_the_class_grader_breaks_the_same_rules_with_the_same_words(sandbox, exercise):
    reference, function = Reference(ROOT), exercise.name
    bench = Bench(reference, reference.solutions[function].notebook)
    mistakes = named_mistakes(reference, function)[::EVERY_NTH_MISTAKE]
    differences = {}
    for candidate in [*mistakes, *right_answers(reference, function)]:
        notebook = deepcopy(Course(ROOT).masters[exercise.notebook])
        next(c for c in notebook["cells"] if grade_id(c) == function)["source"] = candidate.code
        verdicts = sandbox.grade(exercise.notebook, notebook).cells.values()
        results = [result for verdict in verdicts for result in verdict.results]
        graded = [(r.rule, r.message) for r in results if r.status is not Status.PASSED]
        audited = [
            (r.rule, r.message) for r in broken_rules(bench.try_answer(function, candidate.code))
        ]
        if graded != audited:
            differences[candidate.name] = (graded, audited)
    assert differences == {}
