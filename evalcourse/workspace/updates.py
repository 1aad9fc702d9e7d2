"""Brings a learner's files up to the current edition, or mends them. Each gets a backup."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from evalcourse.course import current_course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Notebook, as_seen, grade_id
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.repair import recognise, restore
from evalcourse.notebook.repair.corrections import correct
from evalcourse.notebook.repair.editions import with_edition_record
from evalcourse.notes import Note
from evalcourse.workspace import folders, support_files
from evalharness.textfiles import write_atomically


@dataclass(frozen=True)
class Renewed:
    path: Path
    backup: Path
    notes: list[Note]
    was_outdated: bool = True


def outdated_in(folder: Path, assignment: str) -> list[Path]:
    """Return the files in `folder` that the course has changed since they were copied."""
    lessons = [
        path
        for path, fresh, notebook, _ in _lessons_in(folder, assignment)
        if notebook and correct(notebook, fresh).is_outdated
    ]
    return lessons + support_files.outdated_in(folder, assignment)


def damaged_in(folder: Path, assignment: str) -> list[Path]:
    """Return the lessons in `folder` that `repair` would mend. An older edition is no damage."""
    return [
        path
        for path, fresh, notebook, notes in _lessons_in(folder, assignment)
        if not notebook or notes or restore(correct(notebook, fresh).notebook, fresh)[1]
    ]


def _lessons_in(
    folder: Path, assignment: str
) -> Iterator[tuple[Path, Notebook, Notebook | None, list[Note]]]:
    for lesson in folders.lessons(assignment):
        path, fresh = folder / lesson.name, folders.read_fresh(lesson)
        try:
            yield path, fresh, *read_notebook(path.read_bytes())
        except FileNotFoundError:
            continue
        except UnreadableNotebook:
            yield path, fresh, None, []


def update(path: Path, folder: Path, assignment: str) -> Renewed:
    """Renew one of the files that `outdated_in` names."""
    if path in (folder / lesson.name for lesson in folders.lessons(assignment)):
        fresh = folders.read_fresh(current_course().notebooks / assignment / path.name)
        return _renew(path, *_last_readable(path), fresh)
    backup = _back_up(path, folder)
    return Renewed(path, backup, support_files.replace(path, folder, assignment))


def repair(path: Path) -> Renewed:
    """Put the work of `path` into a fresh notebook there."""
    if path.resolve().is_relative_to(current_course().notebooks):
        raise CourseError(
            f"{path} is the course's own copy, so there is no fresh one to repair it from. Move "
            "it to your work folder, get notebooks/ back (unzip the course again, or "
            "`git restore notebooks`), and repair it there."
        )
    notebook, notes = _last_readable(path)
    fresh = {
        f"{assignment}/{lesson.stem}": folders.read_fresh(lesson)
        for assignment in folders.assignments()
        for lesson in folders.lessons(assignment)
    }
    lesson = recognise(notebook, fresh) or next(
        (n for n in fresh if n.endswith(f"/{path.stem}")), None
    )
    if lesson is None:
        raise CourseError(f"{path} is not one of the course's lessons, so it was left alone.")
    return _renew(path, notebook, notes, fresh[lesson])


def _renew(path: Path, notebook: Notebook, notes: list[Note], fresh: Notebook) -> Renewed:
    corrected = correct(notebook, fresh)
    restored, repairs = restore(corrected.notebook, fresh)
    backup = _back_up(path, path.parent)
    write_atomically(path, notebook_bytes(with_edition_record(restored, fresh)))
    notes = [_without_ids(note, fresh) for note in notes + corrected.notes + repairs]
    return Renewed(path, backup, notes, corrected.is_outdated)


def _without_ids(note: Note, fresh: Notebook) -> Note:
    """Repairs name a cell by its grade id, which only the instructor sees."""
    names, values = {grade_id(cell): as_seen(cell) for cell in fresh["cells"]}, dict(note.values)
    if "task" in values:
        values["task"] = names.get(values["task"], values["task"])
    if "marked" in values:
        values["marked"] = [names[name] for name in values["marked"]]
    return replace(note, values=values)


def _back_up(path: Path, folder: Path) -> Path:
    (folder / "backups").mkdir(exist_ok=True)
    names = (folder / "backups" / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    write_atomically(backup, path.read_bytes())
    return backup


def _last_readable(path: Path) -> tuple[Notebook, list[Note]]:
    try:
        return read_notebook(path.read_bytes())
    except UnreadableNotebook as error:
        checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
        if not checkpoint.is_file():
            raise CourseError(
                f"Nothing can be read from {path}: {error} It was left as it is. Rename it, and "
                "`evalcourse start` gives you a fresh copy."
            ) from error
        return folders.read(checkpoint), [Note("checkpoint_read")]
