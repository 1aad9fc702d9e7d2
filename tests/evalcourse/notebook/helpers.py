"""Small lessons in the shape of the course's own, and ways to work on them."""

from contextlib import suppress
from copy import deepcopy

from evalcourse.notebook.cells import grade_id, is_solution, is_test
from evalcourse.notebook.files import notebook_bytes, read_notebook
from evalcourse.notebook.regions import released

RIGHT = "def double(x):\n    return 2 * x"
WRONG = "def double(x):\n    return 3 * x"
WORDS = "Twice a number is even, but that says nothing at all about other numbers."


def cell(source, kind="code", id=None, **marks):
    made = {"cell_type": kind, "metadata": {}, "source": source} | ({"id": id} if id else {})
    if marks:
        defaults = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = defaults | marks
    return made | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def master(function="double", name="01_double"):
    solution = (
        f'def {function}(x):\n    """Twice x."""\n'
        "    ### BEGIN SOLUTION\n    return x + x  # SECRET\n    ### END SOLUTION"
    )
    hidden = f"### BEGIN HIDDEN TESTS\nassert {function}(21) == 42\n### END HIDDEN TESTS"
    test = f"assert {function}(1) == 2\n{hidden}"
    essay = "SECRET model answer\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="
    cells = [
        cell(f"# How to {function} a number", "markdown", "title"),
        cell("import math\nTWO = 2", id="setup", grade_id="setup", locked=True),
        cell(f"example = '{function}'", id="try"),
        cell(f"Now write `{function}` in the cell below.", "markdown", "task"),
        cell(solution, id="answer", grade_id=function, solution=True),
        cell(f"shown = {function}(4)", id="figures", grade_id="figures", locked=True),
        cell("What may be claimed from this?", "markdown", "question"),
        cell(
            essay,
            "markdown",
            "essay",
            grade_id=f"on_{function}",
            solution=True,
            grade=True,
            points=2,
        ),
        cell("## How this is graded", "markdown", "grading"),
        cell(test, id="test", grade_id="test_it", grade=True, locked=True, points=3),
    ]
    metadata = {
        "evalcourse": {"assignment": "harness", "notebook": name},
        "kernelspec": {"name": "python3", "display_name": "Python 3"},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


MASTERS = {"01_double": master(), "02_twice": master("twice", "02_twice")}


def release(lesson):
    notebook = deepcopy(lesson)
    for each in notebook["cells"]:
        each["source"] = released(each)
    return notebook


def solved(name="01_double", factor=2):
    notebook = release(MASTERS[name])
    function = grade_id(find(notebook, "answer"))
    find(notebook, "answer")["source"] = f"def {function}(x):\n    return {factor} * x"
    find(notebook, "essay")["source"] = WORDS
    return notebook


def solved_files(factor=2):
    return {f"{name}.ipynb": notebook_bytes(solved(name, factor)) for name in MASTERS}


def find(notebook, id):
    return next(each for each in notebook["cells"] if each.get("id") == id)


def insert(notebook, new, *, above=None):
    """Add a cell above the one with that id, or at the end."""
    cells = notebook["cells"]
    cells.insert(cells.index(find(notebook, above)) if above else len(cells), new)


def saved(notebook):
    """The notebook after a trip through a file."""
    return read_notebook(notebook_bytes(notebook, compact=True))[0]


def run_all(notebook):
    """The names after running every cell, failing ones too, as a grader does."""
    names = {}
    for each in notebook["cells"]:
        if each["cell_type"] == "code" and not is_test(each):
            with suppress(Exception):
                exec(each["source"], names)
    return names


def answers(notebook):
    return {grade_id(each): each["source"] for each in notebook["cells"] if is_solution(each)}
