"""Zip the feedback pages in the download's layout, so that the LMS can hand them back."""

import re
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from nbformat import v4

# Jupyter drops a page's style sheet, and keeps only the styles that stand in a tag.
_STYLES = {
    "rule": "display:flex",
    "sign": "padding-right:8px;font-weight:bold",
    "why": "font-weight:bold",
    "group": "display:flex;justify-content:space-between;border-top:1px solid #ccc;padding:4px",
    "figure": "white-space:nowrap",
    "notice": "border-left:4px solid #1f5fbf;padding:4px 10px;margin:8px 0",
    "prose": "white-space:pre-wrap",
    "linenos": "padding-right:12px;color:#888",
}


def feedback_zip(pages: Mapping[str, Path]) -> bytes:
    """Store each page under its path in the zip, as the type of file that the path names."""
    return _zipped({path: _wrapped(page.read_bytes(), path) for path, page in pages.items()})


def _wrapped(page: bytes, path: str) -> bytes:
    if path.lower().endswith(".zip"):
        return _zipped({"feedback.html": page})
    return _as_notebook(page.decode("utf-8")) if path.lower().endswith(".ipynb") else page


def _zipped(files: dict[str, bytes]) -> bytes:
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return content.getvalue()


def _as_notebook(page: str) -> bytes:
    """The page is a cell's output, because markdown would act on the student's own text."""

    def styled(tag: re.Match[str]) -> str:
        styles = [_STYLES[name] for name in tag[1].split() if name in _STYLES]
        return f'{tag[0]} style="{";".join(styles)}"' if styles else tag[0]

    body = page.partition("<body>")[2].rpartition("</body>")[0]
    shown = {
        "text/html": re.sub(r'<\w+ class="([^"]*)"', styled, body),
        "text/plain": "Open this notebook in Jupyter to read your feedback.",
    }
    cell = v4.new_code_cell(
        "# This is your feedback, not your own notebook. Running this cell clears it.",
        metadata={"editable": False},
        outputs=[v4.new_output("display_data", shown)],
    )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    text: str = v4.writes(v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}))
    return text.encode()
