"""Defines `autograder adjust`."""

import getpass
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.printed import printer
from evalcourse.course import Course
from evalcourse.errors import CourseError


def command(
    student: Annotated[str, typer.Argument(help="The id in grades.csv. Alone, it lists cells.")],
    place: Annotated[str, typer.Argument(metavar="[NOTEBOOK/CELL]")] = "",
    points: Annotated[str, typer.Argument(help="The cell's score, before any late penalty.")] = "",
    reason: Annotated[str, typer.Option(help="The student's page shows it.")] = "",
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the cell's last adjustment.")
    ] = False,
    by: Annotated[str, typer.Option(help="Who decided it.", show_default="your login")] = "",
    assignment: Assignment = None,
) -> None:
    """Set one cell's score by hand. The report keeps who changed what, when and why."""
    from autograder.grading.adjusting import Correction, adjust, list_scores

    course = Course.here(assignment)
    if not (place or reason or undo):
        list_scores(course, student, printer(course))
    elif (undo and not points) or (points and reason.strip() and not undo):
        correction = Correction(student, place, points, reason.strip(), by or getpass.getuser())
        adjust(course, correction, printer(course))
    else:
        raise CourseError("After NOTEBOOK/CELL, give either POINTS and --reason TEXT, or --undo.")
