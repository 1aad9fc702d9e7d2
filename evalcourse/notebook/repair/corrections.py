"""Brings the course's corrections into a learner's notebook, and keeps what the learner wrote."""

from dataclasses import dataclass, field

from evalcourse.notebook.cells import Cell, Notebook, as_seen, is_locked, is_solution
from evalcourse.notebook.code import names_in, statements_with_lines
from evalcourse.notebook.regions import is_untouched, trimmed
from evalcourse.notebook.repair.draft import LessonCell, lesson_cells
from evalcourse.notebook.repair.editions import (
    Edition,
    checksums,
    edition_given,
    edition_of,
    lines_not_in,
)
from evalcourse.notebook.repair.matching import match
from evalcourse.notes import Note

_THEIR_TEXT = "*From your earlier version, which the cell above replaces:*\n\n{}"
_THEIR_CODE = "# Your earlier version of the cell above. Delete it if you do not need it.\n{}"
_STILL_USED = "# The lesson no longer has these lines, but your code uses them.\n{}"


@dataclass
class Corrected:
    notebook: Notebook  # the cells that it had, with the current text; `restore` adds new ones
    is_outdated: bool = False
    notes: list[Note] = field(default_factory=list)


def correct(notebook: Notebook, fresh: Notebook) -> Corrected:
    cells, lesson = notebook["cells"], lesson_cells(fresh)
    recorded, current = edition_given(notebook), edition_of(fresh)
    matched = match(cells, lesson, recorded)
    given = recorded or _as_far_as_evident(cells, matched, current)
    result = Corrected(notebook | {"cells": []})
    wanted = _dropped_but_used(cells, given, lesson)
    for at, cell in enumerate(cells):
        new = matched.get(at)
        theirs = checksums(cell["source"])
        now = checksums(new.released) if new else None
        before = given.get(cell["id"], given.get(new.cell["id"]) if new else None)
        if now in (before, theirs):
            result.notebook["cells"].append(cell)
            continue
        result.is_outdated = True
        if theirs == before:
            replacements = [cell | new.cell] if new else []
            replacements += _still_used(cell, wanted, result.notes)
        elif new:
            replacements = _merged(cell, new, before or "", result.notes)
        else:
            replacements = [cell]
            result.notes.append(Note("dropped_cell_kept", {"name": as_seen(cell)}))
        result.notebook["cells"] += replacements

    added = {each for each in lesson if each.cell["id"] not in given and each.trimmed}
    order = [each.cell["id"] for each in matched.values()]
    was_reordered = _common(given, current) != _common(current, given)
    if added - {*matched.values()} or (was_reordered and order != _common(current, order)):
        result.is_outdated = True
    result.notes = list(dict.fromkeys(result.notes))
    return result


def _common(names: Edition, others: Edition | list[str]) -> list[str]:
    return [name for name in names if name in others]


def _as_far_as_evident(
    cells: list[Cell], matched: dict[int, LessonCell], current: Edition
) -> Edition:
    """Stand in for a missing record. A cell whose given text is unknown has no checksums.

    Only nbgrader's checksums and the lesson's prose can show that a copy is of an older edition.
    """
    given, is_older = dict(current), False
    for at, new in matched.items():
        name, theirs = new.cell["id"], checksums(cells[at]["source"])
        if is_untouched(cells[at]):
            given[name] = theirs
            is_older |= theirs != current[name]
        elif not is_solution(new.cell):
            given[name] = ""
            is_older |= new.kind == "markdown" and bool(lines_not_in(new.trimmed, theirs))
    return given if is_older else current


def _merged(cell: Cell, new: LessonCell, before: str, notes: list[Note]) -> list[Cell]:
    """Return the cells for one that both the learner and the course have changed."""
    if is_solution(new.cell):
        notes += [Note("stub_changed", {"task": new.name})] if before else []
        return [cell]
    added = lines_not_in(cell["source"], f"{before} {checksums(new.released)}")
    if not trimmed(added):
        return [cell | new.cell]
    if is_locked(new.cell):  # `restore` moves the added lines to a cell of their own
        return [cell | {"source": f"{new.released}\n{added}"}]
    notes.append(
        Note("edit_kept_below", {"name": as_seen(new.cell)}) if before else Note("no_record")
    )
    source = cell["source"]
    if cell["cell_type"] != "code":
        source = _THEIR_TEXT.format(added)
    elif not source.lstrip().startswith("%%"):  # a cell magic has to come first
        source = _THEIR_CODE.format(source)
    return [dict(new.cell), _own(cell, source)]


def _dropped_but_used(cells: list[Cell], given: Edition, lesson: list[LessonCell]) -> set[str]:
    """Return the names that the learner's code needs, and that only the older edition defines."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    older = [cell for cell in code if given.get(cell["id"]) == checksums(cell["source"])]
    theirs = [names_in(cell["source"]) for cell in code if cell not in older]
    current = [names_in(each.released) for each in lesson if each.kind == "code"]
    defined = {name for names in theirs + current for name in names.bound}
    wanted = {name for names in theirs for name in names.used} - defined
    for names in reversed([names_in(text) for cell in older for text in _statements(cell)]):
        if names.bound & wanted:
            wanted |= names.used - defined
    return wanted


def _still_used(cell: Cell, wanted: set[str], notes: list[Note]) -> list[Cell]:
    kept = "\n".join(text for text in _statements(cell) if names_in(text).bound & wanted)
    if not kept:
        return []
    notes.append(Note("dropped_names_kept", {"names": sorted(names_in(kept).bound & wanted)}))
    return [_own(cell, _STILL_USED.format(kept))]


def _statements(cell: Cell) -> list[str]:
    found = statements_with_lines(cell["source"]) if cell["cell_type"] == "code" else None
    lines = cell["source"].split("\n")
    return ["\n".join(lines[n] for n in numbers) for _, numbers in found or []]


def _own(cell: Cell, source: str) -> Cell:
    tags = cell["metadata"].get("tags")
    return cell | {"id": None, "metadata": {"tags": tags} if tags else {}, "source": source}
