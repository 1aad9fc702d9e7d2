"""Runs in a grading kernel before the first cell."""

from functools import partial
from typing import Any

from autograder.masters.reference import Reference
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.overrides import in_force
from evalcourse.notebook.running import run_in_shell

TEST_MARK = "\n# A test cell: its first error ends it."


def prepare(shell: Any, assignment: str, notebook: str) -> None:
    """An earlier lesson's mistake costs points once, and a failing statement only what needs it."""
    run_nodes = shell.run_ast_nodes

    async def run_cell(*args: Any, **options: Any) -> Any:
        is_test = options["result"].info.raw_cell.endswith(TEST_MARK)
        run = run_nodes if is_test else partial(run_in_shell, run_nodes, shell.user_ns)
        return await run(*args, **options)

    shell.run_ast_nodes = run_cell
    reference = Reference.nearest()
    for exercise in all_exercises().values():
        if (exercise.assignment, exercise.notebook) == (assignment, notebook):
            in_force.update(reference.steps_for(exercise.name))
