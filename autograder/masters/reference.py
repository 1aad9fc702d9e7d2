"""Loads the reference solutions from the solution cells in source/."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course import answers_root
from evalcourse.checks.discovery import all_steps, exercise_in
from evalcourse.checks.overrides import Steps, swapped
from evalcourse.course import current_course, read_master
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import SETUP, Cell, grade_id, is_solution, with_answer
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.running import run_needed


@dataclass(frozen=True)
class Solution:
    notebook: Path
    cells: list[Cell]  # all of that notebook's
    position: int

    @property
    def code(self) -> str:
        return str(self.cells[self.position]["source"])

    @property
    def before(self) -> str:
        """This is the code above the solution that it may build on."""
        above = [at for at in needed_cells(self.cells) if at < self.position]
        return "\n".join(self.cells[at]["source"] for at in above)


class Reference:
    def __init__(self, root: Path) -> None:
        self.root = root
        if (root / "checks").is_dir() and root.resolve() != answers_root():
            raise CourseError(
                f"This process has loaded the course in {current_course().root}, so it cannot use "
                f"the checks of {root}. Start the command, or Jupyter, in that folder."
            )
        self._namespaces: dict[str, dict[str, Any]] = {}

    @cached_property
    def namesakes(self) -> dict[str, list[Solution]]:
        """Lists every code solution by its id, which nbgrader lets two notebooks share."""
        found = defaultdict(list)
        for path in sorted(self.root.glob("source/[!.]*/*.ipynb")):
            cells = read_master(path)["cells"]
            for at, cell in enumerate(cells):
                if is_solution(cell) and cell["cell_type"] == "code" and (name := grade_id(cell)):
                    found[name].append(Solution(path, cells, at))
        return dict(found)

    @cached_property
    def solutions(self) -> dict[str, Solution]:
        """Where two solutions share an id, the one in the notebook that its exercise names wins."""
        return {
            name: max(found, key=lambda each: exercise_in(each.notebook, name) is not None)
            for name, found in self.namesakes.items()
        }

    def namespace(self, name: str) -> dict[str, Any]:
        if name not in self._namespaces:
            self._namespaces[name] = self.load(name, self._solution(name).code)
        return self._namespaces[name]

    def function(self, name: str) -> Callable[..., Any]:
        """The function is loaded on its first call, since most notebooks need only some steps."""

        def step(*args: Any, **kwargs: Any) -> Any:
            return self.namespace(name)[name](*args, **kwargs)

        step.__name__ = name
        return step

    def steps_for(self, name: str) -> Steps:
        """Gives the reference for the earlier steps of an exercise."""
        exercise = all_steps().get(name)
        return {need: self.function(need) for need in (exercise.needs if exercise else ())}

    def load(self, name: str, code: str) -> dict[str, Any]:
        """Gives a new namespace in which `code` has run in place of the solution cell `name`."""
        solution, steps = self._solution(name), self.steps_for(name)
        with swapped(steps, {}):
            cells = with_answer(solution.cells, name, code)
            namespace, errors = run_needed(cells, solution.notebook.parent, solution.notebook)
        for cell in errors.keys() & {SETUP, name}:
            error = f"{type(errors[cell]).__name__}: {errors[cell]}"
            raise CourseError(f"The cell {cell} of {solution.notebook} fails: {error}")
        namespace.update(steps)
        return namespace

    def _solution(self, name: str) -> Solution:
        if name not in self.solutions:
            raise CourseError(f"No notebook in {self.root / 'source'} has a solution cell {name}.")
        return self.solutions[name]


def shared_id(name: str, found: list[Solution]) -> str:
    places = " and ".join("/".join(each.notebook.parts[-2:]) for each in found)
    return f"{places} each have a solution cell with the id {name}. Give each an id of its own."
