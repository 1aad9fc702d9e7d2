"""The zip for students, made from an allow-list."""

import io
import json
import re
import zipfile
from importlib import metadata
from pathlib import Path

import evalcourse
import evalharness
from autograder.course import SHIPPED, Course
from autograder.errors import CourseError
from autograder.leaks import find_leaks
from autograder.new_course import TEMPLATES
from autograder.release import fresh_release
from evalcourse.exercises import all_exercises
from evalcourse.resources import DATA
from evalharness.textfiles import write_atomically

FOLDER = "llm-evaluation"
_SUFFIXES = {".py", ".html", ".css", ".js", ".json", ".jsonl", ".csv", ".txt", ".typed"}
_FOR_INSTRUCTORS = {"nbgrader", "py-landlock", "pyseccomp", "sqlalchemy"}

_PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.25"]
build-backend = "hatchling.build"

[project]
name = "evalcourse"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}

[project.scripts]
evalcourse = "evalcourse.cli:main"
evalharness = "evalharness.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["evalcourse", "evalharness"]
"""


def write_bundle(course: Course, out: Path) -> list[str]:
    """Returns the assignments in it: this one, and those whose functions it builds on."""
    if not out.parent.is_dir():
        raise CourseError(f"The folder {out.parent} does not exist.")
    if out.exists() and not zipfile.is_zipfile(out):
        raise CourseError(f"{out} exists and is not a zip. Choose another name with --out.")
    assignments = _with_prerequisites(course)
    files = _learner_files()
    for assignment in assignments:
        # Released afresh: notebooks/ may be stale, or hold somebody's answers.
        release = fresh_release(Course(course.root, assignment), into_gradebook=False)
        files |= {f"notebooks/{assignment}/{name}": data for name, data in release.items()}
    if leaks := find_leaks(files, course.root):
        raise CourseError(
            "No bundle was written, because it would give answers away:\n  " + "\n  ".join(leaks)
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(f"{FOLDER}/{name}", files[name])
    write_atomically(out, packed.getvalue())
    return assignments


def _with_prerequisites(course: Course) -> list[str]:
    exercises = all_exercises()
    own = [each for each in exercises.values() if each.assignment == course.assignment]
    earlier = {exercises[need].assignment for each in own for need in each.needs}
    return [name for name in course.assignments if name in {course.assignment, *earlier}]


def _learner_files() -> dict[str, bytes]:
    files = {
        "README.md": (TEMPLATES / "student_readme.md").read_bytes(),
        "start.py": (SHIPPED / "start.py").read_bytes(),
        "requirements.txt": b"-e .\n",
        "pyproject.toml": _student_pyproject().encode(),
    }
    for name, folder in (
        ("evalcourse", Path(evalcourse.__file__).parent),
        ("evalharness", Path(evalharness.__file__).parent),
        ("data", DATA),
    ):
        for path in folder.rglob("*"):
            parts = path.relative_to(folder).parts
            hidden = any(part == "_shipped" or part.startswith(".") for part in parts)
            if path.suffix in _SUFFIXES and not hidden:
                files["/".join([name, *parts])] = path.read_bytes()
    return files


def _student_pyproject() -> str:
    """The dependencies are stated once, in the project; students get those that they need."""
    installed = metadata.metadata("evalcourse")
    needed = [
        requirement
        for requirement in metadata.requires("evalcourse") or []
        if "extra ==" not in requirement
        and re.split(r"[^\w.-]", requirement)[0] not in _FOR_INSTRUCTORS
    ]
    return _PYPROJECT.format(
        version=installed["Version"],
        python=installed["Requires-Python"],
        dependencies=json.dumps(needed, indent=4),
    )
