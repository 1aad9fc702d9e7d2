"""`autograder bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.course import Course
from autograder.options import Assignment
from evalcourse.resources import DEFAULT_ASSIGNMENT


def command(
    out: Annotated[Path | None, typer.Option(help="Default: <assignment>-course.zip")] = None,
    assignment: Assignment = DEFAULT_ASSIGNMENT,
) -> None:
    """Write the zip for students. It holds no solution and no hidden check."""
    from autograder.bundle import write_bundle

    out = out or Path(f"{assignment}-course.zip")
    assignments = write_bundle(Course.here(assignment), out)
    print(f"Wrote {out}, with {' and '.join(assignments)}.")
    print("Students unzip it and run: python start.py")
