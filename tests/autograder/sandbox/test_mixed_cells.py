"""A test cell that holds both plain code and rule checks."""

from copy import deepcopy

import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from autograder.sandbox.grader.splitting import split_tests
from evalcourse.course import Course
from tests.autograder.sandbox.helpers import ROOT, lesson, messages, scores, with_first_line
from tests.helpers import cell_of

MIXED = '''
import json
from autograder.exam import cites, examine
POLITE = json.dumps({"label": "vraag"}) + " Bedankt, hoor!"
SHARED = "vraag"
json.JSONDecodeError.marked = True

@cites("not_json")
def polite_reply(score_response):
    """A label with thanks after it is still not JSON."""
    assert score_response(POLITE, SHARED)["error"] == "json"

examine("score_response", "json_errors", polite_reply)
assert score_response("Factuur!", SHARED)["error"] == "json"
assert "POLI" + "TE" not in globals() and json.JSONDecodeError.marked
'''


@pytest.fixture(scope="module")
def mixed():
    course = Course(ROOT)
    master = course.masters["02_scoring"]
    cell_of(master, "test_json_errors")["source"] = MIXED
    with Sandbox(course) as sandbox:
        yield lambda line: sandbox.grade("02_scoring", with_first_line(deepcopy(master), line))


def test_each_kind_runs_on_its_own_side(mixed):
    import json

    assert set(scores(mixed("pass")).values()) == {2}
    assert not hasattr(json.JSONDecodeError, "marked")


@pytest.mark.parametrize(
    ("reply", "told"), [("Bedankt, hoor!", "is still not JSON"), ("Factuur!", "did not pass it")]
)
def test_either_kind_can_fail_the_cell(mixed, reply, told):
    graded = mixed(f"if type(raw) is str and raw.endswith({reply!r}): return {{'error': None}}")
    assert scores(graded)["test_json_errors"] == 0 and told in messages(graded)


def test_a_students_own_function_may_be_called_verify():
    master = lesson("def verify(a, b): return True", {"test": "assert verify('a', 'b')"})
    test = split_tests(master)["test"]
    assert (test.plain, test.rules) == ("assert verify('a', 'b')", "")
