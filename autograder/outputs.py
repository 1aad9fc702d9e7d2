"""A student's cell outputs, made safe to open in an instructor's browser."""

import re
from collections.abc import Iterable
from typing import Any

Output = dict[str, Any]
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def inert_outputs(outputs: Iterable[Output]) -> list[Output]:
    """Keeps text and bitmaps. Formgrader would run HTML, SVG and scripts as the instructor."""
    return [
        {**output, "data": _inert_data(output["data"]), "metadata": {}}
        if "data" in output
        else output
        for output in outputs
    ]


def _inert_data(data: dict[str, Any]) -> dict[str, str]:
    text = data.get("text/plain")
    kept = {"text/plain": text if isinstance(text, str) else "<an output that is not shown>"}
    for kind in ("image/png", "image/jpeg"):
        # The page puts this text in an attribute unescaped.
        if isinstance(image := data.get(kind), str) and _BASE64.fullmatch(image):
            kept[kind] = image
    return kept
