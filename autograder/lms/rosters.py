"""Read the sheet that an LMS exported, as people save it."""

import re

from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.moodle import Moodle
from autograder.lms.sheets import Sheet
from autograder.lms.values import comparable
from evalcourse.errors import CourseError
from evalharness.tables import decode_table, find_table

SHEETS: dict[str, type[Sheet]] = {kind.lms: kind for kind in (Canvas, Moodle, Brightspace)}
_FOOTERS = ("total", "totaal", "average", "gemiddelde")


def read_roster(data: bytes, kind: type[Sheet]) -> Sheet:
    try:
        text, encoding = decode_table(data)
        table = find_table(text, kind.is_header)
        rows = list(table.rows()) if table else []
    except ValueError as error:
        raise CourseError(f"The roster cannot be read: {error}.") from error
    if table is None:
        raise CourseError(_why_not(text, kind))

    header = [cell.strip() for cell in rows[0][1]]
    kept = kind.column_order(header)
    sheet = kind([header[column] for column in kept], [], encoding)
    for number, row in rows[1:]:
        cells = [row[column] if column < len(row) else "" for column in kept]
        is_header = list(map(comparable, cells)) == list(map(comparable, sheet.header))
        if is_header or _is_remark(row):
            continue
        if any(cell.strip() for column, cell in enumerate(row) if column not in kept):
            raise CourseError(
                f"Line {number} of the roster has a value in a column without a header. "
                f"A cell with a {table.delimiter!r} may have lost its quotes. Export it again."
            )
        if sheet.keeps(cells):
            sheet.rows.append(cells)
    if not any(map(sheet.is_student, sheet.rows)):
        raise CourseError("The roster has a header but no students.")
    return sheet


def _is_remark(row: list[str]) -> bool:
    first = row[0].strip()
    stands_alone = first == "".join(row).strip() and not re.fullmatch(r"#\S+|\S* ?\d+", first)
    return len(row) == 1 or stands_alone or comparable(first) in _FOOTERS


def _why_not(text: str, kind: type[Sheet]) -> str:
    for lms, other in SHEETS.items():
        if find_table(text, other.is_header):
            return (
                f"The roster looks like a {lms.title()} sheet, not one from {kind.lms.title()}. "
                f"Use `--to {lms}`, or export it from {kind.export_menu}."
            )
    needed = " and ".join(
        " or ".join(kind.headers[role][0] for role in group) for group in kind.required_roles
    )
    return (
        f"The roster has no header row with {needed}. Export it from {kind.lms.title()} "
        f"({kind.export_menu}), with the language set to English."
    )
