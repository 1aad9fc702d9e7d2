"""Take named columns from a file that somebody else laid out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalharness.datasets.records import (
    Content,
    Records,
    column_key,
    header_and_rows,
    read_content,
)
from evalharness.errors import Fault, HarnessError
from evalharness.tables import find_table
from evalharness.text import quoted, some_of

_TOTAL = re.compile(
    r"(?i)(grand |sub-?|eind)?(totals?|totaal|totale|sum|som|summe|gesamt(summe)?|average|mean):?"
)
_AMOUNT = re.compile(r"[-$€£ ]*\d[\d.,'\s]*[%€]?|=\w+\(.*")


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    rows: Records  # each a dict, by the titles in the header
    faults: list[Fault]
    warnings: list[str]


def read_sheet(path: Path, names: Sequence[str]) -> Sheet:
    """`names` help to find the header."""
    content = read_content(path)
    faults, warnings = list(content.faults), list(content.warnings)
    if content.form == "table":
        keys = {_loose(name) for name in names}
        table = find_table(content.value, lambda cells: len(keys & {*map(_loose, cells)}))
        if not (table := table or find_table(content.value, len)):
            raise HarnessError(
                f"{path} has no header row with columns between commas, semicolons, tabs or bars."
            )
        header, cells = header_and_rows(table, faults)
        totals = list(_totals(cells))
        rows = [(at, dict(zip(header, row, strict=False))) for at, row in cells if at not in totals]
        advice = "which looks like a total. If it is a case, move it up."
        warnings += [f"Left out: {place}, {advice}" for place in totals]
    else:
        rows = list(_objects(path, content, faults))
        header = list(dict.fromkeys(key for _, row in rows for key in row))
    return Sheet(path, header, rows, faults, warnings)


def pick(sheet: Sheet, names: Sequence[str]) -> tuple[Records, list[str]]:
    """Return each row as a dict under these names, and the columns that were not used."""
    header, rows = sheet.header, sheet.rows
    if not rows:
        return [], []
    titles = {name: _titles(sheet.path, name, header, rows) for name in names}
    used = {title for found in titles.values() for title in found}
    picked = [
        (place, {name: next((row[t] for t in titles[name] if t in row), None) for name in names})
        for place, row in rows
    ]
    parents = tuple(f"{title}." for title in used)
    unused = [t for t in header if t.strip() and t not in used and not t.startswith(parents)]
    return picked, unused


def _totals(rows: Records) -> Iterator[str]:
    """Find the rows at the end that hold a word such as Total, and otherwise only amounts."""
    filled = [(place, [cell.strip() for cell in cells if cell.strip()]) for place, cells in rows]
    while filled:
        place, (label, *others) = filled.pop()
        sums_up = _TOTAL.fullmatch(label) and all(map(_AMOUNT.fullmatch, others))
        if sums_up and all(label != cells[0] for _, cells in filled):  # or else it is a category
            yield place
        elif others:  # A note may stand below a total.
            return


def _loose(title: str) -> str:
    return column_key(title).replace("_", "")


def _titles(path: Path, name: str, header: list[str], rows: Records) -> list[str]:
    """The spellings of a column. JSON entries may differ in them, as long as each has only one."""
    alike = [title for title in header if _loose(title) == _loose(name)]
    if not alike:
        listed = some_of([quoted(title, 40) for title in header if title.strip()], 30)
        raise HarnessError(f"{path} has no column {name!r}. Its columns are {listed}.")
    if len(alike) == 1 or not any(sum(title in row for title in alike) > 1 for _, row in rows):
        return alike
    if alike.count(name) == 1:
        return [name]
    listed = some_of([quoted(title) for title in alike])
    raise HarnessError(f"In {path}, {name!r} could be any of the columns {listed}. Rename one.")


def _objects(path: Path, content: Content, faults: list[Fault]) -> Iterator[tuple[str, Any]]:
    records = content.value
    if content.form == "document":
        records = [(f"entry {n}", entry) for n, entry in enumerate(_list_in(path, records), 1)]
    for place, entry in records:
        if isinstance(entry, dict):
            yield place, dict(_flattened(entry))
        else:
            faults.append(Fault(place, "", "must be an object with named values"))


def _list_in(path: Path, document: Any) -> list[Any]:
    """The document itself, or the one list of objects in a wrapper such as {"data": [...]}."""
    if isinstance(document, list):
        return document
    parts = document.items() if isinstance(document, dict) else ()
    lists = [
        key for key, part in parts if isinstance(part, list) and part and type(part[0]) is dict
    ]
    if len(lists) != 1:
        found = f", but it holds several: {some_of(lists)}" if lists else ""
        raise HarnessError(f"{path} must hold one list of objects{found}.")
    return list(document[lists[0]])


def _flattened(entry: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in entry.items():
        yield prefix + key, value
        if isinstance(value, dict) and prefix.count(".") < 3:
            yield from _flattened(value, f"{prefix}{key}.")
