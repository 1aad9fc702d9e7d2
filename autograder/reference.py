"""The reference solutions, read from the solution cells in source/."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course import SHIPPED, is_course, read_master
from autograder.errors import CourseError
from evalcourse.checks.observe import remember_source
from evalcourse.checks.quiet import quietly
from evalcourse.exercises import all_exercises
from evalcourse.notebook_file import grade_id, is_solution
from evalcourse.overrides import Steps, in_force, swapped

# nbgrader_config.py sets this, for a course whose autograded folder lies elsewhere.
ROOT_VARIABLE = "AUTOGRADER_COURSE_ROOT"


@dataclass(frozen=True)
class Solution:
    notebook: Path
    before: str  # the set-up cell and the notebook's earlier solution cells
    code: str


class Reference:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._namespaces: dict[str, dict[str, Any]] = {}

    @classmethod
    def nearest(cls) -> "Reference":
        """Of the course that this process runs in, or else the installed one."""
        named = [Path(os.environ[ROOT_VARIABLE])] if ROOT_VARIABLE in os.environ else []
        folders = [Path.cwd(), *Path.cwd().parents, *named]
        return cls(next(filter(is_course, folders), SHIPPED))

    @cached_property
    def solutions(self) -> dict[str, Solution]:
        """Of every assignment, by function name."""
        found = {}
        for path in sorted(self.root.glob("source/*/*.ipynb")):
            before: list[str] = []
            for cell in read_master(path)["cells"]:
                name = grade_id(cell)
                if name and cell["cell_type"] == "code" and (is_solution(cell) or name == "setup"):
                    if is_solution(cell):
                        found[name] = Solution(path, "\n".join(before), cell["source"])
                    before.append(cell["source"])
        return found

    def namespace(self, name: str) -> dict[str, Any]:
        if name not in self._namespaces:
            self._namespaces[name] = self.load(name, self._solution(name).code)
        return self._namespaces[name]

    def function(self, name: str) -> Callable[..., Any]:
        """Loaded on its first call, since most notebooks need only some of the steps."""

        def step(*args: Any, **kwargs: Any) -> Any:
            return self.namespace(name)[name](*args, **kwargs)

        step.__name__ = name
        return step

    def steps_for(self, name: str) -> Steps:
        """The reference for the earlier steps of an exercise."""
        exercise = all_exercises().get(name)
        return {need: self.function(need) for need in (exercise.needs if exercise else ())}

    def load(self, name: str, code: str) -> dict[str, Any]:
        """A new namespace in which `code` has run in the place of the solution cell `name`."""
        namespace: dict[str, Any] = {"__name__": "__main__"}
        steps = self.steps_for(name)
        filename = remember_source(name, code)
        with quietly(), swapped(steps, {}):
            exec(compile(self._solution(name).before, f"<before {name}>", "exec"), namespace)
            namespace.update(steps)
            exec(compile(code, filename, "exec"), namespace)
        return namespace

    def _solution(self, name: str) -> Solution:
        if name not in self.solutions:
            raise CourseError(f"No notebook in {self.root / 'source'} has a solution cell {name}.")
        return self.solutions[name]


def use_reference_steps(assignment: str, notebook: str) -> None:
    """Runs in the kernel before the first cell, so that an earlier mistake costs points once."""
    reference = Reference.nearest()
    for exercise in all_exercises().values():
        if (exercise.assignment, exercise.notebook) == (assignment, notebook):
            in_force.update(reference.steps_for(exercise.name))
