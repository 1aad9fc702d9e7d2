"""Which text of a lesson a learner was given, so that their edits differ from later corrections.

A copy in a work folder records its edition in its metadata. Version 1 recorded nothing, so
`checks/<assignment>/first_edition.json` holds the records of its lessons.
"""

import json
import zlib
from functools import lru_cache
from pathlib import Path

from evalcourse.course import current_course
from evalcourse.notebook.cells import Cell, Notebook
from evalcourse.notebook.regions import essence, released

Edition = dict[str, str]
"""By cell id and in the lesson's order, a checksum of each line of the cell."""

_KEY = "evalcourse_edition"
_FIRST_EDITION = "first_edition.json"


@lru_cache(maxsize=1024)
def checksums(source: str) -> str:
    return " ".join(map(_checksum, essence(source).splitlines()))


def lines_not_in(source: str, known: str) -> str:
    """The lines of `source` whose checksums are not among the `known`."""
    lines = (line for line in source.split("\n") if _checksum(line.rstrip()) not in known.split())
    return "\n".join(lines).strip("\n")


def edition_of(fresh: Notebook) -> Edition:
    return {cell["id"]: checksums(released(cell)) for cell in fresh["cells"] if "id" in cell}


def stamped(notebook: Notebook, fresh: Notebook) -> Notebook:
    """`notebook`, with the record that it was made from `fresh`."""
    record = [f"{name} {lines}" for name, lines in edition_of(fresh).items()]
    return notebook | {"metadata": notebook["metadata"] | {_KEY: {"version": 1, "cells": record}}}


def edition_given(notebook: Notebook, fresh: Notebook) -> Edition | None:
    """The edition that a learner's notebook was made from, if that is known."""
    record = notebook["metadata"].get(_KEY)
    if isinstance(record, dict) and record.get("version") == 1:
        return _parsed(record.get("cells"))
    label = fresh["metadata"].get("evalcourse", {})
    folder = current_course().part("checks", label.get("assignment", ""))
    first = _first_editions(folder / _FIRST_EDITION).get(label.get("notebook"))
    if first is None:
        return None
    # A copy that was made by hand has no record either, however new it is.
    shown = _lines({cell.get("id", ""): checksums(cell["source"]) for cell in notebook["cells"]})
    as_first, as_current = (len(shown & _lines(each)) for each in (first, edition_of(fresh)))
    return first if as_first and as_first >= as_current else None


def is_as_given(cell: Cell, edition: Edition | None) -> bool:
    return (edition or {}).get(cell.get("id", "")) == checksums(cell["source"])


def _lines(edition: Edition) -> set[tuple[str, str]]:
    return {(name, line) for name, lines in edition.items() for line in lines.split()}


def _checksum(line: str) -> str:
    return f"{zlib.crc32(line.encode('utf-8', 'replace')):08x}"


def _parsed(record: object) -> Edition | None:
    entries = record if isinstance(record, list) else []
    return {name: lines for name, _, lines in (str(e).partition(" ") for e in entries)} or None


@lru_cache
def _first_editions(path: Path) -> dict[str, Edition | None]:
    records = json.loads(path.read_bytes()) if path.is_file() else {}
    return {lesson: _parsed(record) for lesson, record in records.items()}
