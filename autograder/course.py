"""Finds a course's answers and files, and refuses a course that lacks its checks."""

import re
from pathlib import Path

import evalcourse
from evalcourse.course import HOW_TO_GET_CHECKS, Course, current_course, shipped_with
from evalcourse.errors import CourseError

SHIPPED = shipped_with(__file__)
SHIPPED_LESSONS = shipped_with(evalcourse.__file__)
# An installed copy keeps the answers apart from what students get.
SHIPPED_PARTS = {
    "source": SHIPPED / "source",
    "hidden": SHIPPED / "hidden",
    "checks": SHIPPED_LESSONS / "checks",
    "data": SHIPPED_LESSONS / "data",
}


def answers_root() -> Path:
    """Gives the folder that holds `source/` and `hidden/` for this process's course."""
    root = current_course().root
    return SHIPPED if root == SHIPPED_LESSONS else root


def require_checks(course: Course) -> None:
    """Refuses a course that has shipped lessons without the checks and data that go with them."""
    cells = (cell for master in course.masters.values() for cell in master["cells"])
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    shipped = SHIPPED_PARTS["source"] / course.assignment
    lacking = []
    if any((shipped / f"{name}.ipynb").is_file() for name in course.masters):
        parts = (f"{part}/{course.assignment}/" for part in ("checks", "hidden", "data"))
        lacking = [part for part in parts if not (course.root / part).is_dir()]
    elif re.search(r"evalcourse\.(given|recorded)", code) and not (course.root / "checks").is_dir():
        lacking = ["checks/"]
    if lacking and "evalcourse." in code:
        raise CourseError(
            f"The lessons of {course.assignment} need {', '.join(lacking)} in {course.root}. "
            + HOW_TO_GET_CHECKS
        )


def files_in(folder: Path) -> dict[str, Path]:
    """Lists files by relative name, except hidden ones, caches and an installed course."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if not any(part[0] == "." or part in ("__pycache__", "_shipped") for part in name.parts)
    }
