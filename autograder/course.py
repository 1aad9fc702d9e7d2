"""A course folder, and the master notebooks of one assignment in it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.errors import CourseError
from evalcourse.resources import DEFAULT_ASSIGNMENT

_PACKAGE = Path(__file__).resolve().parent
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent


def is_course(folder: Path) -> bool:
    return (folder / "nbgrader_config.py").is_file() and (folder / "source").is_dir()


def read_master(path: Path) -> dict[str, Any]:
    """One of the instructor's notebooks, with each cell's source as one string."""
    try:
        notebook: dict[str, Any] = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error
    return notebook


@dataclass(frozen=True)
class Course:
    root: Path
    assignment: str = DEFAULT_ASSIGNMENT

    @classmethod
    def here(cls, assignment: str = DEFAULT_ASSIGNMENT) -> "Course":
        root = Path.cwd()
        if not is_course(root):
            raise CourseError(
                f"{root} is not a course folder: it needs nbgrader_config.py and source/. "
                "Go to your course folder, or make one with `autograder init DIR`."
            )
        course = cls(root, assignment)
        if assignment not in course.assignments:
            known = ", ".join(course.assignments) or "none"
            raise CourseError(f"source/ has no assignment {assignment!r}. It has: {known}.")
        return course

    @property
    def assignments(self) -> list[str]:
        notebooks = self.root.glob("source/*/*.ipynb")
        return sorted({path.parent.name for path in notebooks if path.parent.name[0] != "."})

    @property
    def source(self) -> Path:
        return self.root / "source" / self.assignment

    @property
    def release(self) -> Path:
        return self.root / "notebooks" / self.assignment

    @property
    def results(self) -> Path:
        return self.root / "results" / self.assignment

    @cached_property
    def masters(self) -> dict[str, dict[str, Any]]:
        """The notebooks with solutions and hidden tests, by name, in lesson order."""
        return {path.stem: read_master(path) for path in sorted(self.source.glob("*.ipynb"))}
