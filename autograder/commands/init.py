"""Defines `autograder init`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from autograder.authoring.new_course import create, create_empty
from autograder.authoring.next_year import carry_over
from evalcourse.course import Course, current_course
from evalcourse.errors import CourseError


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    old: Annotated[
        Path | None,
        typer.Option("--from", help="Last year's course: keep its lessons and settings only."),
    ] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Leave out all our lessons.")] = False,
) -> None:
    """Make a complete course folder, from the installed package or from last year's."""
    if empty and old:
        raise CourseError("Use either --empty or --from.")
    if empty:
        create_empty(folder)
        print(f"The course is in {folder}. Go there, and run `autograder new assignment NAME`.")
        return
    if old:
        for remark in carry_over(old, folder):
            print(remark)
    else:
        create(folder)
    os.chdir(folder)  # before the import, with which this process settles on its course
    from autograder.authoring.release import build

    for assignment in current_course().assignments:
        build(Course.here(assignment))
    print(f"The course is ready in {folder}. Go there, and see its README.md.")
