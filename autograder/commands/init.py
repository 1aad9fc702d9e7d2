"""Defines `autograder init`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from autograder.authoring.new_course import create
from autograder.authoring.next_year import carry_over
from evalcourse.course import Course, current_course


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    old: Annotated[
        Path | None,
        typer.Option("--from", help="Last year's course: keep its lessons and settings only."),
    ] = None,
) -> None:
    """Make a complete course folder, from the installed package or from last year's."""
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
