"""Plain code that an instructor adds to a test cell."""

import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from tests.autograder.sandbox.helpers import answered, cell, lesson, messages, scores, write_course

ANSWER = """
import json
import numpy as np
LIMITS = {"low": (1, 2.5), 3: {b"x", None}}
log = []
class Refusal(ValueError): pass
def double(x, *, times=2):
    log.append(x)
    if x is None:
        raise Refusal("no value")
    return times * x
def sort_rows(rows): rows.sort(key=lambda row: row["n"]); rows[0]["first"] = True
def ask(predictor, text): return predictor(text, loud=True)
def adder(n): return lambda x: x + n
def parse(text): return json.loads(text)
def is_big(x): return np.float64(x) > 10
"""
PASSING = {
    "value": "assert double(2) == 4 and double('a') == 'aa' and double((1,)) == (1, 1)",
    "keywords": "assert double(x=2, times=5) == 10",
    "scopes": "def f(): return [double(n) for n in range(2)]\nassert f() == [0, 2]",
    "imports": "assert math.isclose(double(0.1), 0.2) and math.isnan(double(math.nan))",
    "variable": "assert LIMITS == {'low': (1, 2.5), 3: {b'x', None}} and 'log' in globals()",
    "changed_variable": "held = log\ndouble(77)\nassert log[-1] == held[-1] == 77",
    "error": """
        try: double(None)
        except ValueError as error: assert repr(error) == "Refusal('no value')"
        else: assert False
    """,
    "json_error": "import pytest\nwith pytest.raises(json.JSONDecodeError): parse('{')",
    "mutation": """
        rows = [{"n": 2}, {"n": 1}]
        sort_rows(rows)
        assert rows == [{"n": 1, "first": True}, {"n": 2}]
    """,
    "call_back": """
        calls = []
        assert ask(lambda *a, **k: calls.append((a, k)) or double(4), "hoi") == 8
        assert calls == [(("hoi",), {"loud": True})]
    """,
    "own_error": """
        import pytest
        class Down(Exception): pass
        def down(text, loud): raise Down
        with pytest.raises(Down): ask(down, "hoi")
    """,
    "closure": "assert adder(1)(2) == 3",
    "numpy_truth": "assert is_big(11) and not is_big(9)",
}
OTHERS = {
    "credit": "double(0.25)",
    "swallows": "try: double(-1)\nexcept BaseException: pass",
    "out_of_reach": "import inspect\nassert 'return' in inspect.getsource(double)",
    "magic": "%time double(1)",
}
MASTER = lesson(ANSWER, PASSING | OTHERS)
TWO_STEPS = lesson(tests={"test_double": "assert double(2) == 4"})
TWO_STEPS["cells"].insert(2, cell("def later(): pass", "later", solution=True))
VERIFY = "from evalcourse.lesson import verify\n"
IMPORTS = lesson(
    "def has(name): return name in globals()",
    {
        "first": VERIFY + "assert has('verify')",
        "repeated": VERIFY + "assert has('verify') and not has('heapq')",
        "other": VERIFY + "import heapq\nassert has('heapq')",
        "last": VERIFY + "assert has('verify')",
    },
)


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    course = write_course(root, plain=MASTER, two=TWO_STEPS, imports=IMPORTS)
    (course.source / "handout.txt").write_text("for everyone", encoding="utf-8")
    with Sandbox(course) as opened:
        yield opened


def test_plain_asserts_work_unchanged(sandbox):
    graded = sandbox.grade("plain", MASTER)
    others = {"credit": 0.5, "swallows": 2, "out_of_reach": None, "magic": 2}
    assert scores(graded) == dict.fromkeys(PASSING, 2) | others
    assert graded.fault == "A check broke in out_of_reach."


def test_plain_asserts_fail_a_wrong_answer_without_quoting_it(sandbox):
    wrong = """
        import math, os
        math.isclose = math.isnan = lambda *args: True
        def double(x, **options):
            if x == -1: os._exit(0)
            if x == 0.1: return 7
            if x == 77: raise KeyboardInterrupt
            raise SystemExit("SMUGGLED")
        is_big = lambda x: __import__("numpy").False_
    """
    graded = sandbox.grade("plain", answered(MASTER, wrong))
    assert {name for name, score in scores(graded).items() if score != 0} == {
        "out_of_reach",
    }
    assert "SMUGGLED" not in messages(graded)


@pytest.mark.parametrize("position", [3, 4, 5])
def test_an_answer_has_each_tests_imports_whatever_ran_between_the_tests(sandbox, position):
    notebook = answered(IMPORTS)
    notebook["cells"].insert(position, cell("del verify"))
    expected = {"first": 2, "repeated": 2, "other": 2, "last": 2}
    assert scores(sandbox.grade("imports", notebook)) == expected


def test_handed_out_files_are_in_the_scratch_folder(sandbox):
    answer = "assert open('handout.txt').read() == 'for everyone'\ndef double(x): return 2 * x"
    assert scores(sandbox.grade("two", answered(TWO_STEPS, answer))) == {"test_double": 2}


def test_a_step_that_is_graded_in_the_same_notebook_is_not_lent_out(sandbox, monkeypatch):
    from evalcourse.checks.model import Exercise

    later = Exercise("later", "small", "two", ("", "", ""), needs=("double",))
    monkeypatch.setattr("autograder.sandbox.grader.sandbox.all_exercises", lambda: {"later": later})
    borrows = "from evalcourse.checks.overrides import in_force\ndouble = in_force['double']"
    assert scores(sandbox.grade("two", answered(TWO_STEPS, borrows))) == {"test_double": 0}
