"""State across calls and the forms of a type look the same in one process and in the sandbox."""

import json

import pytest

from evalcourse.checks import forms
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.subject import MISSING, REFUSED, Finding, Subject
from tests.autograder.sandbox.helpers import running

ANSWER = """
def fresh(n): return {"rows": [n]}
def reused(n, rows=[]): rows[:] = [n]; return {"rows": rows}
def constant(n, rows=[0]): return {"rows": rows}
def cached(n, cache={}): return dict(cache[n]) if n in cache else cache.setdefault(n, {"n": n})
def form(f): return [type(f).__name__, hasattr(f, "__name__"), f(3)]
def is_error(f): return isinstance(f(), KeyError)
def root(n): return {1: 1, 4: 2}[n] if n >= 0 else int("refused")
def comes_back(f):
    class Mine(Exception): pass
    def fail(): raise Mine(3)
    try: f(fail)
    except Mine as error: return error.args
def catches(kind, f):
    try: f()
    except kind as error: return str(error)
def caught(f):
    try: f()
    except Exception as error: return [type(error).__name__, list(error.args)]
"""


@pytest.fixture(params=["one process", "sandbox"])
def subject(request, sandbox):
    names = {}
    exec(ANSWER, names)
    with running(sandbox, ANSWER) as run:
        learner = run if request.param == "sandbox" else LocalLearner(names)
        yield lambda name: Subject(name, learner, seconds=30)


def test_results_that_are_tied_to_each_other(subject):
    assert subject("fresh").independent((1,), (2,)) == {"rows": [2]}
    for name, words in (("reused", "changed"), ("constant", "very same"), ("cached", "edited")):
        with pytest.raises(Finding, match=words):
            subject(name).independent((1,), (2,))
    assert subject("cached")(2) == {"n": 2}, "the check left the learner's cache damaged"


def test_a_callable_keeps_its_form(subject):
    seen = [subject("form")(each) for each, _ in forms.callables(lambda n: n + 1)]
    assert seen == [
        ["function", True, 4],
        ["partial", False, 4],
        ["_Model", False, 4],
        ["method", True, 4],
        ["_EmptyModel", False, 4],
    ]


def test_an_exception_keeps_its_class_and_arguments(subject):
    for error, _ in forms.EXCEPTIONS:

        def fail(error=error):
            raise type(error)(*error.args)

        assert subject("caught")(fail) == [type(error).__name__, list(error.args)]


def test_an_exception_is_caught_by_its_class_on_either_side(subject):
    assert subject("comes_back")(lambda fail: fail()) == (3,)
    assert "line 1" in subject("catches")(json.JSONDecodeError, lambda: json.loads("{"))

    def fail():
        raise forms.ServiceError("no reply")

    assert subject("catches")(forms.ServiceError, fail) == "no reply"


def test_an_exception_that_is_returned_arrives_as_one(subject):
    assert subject("is_error")(lambda: KeyError("returned")) is True


def test_a_batch_tells_results_refusals_and_crashes_apart(subject):
    assert subject("root").results([(4,), (-1,), (3,), (1,)]) == [2, REFUSED, MISSING, 1]
    assert subject("absent").results([(4,)]) == [MISSING]
