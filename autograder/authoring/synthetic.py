"""Makes up a class from the audit's right answers and named mistakes."""

import json
import random
import zipfile
from collections.abc import Callable
from copy import deepcopy
from io import BytesIO
from pathlib import Path

from autograder.audit import named_mistakes, right_answers
from autograder.masters.reference import Reference
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution
from evalcourse.notebook.files import notebook_bytes
from evalcourse.notebook.regions import released, without_markers

Files = dict[str, bytes]
_SAMPLE_NUMBER = '"1000001"'  # as a solution gives a student number, which no two may share


class SyntheticClass:
    """The students are the same on every run, and no two have the same notebook."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._reference = Reference(course.root)
        self._answers = {
            (lesson, name): self._answers_to(name, cell)
            for lesson, master in course.masters.items()
            for cell in master["cells"]
            if is_solution(cell) and cell["cell_type"] == "code" and (name := grade_id(cell))
        }

    def write(self, folder: Path, size: int, *, damaged: bool) -> None:
        """Writes nbgrader's layout. With `damaged`, every third student has had an accident."""
        for number in range(1, size + 1):
            student = f"synthetic-{number:0{max(2, len(str(size)))}}"
            files = {f"{n}.ipynb": notebook_bytes(nb) for n, nb in self._work(student).items()}
            if damaged and number % 3 == 0:
                files = _ACCIDENTS[(number // 3 - 1) % len(_ACCIDENTS)](files)
            target = folder / student / self._course.assignment
            target.mkdir(parents=True)
            for name, data in files.items():
                (target / name).write_bytes(data)

    def _answers_to(self, name: str, cell: Cell) -> tuple[list[str], list[str]]:
        right = [without_markers(cell["source"])]
        if len(self._reference.namesakes[name]) > 1:  # audit data cannot tell them apart
            return right, []
        try:
            right += [answer.code for answer in right_answers(self._reference, name)]
            wrong = [mistake.code for mistake in named_mistakes(self._reference, name)]
        except CourseError:  # an instructor's own exercise, or one that they rewrote
            wrong = []
        random.Random(name).shuffle(wrong)
        return right, wrong

    def _work(self, student: str) -> dict[str, Notebook]:
        chance = random.Random(student)
        skill = chance.uniform(0.3, 1.0)
        notebooks = deepcopy(self._course.masters)
        for position, (lesson, notebook) in enumerate(notebooks.items(), 1):
            gave_up = skill < 0.34 and position > len(notebooks) / 2 + 1
            for cell in notebook["cells"]:
                cell["source"] = released(cell)
                if is_solution(cell) and not gave_up:
                    cell["source"] = self._answer(lesson, cell, student, chance, skill)
                elif is_solution(cell) and cell["cell_type"] == "code":
                    cell["source"] += f"\n# {student} did not get this far."
        return notebooks

    def _answer(
        self, lesson: str, cell: Cell, student: str, chance: random.Random, skill: float
    ) -> str:
        if cell["cell_type"] != "code":
            return f"A synthetic answer by {student}, to try manual grading on."
        right, wrong = self._answers[lesson, str(grade_id(cell))]
        if wrong and chance.random() > skill:
            # As in a real class, a few mistakes are common and most are rare.
            [code] = chance.choices(wrong, [1 / rank**1.5 for rank in range(1, len(wrong) + 1)])
        else:
            code = chance.choice(right)
        code = code.replace(_SAMPLE_NUMBER, f'"{student}"')
        return f"{code.rstrip()}\n# Made by a program for {student}."


def _zipped_and_renamed(files: Files) -> Files:
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(f"final version/{name.replace('.ipynb', ' (1).ipynb')}", data)
    return {"homework.zip": content.getvalue()}


def _to_first(change: Callable[[bytes], bytes]) -> Callable[[Files], Files]:
    return lambda files: files | {min(files): change(files[min(files)])}


def _pasted_twice(data: bytes) -> bytes:
    notebook = json.loads(data)
    notebook["cells"].append(next(filter(is_solution, notebook["cells"])) | {"id": "pasted"})
    return json.dumps(notebook).encode("utf-8")


def _with_cell_that_exits(data: bytes) -> bytes:
    notebook = json.loads(data)
    cell = next(filter(is_solution, notebook["cells"]))
    source = 'name = input("Your name? ")\nexit()'
    notebook["cells"].insert(2, cell | {"id": "scratch", "metadata": {}, "source": source})
    return json.dumps(notebook).encode("utf-8")


_ACCIDENTS: list[Callable[[Files], Files]] = [
    _zipped_and_renamed,
    _to_first(lambda data: data[:40]),  # an upload that broke off
    _to_first(_pasted_twice),
    lambda files: {},
    _to_first(lambda data: data.decode("utf-8").encode("utf-16")),
    lambda files: {name: data for name, data in files.items() if name != max(files)},
    _to_first(_with_cell_that_exits),
]
