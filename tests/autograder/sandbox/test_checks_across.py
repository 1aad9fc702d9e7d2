"""A check sees the same of arrays and frames across the boundary as in one process."""

import numpy as np
import pandas as pd
import pytest

from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.subject import Finding, Subject
from tests.autograder.sandbox.helpers import running

ANSWER = """
def kind(x): return type(x).__name__
def tail(a): return a[1:]
def flatten(a): a.resize(a.size, refcheck=False)
def fill(frame): frame.fillna(0, inplace=True); return {"rows": [frame], "any": frame.a.any()}
def gives_error(): return StopIteration()
"""


@pytest.fixture(params=["one process", "sandbox"])
def subject(request, sandbox):
    names = {}
    exec(ANSWER, names)
    with running(sandbox, ANSWER) as run:
        learner = run if request.param == "sandbox" else LocalLearner(names)
        yield lambda name: Subject(name, learner, seconds=30)


def test_arguments_results_and_changes(subject):
    kind, tail, flatten, fill = map(subject, ("kind", "tail", "flatten", "fill"))
    assert kind(np.float32(1)) == "float32" and not kind.changed_its_input()
    with pytest.raises(TooLarge):
        tail(np.zeros(10**7))
    tail.expect(tail(np.arange(10.0**6)), np.arange(1, 10.0**6), "wrong")
    assert tail.last.reuses_input and not tail.changed_its_input()
    flatten(np.eye(2))
    assert flatten.changed_its_input()
    expected = {"rows": [pd.DataFrame({"a": [1.0, 0.0]})], "any": True}
    fill.expect(fill(pd.DataFrame({"a": [1, None]})), expected, "wrong")
    assert fill.changed_its_input() and fill.last.reuses_input


def test_a_returned_error_is_known_by_its_class(subject):
    with pytest.raises(Finding, match="`raise`, not `return`"):
        subject("gives_error").refuses(given="nothing")
