"""Fill in the grade file that an LMS imports."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain

from markupsafe import Markup

from autograder.intake import Student
from autograder.lms.columns import find_column, find_maximum
from autograder.lms.groups import read_groups
from autograder.lms.matching import Matches, match_students
from autograder.lms.rosters import SHEETS, read_roster
from autograder.lms.sheets import NOT_ASSIGNED, Sheet
from autograder.lms.student_map import FILE_NAME
from autograder.lms.values import FORMULA, comparable, read_number, write_number
from evalcourse.errors import CourseError
from evalcourse.settings import ENCODING_SETTING
from evalharness.textfiles import encoding_notes


@dataclass(frozen=True)
class Grade:
    student: Student
    score: float | None  # None leaves the student out of the file, and never gives a zero
    comment: str = ""  # plain text, for which only Moodle has a column


@dataclass
class GradeFile:
    column: str
    maximum: float  # what the written grades are out of
    matches: Matches
    notes: list[str]  # what the instructor should read before importing
    data: bytes = b""
    filled: dict[str, str] = field(default_factory=dict)  # the scaled grades, by student id
    written: set[int] = field(default_factory=set)  # the rows that got one
    feedback_paths: dict[str, list[str]] = field(default_factory=dict)  # in the zip, by student id
    ids: list[list[str]] = field(default_factory=list)  # what identifies each row's student
    without_grade: list[str] = field(default_factory=list)  # names in the roster


def grade_file(
    lms: str,
    grades: Sequence[Grade],
    *,
    assignment: str,
    max_score: float,
    roster: bytes | None = None,
    column: str | None = None,
    mapped: Mapping[str, list[str]] | None = None,
    groups: bytes | None = None,
) -> GradeFile:
    """Make the import file for canvas, moodle or brightspace, from scores out of `max_score`.

    `roster` is the content of the LMS's exported sheet; scores are scaled to its maximum. Without
    it, Canvas and Moodle get their minimum import, unscaled, and Brightspace an error. `column`
    is the header or title of the column to fill, where `assignment` does not single one out.
    `mapped` holds the student map's answers, and `groups` Canvas's export of a group set. Both
    need a roster too.
    """
    if lms not in SHEETS:
        raise CourseError(f"There is no export to {lms!r}. Choose from: {', '.join(SHEETS)}.")
    if not max_score > 0:
        raise CourseError("The assignment has no points to export.")
    if groups is not None and (lms != "canvas" or roster is None):
        raise CourseError("--groups is for Canvas, and needs --roster too.")
    scored = [grade for grade in grades if grade.score is not None]
    kind, notes, comments = SHEETS[lms], [], any(grade.comment for grade in scored)
    if roster is None:
        sheet = _sheet_without_roster(kind, grades, column or assignment, max_score, mapped or {})
        target = sheet.roles.get("grade", len(sheet.header) - 1)
        maximum = max_score
        language = ", and the language English" if lms == "moodle" else ""
        notes.append(
            f"Without a roster the grades are not scaled: the assignment in {lms.title()} "
            f"must be out of {write_number(max_score)}{language}."
        )
    else:
        sheet = read_roster(roster, kind)
        target = find_column(sheet, assignment, column)
        stated = find_maximum(sheet, target)
        maximum = stated or max_score
        if stated is None:
            notes.append(
                f"The roster states no maximum, so grades are out of {write_number(maximum)}."
            )
        cells = [*map(sheet.name, sheet.rows), *sheet.header, *chain(*sheet.rows)]  # names first
        notes += encoding_notes("The roster", "\n".join(cells), sheet.encoding, ENCODING_SETTING)
        notes += sheet.warnings(comments)

    members = {} if groups is None else read_groups(groups)
    matches = match_students(sheet, [grade.student for grade in scored], mapped or {}, members)
    notes += matches.notes
    result = GradeFile(sheet.header[target], maximum, matches, notes)
    result.ids = [[sheet.cell(row, role) for role in sheet.id_roles] for row in sheet.rows]
    for grade in scored:
        rows = [sheet.rows[at] for at in matches.rows.get(grade.student.id, ())]
        if grade.student.id not in matches.left_out:
            result.feedback_paths[grade.student.id] = sheet.feedback_paths(grade.student, rows)
        for at in matches.rows.get(grade.student.id, ()):
            _fill(sheet, at, target, grade, max_score, result)
    taken = {at for rows in matches.rows.values() for at in rows}
    for at, row in enumerate(sheet.rows):
        if sheet.is_student(row) and at not in taken:
            result.without_grade.append(name := sheet.name(row) or row[0])
            if before := sheet.grade(row, target):
                notes.append(f"{name} gets no grade, and keeps the roster's {before!r}.")
    result.notes = list(dict.fromkeys(notes))  # a group's members get the same ones
    result.data = sheet.to_bytes(target, result.written, comments)
    return result


def _fill(
    sheet: Sheet, at: int, target: int, grade: Grade, max_score: float, result: GradeFile
) -> None:
    row = sheet.rows[at]
    student, before = grade.student.id, sheet.grade(row, target)
    if grade.score is None or not math.isfinite(grade.score):
        raise CourseError(f"The score of {student} is not a number.")
    if before.upper() == "EX":
        result.notes.append(f"{sheet.name(row) or student} is excused in the roster, and stays so.")
        return
    written = write_number(
        Decimal(str(grade.score)) * Decimal(str(result.maximum)) / Decimal(str(max_score))
    )
    if float(written) > result.maximum:
        note = f"The grade of {student} is {written}, above the maximum of {result.maximum:g}."
        if sheet.skips_above_maximum:
            written = write_number(result.maximum)
            note += f" {sheet.lms.title()} would skip that, so it is {written}."
        result.notes.append(note)
    if sheet.cell(row, "can change").casefold() in ("no", "nee"):
        result.notes.append(f"The grade of {student} is locked in Moodle, which will skip it.")
    whose = f"{sheet.name(row)} in {student}" if len(result.matches.rows[student]) > 1 else student
    if before and read_number(before) != float(written):
        result.notes.append(f"The grade of {whose} changes from {before} to {written}.")
    if row[target].strip() == NOT_ASSIGNED:
        result.notes.append(f"Canvas skips the grade of {whose} unless they have the assignment.")
    result.filled[student] = written
    row[target] = sheet.zero if written == "0" else written
    if row[target] != written:
        result.notes.append(f"{sheet.lms.title()} may skip a 0, so it is written as {sheet.zero}.")
    result.written.add(at)
    if grade.comment and "comment" in sheet.roles:
        # The LMS shows this cell as HTML.
        earlier = Markup(sheet.cell(row, "comment")).striptags()
        if comparable(earlier) not in comparable(grade.comment):
            result.notes.append(f"The roster's comment for {whose} is replaced: {earlier!r}.")
        text = html.escape(grade.comment, quote=False).replace("\n", "<br>")
        row[sheet.roles["comment"]] = f"<p>{text}</p>" if FORMULA.match(text) else text


def _sheet_without_roster(
    kind: type[Sheet],
    grades: Sequence[Grade],
    title: str,
    maximum: float,
    mapped: Mapping[str, list[str]],
) -> Sheet:
    remedy = f"Export the roster ({kind.export_menu}) and give it with --roster."
    known = [g.student for g in grades if g.student.lms == kind.lms and g.student.lms_id]
    for student in (grade.student for grade in grades if grade.score is not None):
        why = kind.why_roster_is_needed(student) if student.lms == kind.lms else ""
        if why or student.id in mapped:
            why = why or f"It has a line in {FILE_NAME}."
            raise CourseError(f"Only the roster can tell whose {student.id} is. {why} {remedy}")
    sheet = kind.without_roster(known, title, maximum, comments=any(g.comment for g in grades))
    if sheet is None or not known:
        raise CourseError(
            f"The submissions do not hold the ids that {kind.lms.title()} imports by. {remedy}"
        )
    return sheet
