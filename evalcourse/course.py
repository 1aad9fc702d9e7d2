"""The course folder that this process works with: its settings, and where its parts lie."""

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import ModuleSpec
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE, Settings, read_settings

# nbgrader_config.py sets this, so that a grading kernel finds its course from any folder.
ROOT_VARIABLE = "AUTOGRADER_COURSE_ROOT"


def shipped_with(module_file: str) -> Path:
    """The course that came with a package: inside it when installed, beside it in a checkout."""
    package = Path(module_file).resolve().parent
    return package / "_shipped" if (package / "_shipped").is_dir() else package.parent


SHIPPED = shipped_with(__file__)


def assignments_in(folder: Path) -> list[str]:
    """Of `source/` or `notebooks/`."""
    return sorted({path.parent.name for path in folder.glob("[!.]*/*.ipynb")})


@dataclass(frozen=True, eq=False)
class CourseFolder:
    """An instructor's folder or a student's bundle. What it lacks comes from the shipped course."""

    root: Path

    @cached_property
    def settings(self) -> Settings:
        own = self.root / SETTINGS_FILE
        return read_settings(own) if own.is_file() else Settings()

    @property
    def notebooks(self) -> Path:
        own = self.root / "notebooks"
        return own if own.is_dir() or not self._is_bare else SHIPPED / "notebooks"

    @cached_property
    def assignments(self) -> list[str]:
        """Those whose checks and data can be used."""
        names = assignments_in(self.root / "source") or [
            path.name for path in self.root.glob("checks/[!._]*")
        ]
        return sorted({*names, *(assignments_in(SHIPPED / "notebooks") if self._is_bare else ())})

    def part(self, kind: str, assignment: str, shipped: Path = SHIPPED) -> Path:
        """An assignment's folder in `checks`, `hidden` or `data`. It need not exist."""
        own, fallback = self.root / kind / assignment, shipped / kind / assignment
        borrows = not own.exists() and assignment in self.assignments and fallback.is_dir()
        return fallback if borrows else own

    def default_assignment(self, present: list[str]) -> str:
        stated = self.settings.default_assignment
        if stated in present or len(present) == 1:
            return stated if stated in present else present[0]
        raise CourseError(
            f"Choose an assignment with --assignment ({', '.join(present) or 'there is none'}), "
            f"or name one of them as default_assignment in {SETTINGS_FILE}."
        )

    @property
    def _is_bare(self) -> bool:
        """As version 1 made it: master notebooks, and everything else from the package."""
        return not any((self.root / name).exists() for name in (SETTINGS_FILE, "checks"))


def is_instructors(folder: Path) -> bool:
    return (folder / "nbgrader_config.py").is_file() and (folder / "source").is_dir()


def _nearest() -> Path:
    named = [Path(os.environ[ROOT_VARIABLE])] if os.environ.get(ROOT_VARIABLE) else []
    # A submission is graded among its own files, and must not pass them off as the course.
    if named and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return named[0]
    for folder in (Path.cwd(), *Path.cwd().parents, *named):
        is_bundle = (folder / SETTINGS_FILE).is_file() and (folder / "notebooks").is_dir()
        if is_bundle or is_instructors(folder):
            return folder
    return SHIPPED


_current: CourseFolder | None = None
_mounted: list[str] = []


def current_course() -> CourseFolder:
    return _current or use_course(_nearest())


def use_course(root: Path) -> CourseFolder:
    """From now on, checks and data are those of the course in `root`."""
    global _current
    if _current is None or _current.root != root.resolve():
        _current = CourseFolder(root.resolve())
        prefixes = tuple(f"{package}." for package in _mounted)
        for name in [name for name in sys.modules if name.startswith(prefixes)]:
            del sys.modules[name]
    return _current


def data_path(name: str) -> Path:
    """Where a file of the course's `data/` folder is, in a lesson, in a check and when grading."""
    first, *rest = Path(name).parts
    return current_course().part("data", first).joinpath(*rest)


@dataclass(frozen=True)
class Mount:
    """Makes `<kind>/<assignment>/` of the current course importable as `<package>.<assignment>`."""

    package: str
    kind: str
    shipped: Path = SHIPPED

    def install(self) -> None:
        _mounted.append(self.package)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, assignment = name.rpartition(".")
        if package != self.package:
            return None
        folder = current_course().part(self.kind, assignment, self.shipped)
        if not folder.is_dir():
            raise ModuleNotFoundError(f"This course has no {self.kind}/{assignment}/.", name=name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        return spec
