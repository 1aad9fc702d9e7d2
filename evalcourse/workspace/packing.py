"""Packs the learner's files to hand in, and says when they were saved."""

import io
import zipfile
from datetime import datetime
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.workspace import folders
from evalharness.textfiles import write_atomically


def files_to_hand_in(folder: Path, assignment: str) -> list[Path]:
    own = [folder / lesson.name for lesson in folders.lessons(assignment)]
    # Answers under another file name go along too: the grader knows a lesson by its content.
    renamed = [path for path in folders.answered_in(folder, assignment) if path not in own]
    return [path for path in own if path.is_file()] + renamed


def pack(notebooks: list[Path], out: Path) -> None:
    if out.exists() and not zipfile.is_zipfile(out):
        raise CourseError(f"{out} exists and is not a zip. Choose another name with --out.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in notebooks:
            archive.write(path, path.name)
    write_atomically(out, packed.getvalue())


def default_zip(folder: Path, assignment: str) -> Path:
    return folder.parent / f"{assignment}-answers.zip"


def last_saved(path: Path) -> str:
    """Give the age too, because a hosted notebook's clock may be in another time zone."""
    saved, now = datetime.fromtimestamp(path.stat().st_mtime), datetime.now()
    seconds = max((now - saved).total_seconds(), 0)
    units = {"day": 86400, "hour": 3600, "minute": 60}
    unit = next((name for name, length in units.items() if seconds >= length), "second")
    count = int(seconds // units.get(unit, 1))
    when = f"at {saved:%H:%M}" if saved.date() == now.date() else f"on {saved:%Y-%m-%d}"
    return f"{path.name} was saved {when}, {count} {unit}{'s' * (count != 1)} before this check."
