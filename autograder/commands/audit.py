"""Defines `autograder audit`."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.course import require_checks
from autograder.printed import with_assignment
from evalcourse.course import Course


class _Part(StrEnum):
    MISTAKES = "mistakes"
    RIGHT = "right"
    MUTANTS = "mutants"


def command(
    assignment: Assignment = None,
    part: Annotated[
        list[_Part] | None, typer.Option(help="Run only this part. May be repeated.")
    ] = None,
    function: Annotated[str | None, typer.Option(help="Audit only this solution cell.")] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Also print what each student would be told.")
    ] = False,
) -> None:
    """Prove the checks against wrong and right solutions. Exits with 1 on any hole."""
    os.environ["MPLBACKEND"] = "agg"
    from autograder.audit.report import LEGEND, function_lines, summary_lines
    from autograder.audit.run import Audit

    course = Course.here(assignment)
    require_checks(course)
    audit = Audit(course, [each.value for each in part or _Part], function)
    if "mistakes" in audit.parts:
        print(LEGEND)
    for done in audit.run():
        print(with_assignment(course, "\n".join(function_lines(done, verbose=verbose))), flush=True)
    print(with_assignment(course, "\n".join(summary_lines(audit))))
    if audit.holes:
        raise typer.Exit(1)
