"""Copies the files beside an assignment's lessons, such as a table or a helper module.

A hidden file in the learner's folder records what each held when it was copied.
"""

import hashlib
import json
from pathlib import Path

from evalcourse.course import current_course
from evalcourse.notes import Note
from evalharness.textfiles import write_atomically

_RECORD = ".copied.json"


def originals(assignment: str) -> dict[str, Path]:
    """Return the course's own copies, by relative name."""
    folder = current_course().notebooks / assignment
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name.as_posix(): folder / name
        for name in names
        if not any(part[0] == "." or part == "__pycache__" for part in name.parts)
        if name.suffix != ".ipynb" or len(name.parts) > 1
    }


def copy(name: str, folder: Path, assignment: str) -> None:
    data = (current_course().notebooks / assignment / name).read_bytes()
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / name, data)
    record = {"version": 1, "files": _recorded(folder) | {name: _digest(data)}}
    write_atomically(folder / _RECORD, json.dumps(record, indent=1).encode("ascii"))


def outdated_in(folder: Path, assignment: str) -> list[Path]:
    """A file with no record counts as soon as it differs from the course's."""
    recorded = _recorded(folder)
    return [
        folder / name
        for name, original in originals(assignment).items()
        if (folder / name).is_file()
        and _digest(original.read_bytes())
        not in (recorded.get(name), _digest((folder / name).read_bytes()))
    ]


def replace(path: Path, folder: Path, assignment: str) -> list[Note]:
    """Put the course's file in place of one that has a backup, and return notes on that."""
    name = path.relative_to(folder).as_posix()
    is_as_copied = _recorded(folder).get(name) == _digest(path.read_bytes())
    copy(name, folder, assignment)
    return [] if is_as_copied else [Note("edits_in_backup")]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # git changes line ends


def _recorded(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes())["files"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}
