"""Defines `autograder new`."""

from enum import StrEnum
from typing import Annotated

import typer

from autograder.commands import Assignment
from evalcourse.course import Course, instructors_folder
from evalcourse.errors import CourseError


class _Kind(StrEnum):
    EXERCISE = "exercise"
    ASSIGNMENT = "assignment"


def command(
    kind: _Kind,
    name: Annotated[str, typer.Argument(help="Of the student's function, or of the assignment.")],
    assignment: Assignment = None,
    exercise: Annotated[
        str | None,
        typer.Option(help="A new assignment's first exercise.", show_default="NAME_example"),
    ] = None,
) -> None:
    """Write a working exercise to edit: a lesson, and the file with its rules and hints."""
    from autograder.authoring.new_exercise import write_exercise

    if kind is _Kind.EXERCISE and exercise is None:
        course, exercise = Course.here(assignment), name
    elif kind is _Kind.ASSIGNMENT and assignment is None:
        course, exercise = Course(instructors_folder(), name), exercise or f"{name}_example"
        if name.casefold() in map(str.casefold, course.assignments):
            raise CourseError(f"There is an assignment {name} already, so nothing was written.")
    else:
        raise CourseError(f"`new {kind}` takes its name as NAME, so leave out --{kind}.")
    for path in write_exercise(course, exercise):
        print(f"Wrote {path.relative_to(course.root).as_posix()}")
    option = f"--assignment {course.assignment}"
    print(f"Edit these, then run `autograder build {option}`.")
