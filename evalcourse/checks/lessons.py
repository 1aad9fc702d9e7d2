"""Works out from the notebooks where each function is written, and what it builds on."""

import re
from collections.abc import Iterator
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


def read_lessons(course: Course) -> Iterator[Lesson]:
    """A student has the released notebooks, and an instructor's masters may be newer."""
    masters = sorted(course.root.glob("source/[!.]*/*.ipynb"))
    for path in masters or sorted(course.notebooks.glob("[!.]*/*.ipynb")):
        # One damaged notebook must not take the buttons from all others.
        with suppress(OSError, CourseError):
            cells = [cell for cell in read_master(path)["cells"] if cell["cell_type"] == "code"]
            yield _lesson(path.parent.name, path.stem, cells)


def _lesson(assignment: str, notebook: str, cells: list[dict[str, Any]]) -> Lesson:
    lesson = Lesson(assignment, notebook, {}, [], [])
    for cell in cells:
        marks = cell.get("metadata", {}).get("nbgrader") or {}
        if marks.get("solution"):
            lesson.solutions[marks.get("grade_id", "")] = cell["source"]
        elif marks.get("grade"):
            lesson.tests.append((cell["source"], marks.get("points", 0)))
        else:
            lesson.earlier_steps.extend(_EARLIER_STEP.findall(cell["source"]))
    return lesson
