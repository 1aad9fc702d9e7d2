"""Gives a lesson's cell its form in the single file, and its own form back."""

import re
import zlib
from collections.abc import Iterable

from evalcourse.notebook.cells import Cell, Notebook, is_solution
from evalcourse.notebook.regions import released, trimmed

# It stands in the text of the first two cells, since a host may drop all metadata.
MARK = "evalcourse single file of"
PICTURE = re.compile(r"""(!\[[^\]\n]*\]\(|<img\b[^>]*?\bsrc=["'])([^)"'\s]+)""")

_MARKED = re.compile(rf"{MARK} (.+?)(?: -->)?$", re.M)
_LEFT_OUT = re.compile(r"<!-- separate notebooks -->.*?<!-- end -->", re.S)
_NOTEBOOK_LINK = re.compile(r"\[([^\]\n]*)\]\((?!\w+://)[^)\n]*\.ipynb(?:#[^)\n]*)?\)")
_REWORDED = {
    "How this notebook is graded": "How this lesson is graded",
    "You have nothing to write below.": "You have nothing to write in this section.",
}
# Lessons repeat grade ids such as `setup`, which nbgrader refuses within one file.
_SET_ASIDE = "nbgrader_in_lesson"


def assignment_of(notebook: Notebook) -> str | None:
    """Return the assignment of a single file, or None for any other notebook."""
    marks = (_MARKED.search(cell["source"]) for cell in notebook["cells"])
    return next((mark[1].strip() for mark in marks if mark), None)


def reworded(text: str) -> str:
    """Return a lesson's text without what holds only where each lesson is a file."""
    text = _NOTEBOOK_LINK.sub(r"\1", _LEFT_OUT.sub("", text))
    for phrase, replacement in _REWORDED.items():
        text = text.replace(phrase, replacement)
    return text if text.strip() else "<!-- -->"


def joined(cell: Cell, lesson: str) -> Cell:
    metadata = dict(cell["metadata"])
    if "nbgrader" in metadata and not is_solution(cell):
        metadata[_SET_ASIDE] = metadata.pop("nbgrader")
    name = f"{_prefix(lesson)}{cell['id']}"
    if len(name) > 64:
        name = f"{_prefix(lesson)}{_prefix(cell['id'])}"
    return cell | {"id": name, "metadata": metadata, "source": _text_in_single(cell)}


def separated(cell: Cell, lesson: str, originals: dict[str, Cell]) -> Cell:
    """Undo `joined`. `originals` are the lesson's cells by their `key_in_single`."""
    metadata = dict(cell["metadata"])
    if isinstance(marks := metadata.pop(_SET_ASIDE, None), dict):
        metadata["nbgrader"] = marks
    original = originals.get(text_key(cell["source"])) if cell["cell_type"] == "markdown" else None
    source = released(original) if original else cell["source"]
    name = cell["id"].removeprefix(_prefix(lesson)) or cell["id"]
    return cell | {"id": name, "metadata": metadata, "source": source}


def lesson_of_id(cell_id: str, lessons: Iterable[str]) -> str | None:
    return next((lesson for lesson in lessons if cell_id.startswith(_prefix(lesson))), None)


def text_key(text: str) -> str:
    """Return a key that is the same whether a picture is named or carried in the text."""
    return trimmed(PICTURE.sub(r"\1", text))


def key_in_single(cell: Cell) -> str:
    """Return the `text_key` that a lesson's cell has in the single file."""
    return text_key(_text_in_single(cell | {"source": released(cell)}))


def _text_in_single(cell: Cell) -> str:
    is_prose = cell["cell_type"] == "markdown" and not is_solution(cell)
    return reworded(cell["source"]) if is_prose and cell["source"] else str(cell["source"])


def _prefix(name: str) -> str:
    return f"{zlib.crc32(name.encode('utf-8', 'replace')):08x}-"
