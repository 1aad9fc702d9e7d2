"""Course folders for tests, which work with many of them in one process."""

import os
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import autograder.hidden
import evalcourse.exercises
from autograder.authoring.generated import write_generated
from autograder.authoring.new_course import create
from evalcourse.checks.discovery import all_exercises, all_lessons, all_steps
from evalcourse.course import ROOT_VARIABLE, Course, current_course

ROOT = Path(__file__).resolve().parents[1]


def enter_course(root):
    """Makes this process as if it had been started in `root`. No real process changes course."""
    os.chdir(root)
    os.environ[ROOT_VARIABLE] = str(root)
    if current_course().root != root.resolve():
        found = (all_exercises, all_lessons, all_steps, autograder.hidden._load)
        for cached in (current_course, *found):
            cached.cache_clear()
        for package, part in ((evalcourse.exercises, "checks"), (autograder.hidden, "hidden")):
            package.__path__ = [str(root.resolve() / part)]
            for name in [name for name in sys.modules if name.startswith(f"{package.__name__}.")]:
                del sys.modules[name]
                vars(package).pop(name.split(".")[2], None)
        with patch.dict(os.environ, NBGRADER_EXECUTION="autograde"):  # takes any folder as named
            current_course()
    return root


def new_course(root):
    """Makes and enters what `autograder init` makes, except the release and the gradebook."""
    create(root)
    for assignment in Course(enter_course(root)).assignments:
        write_generated(Course(root, assignment))
    return root


def add_harness_checks(root):
    """Gives a folder with lessons of `harness` all else that they need."""
    for part in ("checks", "hidden", "data"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / part / "harness", root / part / "harness", ignore=caches)
    for name in ("course.toml", "nbgrader_config.py"):
        shutil.copy(ROOT / name, root)
    return root
