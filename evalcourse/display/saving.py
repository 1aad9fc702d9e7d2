"""Tells when the editor has saved, which a kernel can see only from the files."""

import json
import time
from pathlib import Path

from evalcourse.errors import CourseError

PATIENCE = 60.0  # seconds, in which a learner may have to save by hand
_POLL_SECONDS = 0.1

Versions = dict[Path, tuple[int, int]]


def versions_in(folder: Path) -> Versions:
    """Return the time and size of each notebook. Jupyter hides its copy of one that it writes."""
    found = {path: path.stat() for path in folder.glob("[!.]*.ipynb") if path.is_file()}
    return {path: (stat.st_mtime_ns, stat.st_size) for path, stat in found.items()}


def wait_for_save(folder: Path, before: Versions) -> Versions:
    """Wait until a notebook has been written since `before`, and none is half written."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        now = versions_in(folder)
        written = [path for path in now if now[path] != before.get(path)]
        if written and all(map(_is_whole, written)):
            return now
        time.sleep(_POLL_SECONDS)
    raise CourseError(
        f"No notebook in {folder} was saved, so nothing was done. Press the button again, and "
        "then Ctrl+S (Cmd+S on a Mac)."
    )


def _is_whole(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False
    return True
