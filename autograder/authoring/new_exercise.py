"""Writes a working exercise into a course folder, for the instructor to edit."""

import builtins
import keyword
import re
from pathlib import Path

from autograder.authoring.new_course import TEMPLATES
from autograder.course import require_checks
from autograder.masters.reference import Reference
from evalcourse import lesson
from evalcourse.checks.discovery import all_exercises
from evalcourse.course import Course
from evalcourse.errors import CourseError

# An exercise of one of these names would replace something that its own notebook uses.
_RESERVED = {*vars(builtins), *lesson.__all__, "cites", "examine", "setup"}


def write_exercise(course: Course, name: str) -> list[Path]:
    """Writes nothing if any of the files is there."""
    require_checks(course)
    for word in (course.assignment, name):
        if not re.fullmatch(r"[A-Za-z]\w{0,40}", word, re.ASCII) or keyword.iskeyword(word):
            raise CourseError(
                f"{word!r} cannot be a name in Python. Begin with a letter, and use at most 41 "
                "letters, digits and underscores, as in flip_rate."
            )
    if name in {*_RESERVED, *Reference(course.root).solutions, *all_exercises()}:
        raise CourseError(f"The name {name} is in use, in Python or in this course. Take another.")
    numbers = [int(found[0]) for each in course.masters if (found := re.match(r"\d+", each))]
    notebook = f"{max(numbers, default=0) + 1:02}_{name}"
    targets = {
        "lesson.ipynb": course.source / f"{notebook}.ipynb",
        "checks.py": course.part("checks", course.assignment) / f"{name}.py",
    }
    for path in targets.values():
        if path.exists():
            raise CourseError(f"{path} exists, so nothing was written. Take another name.")

    names = {"exercise": name, "assignment": course.assignment, "notebook": notebook}
    for template, path in targets.items():
        text = (TEMPLATES / "exercise" / template).read_text("utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            re.sub(r"my_(exercise|assignment|notebook)", lambda m: names[m[1]], text), "utf-8"
        )
    return list(targets.values())
