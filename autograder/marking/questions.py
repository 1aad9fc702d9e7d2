"""Read what a master notebook asks of a written answer, and its mark scheme."""

import math
import re
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from autograder.lms.values import comparable, read_number
from autograder.masters.lessons import Lesson
from autograder.results import number
from evalcourse.notebook.cells import Cell, grade_id, is_solution
from evalcourse.notebook.regions import without_markers

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_REGION = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*", re.MULTILINE)
_TITLE = re.compile(r"^(?:#+ *|\*\*|__)?Mark(?:ing)? scheme", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Criterion:
    text: str
    points: float


@dataclass(frozen=True)
class Question:
    notebook: str
    cell: str
    points: float
    is_code: bool
    text: str
    model_answer: str
    scheme: str
    criteria: list[Criterion]
    attachments: dict[str, dict[str, Any]]
    remark: str  # why the scheme's table is not used

    @property
    def label(self) -> str:
        return f"{self.notebook} ({self.cell})"

    @property
    def columns(self) -> list[str]:
        """A sheet's headers quote the scheme, so that a sheet for another scheme is noticed."""
        return [
            f"{at}. {criterion.text} [{self.cell}: 0 to {number(criterion.points)}]"
            for at, criterion in enumerate(self.criteria, 1)
        ]


def questions_in(lesson: Lesson) -> list[Question]:
    """Find the answer cells that have points of their own."""
    cells = lesson.master["cells"]
    return [
        _question(lesson, cell, _asked_in(cells[:at]))
        for at, cell in enumerate(cells)
        if is_solution(cell) and lesson.points.get(grade_id(cell) or "")
    ]


def _question(lesson: Lesson, cell: Cell, asked: list[Cell]) -> Question:
    name, is_code = str(grade_id(cell)), cell["cell_type"] == "code"
    model_answer, scheme = _split(cell["source"], is_code)
    points, criteria, remark = lesson.points[name], _criteria_in(scheme), ""
    total = sum(criterion.points for criterion in criteria)
    if criteria and not math.isclose(total, points):
        criteria = []
        remark = f"The table of its mark scheme adds up to {number(total)}, not {number(points)}."
    return Question(
        lesson.name,
        name,
        points,
        is_code,
        "\n\n".join(each["source"] for each in asked),
        without_markers(model_answer).strip("\n"),
        scheme,
        criteria or [Criterion("The answer as a whole", points)],
        {k: v for each in (*asked, cell) for k, v in each.get("attachments", {}).items()},
        remark,
    )


def _asked_in(above: list[Cell]) -> list[Cell]:
    """Return the text since the last heading, or since the answer or test before this one."""
    asked: list[Cell] = []
    for cell in reversed(above):
        if asked and (is_solution(cell) or cell["metadata"].get("nbgrader", {}).get("grade")):
            break
        if cell["cell_type"] == "markdown" and not is_solution(cell):
            asked.insert(0, cell)
            if re.search(r"(?m)^#+ ", cell["source"]):
                break
    return asked


def _split(source: str, is_code: bool) -> tuple[str, str]:
    """Split a cell into the model answer and the mark scheme."""
    if region := _REGION.search(source):
        scheme = re.sub(r"(?m)^ *#+ ?", "", region[1]) if is_code else region[1]
        return _REGION.sub("", source), scheme
    if title := _TITLE.search(source):
        scheme = source[title.start() :]
        return source[: title.start()], re.sub(r"(?m)^#+ ?", "", scheme) if is_code else scheme
    return source, ""


def _criteria_in(scheme: str) -> list[Criterion]:
    """Read the rows of the first table that has a column of points."""
    for table in SyntaxTreeNode(MARKDOWN.parse(without_markers(scheme))).walk():
        if table.type != "table":
            continue
        rows = [row for part in table.children for row in part.children]
        header, *body = [[cell.children[0].content for cell in row.children] for row in rows]
        titles = [comparable(text) for text in header]
        if "points" not in titles:
            continue
        at, criteria = titles.index("points"), []
        for row in body:
            text = " ".join(row[:at] + row[at + 1 :]).strip()
            if comparable(text) == "total":
                continue
            points = read_number(row[at])
            if points is None or points <= 0:
                return []
            criteria.append(Criterion(text, points))
        return criteria
    return []
