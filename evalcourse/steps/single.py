"""Loads a learner's functions from a single file, or from the kernel that runs it."""

import shutil
from contextlib import suppress
from pathlib import Path

from evalcourse.checks.model import Exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.overrides import swapped
from evalcourse.checks.runner import not_written, run_visible
from evalcourse.course import current_course
from evalcourse.display.latest import why_outdated
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.files import UnreadableNotebook, notebook_bytes, read_notebook
from evalcourse.notebook.single.kernel import SharedKernel
from evalcourse.notebook.single.splitting import split
from evalcourse.steps.saved import SavedAnswer, SavedWork, broken_rules, plain_answer


class RunningWork(SavedWork):
    """Takes the functions as last run. Those of another assignment need a file in `folder`."""

    def __init__(self, folder: Path, kernel: SharedKernel) -> None:
        super().__init__(folder)
        self._kernel = kernel
        self._others: dict[str, SavedWork] = {}

    def remedy(self, exercise: Exercise) -> str:
        if exercise.assignment == self._kernel.assignment:
            return "finish it, run its cell"
        return f"put your finished `{exercise.assignment}` notebook in {self.folder}"

    def _load(self, exercise: Exercise) -> SavedAnswer:
        if exercise.assignment != self._kernel.assignment:
            return self._load_from_file(exercise)
        name, lesson = exercise.name, exercise.notebook
        if why := why_outdated(name, self._kernel.variables[lesson].get(name)):
            return SavedAnswer(None, [], f"in {lesson} cannot be used. {why[:-1]}", why)
        names = self._kernel.names_of(lesson)
        if not exercise.rules:
            return plain_answer(names.get(name), lesson, [])
        with swapped({need: self.step(need) for need in exercise.needs}, {}):
            results = run_visible(exercise, LocalLearner(names))
        if not (broken := broken_rules(results)):
            return SavedAnswer(names[name], results)
        if not_written(results):
            return SavedAnswer(None, results, "is not written yet, or its cell has not run")
        return SavedAnswer(None, results, f"in {lesson} breaks rule {broken[0].number}")

    def _load_from_file(self, exercise: Exercise) -> SavedAnswer:
        other = exercise.assignment
        if other not in self._others:
            paths = single_files_in(self.folder, other)
            if paths[1:]:
                names = " and ".join(path.name for path in paths)
                return SavedAnswer(problem=f"is in {names}: keep only one of those in this folder")
            folder = as_lesson_files(paths[0], other) if paths else self.folder
            self._others[other] = SavedWork(folder)
        if not self._others[other].path_of(exercise).is_file():
            return SavedAnswer(problem=f"belongs to the assignment `{other}`, and is not here")
        return self._others[other].answer(exercise.name)


def lessons_of(assignment: str) -> dict[str, Notebook]:
    paths = sorted((current_course().notebooks / assignment).glob("*.ipynb"))
    return {path.stem: read_notebook(path.read_bytes())[0] for path in paths}


def single_files_in(folder: Path, assignment: str) -> list[Path]:
    found, lessons = [], lessons_of(assignment)
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(OSError, UnreadableNotebook):
            if split(read_notebook(path.read_bytes())[0], lessons):
                found.append(path)
    return found


def as_lesson_files(path: Path, assignment: str) -> Path:
    """Return a scratch folder with the lessons of a single file, taken apart as for grading."""
    folder = current_course().root / "taken-apart" / assignment
    shutil.copytree(current_course().notebooks / assignment, folder, dirs_exist_ok=True)
    parts = split(read_notebook(path.read_bytes())[0], lessons_of(assignment))
    for name, (part, _notes) in parts.items():
        (folder / f"{name}.ipynb").write_bytes(notebook_bytes(part, compact=True))
    return folder
