"""Read the sheet that a marking page saved, also after a spreadsheet has been at it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.lms.values import comparable, read_number
from autograder.marking.answers import Answer, Mark
from autograder.marking.questions import Question
from autograder.results import number
from evalcourse.errors import CourseError
from evalcourse.settings import ENCODING_SETTING
from evalharness.tables import decode_table, find_table
from evalharness.text import printable, quoted
from evalharness.textfiles import encoding_notes

_REQUIRED = ("id", "version", "marker", "comment")
_ANSWER_ID = re.compile(r"A-[0-9a-f]{10}", re.IGNORECASE)
_CRITERION = re.compile(r"\s*\d+\..*\[.*\]\s*", re.DOTALL)
# marking.js puts this apostrophe wherever a spreadsheet could see the start of a formula.
_FORMULA_GUARD = re.compile(r"(^|[,;\t\n])'(?=[\s\"]*[=+\-@])")


@dataclass(frozen=True)
class Entry:
    """One row of a sheet holds one marker's mark for one answer."""

    answer: Answer
    marker: str
    mark: Mark
    place: str


class _Refused(Exception):
    """The message says why one row is left out."""


def read_sheet(
    path: Path, answers: Mapping[str, Answer]
) -> tuple[list[Entry], list[str], list[str]]:
    """Return the good rows, why the others are refused, and notes. `answers` are by id."""
    ((_, header), *rows), notes = _read_rows(path)
    titles, entries, refusals = [comparable(text) for text in header], [], []
    if twice := [text for text, t in zip(header, titles, strict=True) if t and titles.count(t) > 1]:
        raise CourseError(f"{path} has two columns {quoted(twice[0])}. Nothing was imported.")
    score_titles = {comparable(text) for text in header if _CRITERION.fullmatch(text)}
    for line, cells in rows:
        row = dict.fromkeys(titles, "") | dict(zip(titles, map(str.strip, cells), strict=False))
        place = f"{printable(str(path))}, row {line}"
        is_answer = row["version"] or any(_ANSWER_ID.fullmatch(cell.strip()) for cell in cells)
        lost_its_id = row["marker"] and any(row[title] for title in score_titles)
        if row["id"].casefold() == "id" or not (is_answer or lost_its_id):
            continue  # a repeated header, a total or a remark
        try:
            if any(map(str.strip, cells[len(header) :])):
                raise _Refused(
                    "It has more cells than the header. Put a score such as 1,5, or a comment "
                    "that holds a separator, between quotation marks."
                )
            if entry := _read_row(row, score_titles, answers, place):
                entries.append(entry)
        except _Refused as refusal:
            refusals.append(f"{place}: {refusal}")
    return entries, refusals, notes


def _read_rows(path: Path) -> tuple[list[tuple[int, list[str]]], list[str]]:
    def required_columns(cells: list[str]) -> int:
        return sum(title in map(comparable, cells) for title in _REQUIRED)

    try:
        text, encoding = decode_table(path.read_bytes())
        table = None if text.startswith("<!doctype") else find_table(text, required_columns)
        rows = list(table.rows()) if table else []
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CourseError(f"{path} cannot be read: {cause}. Nothing was imported.") from error
    titles = [comparable(cell) for cell in rows[0][1]] if rows else []
    if missing := [title for title in _REQUIRED if title not in titles]:
        raise CourseError(
            f"{path} has no column {', '.join(missing)}. Give the CSV file that a marking page "
            "saves, with all its columns. Nothing was imported."
        )
    return rows, encoding_notes(str(path), text, encoding, ENCODING_SETTING)


def _read_row(
    row: dict[str, str], score_titles: set[str], answers: Mapping[str, Answer], place: str
) -> Entry | None:
    """Return None if the row is not filled in."""
    answer = answers.get(row["id"].capitalize())
    own = {comparable(column) for column in answer.question.columns} if answer else set()
    filled = {title for title in score_titles | own if row.get(title)}
    if not filled and not row["comment"] and own <= row.keys():
        return None
    if answer is None:
        raise _Refused(
            f"This assignment has no answer {quoted(row['id'])}. "
            "If the sheet is for another one, add --assignment."
        )
    if row["version"].capitalize() != answer.version:
        if not re.fullmatch(r"(?i)V-[0-9a-f]{10}", row["version"]):
            raise _Refused(f"Its version {quoted(row['version'])} is not as the page saved it.")
        raise _Refused(
            f"{answer.label} has changed since this sheet was made. "
            "`autograder mark --out DIR` hands out the new answer."
        )
    if not row["marker"]:
        raise _Refused("It names no marker.")
    scores = _read_scores(row, answer.question)
    if filled - own:
        raise _Refused(
            f"It has a score in a column that is no criterion of {answer.question.cell}."
        )
    names = {name.casefold(): name for name in (*answer.record.markers, *answer.record.marks)}
    marker = names.get(row["marker"].casefold(), row["marker"])
    return Entry(answer, marker, Mark(scores, _FORMULA_GUARD.sub(r"\1", row["comment"])), place)


def _read_scores(row: dict[str, str], question: Question) -> list[float]:
    scores = []
    for at, (column, criterion) in enumerate(zip(question.columns, question.criteria, strict=True)):
        if (text := row.get(comparable(column))) is None:
            raise _Refused(
                f"The sheet has no column {column!r}. If the mark scheme was only reworded, give "
                "that column this header."
            )
        if not text:
            raise _Refused(f"Criterion {at + 1} has no score. Type 0 if it earns none.")
        score = read_number(text.removeprefix("'"))
        if score is None or not 0 <= score <= criterion.points:
            raise _Refused(
                f"Criterion {at + 1} has {quoted(text)}, which is not a number from 0 to "
                f"{number(criterion.points)}."
            )
        scores.append(score)
    return scores
