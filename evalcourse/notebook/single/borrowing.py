"""In a single file an answer may use what another lesson defines. Its lesson then gets a copy."""

import builtins
from collections import defaultdict
from collections.abc import Iterable

from evalcourse.notebook.cells import Cell, Notebook, is_solution
from evalcourse.notebook.code import names_in, statements_in
from evalcourse.notebook.needed import is_run
from evalcourse.notebook.repair.draft import lesson_cells
from evalcourse.notes import Note

Statements = dict[str, list[tuple[int, str]]]
"""Each name has the statements that bind or change it, with their positions."""


def answer_names(lesson: Notebook) -> set[str]:
    return {name for each in lesson_cells(lesson) for name in each.answer_names}


def with_borrowed_code(
    lesson: str, sections: dict[str, list[Cell]], fresh: Notebook
) -> tuple[list[Cell], list[Note]]:
    """Return the lesson's cells, and notes. As in the kernel, the nearest lesson above lends."""
    cells, order, answers = sections[lesson], list(sections), answer_names(fresh)
    at = order.index(lesson)
    own = _by_name(filter(is_run, cells))
    others = {name: _by_name(sections[name]) for name in [*order[:at][::-1], *order[at + 1 :]]}
    waiting = sorted(answers.union(*(names_in(c["source"]).used for c in cells if is_solution(c))))
    seen, borrowed, notes = set(), set(), []
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        lenders = [other for other in others if _defines(others[other], name, answers)]
        is_own = _defines(own, name, answers) or (name in own and name not in answers)
        found = own.get(name, [])
        values = {"name": name, "lesson": lesson, "other": next(iter(lenders), None)}
        if is_own or hasattr(builtins, name):
            if lenders and name in answers:
                notes.append(Note("defined_in_two_lessons", values))
        elif lenders:
            found = others[lenders[0]][name]
            borrowed |= {(order.index(lenders[0]), *statement) for statement in found}
            notes.append(Note("copied_from_lesson", values))
        elif name not in answers:  # it may come from an `import *`
            borrowed |= {(order.index(o), *each) for o in others for each in others[o].get("*", [])}
        waiting += sorted({used for _, statement in found for used in names_in(statement).used})
    if not borrowed:
        return cells, notes
    source = "\n".join(["# From other lessons in the file.", *(s for *_, s in sorted(borrowed))])
    copy: Cell = {"cell_type": "code", "id": "borrowed", "metadata": {}, "source": source}
    copy |= {"execution_count": None, "outputs": []}
    first = next((n for n, c in enumerate(cells) if names_in(c["source"]).bound & answers), 0)
    return [*cells[:first], copy, *cells[first:]], notes


def _defines(statements: Statements, name: str, answers: set[str]) -> bool:
    """Neither a stub nor the loading of an earlier step is a definition."""
    found = [names_in(statement) for _, statement in statements.get(name, [])]
    if name in answers:
        return any(name in names.attempted for names in found)
    return any(name in names.bound and "earlier_step" not in names.used_now for names in found)


def _by_name(cells: Iterable[Cell]) -> Statements:
    found: Statements = defaultdict(list)
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    # A cell that does not parse stays whole: a broken answer is still the lesson's own.
    statements = (each for source in code for each in statements_in(source) or [source])
    for position, statement in enumerate(statements):
        names = names_in(statement)
        for name in ["*"] if statement.endswith(" import *") else names.bound | names.mutated:
            found[name].append((position, statement))
    return found
