"""Tell which submitted cell is which cell of the course, and lay them out in the course's order."""

from bisect import bisect_left
from collections import defaultdict
from difflib import SequenceMatcher

from evalcourse.notebook.cells import (
    Cell,
    Notebook,
    grade_id,
    is_locked,
    is_optional,
    is_solution,
    is_test,
)
from evalcourse.notebook.code import as_code, names_in
from evalcourse.notebook.regions import essence, is_untouched, without_answers
from evalcourse.notebook.repair.additions import additions
from evalcourse.notebook.repair.draft import Draft, Piece, Slot
from evalcourse.notebook.repair.editions import Edition, edition_given
from evalharness.text import some_of

_ALIKE = 0.6
_COMPARED_WORDS = 400
_MISSING = "Missing from the notebook, and put back: {}."
_EDITED = "Edited though locked, and restored (added lines are kept in a cell of their own): {}."


def lay_out(submitted: Notebook, fresh: Notebook) -> Draft:
    """Every course cell once, solution cells still empty, and the learner's text between them."""
    cells = submitted["cells"]
    draft = Draft([Slot(index, cell) for index, cell in enumerate(fresh["cells"])])
    edition = edition_given(submitted)
    copies = match(cells, draft.slots, edition)
    slot_at = {at: slot for slot, positions in copies.items() for at in positions}
    main = {slot: positions[0] for slot, positions in copies.items()}
    in_order = _longest_in_order(sorted((at, slot.index) for slot, at in main.items()))
    draft.test_positions = [at for slot, at in main.items() if is_test(slot.cell)]

    fillings = {
        slot: Piece(
            slot.kind, without_answers(slot.cell), main.get(slot, -1), slot=slot, by_learner=False
        )
        for slot in draft.slots
    }
    found: dict[str, list[Slot]] = defaultdict(list)
    below: dict[int, list[Piece]] = defaultdict(list)
    anchor, foreign = -1, []
    for at, cell in enumerate(cells):
        slot = slot_at.get(at)
        if slot is None:
            if cell["source"].strip() or cell.get("attachments"):
                below[anchor].append(Piece(cell["cell_type"], cell["source"], at, cell))
            if grade_id(cell) and cell.get("id") not in (edition or ()):
                foreign.append(str(at + 1))
            continue
        anchor = slot.index if at in in_order else anchor
        below[anchor] += _learners_part(cell, at, slot, fillings[slot], found)
        for damage in _damage(cell, slot, is_copy=at != main[slot]):
            found[damage].append(slot)

    if foreign:
        which = f"Cell{'s' * (len(foreign) > 1)} {some_of(foreign, 5)}"
        draft.notes.append(f"{which} had grading marks from elsewhere, which were removed.")
    given = [slot for slot in draft.slots if slot.essence and _was_given(slot, edition)]
    found[_MISSING] = [slot for slot in given if slot not in copies and not is_optional(slot.cell)]
    draft.pieces = below[-1] + [p for s in draft.slots for p in (fillings[s], *below[s.index])]
    draft.notes += [note.format(_listed(slots)) for note, slots in found.items() if slots]
    if len(in_order) < len(main) and not _in_order_of(edition, main):
        draft.notes.append("The lesson's cells were out of order and were put back in order.")
    return draft


def _was_given(slot: Slot, edition: Edition | None) -> bool:
    return not edition or slot.cell.get("id") in edition


def _in_order_of(edition: Edition | None, positions: dict[Slot, int]) -> bool:
    by_id = {slot.cell.get("id"): at for slot, at in positions.items()}
    order = [by_id[name] for name in edition or () if name in by_id]
    return bool(order) and order == sorted(order)


def _damage(cell: Cell, slot: Slot, *, is_copy: bool) -> list[str]:
    if is_copy:
        return ["In the notebook more than once, and now once: {}."]
    damage = []
    if cell["cell_type"] != slot.kind:
        damage.append("Turned into another type of cell, and turned back: {}.")
    if grade_id(slot.cell):
        marks, proper = cell["metadata"].get("nbgrader", {}), slot.cell["metadata"]["nbgrader"]
        roles = (grade_id, is_solution, is_test, is_locked)
        if any(role(cell) != role(slot.cell) for role in roles):
            damage.append("Grading marks were missing or changed, and were restored: {}.")
        elif marks.get("schema_version") != proper.get("schema_version"):
            damage.append("Grading marks were from another nbgrader version, and were renewed: {}.")
    return damage


def _learners_part(
    cell: Cell, at: int, slot: Slot, filling: Piece, found: dict[str, list[Slot]]
) -> list[Piece]:
    """The cells that the learner's text in a course cell becomes."""
    text = essence(cell["source"])
    if text == slot.essence or is_untouched(cell):
        return []
    if is_solution(slot.cell):
        return [Piece(cell["cell_type"], cell["source"], at, cell, copy_of=slot)] if text else []
    if text == essence(slot.cell["source"]):
        return []
    if is_locked(slot.cell):
        found[_EDITED].append(slot)
        return additions(cell, at, slot)
    if cell["cell_type"] != slot.kind and _likeness(cell, slot) < _ALIKE:
        return [Piece(cell["cell_type"], cell["source"], at, cell)] if text else []
    filling.source, filling.origin, filling.by_learner = cell["source"], cell, True
    return []


def match(cells: list[Cell], slots: list[Slot], edition: Edition | None) -> dict[Slot, list[int]]:
    """The positions of each course cell, the truest copy first.

    The evidence, from strong to weak: nbgrader's name, the cell id, the same text, similar text.
    """
    copies: dict[Slot, list[int]] = defaultdict(list)
    by_name = {grade_id(slot.cell): slot for slot in slots if grade_id(slot.cell)}
    by_id = {slot.cell["id"]: slot for slot in slots if "id" in slot.cell}
    free = dict(enumerate(cells))

    def claim(slot: Slot, at: int) -> None:
        copies[slot].append(at)
        del free[at]

    for at, cell in list(free.items()):
        if slot := by_name.get(grade_id(cell)):
            claim(slot, at)
    for at, cell in list(free.items()):
        slot = by_id.get(cell.get("id"))
        if slot and slot not in copies and not cell["id"].startswith("unnamed-"):
            claim(slot, at)
    for at, cell in list(free.items()):
        text = essence(cell["source"])
        same = [slot for slot in slots if text and slot.essence == text]
        # A second copy of an open cell is an experiment; of a marked cell, it is a slip.
        choices = [s for s in same if s not in copies] or [s for s in same if grade_id(s.cell)]
        if choices:
            claim(choices[0], at)
    for slot in slots:
        if not (_was_given(slot, edition) or slot.answer_names):
            continue  # Whatever resembles it is the learner's own.
        if slot not in copies and (best := _most_alike(slot, free)) is not None:
            claim(slot, best)
    for slot, positions in copies.items():
        if len(positions) > 1:
            positions.sort(key=lambda at: (cells[at].get("id") != slot.cell.get("id"), at))
    return dict(copies)


def _most_alike(slot: Slot, free: dict[int, Cell]) -> int | None:
    if slot.answer_names:
        bound = {at: names_in(as_code(cell["source"])).bound for at, cell in free.items()}
        defining = [at for at, names in bound.items() if names & slot.answer_names]
        return defining[-1] if defining else None
    likeness = {at: _likeness(cell, slot) for at, cell in free.items()}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best is not None and likeness[best] >= _ALIKE else None


def _likeness(cell: Cell, slot: Slot) -> float:
    """How much of the course's text the cell holds, however much was added to it."""
    theirs = cell["source"].split()[: 4 * _COMPARED_WORDS]
    ours = slot.essence.split()[:_COMPARED_WORDS]
    if len(ours) < 3 or len(set(ours) & set(theirs)) < _ALIKE * len(set(ours)):
        return 0
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) / len(ours)


def _longest_in_order(pairs: list[tuple[int, int]]) -> set[int]:
    """Of (position, course index) pairs, the positions of the most that are in course order."""
    runs: list[list[tuple[int, int]]] = [[]]
    for pair in pairs:
        length = bisect_left([run[-1][1] for run in runs[1:]], pair[1])
        runs[length + 1 : length + 2] = [[*runs[length], pair]]
    return {at for at, _ in runs[-1]}


def _listed(slots: list[Slot]) -> str:
    named = list(dict.fromkeys(slot.label for slot in slots if grade_id(slot.cell)))
    others = len({slot for slot in slots if not grade_id(slot.cell)})
    parts = [f"cell{'s' * (len(named) > 1)} {', '.join(named)}"] if named else []
    parts += [f"{others} cell{'s' * (others > 1)} of lesson text or examples"] if others else []
    return " and ".join(parts)
