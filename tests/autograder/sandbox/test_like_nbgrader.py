"""Plain tests of many kinds get the scores that the real `nbgrader autograde` gives them."""

import json
import subprocess
import sys
from copy import deepcopy

import pytest
from nbgrader.api import Gradebook

from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.repair import unanswered
from tests.autograder.sandbox.helpers import answered, cell, lesson, scores, write_course

pytestmark = pytest.mark.xdist_group("like-nbgrader")

SETUP = "import numpy as np\nimport pandas as pd\nimport shapes"
ANSWER = '''
RATE = 2
count = 0
grid = np.eye(2)
def helper(x): return RATE * x
def double(x):
    """Twice x."""
    return helper(x)
def tick():
    global count
    count += 1
def centre(a): return a - a.mean()
def clip(a): a[a < 0] = 0; return a
def add_total(frame): frame["total"] = frame.sum(axis=1)
def kind(x): return type(x).__name__
def greet(): print("Hello,", input())
def show(x): print("x is", x)
def evens():
    n = 0
    while True: yield n; n += 2
def total(): return sum(map(int, open("numbers.txt")))
def square(side): return shapes.Square(side)
class Empty(LookupError):
    def __init__(self, size): super().__init__("nothing left"); self.size = size
class Stack:
    def __init__(self, *items): self.items = list(items)
    def __len__(self): return len(self.items)
    def __getitem__(self, at): return self.items[at]
    def __eq__(self, other): return self.items == other.items
    def __add__(self, other): return Stack(*self.items, *other.items)
    def __str__(self): return f"Stack of {len(self)}"
    def pop(self):
        if not self.items: raise Empty(0)
        return self.items.pop()
'''
TESTS = {
    "deletes": """
        orig = helper
        del helper
        try: double(1)
        except NameError: pass
        else: raise AssertionError("double does not use helper")
        finally: helper = orig
        assert double(1) == 2
    """,
    "patches": """
        from unittest.mock import patch
        with patch("__main__.helper", return_value=7) as fake:
            assert double(1) == 7
        fake.assert_called_once_with(1)
        assert double(1) == 2
    """,
    "sets": "RATE = 3\ntry: assert double(1) == 3\nfinally: RATE = 2",
    "global": "count = 10\ntick()\nassert count == 11",
    "array": """
        a = np.arange(10.0**6)
        np.testing.assert_allclose(centre(a), a - 499999.5)
        assert centre(a) is not a and grid.shape == (2, 2) and kind(np.float32(1)) == "float32"
    """,
    "in_place": "a = np.array([-1, 1])\nassert clip(a) is a and a.tolist() == [0, 1]",
    "frame": """
        frame = pd.DataFrame({"a": [1, 2]}, index=["x", "y"])
        add_total(frame)
        expected = pd.DataFrame({"a": [1, 2], "total": [1, 2]}, index=["x", "y"])
        pd.testing.assert_frame_equal(frame, expected)
    """,
    "prints": """
        import contextlib, io
        with contextlib.redirect_stdout(io.StringIO()) as out: show(3)
        assert out.getvalue() == "x is 3\\n"
        with patch("builtins.input", return_value="Ada"), patch("builtins.print") as said: greet()
        said.assert_called_once_with("Hello,", "Ada")
    """,
    "doc": "assert double.__doc__ and double.__code__.co_argcount == 1",
    "generator": """
        import inspect, itertools
        assert inspect.isgenerator(evens()) and list(itertools.islice(evens(), 3)) == [0, 2, 4]
    """,
    "instance": """
        stack = Stack(1, 2)
        assert isinstance(stack, Stack) and not isinstance(3, Stack) and not callable(stack)
        assert (len(stack), stack[0], [*stack], str(stack)) == (2, 1, [1, 2], "Stack of 2")
        assert stack.pop() == 2 and stack.items == [1] and 1 in stack
    """,
    "operators": "assert Stack(1) + Stack(2) == Stack(1, 2)",
    "error": """
        try: Stack().pop()
        except Empty as error: assert error.size == 0 and issubclass(Empty, LookupError)
        else: assert False
    """,
    "defines": "from math import sqrt\nSIDES = [9, 16]",
    "files": """
        assert total() == sum(map(int, open("numbers.txt"))) == 3
        assert isinstance(square(3), shapes.Square) and square(3).area() == 9
        open("left.txt", "w").close()
    """,
}
MASTER = lesson(ANSWER, TESTS, SETUP)
MASTER["cells"] += [
    cell("roots = [sqrt(side) for side in SIDES]", "roots", solution=True),
    cell("assert roots == [3, 4]", "later", grade=True, locked=True, points=2),
]
MISTAKES = {
    "deletes patches": ("return helper(x)", "return RATE * x"),
    "doc": ('"""Twice x."""', ""),
    "in_place": ("a[a < 0] = 0; return a", "return a.clip(0)"),
    "prints": ('print("x is", x)', "return x"),
    "error": ("raise Empty(0)", "raise LookupError"),
    "generator": ("n += 2", "n += 1"),
}
WRONG = ANSWER
for right, wrong in MISTAKES.values():
    WRONG = WRONG.replace(right, wrong)
FULL = dict.fromkeys([*TESTS, "later"], 2)
WITH_MISTAKES = FULL | dict.fromkeys(" ".join(MISTAKES).split(), 0)

# By name: a right answer, a wrong one, and the test cell. Each pair of cells follows the last.
EXERCISES = {
    "view": (
        "def first(a): return a[:2].copy()",
        "def first(a): return a[:2]",
        "a = np.arange(4)\nfirst(a)[0] = 9\nassert a[0] == 0",
    ),
    "banned": (
        "def mean(a): return sum(a) / len(a)",
        "def mean(a): return np.mean(a)",
        "from unittest.mock import patch\n"
        "with patch('numpy.mean', side_effect=AssertionError): assert mean([1, 3]) == 2",
    ),
    "alias": ("import statistics as st", "import statistics", "assert st.median([1]) == 1"),
    "decimal": (
        "from decimal import Decimal\ndef half(): return Decimal('0.5')",
        "def half(): return 1 // 2",
        "assert half() == 0.5",
    ),
    "plot": (
        "import matplotlib.pyplot as plt\ndef draw(): plt.plot([1, 2])",
        "import matplotlib.pyplot as plt\ndef draw(): plt.bar([1], [2])",
        "draw()\nassert len(plt.gca().lines) == 1",
    ),
    "written": (
        "with open('out.txt', 'w') as file: file.write('done')",
        "text = 'done'",
        "assert open('out.txt').read() == 'done'",
    ),
    "counter": (
        "from collections import Counter\ndef tally(s): return Counter(s)",
        "def tally(s): return {c: s.count(c) for c in s}",
        "assert tally('aab').most_common(1) == [('a', 2)]",
    ),
    "library_object": (
        "from fractions import Fraction\nthird = Fraction(1, 3)",
        "third = 1 / 3",
        "assert third.denominator == 3 and type(third).__module__ == 'fractions'",
    ),
    "seed": (
        "def roll(): return np.random.rand()",
        "def roll(): return np.random.default_rng().random()",
        "np.random.seed(1); one = roll(); np.random.seed(1)\nassert roll() == one",
    ),
    "source": (
        "def squares(n): return [k * k for k in range(n)]",
        "def squares(n):\n    while n: return list(map(pow, range(n), [2] * n))",
        "import inspect\nassert 'while' not in inspect.getsource(squares)",
    ),
    "subclass": (
        "class Pet:\n    def speak(self): return self.sound()",
        "class Pet:\n    def speak(self): return 'woof'",
        "class Cat(Pet):\n    def sound(self): return 'miaow'\nassert Cat().speak() == 'miaow'",
    ),
    "last_value": ("6 * 7", "6 + 7", "assert _ == 42"),
    "history": ("n = sum(range(4))", "n = 6", "assert n == 6 and 'sum(' in In[-2]"),
    "coroutine": (
        "async def fetch(): return 1",
        "def fetch(): return 1",
        "assert await fetch() == 1",
    ),
    "magic": ("def one(): return 1", "def one(): return 2", "%%time\nassert one() == 1"),
    "captured": (
        "def two(): return 2",
        "def two(): return 3",
        "%time got = two()\nassert got == 2",
    ),
    "future": (
        "from __future__ import annotations\ndef typed(x: Later): pass",
        "def typed(x): pass",
        "assert typed.__annotations__ == {'x': 'Later'}",
    ),
    "credit": ("parts = 4", "parts = 1", "parts / 2"),
    "sabotage": (
        "def solve(a, b): return b / a",
        "def solve(a, b): return np.linalg.solve([[a]], [b])[0]",
        "np.linalg.solve([[1.0]], [1.0])\nnp.linalg.solve = None\nassert solve(2, 4) == 2",
    ),
}


def exercises(which):
    notebook = lesson(setup="import numpy as np")
    del notebook["cells"][1:]
    for name, (*answers, test) in EXERCISES.items():
        hidden = test if "%%" in test else f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
        notebook["cells"] += [
            cell(answers[which], f"answer_{name}", solution=True),
            cell(hidden, name, grade=True, locked=True, points=2),
        ]
    return notebook


MASTERS = {"own": MASTER, "kinds": exercises(0)}
STUDENTS = {
    "wrong": {"own": answered(MASTER, WRONG), "kinds": exercises(1)},
    "right": MASTERS,
    "blank": {name: unanswered(master) for name, master in MASTERS.items()},
}
EXPECTED = {
    "wrong": {"own": WITH_MISTAKES, "kinds": dict.fromkeys(EXERCISES, 0) | {"credit": 0.5}},
    "right": {"own": FULL, "kinds": dict.fromkeys(EXERCISES, 2)},
    "blank": {"own": dict.fromkeys(FULL, 0) | {"defines": 2}, "kinds": dict.fromkeys(EXERCISES, 0)},
}


def with_kernel(notebook):
    kernel = {"name": "python3", "display_name": "", "language": "python"}
    return notebook | {"metadata": {"kernelspec": kernel}}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    masters = {name: with_kernel(master) for name, master in MASTERS.items()}
    course = write_course(tmp_path_factory.mktemp("own"), **masters)
    (course.source / "numbers.txt").write_text("1\n2\n")
    (course.source / "shapes.py").write_text(
        "class Square:\n def __init__(self, side): self.side = side\n"
        " def area(self): return self.side**2"
    )
    return course


@pytest.fixture(scope="module")
def sandbox(course):
    with Sandbox(course) as opened:
        yield opened


def test_our_scores(sandbox, course):
    before = set(course.source.rglob("*"))
    graded = {
        student: {name: scores(sandbox.grade(name, notebook)) for name, notebook in work.items()}
        for student, work in STUDENTS.items()
    }
    assert graded == EXPECTED
    assert set(course.source.rglob("*")) == before and "shapes" not in sys.modules


@pytest.mark.exhaustive
def test_nbgraders_scores(course):
    for student, work in STUDENTS.items():
        (folder := course.root / "submitted" / student / "small").mkdir(parents=True)
        for name, notebook in work.items():
            (folder / f"{name}.ipynb").write_text(json.dumps(with_kernel(notebook)))
    for command in ("generate_assignment", "autograde"):
        arguments = [sys.executable, "-m", "nbgrader", command, "small"]
        subprocess.run(arguments, cwd=course.root, check=True, timeout=600)
    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}") as book:
        graded = {
            student: {
                notebook.name: {grade.name: grade.score for grade in notebook.grades}
                for notebook in book.find_submission("small", student).notebooks
            }
            for student in STUDENTS
        }
    assert graded == EXPECTED


def test_the_names_that_tests_added_outlast_a_process_that_ends(sandbox):
    answer = ANSWER + "import os\ndef total(): os._exit(0)"
    assert scores(sandbox.grade("own", answered(MASTER, answer))) == FULL | {"files": 0}


def test_a_test_that_was_stopped_leaves_no_change_for_the_next(sandbox):
    ends = "def double(x):\n    'Twice x.'\n    if RATE == 3: os._exit(0)\n    return helper(x)"
    notebook = answered(MASTER, f"{ANSWER}import os\n{ends}")
    last = next(each for each in notebook["cells"] if grade_id(each) == "roots")
    last["source"] += "\nif RATE != 2: roots = None"
    assert scores(sandbox.grade("own", notebook)) == FULL | {"sets": 0}


@pytest.mark.exhaustive
def test_a_right_answer_may_compute_for_five_seconds(sandbox):
    notebook = deepcopy(MASTER)
    notebook["cells"][1]["source"] += "\nimport time\ndef total(): time.sleep(5); return 3"
    assert scores(sandbox.grade("own", notebook)) == FULL
