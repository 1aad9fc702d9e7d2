"""Moves a learner's work from a damaged notebook into a fresh one, in one pass of three steps.

`collecting` takes out what the learner wrote, `answers` picks the answers from that, and `order`
places the rest. docs/submissions.md states the rules. Notebooks come from `read_notebook`.
"""

from copy import deepcopy
from itertools import count

from evalcourse.notebook.cells import SKIP_TAG, Cell, Notebook, is_solution
from evalcourse.notebook.regions import CODE_STUB, TEXT_STUB, is_untouched
from evalcourse.notebook.repair.answers import is_begun, place_answers
from evalcourse.notebook.repair.collecting import collect
from evalcourse.notebook.repair.draft import DraftCell
from evalcourse.notebook.repair.order import in_running_order
from evalcourse.notebook.repair.recognising import recognise, recognise_each
from evalcourse.notes import Note

__all__ = ["blanked", "has_answers", "recognise", "recognise_each", "restore", "unanswered"]


def restore(
    submitted: Notebook, fresh: Notebook, *, for_marker: bool = False
) -> tuple[Notebook, list[Note]]:
    """Return `fresh` with the learner's answers and own cells in it, and notes on the repairs.

    `fresh` is a release or a master. A master's hidden tests stay; its solutions and mark schemes
    never do. The result has no outputs, and neither argument is changed. `for_marker` copies the
    learner's other texts into a written answer's cell that was left empty.
    """
    draft = collect(submitted, fresh)
    place_answers(draft, for_marker=for_marker)
    cells = _with_ids(in_running_order(draft))

    kernel, proper = (n["metadata"].get("kernelspec", {}).get("name") for n in (submitted, fresh))
    if kernel and proper and kernel != proper:
        draft.note("other_kernel", kernel=str(kernel)[:40], proper=proper)
    metadata = deepcopy(fresh["metadata"])
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return notebook, list({repr(note): note for note in draft.notes}.values())


def unanswered(master: Notebook) -> Notebook:
    """Return a master as it is handed out, but with its hidden tests."""
    return restore({"cells": [], "metadata": {}}, master)[0]


def blanked(release: Notebook) -> Notebook:
    """Return a release with a bare stub wherever somebody has written an answer into it."""
    blank = deepcopy(release)
    for cell in filter(is_solution, blank["cells"]):
        if not is_untouched(cell):
            cell["source"] = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
    return blank


def has_answers(notebook: Notebook, fresh: Notebook) -> bool:
    """Tell whether someone began an answer, in its cell or elsewhere. Experiments do not count."""
    draft = collect(notebook, fresh)
    return any(is_begun(draft, task) for task in draft.tasks)


def _with_ids(drafted: list[DraftCell]) -> list[Cell]:
    """Return the finished cells. The lesson's keep their ids, and the learner's where they can."""
    taken = {each.fills.cell.get("id") for each in drafted if each.fills} | {None}
    spare = (f"own-{number}" for number in count(1))
    cells = []
    for each in drafted:
        name = each.fills.cell.get("id") if each.fills else None
        if name is None:
            name = None if each.fills else each.origin.get("id")
            while name in taken:
                name = next(spare)
        taken.add(name)
        cells.append(_finished(each) | {"id": name})
    return cells


def _finished(drafted: DraftCell) -> Cell:
    original = drafted.fills.cell if drafted.fills else {}
    metadata = deepcopy(original.get("metadata", {}))
    if tags := (original or drafted.origin).get("metadata", {}).get("tags"):
        metadata["tags"] = [tag for tag in tags if not (drafted.is_helper and tag == SKIP_TAG)]
        if not metadata["tags"]:
            del metadata["tags"]
    cell: Cell = {"cell_type": drafted.kind, "metadata": metadata, "source": drafted.source}
    if drafted.runs:
        return cell | {"execution_count": None, "outputs": []}
    given = {} if drafted.is_answer else original.get("attachments", {})
    if attachments := given | drafted.origin.get("attachments", {}):
        cell["attachments"] = deepcopy(attachments)
    return cell
