"""A small course whose tests are plain code, and ways to answer it."""

import json
import sys
from contextlib import closing, contextmanager
from copy import deepcopy
from pathlib import Path
from textwrap import dedent

import pytest

from autograder.sandbox.grader.notebook_run import Code, Conditions, NotebookRun
from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id
from evalcourse.settings import Limits
from tests.courses import enter_course

ROOT = Path(__file__).resolve().parents[3]
HARNESS = Course(ROOT)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

DOUBLE = "def double(x):\n    return 2 * x\n"
TESTS = {"test_one": "assert double(1) == 2", "test_large": "assert double(90210) == 180420"}


def cell(source, name=None, *, tags=(), **marks):
    metadata = {"tags": list(tags)} if tags else {}
    if name:
        defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        metadata["nbgrader"] = {**defaults, "grade_id": name, **marks}
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": dedent(source).strip("\n"),
        "outputs": [],
        "execution_count": None,
    }


def lesson(answer=DOUBLE, tests=TESTS, setup="import math"):
    cells = [
        cell(setup, "setup", locked=True),
        cell(answer, "double", solution=True),
        *(cell(source, name, grade=True, locked=True, points=2) for name, source in tests.items()),
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def write_course(root, **lessons):
    folder = root / "source" / "small"
    folder.mkdir(parents=True)
    for name, notebook in lessons.items():
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return Course(enter_course(root), "small")


def answered(master, answer=None, *, before=(), after=(), last=()):
    """`master` with another answer, and cells of the student's own around it or at the end."""
    notebook = deepcopy(master)
    cells = notebook["cells"]
    at = next(n for n, c in enumerate(cells) if c["metadata"].get("nbgrader", {}).get("solution"))
    if answer is not None:
        cells[at]["source"] = dedent(answer)

    def own(sources):
        return [cell(source) if isinstance(source, str) else source for source in sources]

    notebook["cells"] = [*cells[:at], *own(before), cells[at], *own(after), *cells[at + 1 :]]
    notebook["cells"] += own(last)
    return notebook


def with_first_line(master, line):
    """The reference answer, with `line` at the start of its function."""
    source = next(c for c in master["cells"] if "### BEGIN SOLUTION" in c["source"])["source"]
    return answered(master, source.replace("### BEGIN SOLUTION", line, 1))


@contextmanager
def running(sandbox, source):
    """A student process in which `source` has run, for a check to call."""
    with closing(NotebookRun(sandbox._open(), Conditions(Limits(), 600, {}, False))) as run:
        run.run_cell(Code(source))
        yield run
        assert not run.fault


def scores(graded):
    return {name: verdict.score(2) for name, verdict in graded.cells.items()}


def full_marks(graded):
    return set(scores(graded).values()) == {2} and not graded.fault


def messages(graded):
    return " ".join(row.message for v in graded.cells.values() for row in v.results)


def notes(graded):
    return [str(note) for note in graded.notes]


def own_outputs(graded):
    return [c["outputs"] for c in graded.notebook["cells"] if "outputs" in c and not grade_id(c)]


def shown(outputs):
    """The text of one cell's outputs; an error as its name."""
    return "".join(
        out.get("text") or out.get("ename") or out["data"]["text/plain"] for out in outputs
    ).strip()
