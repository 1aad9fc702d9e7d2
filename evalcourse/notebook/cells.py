"""Tells the roles that nbgrader gives to cells."""

import textwrap
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]

SETUP = "setup"  # the grade id of a lesson's set-up cell
SKIP_TAG = "skip-execution"
OPTIONAL_TAG = "optional"


def as_seen(cell: Cell) -> str:
    """Return what a learner knows a cell by, since no editor shows its id."""
    name = grade_id(cell) or ""
    if is_solution(cell) and cell["cell_type"] != "code":
        return "written answer"
    if is_solution(cell) and name in cell["source"]:
        return name
    return textwrap.shorten(cell["source"].lstrip("#* \n"), 50, placeholder=" …")


def grade_id(cell: Cell) -> str | None:
    """Return the name by which nbgrader knows this cell, if it has one."""
    name = _marks(cell).get("grade_id")
    return name if isinstance(name, str) and name else None


def is_solution(cell: Cell) -> bool:
    """Tell whether the learner answers here, in code or in words."""
    return bool(_marks(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    """Tell whether this cell awards points automatically."""
    return bool(_marks(cell).get("grade")) and not is_solution(cell)


def is_locked(cell: Cell) -> bool:
    """Tell whether this cell belongs to the course. As in nbgrader, every test cell does."""
    return not is_solution(cell) and (is_test(cell) or bool(_marks(cell).get("locked")))


def is_skipped(cell: Cell) -> bool:
    """Tell whether grading leaves this cell out, as nbclient does."""
    return SKIP_TAG in cell["metadata"].get("tags", [])


def is_optional(cell: Cell) -> bool:
    """Tell whether a notebook is whole without this cell, as one from before the cell is."""
    return OPTIONAL_TAG in cell["metadata"].get("tags", [])


def points_of(cell: Cell) -> float:
    """Return the cell's points, or 0 if it awards none or they are no number."""
    points = _marks(cell).get("points")
    has_points = _marks(cell).get("grade") or _marks(cell).get("task")
    return float(points) if has_points and isinstance(points, int | float) else 0.0


def lock_against_deletion(cell: Cell) -> bool:
    """Lock a cell of code, since later ones may need it, and tell whether that changed it."""
    if cell["cell_type"] != "code" or not cell["source"] or "deletable" in cell["metadata"]:
        return False
    cell["metadata"]["deletable"] = False
    return True


def with_answer(cells: list[Cell], name: str, source: str) -> list[Cell]:
    """Return the same cells, but with `source` in the solution cell `name`."""
    return [cell | {"source": source} if grade_id(cell) == name else cell for cell in cells]


def _marks(cell: Cell) -> dict[str, Any]:
    marks = cell.get("metadata", {}).get("nbgrader")
    return marks if isinstance(marks, dict) else {}
