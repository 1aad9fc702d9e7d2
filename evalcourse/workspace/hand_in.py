"""Checks and packs the work for the panel that ends a lesson, where the lessons are files."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evalcourse.course import current_course
from evalcourse.display.overview import MEND, Overview
from evalcourse.errors import CourseError
from evalcourse.notebook.files import UnreadableNotebook
from evalcourse.notes import sentences
from evalcourse.steps.saved import saved_cells
from evalcourse.workspace import folders, packing, updates
from evalcourse.workspace.progress import folder_warnings, progress
from evalcourse.workspace.unsaved import differences

_FLAWS = [
    (
        updates.outdated_in,
        "the course has a correction for you.",
        "`update`, brings it in and keeps your work",
    ),
    (
        updates.damaged_in,
        "cells are missing, moved or changed, or code has become Markdown. That costs no points.",
        "`repair`, puts them back and keeps your work",
    ),
]


@dataclass(frozen=True)
class LessonFiles:
    folder: Path
    assignment: str
    button = "Check, pack and download"
    instructions = ""

    def overview(self) -> Overview:
        files = packing.files_to_hand_in(self.folder, self.assignment)
        tasks = list(progress(self.folder, self.assignment))
        flaws = [
            f"{', '.join(path.name for path in paths)}: {flaw} “{MEND}”, or the command {remedy}."
            for find, flaw, remedy in _FLAWS
            if (paths := find(self.folder, self.assignment))
        ]
        basis = [*map(packing.last_saved, files)]
        warnings = [*self.unsaved(), *folder_warnings(self.folder, self.assignment), *flaws]
        return Overview(tasks, basis, warnings, self.mend if flaws else None)

    def mend(self) -> list[str]:
        """Do what the commands `update` and `repair` would, and say what that was."""
        folder, assignment = self.folder, self.assignment
        copied = folders.copy_missing(folder, assignment)
        said = [f"{path.name} was not there, and was copied." for path in copied]
        outdated = updates.outdated_in(folder, assignment)
        for path in dict.fromkeys(outdated + updates.damaged_in(folder, assignment)):
            try:
                renewed = (
                    updates.update(path, folder, assignment)
                    if path in outdated
                    else updates.repair(path)
                )
                notes = sentences(renewed.notes)
                said.append(f"{path.name} is mended, and the old file is in backups/. {notes}")
            except CourseError as error:  # the others have changed, and still have to be reloaded
                said.append(str(error))
        return said

    def unsaved(self) -> list[str]:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        saved = []
        for lesson in folders.lessons(self.assignment):
            with suppress(OSError, UnreadableNotebook):
                saved.append(saved_cells(self.folder / lesson.name, lesson))
        return list(differences(shell.history_manager.input_hist_raw if shell else [], saved))

    def pack(self) -> Path:
        files = packing.files_to_hand_in(self.folder, self.assignment)
        if not files:
            raise CourseError(f"{self.folder} holds no saved lesson. Save, and try again.")
        out = packing.default_zip(self.folder, self.assignment)
        if self.folder.name != self.assignment:  # then the folder above may not be the learner's
            out = self.folder / out.name
        packing.pack(files, out)
        return out


def assignment_in(folder: Path) -> str:
    known = folders.assignments()
    if folder.name in known:
        return folder.name
    here = [a for a in known if any((folder / path.name).is_file() for path in folders.lessons(a))]
    if len(here) > 1:
        raise CourseError(
            f"This folder holds lessons of {' and '.join(here)}. Name the one that you mean, as "
            f'in `progress_panel("{here[0]}")`.'
        )
    return current_course().default_assignment(here or known)
