"""Bring the course's corrections into a learner's notebook, and keep what the learner wrote."""

from dataclasses import dataclass, field

from evalcourse.notebook.cells import Cell, Notebook, is_locked, is_solution
from evalcourse.notebook.code import names_in, statements_with_lines
from evalcourse.notebook.regions import essence, is_untouched
from evalcourse.notebook.repair.draft import Slot
from evalcourse.notebook.repair.editions import (
    Edition,
    checksums,
    edition_given,
    edition_of,
    is_as_given,
    lines_not_in,
)
from evalcourse.notebook.repair.matching import match

_NO_RECORD = (
    "This copy does not record which text you were given, so your edits cannot be told from the "
    "course's corrections. Where a cell differed, your earlier text is now below it."
)
_THEIR_TEXT = "*From your earlier version, which the cell above replaces:*\n\n{}"
_THEIR_CODE = "# Your earlier version of the cell above. Delete it if you do not need it.\n{}"
_STILL_USED = "# The lesson no longer has these lines, but your code uses them.\n{}"


@dataclass
class Corrected:
    notebook: Notebook
    """With the current text in the cells that it has. `restore` adds those that are new."""
    is_outdated: bool = False
    notes: list[str] = field(default_factory=list)


def correct(notebook: Notebook, fresh: Notebook) -> Corrected:
    cells = notebook["cells"]
    slots = [Slot(index, cell) for index, cell in enumerate(fresh["cells"])]
    recorded, current = edition_given(notebook), edition_of(fresh)
    copies = match(cells, slots, recorded)
    slot_at = {at: slot for slot, positions in copies.items() for at in positions}
    given = recorded or _as_far_as_evident(cells, slot_at, current)
    result = Corrected(notebook | {"cells": []})
    wanted = _dropped_but_used(cells, given, slots)
    for at, cell in enumerate(cells):
        slot = slot_at.get(at)
        theirs = checksums(cell["source"])
        now = checksums(slot.released) if slot else None
        before = given.get(cell["id"], given.get(slot.cell["id"]) if slot else None)
        if now in (before, theirs):
            result.notebook["cells"].append(cell)
            continue
        result.is_outdated = True
        if theirs == before:
            replacements = [cell | slot.cell] if slot else []
            replacements += _still_used(cell, wanted, result.notes)
        elif slot:
            replacements = _merged(cell, slot, before or "", result.notes)
        else:
            replacements = [cell]
            result.notes.append(f"The lesson dropped cell {at + 1}. You edited it, so it stays.")
        result.notebook["cells"] += replacements

    is_new = [slot for slot in slots if slot.cell["id"] not in given and slot.essence]
    order = [slot.cell["id"] for _, slot in sorted(slot_at.items())]
    was_reordered = _common(given, current) != _common(current, given)
    if set(is_new) - copies.keys() or (was_reordered and order != _common(current, order)):
        result.is_outdated = True
    result.notes = list(dict.fromkeys(result.notes))
    return result


def _common(names: Edition, others: Edition | list[str]) -> list[str]:
    return [name for name in names if name in others]


def _as_far_as_evident(cells: list[Cell], slot_at: dict[int, Slot], current: Edition) -> Edition:
    """Stand in for a missing record. A cell whose given text is unknown has no checksums.

    Only nbgrader's checksums and the lesson's prose can show that a copy is of an older edition.
    """
    given, is_older = dict(current), False
    for at, slot in slot_at.items():
        name, theirs = slot.cell["id"], checksums(cells[at]["source"])
        if is_untouched(cells[at]):
            given[name] = theirs
            is_older |= theirs != current[name]
        elif not is_solution(slot.cell):
            given[name] = ""
            is_older |= slot.kind == "markdown" and bool(lines_not_in(slot.essence, theirs))
    return given if is_older else current


def _merged(cell: Cell, slot: Slot, before: str, notes: list[str]) -> list[Cell]:
    """The cells for one that both the learner and the course have changed."""
    if is_solution(slot.cell):
        if before:
            notes.append(
                f"The starting text of {slot.label} has changed. Your answer is as you left it, "
                "so read the task again."
            )
        return [cell]
    added = lines_not_in(cell["source"], f"{before} {checksums(slot.released)}")
    if not essence(added):
        return [cell | slot.cell]
    if is_locked(slot.cell):  # `restore` moves the added lines to a cell of their own
        return [cell | {"source": f"{slot.released}\n{added}"}]
    edited = f"You had edited {slot.label}, which has changed. Your text is now below it."
    notes.append(edited if before else _NO_RECORD)
    source = cell["source"]
    if cell["cell_type"] != "code":
        source = _THEIR_TEXT.format(added)
    elif not source.lstrip().startswith("%%"):  # a cell magic has to come first
        source = _THEIR_CODE.format(source)
    return [dict(slot.cell), _own(cell, source)]


def _dropped_but_used(cells: list[Cell], given: Edition, slots: list[Slot]) -> set[str]:
    """The names that the learner's code needs, and that only the older edition defines."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    theirs = [names_in(cell["source"]) for cell in code if not is_as_given(cell, given)]
    current = [names_in(slot.released) for slot in slots if slot.kind == "code"]
    defined = {name for names in theirs + current for name in names.bound}
    wanted = {name for names in theirs for name in names.used} - defined
    older = [text for cell in code if is_as_given(cell, given) for text in _statements(cell)]
    for names in map(names_in, reversed(older)):
        if names.bound & wanted:
            wanted |= names.used - defined
    return wanted


def _still_used(cell: Cell, wanted: set[str], notes: list[str]) -> list[Cell]:
    kept = "\n".join(text for text in _statements(cell) if names_in(text).bound & wanted)
    if not kept:
        return []
    listed = ", ".join(f"`{name}`" for name in sorted(names_in(kept).bound & wanted))
    notes.append(f"Your code uses {listed}, which the lesson dropped. It was kept in a new cell.")
    return [_own(cell, _STILL_USED.format(kept))]


def _statements(cell: Cell) -> list[str]:
    found = statements_with_lines(cell["source"]) if cell["cell_type"] == "code" else None
    lines = cell["source"].split("\n")
    return ["\n".join(lines[n] for n in numbers) for _, numbers in found or []]


def _own(cell: Cell, source: str) -> Cell:
    tags = cell["metadata"].get("tags")
    return cell | {"id": None, "metadata": {"tags": tags} if tags else {}, "source": source}
