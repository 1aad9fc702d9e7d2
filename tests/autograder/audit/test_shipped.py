"""Parts 1 and 2 of the audit, on every assignment in source/."""

import pytest

from autograder.audit import named_mistakes, right_answers
from autograder.masters.reference import Reference
from evalcourse.checks.discovery import all_exercises
from evalcourse.course import Course
from tests.autograder.audit.helpers import ROOT, audited

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # some right answers warn

HARNESS = [name for name, each in all_exercises().items() if each.assignment == "harness"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("assignment", Course(ROOT).assignments)
def test_mistakes_and_right_answers_leave_no_hole(assignment):
    audit = audited(Course(ROOT, assignment), ["mistakes", "right"])
    assert audit.holes == []
    exercises = [name for name, each in all_exercises().items() if each.assignment == assignment]
    assert sorted(done.function for done in audit.functions) == sorted(exercises)


@pytest.mark.parametrize("function", HARNESS)
def test_each_function_has_enough_material_of_every_kind(function):
    reference = Reference(ROOT)
    mistakes, answers = named_mistakes(reference, function), right_answers(reference, function)
    assert len({mistake.code for mistake in mistakes}) == len(mistakes) >= 12
    assert {m.kind for m in mistakes} == {"too lax", "too strict", "wrong result", "hard-coded"}
    assert len({answer.code for answer in answers}) >= 4
    assert not any("SOLUTION" in each.code for each in [*mistakes, *answers])
