"""Reads a notebook file however it was saved, and writes one.

Notebooks are plain dicts. Importing nbformat takes over a second, which every lesson's first cell
would pay, so it is loaded only to convert an old format or to write a file as Jupyter does.
"""

import json
import re
from collections import defaultdict
from typing import Any

from evalcourse.notebook.cells import Cell, Notebook
from evalcourse.notebook.normalising import normalised
from evalcourse.notes import Note
from evalharness.textfiles import decode_text

# `strict=False` accepts the raw tabs and line ends that a text editor leaves inside strings.
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_NOTEBOOK_START = re.compile(r'^\{\s*"(?:cells|metadata|nbformat)"', re.M)
_CELL_LIST = re.compile(r'"cells"\s*:\s*\[')
_BETWEEN_CELLS = re.compile(r"[\s,]*")
_CELL_START = re.compile(r'\{\s*"(?:attachments|cell_type)"\s*:')
_SOURCE = re.compile(r'"source"\s*:\s*')
_CELL_TYPE = re.compile(r'"cell_type"\s*:\s*"(\w+)"')
_NOT_ASCII = bytes(range(128, 256))
_CONFLICT = re.compile(
    r"^<{7}(?: [^\n]*)?\r?\n((?:(?![<=|]{7})[^\n]*\n)*+)(?:\|{7}(?:(?![<=]{7})[^\n]*\n)*+)?"
    r"={7}\r?\n((?:(?![<>]{7})[^\n]*\n)*+)>{7}[^\n]*",
    re.M,
)
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich-text document",
    b"\x00\x05\x16\x07": "a macOS helper file",
    b"version https://git-lfs": "a Git LFS pointer",
}


class UnreadableNotebook(ValueError):
    """The file holds no cell that can be read. The message names the cause."""


def read_notebook(data: bytes) -> tuple[Notebook, list[Note]]:
    """Return the notebook in format 4.5, with each source one string, and notes on repairs."""
    text, notes = _text_of(data)
    if "<<<<<<<" in text and _CONFLICT.search(text):
        notebook, repairs = _both_sides(text)
    else:
        notebook, repairs = _parsed(text)
    return notebook, notes + repairs


def _both_sides(text: str) -> tuple[Notebook, list[Note]]:
    """Read a file that git could not merge. Where a cell's text differs, both versions stay."""
    (ours, notes), (theirs, _) = (_parsed(_CONFLICT.sub(side, text)) for side in (r"\1", r"\2"))
    kept = {cell["source"] for cell in ours["cells"]}
    places = {cell["id"]: at for at, cell in enumerate(ours["cells"])}
    others, at = defaultdict(list), 0
    for cell in theirs["cells"]:
        at = places.get(cell["id"], at)
        if cell["source"] not in kept:
            others[at + (cell["id"] not in places)].append(cell | {"id": None})
    cells = [*ours["cells"], None]
    ours["cells"] = [cell for at, own in enumerate(cells) for cell in (*others[at], own) if cell]
    if len(ours["cells"]) < len(cells):
        return ours, [*notes, Note("conflict_outside_cells")]
    return normalised(ours)[0], [*notes, Note("conflict_in_cells")]


def _parsed(text: str) -> tuple[Notebook, list[Note]]:
    notes: list[Note] = []
    if not text.startswith(("{", "<")) and (start := _NOTEBOOK_START.search(text, 0, 1000)):
        text = text[start.start() :]
        notes.append(Note("text_before_notebook"))
    try:
        raw, end = _JSON.raw_decode(text)
        if text[end:].strip():
            notes.append(Note("text_after_notebook"))
    except (ValueError, RecursionError) as error:
        raw = {"cells": _salvage(text), "nbformat": 4, "nbformat_minor": 5}
        if not raw["cells"]:
            raise UnreadableNotebook(_why_unreadable(text, error)) from None
        notes.append(Note("salvaged", {"count": len(raw["cells"])}))
    try:
        notebook, format_notes = normalised(raw)
    except ValueError as error:
        raise UnreadableNotebook(str(error)) from None
    except RecursionError:
        raise UnreadableNotebook("The file's content is nested too deeply.") from None
    return notebook, notes + format_notes


def notebook_bytes(notebook: Notebook, *, compact: bool = False) -> bytes:
    """Return the file that Jupyter would write, or a `compact` one, which is many times faster."""
    if compact:
        text = json.dumps(notebook, sort_keys=True, ensure_ascii=False)
    else:
        import nbformat

        text = nbformat.v4.writes(nbformat.from_dict(notebook))
    return f"{text}\n".encode(errors="replace")


def _text_of(data: bytes) -> tuple[str, list[Note]]:
    if not data.strip(b"\x00 \t\r\n"):
        raise UnreadableNotebook("The file is empty.")
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise UnreadableNotebook(f"The file is {kind}, not a notebook.")
    try:
        # A whole notebook ends in ASCII, so this drops only what is left of a cut-off text.
        text, encoding = decode_text(data.rstrip(_NOT_ASCII))
    except ValueError as error:
        raise UnreadableNotebook(f"The file is not text: {error}.") from None
    notes = []
    if encoding == "utf-8-sig":
        notes.append(Note("byte_order_mark"))
    elif encoding != "utf-8":
        notes.append(Note("other_encoding", {"encoding": encoding}))
    return text.strip("\x00\x1a \t\r\n"), notes


def _salvage(text: str) -> list[Any]:
    """Return every cell that is still whole, also after a damaged stretch."""
    opening = _CELL_LIST.search(text)
    if opening is None or not text.startswith("{"):
        return []
    cells = []
    position = opening.end()
    for _ in range(5000):
        gap = _BETWEEN_CELLS.match(text, position)
        position = gap.end() if gap else position
        try:
            cell, position = _JSON.raw_decode(text, position)
        except (ValueError, RecursionError):
            following = _CELL_START.search(text, position + 1)
            end = following.start() if following else len(text)
            cell, position = _source_only(text[position:end]), end
        if isinstance(cell, dict) and "cell_type" in cell:
            cells.append(cell)
        if position >= len(text):
            break
    return cells


def _source_only(damaged: str) -> Cell | None:
    """Return a damaged cell's text, if that part of it is whole."""
    kind, source = _CELL_TYPE.search(damaged), _SOURCE.search(damaged)
    if kind is None or source is None:
        return None
    try:
        return {"cell_type": kind[1], "source": _JSON.raw_decode(damaged, source.end())[0]}
    except (ValueError, RecursionError):
        return None


def _why_unreadable(text: str, error: Exception) -> str:
    if text.startswith("<"):
        return "The file is a web page (HTML), not a notebook. Hand in the .ipynb file itself."
    if not text.startswith("{"):
        return "The file is plain text or a script, not a notebook. Hand in the .ipynb file itself."
    where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
    return f"The file is cut off or damaged{where}, and no whole cell is left in it."
