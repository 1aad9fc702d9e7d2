import json
import shutil
from pathlib import Path

from autograder.audit.run import Audit
from evalcourse.course import Course, read_master
from evalcourse.notebook.cells import grade_id
from tests.courses import add_harness_checks, enter_course

ROOT = Path(__file__).resolve().parents[3]
ALL_PARTS = ["mistakes", "right", "mutants"]


def course_with(folder, *lessons):
    """A course folder with only these lessons of the harness assignment."""
    for part in ("source", "notebooks"):
        (folder / part / "harness").mkdir(parents=True)
        for lesson in lessons:
            shutil.copy(ROOT / part / "harness" / f"{lesson}.ipynb", folder / part / "harness")
    return Course(enter_course(add_harness_checks(folder)))


def edit_cell(path, name, old, new):
    notebook = read_master(path)
    (cell,) = [cell for cell in notebook["cells"] if name in (grade_id(cell), cell["id"])]
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def write_data(course, function, text):
    path = course.root / "hidden" / course.assignment / f"{function}.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"format = 1\n{text}", encoding="utf-8")
    return path


def audited(course, parts=(), only=None):
    audit = Audit(Course(enter_course(course.root), course.assignment), parts, only)
    list(audit.run())
    return audit


def code_cell(name, source, *, points=None, solution=False):
    marks = {"grade_id": name, "grade": points is not None, "solution": solution}
    metadata = {"nbgrader": marks | ({"points": points} if points is not None else {})}
    return {"cell_type": "code", "id": name, "metadata": metadata, "source": source}


def write_lesson(course, name, task, *cells):
    prose = {"cell_type": "markdown", "id": "task", "metadata": {}, "source": task}
    for folder in (course.source, course.release):
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(
            {"cells": [prose, *cells], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        )
        (folder / f"{name}.ipynb").write_text(text, encoding="utf-8")


CLAMP_DATA = """
[[mistake]]
name = "keeps-negatives"
explanation = "Forgets the lower end."
kind = "too lax"
rule = "test_low"
edits = [["max(0, min(9, x))", "min(9, x)"]]

[[mistake]]
name = "keeps-large-numbers"
explanation = "Forgets the upper end."
kind = "too lax"
rule = "test_high"
edits = [["min(9, x)", "x"]]

[[right]]
name = "sorting"
explanation = "Takes the middle of three."
code = "def clamp(x): return sorted([0, x, 9])[1]"
"""


def hidden(*lines):
    return "\n".join(["### BEGIN HIDDEN TESTS", *lines, "### END HIDDEN TESTS"])


CLAMP_CELLS = (
    code_cell("clamp", "def clamp(x):\n    return max(0, min(9, x))", solution=True),
    code_cell(
        "test_low", hidden("assert (clamp(-3), clamp(4)) == (0, 4)  # cites: below 0"), points=1
    ),
    code_cell(
        "test_high", hidden("assert (clamp(12), clamp(4)) == (9, 4)  # cites: above 9"), points=1
    ),
)
CLAMP_TASK = "Write `clamp(x)`: anything below 0 becomes 0, and anything above 9 becomes 9."


def plain_course(folder):
    """An instructor's own assignment: one exercise, tested with plain asserts."""
    course = Course(enter_course(folder), "own")
    write_lesson(course, "01_clamp", CLAMP_TASK, *CLAMP_CELLS)
    write_data(course, "clamp", CLAMP_DATA)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    return course
