"""Checks the work for the panel that ends a lesson, where the lessons are a single file."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from evalcourse.checks.model import Status
from evalcourse.display.overview import Overview, Task
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell
from evalcourse.notebook.single.kernel import SharedKernel
from evalcourse.steps.single import RunningWork, as_lesson_files, single_files_in
from evalcourse.workspace.hand_in import LessonFiles
from evalcourse.workspace.packing import last_saved
from evalcourse.workspace.progress import progress, tasks_of


@dataclass(frozen=True)
class SingleFile:
    """Checks the notebook's file, which the kernel can read on a Jupyter hub."""

    path: Path
    kernel: SharedKernel
    button = "Check and download"
    instructions = "Hand in this one notebook."

    def overview(self) -> Overview:
        path, assignment = self.pack(), self.kernel.assignment
        folder = as_lesson_files(path, assignment)
        files = re.compile("|".join(re.escape(each.name) for each in folder.glob("*.ipynb")))
        tasks = [
            replace(task, remark=files.sub("notebook", task.remark))
            for task in _by_lesson(progress(folder, assignment), self.kernel)
        ]
        return Overview(tasks, [last_saved(path)], LessonFiles(folder, assignment).unsaved())

    def pack(self) -> Path:
        """Look the file up anew, since the learner may have renamed it."""
        paths = single_files_in(self.path.parent, self.kernel.assignment)
        if len(paths) != 1:
            raise CourseError(
                f"This folder now has {len(paths)} copies of the assignment, so it is unclear "
                "which file this notebook is. Run this cell again."
            )
        return paths[0]


@dataclass(frozen=True)
class KernelOnly:
    """Checks what has run, where the notebook's file is out of reach, as on Colab, or unknown."""

    kernel: SharedKernel
    button = ""
    pack = None
    instructions = (
        "Run all cells and look at this list once more. Then download this notebook as an "
        "`.ipynb` file, from the File menu, and hand in that file."
    )

    def overview(self) -> Overview:
        work = RunningWork(Path.cwd(), self.kernel)
        basis = (
            "Each function was checked as you last ran it. An edit counts once its cell has run."
        )
        tasks = tasks_of(self.kernel.assignment, work, _unseen)
        return Overview(_by_lesson(tasks, self.kernel), [basis])


def single_file_work(kernel: SharedKernel) -> SingleFile | KernelOnly:
    # On Colab, a file in the kernel's folder can only be an upload, and not the open notebook.
    paths = [] if "google.colab" in sys.modules else single_files_in(Path.cwd(), kernel.assignment)
    # A kernel cannot tell which of several copies it serves: its session's name survives Save As.
    return SingleFile(paths[0], kernel) if len(paths) == 1 else KernelOnly(kernel)


def _by_lesson(tasks: Iterable[Task], kernel: SharedKernel) -> list[Task]:
    return [replace(task, notebook=kernel.place_of(task.notebook)) for task in tasks]


def _unseen(lesson: Path, stub: Cell) -> tuple[Status, str]:
    if stub["cell_type"] == "code":
        return Status.SKIPPED, "is not checked here: run its test cells"
    return Status.SKIPPED, "is text, which cannot be read from here: see that it is written"
