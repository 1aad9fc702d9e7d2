"""Tells which submitted cell is which cell of the lesson."""

from difflib import SequenceMatcher

from evalcourse.notebook.cells import Cell, grade_id
from evalcourse.notebook.code import as_code, names_in
from evalcourse.notebook.normalising import INVENTED_ID
from evalcourse.notebook.regions import trimmed
from evalcourse.notebook.repair.draft import LessonCell
from evalcourse.notebook.repair.editions import Edition, was_given

ALIKE = 0.6  # the `likeness` from which a cell counts as an edited copy
_COMPARED_WORDS = 400


def match(
    cells: list[Cell], lesson: list[LessonCell], edition: Edition | None
) -> dict[int, LessonCell]:
    """Return the lesson cell at each position that holds one.

    The evidence, from strong to weak, is the grade id, the cell id, the same text and similar text.
    """
    by_name = {grade_id(each.cell): each for each in lesson if grade_id(each.cell)}
    found = {at: each for at, cell in enumerate(cells) if (each := by_name.get(grade_id(cell)))}
    free = {at: cell for at, cell in enumerate(cells) if at not in found}
    missing = dict.fromkeys(each for each in lesson if each not in found.values())

    def claim(at: int, lesson_cell: LessonCell) -> None:
        found[at] = lesson_cell
        del free[at]
        missing.pop(lesson_cell, None)

    by_id = {cell["id"]: at for at, cell in free.items() if "id" in cell}
    for each in list(missing):
        name = each.cell.get("id", INVENTED_ID)
        if name in by_id and not name.startswith(INVENTED_ID):
            claim(by_id.pop(name), each)
    for at, cell in list(free.items()):
        # A second copy of an open cell is an experiment; of a marked cell, it is a slip.
        choices, text = (*missing, *by_name.values()), trimmed(cell["source"])
        if text and (same := next((each for each in choices if each.trimmed == text), None)):
            claim(at, same)
    for each in list(missing):
        # Whatever resembles a cell that the learner never got is their own.
        could_have_it = was_given(each.cell, edition) or each.answer_names
        if could_have_it and (best := _most_alike(each, free)) is not None:
            claim(best, each)
    return dict(sorted(found.items()))


def likeness(cell: Cell, lesson_cell: LessonCell) -> float:
    """Return the share of the lesson's text that the cell holds, however much was added to it."""
    theirs = cell["source"].split()[: 4 * _COMPARED_WORDS]
    ours = lesson_cell.trimmed.split()[:_COMPARED_WORDS]
    if len(ours) < 3 or len(set(ours) & set(theirs)) < ALIKE * len(set(ours)):
        return 0
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) / len(ours)


def _most_alike(lesson_cell: LessonCell, free: dict[int, Cell]) -> int | None:
    if asked := lesson_cell.answer_names:
        bound = {at: names_in(as_code(cell["source"])).bound for at, cell in free.items()}
        return max((at for at in free if bound[at] & asked), default=None)
    scores = {at: likeness(cell, lesson_cell) for at, cell in free.items()}
    return max((at for at in free if scores[at] >= ALIKE), key=scores.__getitem__, default=None)
