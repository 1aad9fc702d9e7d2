"""Reads the masters as grading sees them: their cells, points, and what decides a score."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import autograder
import evalcourse
from autograder.course import files_in
from autograder.masters.reference import Reference
from autograder.results import CellResult
from evalcourse.course import Course
from evalcourse.digests import bytes_digest, digest
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.repair import unanswered
from evalcourse.settings import Limits

# Parts of `autograder` that cannot change an automatic score.
_NOT_FOR_SCORING = {
    "_shipped",
    "audit",
    "authoring",
    "commands",
    "gradescope",
    "lms",
    "marking",
    "reports",
}


def marks_of(cell: Cell) -> dict[str, Any]:
    marks: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return marks


def has_points(cell: Cell) -> bool:
    return bool(marks_of(cell).get("grade") or marks_of(cell).get("task"))


def is_automatic(cell: Cell) -> bool:
    return is_test(cell) and cell["cell_type"] == "code"


@dataclass(frozen=True)
class Lesson:
    name: str
    master: Notebook
    blank: Notebook  # as handed out, but with the hidden tests
    points: dict[str, float]  # by grade id, in the notebook's order
    cells: dict[str, CellResult]  # its tests, answers and tasks, as yet unwritten and unscored
    stubs: dict[str, str]  # by solution cell
    tests: str
    checks: str

    @property
    def title(self) -> str:
        texts = (cell["source"] for cell in self.master["cells"] if cell["cell_type"] == "markdown")
        first = next(texts, "").partition("\n")[0]
        return first.removeprefix("# ") if first.startswith("# ") else self.name


def read_lessons(course: Course) -> dict[str, Lesson]:
    solutions = Reference(course.root).solutions
    shared = digest(
        _grader_digests(course),
        {name: (solution.before, solution.code) for name, solution in solutions.items()},
        [bytes_digest(path.read_bytes()) for path in support_files(course)],
    )
    return {
        name: _lesson(name, master, shared, course.limits(f"{course.assignment}/{name}"))
        for name, master in course.masters.items()
    }


def support_files(course: Course) -> list[Path]:
    """Lists what lies beside the master notebooks, such as a picture."""
    return [path for path in files_in(course.source).values() if path.suffix != ".ipynb"]


def _lesson(name: str, master: Notebook, shared: str, limits: Limits) -> Lesson:
    ids = [grade_id(cell) for cell in master["cells"] if grade_id(cell) or has_points(cell)]
    if twice := [cell for cell in ids if cell is None or ids.count(cell) > 1]:
        problem = f"two cells with the id {twice[0]!r}" if twice[0] else "a graded cell with no id"
        raise CourseError(f"The master notebook {name} has {problem}.")
    graded = {str(grade_id(cell)): cell for cell in master["cells"] if has_points(cell)}
    blank = unanswered(master)
    points = {cell_id: _points(name, cell) for cell_id, cell in graded.items()}
    automatic = {cell_id: cell["source"] for cell_id, cell in graded.items() if is_automatic(cell)}
    stubs = {str(grade_id(cell)): cell["source"] for cell in blank["cells"] if is_solution(cell)}
    code = [
        (cell["source"], grade_id(cell), cell["metadata"].get("tags"))
        for cell in master["cells"]
        if cell["cell_type"] == "code" or grade_id(cell)
    ]
    tests = digest(points, automatic)
    cells = {
        key: CellResult(
            points=points.get(key),
            is_test=key in automatic,
            is_code=cell["cell_type"] == "code",
            unanswered=key in stubs,
        )
        for cell in master["cells"]
        if (key := str(grade_id(cell))) in points or key in stubs
    }
    checks = digest(shared, tests, code, float(limits.seconds), limits.memory_mb)
    return Lesson(name, master, blank, points, cells, stubs, tests, checks)


def _points(notebook: str, cell: Cell) -> float:
    try:
        if 0 <= (points := float(marks_of(cell)["points"])) < float("inf"):
            return points
    except (KeyError, TypeError, ValueError):
        pass
    raise CourseError(f"The cell {grade_id(cell)} of the master {notebook} has no valid points.")


def _grader_digests(course: Course) -> list[str]:
    """They cover the checks, the code that runs them, and the data that they read."""
    ours, learners = (Path(package.__path__[0]) for package in (autograder, evalcourse))
    files = [p for p in ours.rglob("*.py") if p.relative_to(ours).parts[0] not in _NOT_FOR_SCORING]
    folders = [learners, course.root / "data"]
    for name in course.assignments:
        folders += [course.part("checks", name), course.part("hidden", name)]
    found = {path for folder in folders for path in files_in(folder).values()}
    files += found - {*course.root.glob("hidden/*/*.toml")}  # audit data decides no score
    return [bytes_digest(path.read_bytes()) for path in sorted(files)]
