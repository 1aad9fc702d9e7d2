"""Tells what a lesson's cell looked like when the learner got it, by nbgrader's rules."""

import hashlib
import re
from functools import lru_cache
from urllib.parse import unquote

from evalcourse.notebook.cells import Cell, grade_id, is_locked, is_solution

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
_STUB_MARKS = ("YOUR CODE HERE", TEXT_STUB)


def without_answers(cell: Cell) -> str:
    """Return the cell's source with no reference solution and no mark scheme."""
    stub = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
    source = _replace_regions(cell["source"], "MARK SCHEME", "")
    stubbed = _replace_regions(source, "SOLUTION", stub)
    # A master's solution cell that marks no region is an answer from top to bottom.
    if is_solution(cell) and stub.splitlines()[0] not in stubbed:
        return stub
    return stubbed


def released(cell: Cell) -> str:
    """Return the cell's source as it is handed out, which is also without hidden tests."""
    return _replace_regions(without_answers(cell), "HIDDEN TESTS", "")


def without_markers(source: str) -> str:
    """Return a reference solution as a student might have written it."""
    return re.sub(r"(?m)^[ \t]*### (?:BEGIN|END) SOLUTION.*\n?", "", source)


def drop_unused_attachments(cell: Cell) -> bool:
    """Remove the pictures that nbgrader leaves of a model answer, and tell whether any went."""
    text, attachments = "".join(cell["source"]), cell.get("attachments", {})
    unused = [name for name in attachments if f"attachment:{unquote(name)}" not in unquote(text)]
    for name in unused:
        del attachments[name]
    return bool(unused)


def is_untouched(cell: Cell) -> bool:
    """Tell whether the cell matches its own checksum, as one of an earlier release still does."""
    marks = cell["metadata"].get("nbgrader", {})
    if "checksum" not in marks:
        return False
    if is_solution(cell) and not any(mark in cell["source"] for mark in _STUB_MARKS):
        return False  # Some tool has renewed the checksum over an answer.
    graded = bool(marks.get("grade"))
    parts = [cell["source"], cell["cell_type"], graded, is_solution(cell), is_locked(cell)]
    parts.append(grade_id(cell))
    if graded:
        try:
            parts.append(float(marks["points"]))
        except (KeyError, TypeError, ValueError, OverflowError):
            return False
    text = "".join(map(str, parts)).encode("utf-8", errors="replace")
    return bool(hashlib.md5(text, usedforsecurity=False).hexdigest() == marks["checksum"])


@lru_cache(maxsize=1024)
def trimmed(source: str) -> str:
    """Return the source without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(filter(None, map(str.rstrip, source.split("\n"))))


@lru_cache(maxsize=1024)
def _replace_regions(source: str, region: str, replacement: str) -> str:
    if region not in source:
        return source
    lines = []
    inside = False
    for line in source.split("\n"):
        if f"BEGIN {region}" in line:
            inside = True
            indent = line[: len(line) - len(line.lstrip())]
            lines += [indent + new for new in replacement.splitlines()]
        elif f"END {region}" in line:
            inside = False
        elif not inside:
            lines.append(line)
    return "\n".join(lines)
