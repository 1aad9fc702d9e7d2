"""Knows a course folder's settings and parts, and finds the course of this process."""

import json
import os
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, PyFileConfigLoader

from evalcourse.errors import CourseError
from evalcourse.settings import (
    SETTINGS_FILE,
    WHOLE_COURSE,
    Limits,
    Settings,
    limits_heading,
    read_settings,
)

NBGRADER_FILE = "nbgrader_config.py"
# nbgrader_config.py sets this, so that a grading kernel finds its course from any folder.
ROOT_VARIABLE = "AUTOGRADER_COURSE_ROOT"
HOW_TO_GET_CHECKS = (
    "The installed checks no longer stand in for a course's own. Run `autograder init` in another "
    f"place, and copy what your course folder lacks of checks/, hidden/, data/ and {SETTINGS_FILE}."
)
# Where nbgrader would wait for ever, an endless loop must still not hold up a class.
_SECONDS_FOR_NO_LIMIT = 3600


def shipped_with(module_file: str) -> Path:
    """A package's course lies inside it when it is installed, and beside it in a checkout."""
    package = Path(module_file).resolve().parent
    return package / "_shipped" if (package / "_shipped").is_dir() else package.parent


SHIPPED = shipped_with(__file__)


@dataclass(frozen=True)
class Course:
    """This is an instructor's folder or a student's bundle, with the assignment to work on."""

    root: Path
    chosen: str = ""  # the assignment that was asked for, if any

    @classmethod
    def here(cls, assignment: str | None = None) -> "Course":
        """An instructor's command must be run in the course folder itself."""
        course = cls(instructors_folder(), assignment or "")
        course.require_assignment()
        return course

    @cached_property
    def settings(self) -> Settings:
        path = self.root / SETTINGS_FILE
        return read_settings(path) if path.is_file() else Settings()

    @property
    def assignments(self) -> list[str]:
        """A bundle has no source/, so there they are those whose notebooks it holds."""
        return assignments_in(self.root / "source") or assignments_in(self.notebooks)

    @cached_property
    def assignment(self) -> str:
        return self.chosen or self.default_assignment(self.assignments)

    def default_assignment(self, present: list[str]) -> str:
        stated = self.settings.default_assignment
        if stated in present or len(present) == 1:
            return stated if stated in present else present[0]
        raise CourseError(
            f"Choose an assignment with --assignment ({', '.join(present) or 'there is none'}), "
            f"or name one of them as default_assignment in {SETTINGS_FILE}."
        )

    def require_assignment(self) -> None:
        if self.assignment not in (known := assignments_in(self.root / "source")):
            listed = ", ".join(known) or "none"
            raise CourseError(f"source/ has no assignment {self.assignment!r}. It has: {listed}.")

    def part(self, kind: str, assignment: str) -> Path:
        """Gives an assignment's folder in `checks`, `hidden` or `data`, which need not exist."""
        return self.root / kind / assignment

    @property
    def notebooks(self) -> Path:
        return self.root / "notebooks"

    @property
    def source(self) -> Path:
        return self.root / "source" / self.assignment

    @property
    def release(self) -> Path:
        return self.notebooks / self.assignment

    @property
    def results(self) -> Path:
        return self.root / "results" / self.assignment

    @cached_property
    def masters(self) -> dict[str, dict[str, Any]]:
        """These are the assignment's notebooks in source/, by name, in lesson order."""
        return {path.stem: read_master(path) for path in sorted(self.source.glob("*.ipynb"))}

    def limits(self, notebook: str) -> Limits:
        """The notebook is named with its assignment, as in "harness/02_scoring"."""
        stated: dict[str, Any] = {}
        for scope in (WHOLE_COURSE, notebook.partition("/")[0], notebook):
            stated |= self.complete_settings.limits.get(scope, {})
        return Limits(**stated)

    @cached_property
    def complete_settings(self) -> Settings:
        """These hold without nbgrader_config.py, since its time limit is filled in if needed."""
        limits = self.settings.limits
        masters = self.root.glob("source/[!.]*/*.ipynb")
        names = sorted(f"{path.parent.name}/{path.stem}" for path in masters)
        if names and (unknown := limits.keys() - {WHOLE_COURSE, *self.assignments, *names}):
            raise CourseError(
                f"{self.root / SETTINGS_FILE}: {limits_heading(min(unknown))} names no assignment "
                f"or notebook in source/. The notebooks are: {', '.join(names)}."
            )
        stated = limits.get(WHOLE_COURSE, {})
        seconds = stated.get("seconds") or _timeout_in(self.nbgrader_config())
        return replace(self.settings, limits=limits | {WHOLE_COURSE: stated | {"seconds": seconds}})

    def nbgrader_config(self) -> Config:
        """The files are found and merged as nbgrader's own commands do it."""
        config = Config()
        config.CourseDirectory.root = str(self.root)
        for folder in [*map(Path, reversed(jupyter_config_path())), self.root]:
            if (path := folder / NBGRADER_FILE).is_file():
                try:
                    config.merge(PyFileConfigLoader(path.name, str(folder)).load_config())
                except Exception as error:
                    raise CourseError(f"{path} cannot be read: {error!r}") from error
        return config


def _timeout_in(config: Config) -> float:
    seconds = Limits.seconds
    for step in ("NotebookClient", "ExecutePreprocessor", "Execute"):  # a subclass wins
        for section in (config, config.Autograde):
            seconds = section[step].get("timeout", seconds)
    if not isinstance(seconds, int | float | None):
        raise CourseError(f"{NBGRADER_FILE}: the timeout must be a number, not {seconds!r}.")
    return seconds if seconds and seconds > 0 else _SECONDS_FOR_NO_LIMIT


def read_master(path: Path) -> dict[str, Any]:
    """Reads one of the instructor's notebooks, and makes each cell's source one string."""
    try:
        notebook: dict[str, Any] = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error
    return notebook


def assignments_in(folder: Path) -> list[str]:
    """The folder is `source/` or `notebooks/`."""
    return sorted({path.parent.name for path in folder.glob("[!.]*/*.ipynb")})


def is_instructors(folder: Path) -> bool:
    return (folder / NBGRADER_FILE).is_file() and (folder / "source").is_dir()


def instructors_folder() -> Path:
    if not is_instructors(folder := Path.cwd().resolve()):
        raise CourseError(
            f"{folder} is not a course folder: it needs {NBGRADER_FILE} and source/. "
            "Go to your course folder, or make one with `autograder init DIR`."
        )
    return folder


@cache
def current_course() -> Course:
    """A process finds its course once and keeps it, since it imports that course's checks."""
    named = [Path(os.environ[ROOT_VARIABLE])] if os.environ.get(ROOT_VARIABLE) else []
    # A submission is graded among its own files, and must not pass them off as the course.
    if named and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return Course(named[0].resolve())
    for folder in (Path.cwd(), *Path.cwd().parents, *named):
        is_bundle = (folder / SETTINGS_FILE).is_file() and (folder / "notebooks").is_dir()
        if is_bundle or is_instructors(folder):
            return Course(folder.resolve())
    return Course(SHIPPED)


def data_path(name: str) -> Path:
    """Finds a file of the course's `data/` folder, in a lesson, in a check and when grading."""
    return current_course().root / "data" / name
