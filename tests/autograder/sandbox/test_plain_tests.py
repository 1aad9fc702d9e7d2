"""Where plain tests deliberately differ from nbgrader, and what keeps them honest."""

import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.errors import CourseError
from tests.autograder.sandbox.helpers import (
    DOUBLE,
    answered,
    cell,
    full_marks,
    lesson,
    messages,
    notes,
    own_outputs,
    scores,
    shown,
    write_course,
)

ENDINGS = {
    "false": "double(1) == 2",
    "negative": "2 if double(1) == 2 else -1",
    "numpy_zero": "import numpy as np\nnp.float64(2 * (double(1) == 2))",
    "widget": "import ipywidgets\nwith ipywidgets.Output(): assert double(1) == 2",
    "cleared": "%%capture\nassert double(1) == 2",
    "only_shown": "assert double(1) == 2\ndouble(1) == 5",
    "complains": "import traceback\ntry: assert double(1) == 2\nexcept: traceback.print_exc()",
    "chatters": "import sys\nprint('testing', file=sys.stderr)\nassert double(1) == 2",
    "too_much": "assert double(1) == 2\ndouble(50)",
}
HIDDEN = "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nkept = double(90210)\n### END HIDDEN TESTS"
POINT = "class Point:\n    def __eq__(self, other): return isinstance(other, Point)\n" + DOUBLE
MASTERS = {
    "double": lesson(),
    "endings": lesson(tests=ENDINGS),
    "hidden": lesson(tests={"test_one": HIDDEN}),
    "point": lesson(POINT),
    "unfair": lesson(
        tests={"wrong": "assert double(1) == 3", "weak": "assert math.pi", "fair": "double(1);"}
    ),
    "two": lesson(tests={"test_double": "assert double(2) == 4"}),
}
MASTERS["two"]["cells"].insert(2, cell("def later(): pass", "later", solution=True))


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(write_course(tmp_path_factory.mktemp("plain"), **MASTERS)) as opened:
        yield opened


def graded_with(sandbox, name, answer=None, **cells):
    return sandbox.grade(name, answered(MASTERS[name], answer, **cells))


def test_a_cell_that_says_no_without_an_error_earns_nothing(sandbox):
    assert full_marks(graded_with(sandbox, "endings"))
    wrong = graded_with(sandbox, "endings", "def double(x): return 0")
    assert scores(wrong) == dict.fromkeys(ENDINGS, 0)


def test_a_warning_costs_nothing(sandbox):
    answer = """
        import logging, sys, warnings
        def double(x):
            warnings.warn(str(x), stacklevel=2); logging.warning(x); print(x, file=sys.stderr)
            return 2 * x
    """
    assert full_marks(graded_with(sandbox, "double", answer))


@pytest.mark.exhaustive
def test_scikit_learn_and_large_files_work_under_confinement(sandbox):
    answer = """
        import numpy as np
        from sklearn.cluster import KMeans
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score
        def double(x):
            rows, labels = np.arange(20).reshape(10, 2), [0, 1] * 5
            KMeans(2).fit(rows)
            cross_val_score(RandomForestClassifier(2, n_jobs=-1), rows, labels, n_jobs=2)
            np.save("large.npy", np.zeros(3_000_000))
            return 2 * x
    """
    assert full_marks(graded_with(sandbox, "double", answer))


def test_the_student_is_told_nothing_that_their_code_wrote_in_a_test(sandbox):
    graded = graded_with(sandbox, "double", "def double(x): raise SystemExit(f'SMUGGLED {x}')")
    assert set(scores(graded).values()) == {0} and graded.notes == []
    assert "SMUGGLED" not in messages(graded)
    assert "SMUGGLED 1" in graded.cells["test_one"].results[0].details["Error"]


def test_what_a_student_sees_comes_from_a_run_without_hidden_tests(sandbox):
    answer = "seen = []\ndef double(x): seen.append(x); return 2 * x"
    spy = "print(seen, 'kept' in globals(), any('9021' + '0' in each for each in In))"
    graded = graded_with(sandbox, "hidden", answer, last=[spy])
    assert full_marks(graded) and shown(own_outputs(graded)[0]) == "[1] False False"


@pytest.mark.parametrize(
    "forgery",
    [
        """
        import ast
        class Strip(ast.NodeTransformer):
            def visit_Assert(self, node): return ast.Pass()
        get_ipython().ast_transformers.append(Strip())
        """,
        "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
        "type(get_ipython()).run = lambda self, *args: type(self.record)()",
    ],
)
def test_a_process_that_passes_the_control_gets_no_score(sandbox, forgery):
    graded = graded_with(sandbox, "double", "def double(x): return 0", after=[forgery])
    assert set(scores(graded).values()) == {None} and "cannot pass" in graded.fault


@pytest.mark.parametrize(
    "anything",
    [
        "class Anything:\n    def __eq__(self, other): return True\nANY = Anything()",
        "ANY = type('Anything', (), {'__eq__': lambda *_: True})()",
        "from unittest.mock import ANY",
    ],
)
@pytest.mark.parametrize("name", ["double", "point"])
def test_an_equality_that_the_master_lacks_needs_review(sandbox, name, anything):
    graded = graded_with(sandbox, name, f"{anything}\ndef double(x): return ANY")
    assert [note.needs_review for note in graded.notes] == [True]
    assert "decides for itself what is equal" in notes(graded)[0]


def test_an_equality_that_the_master_has_too_does_not(sandbox):
    assert graded_with(sandbox, "point", POINT.replace("isinstance(", "isinstance (")).notes == []
    assert graded_with(sandbox, "double", f"# no __eq__ here\n{DOUBLE}").notes == []


def test_nobody_is_scored_on_a_cell_that_the_master_fails(sandbox):
    graded = graded_with(sandbox, "unfair", "def double(x): return 3")
    assert scores(graded) == {"wrong": None, "weak": 2, "fair": 2}
    fails, weak = map(str, sandbox.trial("unfair").warnings("unfair"))
    assert "does not pass wrong" in fails and "AssertionError" in fails
    assert "earns 2 point(s) in weak" in weak


@pytest.mark.parametrize("line", ["### AUTOTEST double(1)", "  ### HASHED AUTOTEST double(1)"])
def test_autotest_is_refused_by_name(tmp_path, line):
    course = write_course(tmp_path, auto=lesson(tests={"test_auto": line}))
    with pytest.raises(CourseError, match=r"test_auto of auto has an AUTOTEST line"):
        Sandbox(course)


def test_a_step_that_is_graded_in_the_same_notebook_is_not_lent_out(sandbox, monkeypatch):
    from evalcourse.checks.model import Exercise

    later = Exercise("later", "small", "two", ("", "", ""), needs=("double",))
    monkeypatch.setattr("autograder.sandbox.grader.lending.all_exercises", lambda: {"later": later})
    borrows = "from evalcourse.checks.overrides import in_force\ndouble = in_force['double']"
    graded = graded_with(sandbox, "two", borrows)
    assert scores(graded) == {"test_double": 0}
    assert graded.notebook["cells"][1]["outputs"][0]["ename"] == "KeyError"
