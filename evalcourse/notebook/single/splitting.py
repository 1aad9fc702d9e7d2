"""Takes a single file apart into its lessons, so that each is graded as if it were a file."""

from collections import Counter
from collections.abc import Mapping

from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution
from evalcourse.notebook.repair import recognise
from evalcourse.notebook.single import layout
from evalcourse.notebook.single.borrowing import with_borrowed_code
from evalcourse.notes import Note

_END_OF_FIRST_CELL = "del _unpack_course"


def split(
    notebook: Notebook, lessons: Mapping[str, Notebook]
) -> dict[str, tuple[Notebook, list[Note]]]:
    """Return each lesson in it, with notes, or nothing unless it is a single file of these."""
    assignment = layout.assignment_of(notebook)
    if not lessons or not (assignment or _holds_several(notebook, lessons)):
        return {}
    sections = _sections(notebook["cells"], lessons)
    parts = {}
    for name in sections:
        cells, notes = with_borrowed_code(name, sections, lessons[name])
        metadata = {k: v for k, v in notebook["metadata"].items() if k != "evalcourse"}
        if assignment and "evalcourse" in lessons[name]["metadata"]:
            metadata["evalcourse"] = {"assignment": assignment, "notebook": name}
        part = notebook | {"cells": cells, "metadata": metadata}
        if recognise(part, lessons) == name:
            parts[name] = part, notes
    return parts


def _holds_several(notebook: Notebook, lessons: Mapping[str, Notebook]) -> bool:
    """Without its opening cells, a single file still has most of the text of several lessons."""
    texts = {layout.text_key(cell["source"]) for cell in notebook["cells"]}
    keys = [set(map(layout.key_in_single, lesson["cells"])) for lesson in lessons.values()]
    counts = Counter(key for each in keys for key in each)
    own = [{key for key in each if counts[key] == 1} for each in keys]
    return sum(len(each & texts) > len(each) / 2 for each in own) > 1


def _sections(cells: list[Cell], lessons: Mapping[str, Notebook]) -> dict[str, list[Cell]]:
    """A cell that shows no lesson, such as one of the learner's own, goes with the one above it."""
    originals = {
        name: {layout.key_in_single(cell): cell for cell in lesson["cells"]}
        for name, lesson in lessons.items()
    }
    signs = [("text", key, name) for name in lessons for key in originals[name] if key]
    signs += [
        ("answer", grade_id(cell) or "", name)
        for name, lesson in lessons.items()
        for cell in filter(is_solution, lesson["cells"])
    ]
    counts = Counter((kind, value) for kind, value, _ in signs)
    lesson_of_sign = {
        (kind, value): name for kind, value, name in signs if counts[kind, value] == 1
    }

    sections: dict[str, list[Cell]] = {name: [] for name in lessons}
    current = next(iter(lessons))
    for cell in cells:
        if layout.MARK in cell["source"]:  # of the two opening cells, only additions are kept
            cell = cell | {"source": cell["source"].partition(_END_OF_FIRST_CELL)[2].strip()}
            if not cell["source"]:
                continue
        # Each sign counts once: a second copy of a cell was pasted where the learner wants it.
        by_answer = lesson_of_sign.pop(("answer", grade_id(cell) or ""), None)
        by_text = lesson_of_sign.pop(("text", layout.text_key(cell["source"])), None)
        current = layout.lesson_of_id(cell["id"], lessons) or by_answer or by_text or current
        sections[current].append(layout.separated(cell, current, originals[current]))
    return {name: section for name, section in sections.items() if section}
