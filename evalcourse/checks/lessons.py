"""Works out from the notebooks where each function is written, and what it builds on."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from evalcourse.course import Course, read_master
from evalcourse.errors import CourseError

_EARLIER_STEP = re.compile(r"""(?m)^[^#\n]*\bearlier_step\(\s*["'](\w+)["']""")


@dataclass(frozen=True)
class Lesson:
    assignment: str
    notebook: str
    solutions: dict[str, str]  # the source of each solution cell of code by id, from the top
    earlier_steps: list[str]  # those that its own cells load
    tests: list[tuple[str, float]]  # each test cell's source and points

    def called_by(self, name: str) -> list[str]:
        """Name the solutions above this one that it calls. Only a master's calls any."""
        above = takewhile(lambda other: other != name, self.solutions)
        return [n for n in above if re.search(rf"\b{re.escape(n)}\(", self.solutions[name])]


def read_lessons(course: Course) -> list[Lesson]:
    """A student has the released notebooks, and an instructor's masters may be newer.

    A copy of a lesson comes last, so that the lesson itself is found first.
    """
    found = []
    masters = sorted(course.root.glob("source/[!.]*/*.ipynb"))
    for path in masters or sorted(course.notebooks.glob("[!.]*/*.ipynb")):
        # One damaged notebook must not take the buttons from all others.
        with suppress(OSError, ValueError, CourseError):
            notebook = read_master(path)
            label = notebook.get("metadata", {}).get("evalcourse", {}).get("notebook", path.stem)
            is_copy = label != path.stem and path.with_stem(label).is_file()
            cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
            found.append((is_copy, _lesson(path.parent.name, path.stem, cells)))
    return [lesson for _, lesson in sorted(found, key=lambda pair: pair[0])]


def _lesson(assignment: str, notebook: str, cells: list[dict[str, Any]]) -> Lesson:
    lesson = Lesson(assignment, notebook, {}, [], [])
    for cell in cells:
        marks = cell.get("metadata", {}).get("nbgrader") or {}
        if marks.get("solution"):
            lesson.solutions[marks.get("grade_id", "")] = cell["source"]
        elif marks.get("grade"):
            lesson.tests.append((cell["source"], float(marks.get("points") or 0)))
        else:
            lesson.earlier_steps.extend(_EARLIER_STEP.findall(cell["source"]))
    return lesson
