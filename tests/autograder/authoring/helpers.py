"""An instructor's own course, as `autograder new` starts it."""

import shutil
from contextlib import contextmanager

from autograder.authoring.new_exercise import write_exercise
from evalcourse.course import Course, read_master
from evalcourse.notebook.files import notebook_bytes, read_notebook
from tests.courses import enter_course
from tests.helpers import ROOT, cell_of

LESSON = "01_share"
RIGHT = "def share(flags):\n    if not flags: raise ValueError\n    return sum(flags) / len(flags)"


def own_course(root):
    (root / "source").mkdir(parents=True)
    (root / "hidden/rates").mkdir(parents=True)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    (root / "course.toml").write_text('name = "Rates"', "utf-8")
    write_exercise(Course(enter_course(root), "rates"), "share")
    enter_course(ROOT)  # so that the new exercise, and what a test edits, is loaded afresh
    return enter_course(root)


@contextmanager
def editing(path):
    notebook = read_master(path)
    yield notebook
    path.write_bytes(notebook_bytes(notebook))


def answered(path, name, code):
    notebook = read_notebook(path.read_bytes())[0]
    if code is not None:
        cell_of(notebook, name)["source"] = code
    return notebook
