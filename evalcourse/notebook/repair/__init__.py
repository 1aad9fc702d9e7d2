"""Move a learner's work from a damaged notebook into a fresh one.

docs/submissions.md states the rules. Notebooks are as `read_notebook` returns them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import count

from evalcourse.notebook.cells import SKIP_TAG, Cell, Notebook, grade_id, is_solution
from evalcourse.notebook.code import names_in
from evalcourse.notebook.regions import CODE_STUB, TEXT_STUB, essence, is_untouched
from evalcourse.notebook.repair import answers
from evalcourse.notebook.repair.draft import Draft, Piece, Slot
from evalcourse.notebook.repair.matching import lay_out
from evalcourse.notebook.repair.order import arrange

__all__ = [
    "TEXT_STUB",
    "blanked",
    "has_answers",
    "recognise",
    "recognise_each",
    "restore",
    "unanswered",
]

# What one sign that a notebook is a certain lesson counts for; one cell of its text counts 1.
_WEIGHTS = {"text": 1, "defines": 3, "answer cell": 4, "label": 3}
_CONVINCING = 3


def restore(
    submitted: Notebook, fresh: Notebook, *, for_marker: bool = False
) -> tuple[Notebook, list[str]]:
    """`fresh` with the learner's answers and own cells in it, and notes on what was repaired.

    `fresh` is a release or a master. A master's hidden tests stay; its solutions and mark schemes
    never do. The result has no outputs, and neither argument is changed. `for_marker` copies the
    learner's other texts into a written answer's cell that was left empty.
    """
    draft = lay_out(submitted, fresh)
    solutions = [slot for slot in draft.slots if is_solution(slot.cell)]
    for slot in solutions:
        if slot.kind == "code":
            answers.place_code_answer(draft, slot)
        else:
            answers.place_written_answer(draft, slot, for_marker=for_marker)
    arrange(draft)

    kernel, proper = (n["metadata"].get("kernelspec", {}).get("name") for n in (submitted, fresh))
    if kernel and proper and kernel != proper:
        draft.notes.append(
            f"The notebook named the kernel {str(kernel)[:40]!r}; it now uses {proper!r}."
        )
    metadata = deepcopy(fresh["metadata"])
    notebook = {"cells": _cells(draft), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return notebook, list(dict.fromkeys(draft.notes))


def unanswered(master: Notebook) -> Notebook:
    """A master as it is handed out, but with its hidden tests."""
    return restore({"cells": [], "metadata": {}}, master)[0]


def blanked(release: Notebook) -> Notebook:
    """A release with a bare stub wherever somebody has written an answer into it."""
    blank = deepcopy(release)
    for cell in filter(is_solution, blank["cells"]):
        if not is_untouched(cell):
            cell["source"] = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
    return blank


def has_answers(notebook: Notebook, fresh: Notebook) -> bool:
    """Whether someone began an answer, in its cell or elsewhere. Experiments do not count."""
    draft = lay_out(notebook, fresh)
    return any(
        answers.code_answer(draft, slot)
        if slot.kind == "code"
        else answers.written_answer(draft, slot) or answers.text_elsewhere(draft, slot, far=False)
        for slot in draft.slots
        if is_solution(slot.cell)
    )


def recognise(notebook: Notebook, candidates: Mapping[str, Notebook]) -> str | None:
    """Which of the lessons this notebook is, by its content; None if none, or if it is a tie."""
    return recognise_each([notebook], candidates)[0]


def recognise_each(
    notebooks: Iterable[Notebook], candidates: Mapping[str, Notebook]
) -> list[str | None]:
    signs = {name: _signs_of_lesson(lesson) for name, lesson in candidates.items()}
    return [_best_match(notebook, signs) for notebook in notebooks]


def _best_match(notebook: Notebook, signs: dict[str, set[tuple[str, str]]]) -> str | None:
    lessons_with = Counter(sign for lesson in signs.values() for sign in lesson)
    shown = _label(notebook) | {("text", essence(cell["source"])) for cell in notebook["cells"]}
    shown |= {("answer cell", grade_id(cell) or "") for cell in notebook["cells"]}
    names = {name for lesson in signs.values() for kind, name in lesson if kind == "defines"}
    for cell in notebook["cells"]:
        if any(name in cell["source"] for name in names):
            shown |= {("defines", name) for name in names_in(cell["source"]).attempted}
    scores = {
        name: sum(_WEIGHTS[sign[0]] for sign in lesson & shown if lessons_with[sign] == 1)
        for name, lesson in signs.items()
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _CONVINCING or list(scores.values()).count(scores[best]) > 1:
        return None
    # A lesson of another assignment may define the same function; its label gives it away.
    labelled_otherwise = _label(notebook) and not _label(notebook) & set(lessons_with)
    shares_answer_cell = any(kind == "answer cell" for kind, _ in signs[best] & shown)
    return None if labelled_otherwise and not shares_answer_cell else best


def _label(notebook: Notebook) -> set[tuple[str, str]]:
    label = notebook["metadata"].get("evalcourse")
    if not isinstance(label, dict):
        return set()
    return {("label", f"{label.get('assignment')}/{label.get('notebook')}")}


def _signs_of_lesson(lesson: Notebook) -> set[tuple[str, str]]:
    signs = _label(lesson)
    for index, cell in enumerate(lesson["cells"]):
        slot = Slot(index, cell)
        signs |= {("defines", name) for name in slot.answer_names}
        if slot.essence:
            signs.add(("text", slot.essence))
        if is_solution(cell) and (name := grade_id(cell)):
            signs.add(("answer cell", name))
    return signs


def _cells(draft: Draft) -> list[Cell]:
    taken = {slot.cell.get("id") for slot in draft.slots}
    spare = (f"own-{number}" for number in count(1))
    cells = []
    for piece in draft.pieces:
        name = (piece.slot.cell if piece.slot else piece.origin or {}).get("id")
        while name is None or (name in taken and not (piece.slot and "id" in piece.slot.cell)):
            name = next(spare)
        taken.add(name)
        cells.append(_cell(piece, name))
    return cells


def _cell(piece: Piece, name: str) -> Cell:
    origin = piece.origin or {}
    if piece.slot:
        metadata = deepcopy(piece.slot.cell["metadata"])
    else:
        tags = origin.get("metadata", {}).get("tags")
        metadata = {"tags": list(tags)} if tags else {}
    if piece.needed and SKIP_TAG in metadata.get("tags", []):
        metadata["tags"].remove(SKIP_TAG)
        metadata = {key: value for key, value in metadata.items() if value != []}
    cell: Cell = {"cell_type": piece.kind, "id": name, "metadata": metadata, "source": piece.source}
    if piece.runs:
        return cell | {"execution_count": None, "outputs": []}
    given = piece.slot.cell if piece.slot and not is_solution(piece.slot.cell) else {}
    if attachments := given.get("attachments", {}) | origin.get("attachments", {}):
        cell["attachments"] = deepcopy(attachments)
    return cell
