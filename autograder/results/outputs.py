"""Make a student's outputs and markdown safe to open in an instructor's browser."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from evalcourse.notebook.cells import SKIP_TAG, Cell, Notebook, grade_id, is_skipped

Output = dict[str, Any]
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_MOST_PICTURES = 10
AS_TYPED = "as_typed"
# HTML, a link or picture, or TeX: Formgrader would act on each in the instructor's session.
_ACTIVE_MARKDOWN = re.compile(r"<|\]\s*[(:]|\\[A-Za-z]")


def inert_outputs(outputs: Iterable[Output]) -> list[Output]:
    """Keep text and bitmaps. Formgrader would run HTML, SVG and scripts as the instructor."""
    return [
        output | _inert_fields(output["data"]) if "data" in output else output for output in outputs
    ]


def _inert_fields(data: dict[str, Any]) -> Output:
    """A picture's text becomes its alternative text, unless that is only Python's `<Figure>`."""
    text = "".join(data.get("text/plain", "<an output that is not shown>"))
    kept = {"text/plain": text}
    for kind in ("image/png", "image/jpeg"):
        # The page puts this text in an attribute unescaped.
        if isinstance(image := data.get(kind), str) and _BASE64.fullmatch(image):
            kept[kind] = image
    alt = "A picture that the code drew" if text[:1] in ("", "<") else text
    return {"data": kept, "metadata": {"alt": alt} if len(kept) > 1 else {}}


def with_inert_text(notebook: Notebook, blank: Notebook) -> Notebook:
    """Show a student's markdown and raw cells as they were typed, wherever they could act."""
    given = {(cell["cell_type"], cell["source"]): cell for cell in blank["cells"]}
    cells = []
    for cell in notebook["cells"]:
        original = given.get((cell["cell_type"], cell["source"]))
        pasted = cell.get("attachments", {})
        cell = {key: value for key, value in cell.items() if key != "attachments"}
        if not grade_id(cell):
            cell["metadata"] = {"tags": [SKIP_TAG]} if is_skipped(cell) else {}
        if original is not None:
            cell |= {key: original[key] for key in original.keys() & {"attachments"}}
        elif cell["cell_type"] == "raw" or (
            cell["cell_type"] == "markdown" and _ACTIVE_MARKDOWN.search(cell["source"])
        ):
            cell = _as_typed(cell, pasted)
        cells.append(cell)
    return {**notebook, "cells": cells}


def pictures_in(text: str) -> list[str]:
    """Return the bitmaps among the text's data URLs. SVG could hold a script."""
    return _PICTURE.findall(text)[:_MOST_PICTURES]


def _as_typed(cell: Cell, attachments: dict[str, dict[str, Any]]) -> Cell:
    """JupyterLab keeps a pasted picture as an attachment, and Colab in the text itself."""
    bundles = [bundle for name, bundle in attachments.items() if name in unquote(cell["source"])]
    urls = [
        "".join(f"data:{kind};base64,{data}".split()) for b in bundles for kind, data in b.items()
    ]
    pictures = pictures_in(" ".join([cell["source"], *urls]))
    images = "".join(f'<img style="max-width:100%" src="{url}">' for url in pictures)
    typed = _PICTURE.sub("the picture below", cell["source"])
    # One line of character references leaves no markdown parser anything to find.
    text = re.sub(r"[^\w ,.]|_", lambda m: f"&#{ord(m[0])};", typed)
    style = "white-space:pre-wrap;word-break:normal;font:inherit;margin:0"
    return cell | {
        "cell_type": "markdown",
        "source": f'<pre style="{style}">{text}</pre>{images}',
        "metadata": cell["metadata"] | {AS_TYPED: typed},
    }
