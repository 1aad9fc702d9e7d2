"""Defines `autograder bundle`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.printed import with_assignment
from evalcourse.course import Course


def command(
    out: Annotated[
        Path | None, typer.Option(help="Default: <assignment>-course.zip, or .ipynb")
    ] = None,
    assignment: Assignment = None,
    single: Annotated[
        bool, typer.Option("--single", help="Write one notebook, for Colab, Kaggle or a hub.")
    ] = False,
) -> None:
    """Write the zip for students. It holds no solution and no hidden check."""
    from autograder.authoring.bundle import write_bundle
    from autograder.authoring.single import write_single_file
    from autograder.authoring.trial import all_warnings

    course = Course.here(assignment)
    out = out or Path(f"{course.assignment}-course.{'ipynb' if single else 'zip'}")
    warnings = []
    if single:
        warnings = write_single_file(course, out)
        print(f"Wrote {out}, with {course.assignment}.")
        print("Students upload it to their host, work in it, and hand in that one file.")
    else:
        assignments = write_bundle(course, out)
        print(f"Wrote {out}, with {' and '.join(assignments)}.")
        which = f" start --assignment {course.assignment}" if len(assignments) > 1 else ""
        print(f"Students unzip it and run: python start.py{which}")
    for warning in chain(warnings, all_warnings(course)):
        print(with_assignment(course, f"Warning: {warning}"))
