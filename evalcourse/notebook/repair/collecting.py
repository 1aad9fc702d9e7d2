"""Goes through a submitted notebook once, collects what the learner wrote, and notes the damage."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from evalcourse.notebook.cells import (
    Cell,
    Notebook,
    grade_id,
    is_locked,
    is_optional,
    is_solution,
    is_test,
)
from evalcourse.notebook.regions import is_untouched, trimmed
from evalcourse.notebook.repair.additions import additions
from evalcourse.notebook.repair.draft import Draft, DraftCell, LessonCell, lesson_cells
from evalcourse.notebook.repair.editions import Edition, edition_given, was_given
from evalcourse.notebook.repair.matching import ALIKE, likeness, match


def collect(submitted: Notebook, fresh: Notebook) -> Draft:
    cells, lesson, edition = submitted["cells"], lesson_cells(fresh), edition_given(submitted)
    matched = match(cells, lesson, edition)
    positions: dict[LessonCell, int] = {}
    for at, each in matched.items():  # of several copies, the one with the id is the original
        if each not in positions or cells[at].get("id") == each.cell.get("id", ""):
            positions[each] = at
    draft, in_order = Draft(lesson, positions), _most_in_order(positions)

    damaged: dict[str, list[LessonCell]] = defaultdict(list)
    follows, foreign = -1, []
    for at, cell in enumerate(cells):
        follows = matched[at].index if at in in_order else follows
        own = DraftCell(cell["cell_type"], cell["source"], follows, at, cell)
        if original := matched.get(at):
            draft.written += _written_in(own, original)
            for damage in _damage(cell, original, is_copy=at != positions[original]):
                damaged[damage].append(original)
            continue
        if cell["source"].strip() or cell.get("attachments"):
            draft.written.append(own)
        if grade_id(cell) and cell.get("id") not in (edition or ()):
            foreign.append(str(own.number))

    if foreign:
        draft.note("foreign_marks", cells=foreign)
    for each in lesson:
        is_expected = each.trimmed and was_given(each.cell, edition) and not is_optional(each.cell)
        if is_expected and each not in positions:
            damaged["missing"].append(each)
    for damage, hit in damaged.items():
        marked = list(dict.fromkeys(each.name for each in hit if grade_id(each.cell)))
        others = len({each for each in hit if not grade_id(each.cell)})
        draft.note("damaged_cells", damage=damage, marked=marked, others=others)
    if len(in_order) < len(positions) and not _is_in_order_of(edition, positions):
        draft.note("out_of_order")
    return draft


def _is_edited(cell: Cell, original: LessonCell) -> bool:
    texts = [original.trimmed]
    if not is_solution(original.cell):  # graded before, a test cell may hold its hidden part
        texts.append(trimmed(original.cell["source"]))
    return trimmed(cell["source"]) not in texts and not is_untouched(cell)


def _written_in(copy: DraftCell, original: LessonCell) -> list[DraftCell]:
    """Return the cells that the learner's text in a copy of a lesson cell becomes."""
    if not _is_edited(copy.origin, original):
        return []
    if is_locked(original.cell):
        found = additions(copy.kind, copy.source, original)
        return [DraftCell(kind, source, copy.follows, copy.position) for kind, source in found]
    if is_solution(original.cell):
        copy.marked_as = original
    elif copy.kind == original.kind or likeness(copy.origin, original) >= ALIKE:
        copy.kind, copy.follows, copy.fills = original.kind, original.index, original
    return [copy] if copy.fills or copy.source.strip() else []


def _damage(cell: Cell, original: LessonCell, *, is_copy: bool) -> Iterator[str]:
    if is_locked(original.cell) and _is_edited(cell, original):
        yield "edited"
    if is_copy:
        yield "repeated"
        return
    if cell["cell_type"] != original.kind:
        yield "retyped"
    if grade_id(original.cell):
        roles = (grade_id, is_solution, is_test, is_locked)
        if any(role(cell) != role(original.cell) for role in roles):
            yield "unmarked"


def _most_in_order(positions: dict[LessonCell, int]) -> set[int]:
    """Return the positions of the largest set of cells that stand in the lesson's order."""
    runs: list[list[LessonCell]] = [[]]
    for each in sorted(positions, key=positions.__getitem__):
        length = bisect_left([run[-1].index for run in runs[1:]], each.index)
        runs[length + 1 : length + 2] = [[*runs[length], each]]
    return {positions[each] for each in runs[-1]}


def _is_in_order_of(edition: Edition | None, positions: dict[LessonCell, int]) -> bool:
    by_id = {each.cell.get("id"): at for each, at in positions.items()}
    order = [by_id[name] for name in edition or () if name in by_id]
    return bool(order) and order == sorted(order)
