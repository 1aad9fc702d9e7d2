"""Records which text a learner was given, so that their edits can be told from corrections.

A copy in a work folder records its edition in its metadata. Other copies have no record.
"""

import zlib
from functools import lru_cache

from evalcourse.notebook.cells import Cell, Notebook
from evalcourse.notebook.regions import released, trimmed

Edition = dict[str, str]
"""An edition has a checksum of each line of each cell, by cell id and in the lesson's order."""

_KEY = "evalcourse_edition"


@lru_cache(maxsize=1024)
def checksums(source: str) -> str:
    return " ".join(map(_checksum, trimmed(source).splitlines()))


def lines_not_in(source: str, known: str) -> str:
    """Return the lines of `source` whose checksums are not among the `known`."""
    lines = (line for line in source.split("\n") if _checksum(line.rstrip()) not in known.split())
    return "\n".join(lines).strip("\n")


def edition_of(fresh: Notebook) -> Edition:
    return {cell["id"]: checksums(released(cell)) for cell in fresh["cells"] if "id" in cell}


def with_edition_record(notebook: Notebook, fresh: Notebook) -> Notebook:
    """Return `notebook` with the record that it was made from `fresh`."""
    record = [f"{name} {lines}" for name, lines in edition_of(fresh).items()]
    return notebook | {"metadata": notebook["metadata"] | {_KEY: {"version": 1, "cells": record}}}


def edition_given(notebook: Notebook) -> Edition | None:
    """Return the edition that a learner's notebook was made from, if it records one."""
    match notebook["metadata"].get(_KEY):
        case {"version": 1, "cells": [_, *_] as entries}:
            return {name: lines for name, _, lines in (str(e).partition(" ") for e in entries)}
    return None


def was_given(cell: Cell, edition: Edition | None) -> bool:
    """Tell whether the learner got this cell of the lesson. Without a record, they got all."""
    return not edition or cell.get("id") in edition


def _checksum(line: str) -> str:
    return f"{zlib.crc32(line.encode('utf-8', 'replace')):08x}"
