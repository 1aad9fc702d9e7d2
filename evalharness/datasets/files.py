"""Turn a JSON, JSONL or CSV file into one raw layout. `cases` validates it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalharness.datasets.records import (
    Records,
    column_key,
    header_and_rows,
    json_or_none,
    read_content,
)
from evalharness.errors import DatasetError, Fault
from evalharness.graders.numbers import EITHER_WAY
from evalharness.tables import find_table
from evalharness.text import some_of

MARKERS = "thinking_markers"

_PLAIN_COLUMNS = ("id", "split", "category", "input", "success_criteria", "source")
_GRADER_COLUMNS = ("grader_type", "grader_value")
_COLUMNS = (*_PLAIN_COLUMNS, *_GRADER_COLUMNS, "grader", "dataset_version", MARKERS)


@dataclass
class RawDataset:
    cases: Records = field(default_factory=list)
    version: Any = None
    headers: list[Any] = field(default_factory=list)  # what the file says beside its cases
    version_hint: str = ""
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note_version(self, place: str, version: Any) -> None:
        if self.version is None:
            self.version = version
        elif version is not None and str(version) != str(self.version):
            problem = f"is {version!r} here, but {self.version!r} above"
            self.faults.append(Fault(place, "dataset_version", problem))


def read_dataset_file(path: Path) -> RawDataset:
    content = read_content(path)
    name = f'"{path}"' if " " in str(path) else path
    advice = (
        "To make a dataset of a file with columns of its own, run:\n"
        f"  evalharness import {name} "
        "--input COLUMN --expected COLUMN --grader TYPE --out suite.json"
    )
    if content.form == "table":
        raw = _from_csv(content.value, advice)
    elif content.form == "lines":
        raw = _from_lines(content.value)
    else:
        raw = from_object(content.value, advice)
    entries = [entry for _, entry in raw.cases if isinstance(entry, dict)]
    if entries and not any(entry.keys() & {"grader", "success_criteria"} for entry in entries):
        keys = some_of(list(entries[0]), 20)
        raise DatasetError([f"no entry has a grader; the first has the keys {keys}"], advice)
    raw.faults[:0] = content.faults
    raw.warnings += content.warnings
    return raw


def from_object(top: Any, advice: str = "") -> RawDataset:
    if not isinstance(top, Mapping) or not isinstance(top.get("cases"), list | tuple):
        raise DatasetError(
            ['it must be an object with "dataset_version" and a list of "cases"'], advice
        )
    cases = [(f"case {number}", case) for number, case in enumerate(top["cases"], 1)]
    return RawDataset(cases, top.get("dataset_version"), [top])


def _from_lines(lines: Records) -> RawDataset:
    raw = RawDataset(version_hint='; start the file with a line {"dataset_version": "1"}')
    for place, entry in lines:
        if isinstance(entry, dict) and entry.keys() & {"dataset_version", MARKERS}:
            raw.note_version(place, entry.pop("dataset_version", None))
            if not entry.keys() & {"id", "input", "grader"}:
                raw.headers.append(entry)
                continue
        raw.cases.append((place, entry))
    return raw


def _from_csv(text: str, advice: str) -> RawDataset:
    raw = RawDataset(version_hint="; add a dataset_version column and fill it in the first row")
    if (table := find_table(text, _known_columns)) is None:
        wanted = ", ".join((*_PLAIN_COLUMNS, *_GRADER_COLUMNS))
        raise DatasetError([f"no header row was found; it needs the columns {wanted}"], advice)
    for title in table.titles:
        if found := re.match(r'\W*dataset.version[\s"]*[,;:=|\t][\s"]*([^,;|\t"]+)', title, re.I):
            raw.note_version("title row", found[1].strip())
    titles, rows = header_and_rows(table, raw.faults)
    header = [_column_name(cell) for cell in titles]
    _check_header(header, advice)
    unclear = []
    for place, cells in rows:
        row = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        raw.note_version(place, row.pop("dataset_version", "").strip() or None)
        raw.cases.append((place, _case_from_row(row)))
        if row.get("grader_type", "").strip().lower() == "number":
            unclear += [place] if EITHER_WAY.fullmatch(row.get("grader_value", "")) else []
    # Spreadsheets avoid the comma as a separator where it is the decimal sign.
    if unclear and table.delimiter != ",":
        raw.warnings.append(
            "Numbers are read with a decimal point, so 2.000 is two and 1,250 is over a thousand. "
            f"Check {some_of(unclear, 5)}."
        )
    return raw


def _column_name(cell: str) -> str:
    name = column_key(cell)
    return name if name in _COLUMNS else cell.strip()


def _known_columns(cells: list[str]) -> int:
    """How many of our columns a line names. One alone may be chance."""
    known = len({_column_name(cell) for cell in cells} & {*_COLUMNS})
    return known if known > 1 else 0


def _check_header(header: list[str], advice: str) -> None:
    whole_grader = "grader" in header and "grader_value" not in header
    needed = (*_PLAIN_COLUMNS, *(() if whole_grader else _GRADER_COLUMNS))
    found = some_of([name for name in header if name], 20)
    missing = [name for name in needed if name not in header]
    faults = [f"header: no column {', '.join(missing)} among {found}"] if missing else []
    faults += [
        f"header: the column {name} is repeated" for name in _COLUMNS if header.count(name) > 1
    ]
    if faults:
        raise DatasetError(faults, advice if missing else "")


def _case_from_row(row: dict[str, str]) -> dict[str, Any]:
    case: dict[str, Any] = {name: cell for name, cell in row.items() if cell or name in _COLUMNS}
    # A spreadsheet capitalises a cell's first letter unasked.
    case["split"] = row.get("split", "").strip().lower()
    criteria = row.get("success_criteria", "")
    listed = json_or_none(criteria)
    lines = [line for line in criteria.split("\n") if line.strip()]
    case["success_criteria"] = listed if isinstance(listed, list) else lines
    markers = row.get(MARKERS, "").strip()
    case[MARKERS] = json_or_none(markers) or markers or None
    if "grader_type" in row:
        kind = case.pop("grader_type").strip().lower()
        case["grader"] = {"type": kind, "value": case.pop("grader_value", None)}
    else:
        case["grader"] = json_or_none(row.get("grader", ""))
    return case
