"""Read the course's extensions.csv, as a spreadsheet saves it."""

import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from autograder.lms.values import comparable
from evalcourse.errors import CourseError
from evalharness.tables import decode_table, find_table

FILE_NAME = "extensions.csv"
_NEEDED = {"student", "assignment", "extra"}
_EXTRA = re.compile(r"\+?(\d{1,4}(?:[.,]\d+)?)\s*(?:d|days?|(h|hours?))?", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    row: int
    student: str
    assignment: str  # empty: every assignment
    extra: timedelta
    reason: str  # may be medical, so it is never stored, and only the report shows it


def read_extra(text: str) -> timedelta | None:
    """A bare number means days."""
    if not (match := _EXTRA.fullmatch(text.strip())):
        return None
    amount = float(match[1].replace(",", "."))
    return timedelta(hours=amount) if match[2] else timedelta(days=amount)


def read_lines(folder: Path) -> list[Line]:
    if not (path := folder / FILE_NAME).exists():
        return []
    try:
        text, _ = decode_table(path.read_bytes())
        table = find_table(text, lambda cells: {*map(comparable, cells)} >= _NEEDED)
        if table is None:
            raise ValueError("it has no header row with Student, Assignment and Extra")
        (_, header), *rows = table.rows()
        return [_line(row, header, cells, table.delimiter) for row, cells in rows]
    except ValueError as error:
        raise CourseError(f"{path} cannot be read: {error}.") from error


def _line(row: int, header: list[str], cells: list[str], delimiter: str) -> Line:
    named = dict(zip(map(comparable, header), map(str.strip, cells), strict=False))
    student, assignment, extra, reason = (
        named.get(column, "") for column in ("student", "assignment", "extra", "reason")
    )
    has_split_number = delimiter == "," and re.fullmatch(r"\d\d?\s*[dh]?", reason)
    if has_split_number or any(map(str.strip, cells[len(header) :])):
        raise ValueError(
            f"row {row} seems to have a cell too many. Write 1.5 with a point, and put a reason "
            f"that holds {delimiter!r} between quotation marks"
        )
    if not student:
        raise ValueError(f"row {row} names no student")
    if (time := read_extra(extra)) is None:
        raise ValueError(f"row {row} has {extra!r} under Extra. Write days as 2, or hours as 12h")
    return Line(row, student, "" if assignment == "*" else assignment, time, reason)
