"""Read the rows of a CSV file and the entries of a JSON or JSONL file, whatever they hold."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from evalharness.errors import DatasetError, Fault
from evalharness.tables import Table, decode_table
from evalharness.text import ENCODING_OPTION, parse_json, shorten
from evalharness.textfiles import encoding_notes

MAX_MEGABYTES = 100
MAX_CASES = 100_000
TOO_MANY = f"it has more than {MAX_CASES:,} cases, which is the limit"

Records = list[tuple[str, Any]]  # where each stands, and what it holds


@dataclass(frozen=True)
class Content:
    """A file is a table, a JSON document or JSON lines."""

    form: str  # "table", "document" or "lines"
    value: Any  # the text, the parsed document, or the `Records`
    faults: list[Fault]
    warnings: list[str]


def read_content(path: Path) -> Content:
    text, encoding = _read(path)
    warnings = encoding_notes(path.name, text, encoding, ENCODING_OPTION)
    suffix = path.suffix.lower()
    named_lines = suffix in (".jsonl", ".ndjson")
    # A whole document under this name would otherwise get a fault for each of its lines.
    if named_lines and not re.match(r"\s*(\[|\{\s*\n)", text):
        return _lines(text, warnings)
    looks_like_json = text.lstrip().startswith(("{", "[")) and suffix not in (".csv", ".tsv")
    if not (named_lines or suffix == ".json" or looks_like_json):
        return Content("table", text, [], warnings)
    if text.count("{") > MAX_CASES:
        _refuse_too_many(_list_entries(text))
    try:
        return Content("document", parse_json(text), [], warnings)
    except ValueError as error:
        starts_as_lines = json_or_none(text.lstrip().partition("\n")[0]) is not None
        if starts_as_lines and not (lines := _lines(text, warnings)).faults:
            return lines
        raise DatasetError([f"it is not valid JSON: {_located(error)}"]) from error


def header_and_rows(table: Table, faults: list[Fault]) -> tuple[list[str], Records]:
    """Return the header, and the cells of every row that fits under it."""
    rows = table.rows()

    def fitting() -> Iterator[tuple[str, list[str]]]:
        for number, cells in rows:
            if any(map(str.strip, cells[len(header) :])):
                problem = (
                    f"has {len(cells)} cells under {len(header)} columns; "
                    f"put quotes around a cell that holds {table.delimiter!r}"
                )
                faults.append(Fault(f"row {number}", "", problem))
            # Files that were joined repeat their header.
            elif len(cells) != len(header) or any(
                column_key(cell) != column_key(title)
                for cell, title in zip(cells, header, strict=True)
            ):
                yield f"row {number}", cells

    try:
        _, header = next(rows)
        found = list(islice(fitting(), MAX_CASES + 1))
    except ValueError as error:
        raise DatasetError([str(error)]) from error
    _refuse_too_many(found)
    return header, found


def column_key(title: str) -> str:
    """`Grader Type`, `graderType` and `grader_type` name the same column."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", "_", title).casefold()
    return re.sub(r"[\W_]+", "_", words).strip("_") or title.strip()


def json_or_none(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return None


def _read(path: Path) -> tuple[str, str]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
        if len(data) > MAX_MEGABYTES * 10**6:
            raise ValueError(f"it is larger than the limit of {MAX_MEGABYTES} MB")
        return decode_table(data)
    except OSError as error:
        raise DatasetError([f"cannot read {path}: {error.strerror}"]) from error
    except ValueError as error:
        raise DatasetError([f"cannot read {path}: {error}"]) from error


def _lines(text: str, warnings: list[str]) -> Content:
    lines = (found[0] for found in re.finditer(r"\{.*", text))
    _refuse_too_many(line for line in lines if '"input"' in line or '"dataset_version"' not in line)
    records, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined keep a byte order mark each.
        if line := line.lstrip("\ufeff").strip():
            try:
                records.append((f"line {number}", parse_json(line)))
            except ValueError as error:
                problem = f"is not valid JSON: {_located(error, with_line=False)}"
                faults.append(Fault(f"line {number}", "", problem))
    return Content("lines", records, faults, warnings)


def _refuse_too_many(entries: Iterable[object]) -> None:
    """Counting comes before parsing, which takes many times the file's size in memory."""
    if any(True for _ in islice(entries, MAX_CASES, None)):
        raise DatasetError([TOO_MANY])


def _list_entries(text: str) -> Iterator[object]:
    """Go through a document's cases, or else its first list, without keeping them."""
    before = re.search(r'"cases"\s*:\s*\[\s*', text) or re.search(r"\[\s*", text)
    decoder, comma = json.JSONDecoder(), re.compile(r"\s*,\s*")
    with suppress(ValueError, RecursionError):  # The full parse says what is wrong.
        while before:
            entry, end = decoder.raw_decode(text, before.end())
            yield entry
            before = comma.match(text, end)


def _located(error: ValueError, with_line: bool = True) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    near = shorten(error.doc[max(0, error.pos - 20) : error.pos + 20])
    line = f"line {error.lineno} " if with_line else ""
    return f"{error.msg}: {line}column {error.colno}, near {near!r}"
