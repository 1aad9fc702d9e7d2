"""A course folder, and the master notebooks of one assignment in it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, PyFileConfigLoader

from evalcourse.course import CourseFolder, assignments_in, is_instructors, shipped_with, use_course
from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE, WHOLE_COURSE, Limits, Settings, limits_heading

SHIPPED = shipped_with(__file__)
_NBGRADER_FILE = "nbgrader_config.py"
# Where nbgrader would wait for ever, an endless loop must still not hold up a class.
_SECONDS_FOR_NO_LIMIT = 3600


def root_here() -> Path:
    root = Path.cwd()
    if not is_instructors(root):
        raise CourseError(
            f"{root} is not a course folder: it needs nbgrader_config.py and source/. "
            "Go to your course folder, or make one with `autograder init DIR`."
        )
    return use_course(root).root


def files_in(folder: Path) -> dict[str, Path]:
    """By relative name, without hidden files, caches and an installed package's course."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if not any(part[0] == "." or part in ("__pycache__", "_shipped") for part in name.parts)
    }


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
    assignment: str = ""  # the course's default, if none is given

    def __post_init__(self) -> None:
        if not self.assignment:
            default = CourseFolder(self.root).default_assignment(self.assignments)
            object.__setattr__(self, "assignment", default)

    @classmethod
    def here(cls, assignment: str | None = None) -> "Course":
        course = cls(root_here(), assignment or "")
        if course.assignment not in course.assignments:
            known = ", ".join(course.assignments) or "none"
            raise CourseError(f"source/ has no assignment {assignment!r}. It has: {known}.")
        return course

    @property
    def assignments(self) -> list[str]:
        return assignments_in(self.root / "source")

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

    @cached_property
    def settings(self) -> Settings:
        """If `course.toml` states no time limit for the whole course, nbgrader's is filled in."""
        settings = CourseFolder(self.root).settings
        notebooks = (f"{p.parent.name}/{p.stem}" for p in self.root.glob("source/[!.]*/*.ipynb"))
        known = sorted([*self.assignments, *notebooks])
        if unknown := settings.limits.keys() - {WHOLE_COURSE, *known}:
            raise CourseError(
                f"{self.root / SETTINGS_FILE}: {limits_heading(min(unknown))} names no assignment "
                f"or notebook in source/. Use: {', '.join(known)}."
            )
        stated = settings.limits.get(WHOLE_COURSE, {})
        seconds = stated.get("seconds") or self._nbgrader_seconds()
        limits = settings.limits | {WHOLE_COURSE: stated | {"seconds": seconds}}
        return replace(settings, limits=limits)

    def limits(self, notebook: str) -> Limits:
        """The notebook is named with its assignment, as in "harness/02_scoring"."""
        stated: dict[str, Any] = {}
        for scope in (WHOLE_COURSE, notebook.partition("/")[0], notebook):
            stated |= self.settings.limits.get(scope, {})
        return Limits(**stated)

    def nbgrader_config(self) -> Config:
        """The files are found and merged as nbgrader's own commands do it."""
        config = Config()
        config.CourseDirectory.root = str(self.root)
        for folder in [*map(Path, reversed(jupyter_config_path())), self.root]:
            if (path := folder / _NBGRADER_FILE).is_file():
                try:
                    config.merge(PyFileConfigLoader(path.name, str(folder)).load_config())
                except Exception as error:
                    raise CourseError(f"{path} cannot be read: {error!r}") from error
        return config

    def _nbgrader_seconds(self) -> float:
        config, seconds = self.nbgrader_config(), Limits.seconds
        for step in ("NotebookClient", "ExecutePreprocessor", "Execute"):  # a subclass wins
            for section in (config, config.Autograde):
                seconds = section[step].get("timeout", seconds)
        if not isinstance(seconds, int | float | None):
            raise CourseError(f"{_NBGRADER_FILE}: the timeout must be a number, not {seconds!r}.")
        return seconds if seconds and seconds > 0 else _SECONDS_FOR_NO_LIMIT
