"""Gives the parts of a notebook that we read their proper types, whatever tool wrote the file.

nbformat only says whether a notebook is valid, and a student's work has to be read either way.
Outputs and other metadata stay as they are, since `restore` takes none of them over.
"""

import json
import re
from itertools import count
from typing import Any

from evalcourse.notebook.cells import Cell, Notebook
from evalcourse.notes import Note

INVENTED_ID = "unnamed-"  # how the id starts of a cell that came without one
_CELL_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def normalised(raw: Any) -> tuple[Notebook, list[Note]]:
    """Return the notebook in format 4.5, and notes. Raises ValueError if this is no notebook."""
    raw, notes = _dict(raw), []
    is_format_3 = "cells" not in raw and raw.get("nbformat") == 3
    entries = _cells_of_format_3(raw) if is_format_3 else raw.get("cells")
    if not isinstance(entries, list):
        raise ValueError("The file is JSON, but not a notebook: it has no list of cells.")
    cells = [_cell(entry) for entry in entries if isinstance(entry, dict)]
    if len(cells) < len(entries):
        notes.append(Note("not_cells"))
    _give_ids(cells)
    metadata = _with_dicts(raw.get("metadata"), "kernelspec", "language_info")
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, notes


def _cells_of_format_3(raw: dict[str, Any]) -> list[Cell]:
    import nbformat

    try:
        cells = nbformat.reads(json.dumps(raw), as_version=4).cells
    except Exception as error:  # it raises whatever a missing part leads to
        raise ValueError(f"The file has format 3, and cannot be converted: {error!r}.") from None
    # nbformat's ids are random, and one file must always give the same notebook.
    return [cell | {"id": None} for cell in json.loads(json.dumps(cells))]


def _cell(raw: dict[str, Any]) -> Cell:
    kind = raw.get("cell_type")
    if kind not in ("code", "markdown", "raw"):
        kind = "code" if "outputs" in raw or "execution_count" in raw else "markdown"
    source = re.sub(r"\r\n?", "\n", _text(raw.get("source"))).removeprefix("\ufeff")
    metadata = _with_dicts(raw.get("metadata"), "nbgrader")
    if "tags" in metadata:
        tags = (tag for tag in _list(metadata["tags"]) if isinstance(tag, str))
        metadata["tags"] = list(dict.fromkeys(tag for tag in tags if tag and "," not in tag))
    identifier = raw.get("id", metadata.get("id"))  # Colab keeps it in the metadata
    cell: Cell = {"cell_type": kind, "id": identifier, "metadata": metadata, "source": source}
    if kind == "code":
        cell |= {
            "execution_count": raw.get("execution_count"),
            "outputs": _list(raw.get("outputs")),
        }
    elif attachments := _dict(raw.get("attachments")):
        cell["attachments"] = {
            name: {mime_type: _text(data) for mime_type, data in _dict(versions).items()}
            for name, versions in attachments.items()
        }
    return cell


def _give_ids(cells: list[Cell]) -> None:
    """Keep the first use of each valid id, and number the other cells."""
    first = {cell["id"]: cell for cell in reversed(cells) if isinstance(cell["id"], str)}
    for at, cell in enumerate(cells):
        name = cell["id"]
        if not (isinstance(name, str) and _CELL_ID.fullmatch(name) and first[name] is cell):
            spare = (f"{INVENTED_ID}{number}" for number in count(at, len(cells)))
            cell["id"] = next(each for each in spare if each not in first)


def _with_dicts(raw: Any, *keys: str) -> dict[str, Any]:
    return {key: _dict(value) if key in keys else value for key, value in _dict(raw).items()}


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return _SURROGATE.sub("\ufffd", "".join(str(part) for part in parts if part is not None))
