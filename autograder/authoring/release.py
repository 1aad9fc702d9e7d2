"""Releases source/ to notebooks/, and never loses what somebody wrote there."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.generated import write_generated
from autograder.authoring.slips import refuse_slips
from autograder.authoring.stand_ins import record_stand_ins
from autograder.masters.reference import Reference
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Notebook, lock_against_deletion
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.regions import drop_unused_attachments
from evalcourse.notebook.repair import has_answers
from evalharness.textfiles import write_atomically

_NBGRADER = "from nbgrader.apps.nbgraderapp import main; main()"


@dataclass(frozen=True)
class Built:
    files: list[Path]
    backups: list[Path]
    strays: list[Path]  # notebooks in the release folder that source/ does not have
    generated: list[Path]


def fresh_release(course: Course) -> dict[str, bytes]:
    """Gives what `nbgrader generate_assignment` makes, by relative path.

    It wipes its target even when it then fails, so it gets a scratch folder.
    """
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-P", "-c", _NBGRADER, "generate_assignment", course.assignment]
        command += ["--force", "--no-db", f"--CourseDirectory.release_directory={scratch}"]
        done = subprocess.run(
            command, cwd=course.root, capture_output=True, encoding="utf-8", errors="replace"
        )
        if done.returncode:
            log = "\n".join(done.stderr.strip().splitlines()[-12:])
            raise CourseError(f"nbgrader could not build {course.assignment}:\n{log}")
        folder = Path(scratch, course.assignment)
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): _as_committed(path) for path in files}


def _as_committed(path: Path) -> bytes:
    data = path.read_bytes()
    if path.suffix != ".ipynb":
        return data
    notebook = json.loads(data)  # nbgrader_config.py may lack our own steps
    steps = drop_unused_attachments, lock_against_deletion
    if sum(step(cell) for step in steps for cell in notebook["cells"]):
        return notebook_bytes(notebook)
    return data.replace(b"\r\n", b"\n")


def build(course: Course) -> Built:
    """Writes the release, and registers it in the gradebook."""
    generated = write_generated(course)  # first, since a set-up cell may read it
    refuse_slips(course)
    present = {name: course.release / f"{name}.ipynb" for name in course.masters}
    present = {name: path for name, path in present.items() if path.is_file()}
    notebooks = {name: _read(path) for name, path in present.items()}
    if used := [n for n, notebook in notebooks.items() if has_answers(notebook, course.masters[n])]:
        raise CourseError(
            f"{course.release} holds somebody's answers in {', '.join(used)}, so nothing was "
            "built. Move those notebooks to another folder, such as work/, and build again."
        )
    release = fresh_release(course)
    _register(course)
    backups = [_back_up(course, present[n]) for n in present if _was_run(notebooks[n])]
    for name, data in release.items():
        (course.release / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(course.release / name, data)
    _record_stand_ins(course)
    strays = [path for path in sorted(course.release.glob("*.ipynb")) if path.name not in release]
    return Built([course.release / name for name in release], backups, strays, generated)


def _register(course: Course) -> None:
    from autograder.gradebook.registration import register_assignment

    register_assignment(course, print)


def _record_stand_ins(course: Course) -> None:
    os.environ["MPLBACKEND"] = "agg"
    recordings = record_stand_ins(Reference(course.root))
    for stale in {*course.root.resolve().glob("checks/*/stand_ins/*.json")} - recordings.keys():
        stale.unlink()
    for path, data in recordings.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)


def _read(path: Path) -> Notebook:
    try:
        return read_notebook(path.read_bytes())[0]
    except UnreadableNotebook as error:
        raise CourseError(
            f"{path} cannot be read ({error}) and may hold somebody's answers, so nothing was "
            "built. Move or delete it, and build again."
        ) from error


def _was_run(notebook: Notebook) -> bool:
    return any(cell.get("execution_count") for cell in notebook["cells"])


def _back_up(course: Course, path: Path) -> Path:
    """A notebook without answers may still hold somebody's notes and experiments."""
    data = path.read_bytes()
    name = f"{path.stem}-{hashlib.sha256(data).hexdigest()[:8]}.ipynb"
    backup = course.root / "work" / "backups" / name
    backup.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(backup, data)
    return backup
