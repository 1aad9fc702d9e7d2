"""Defines `autograder export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.printed import printer
from evalcourse.course import Course


class _Lms(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BRIGHTSPACE = "brightspace"


def command(
    to: Annotated[_Lms, typer.Option(case_sensitive=False, help="The LMS that will import it.")],
    out: Annotated[Path, typer.Option(help="The grade file. The feedback zip goes beside it.")],
    roster: Annotated[
        Path | None, typer.Option(help="The grade sheet that the LMS exported, to fill in.")
    ] = None,
    groups: Annotated[
        Path | None, typer.Option(help="Canvas's export of the group set, for a group assignment.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The roster's column, if the assignment's name is in doubt.")
    ] = None,
    auto_only: Annotated[
        bool, typer.Option("--auto-only", help="Export the automatic points alone.")
    ] = False,
    reviewed: Annotated[
        list[str] | None,
        typer.Option(help="A student whose needs_review you have looked into. May be repeated."),
    ] = None,
    assignment: Assignment = None,
) -> None:
    """Write the gradebook's current grades and the feedback pages as the LMS takes them back."""
    from autograder.grading.export import Export, export_grades

    course = Course.here(assignment)
    export = Export(to.value, out, roster, column, auto_only, reviewed or (), groups)
    export_grades(course, export, printer(course))
