"""Defines `autograder grade`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.course import require_checks
from evalcourse.course import Course


def command(
    path: Annotated[
        Path | None,
        typer.Argument(
            help="An LMS download, or a folder with a sub-folder for each student.",
            show_default="submitted/",
        ),
    ] = None,
    assignment: Assignment = None,
    student: Annotated[
        list[str] | None,
        typer.Option(
            help="Grade only this student id; may be repeated. If PATH is one student's file or "
            "zip, it says whose it is."
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Students at a time.", show_default="all cores")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Also grade unchanged work.")] = False,
    due: Annotated[
        str | None,
        typer.Option(help="Set the due date: 2026-03-31, '2026-03-31 17:00' or none. It is kept."),
    ] = None,
    extension: Annotated[
        list[str] | None,
        typer.Option(help="More time, as STUDENT=DAYS or STUDENT=12h. See also extensions.csv."),
    ] = None,
    merge: Annotated[
        bool | None,
        typer.Option(
            "--merge/--no-merge",
            help="Add these notebooks to what the student handed in before, or undo that.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Grade a class into the gradebook, and write grades, feedback and a report to results/."""
    from autograder.grading.run import Request, grade_class, plain_console

    course, console = Course.here(assignment), plain_console()
    require_checks(course)
    try:
        grade_class(
            course, Request(path, student or (), jobs, force, due, extension or (), merge), console
        )
    except KeyboardInterrupt:
        console.print("Stopped. What was graded is kept; the same command goes on from there.")
        raise typer.Exit(130) from None
