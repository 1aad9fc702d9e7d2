"""Tells which lesson a notebook is, whatever its file is called."""

from collections import Counter
from collections.abc import Iterable, Mapping

from evalcourse.notebook.cells import Notebook, grade_id, is_solution
from evalcourse.notebook.code import names_in
from evalcourse.notebook.regions import trimmed
from evalcourse.notebook.repair.draft import lesson_cells

# What one sign that a notebook is a certain lesson counts for; one cell of its text counts 1.
_WEIGHTS = {"text": 1, "defines": 3, "answer cell": 4, "label": 3}
_CONVINCING = 3


def recognise(notebook: Notebook, candidates: Mapping[str, Notebook]) -> str | None:
    """Tell by its content which lesson this notebook is. None means no lesson, or a tie."""
    return recognise_each([notebook], candidates)[0]


def recognise_each(
    notebooks: Iterable[Notebook], candidates: Mapping[str, Notebook]
) -> list[str | None]:
    signs = {name: _signs_of_lesson(lesson) for name, lesson in candidates.items()}
    return [_best_match(notebook, signs) for notebook in notebooks]


def _best_match(notebook: Notebook, signs: dict[str, set[tuple[str, str]]]) -> str | None:
    lessons_with = Counter(sign for lesson in signs.values() for sign in lesson)
    shown = _label(notebook) | {("text", trimmed(cell["source"])) for cell in notebook["cells"]}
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
    for each in lesson_cells(lesson):
        signs |= {("defines", name) for name in each.answer_names}
        if each.trimmed:
            signs.add(("text", each.trimmed))
        if is_solution(each.cell) and (name := grade_id(each.cell)):
            signs.add(("answer cell", name))
    return signs
