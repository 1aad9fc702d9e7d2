"""Defines `autograder mark`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import Assignment
from autograder.printed import printer
from evalcourse.course import Course
from evalcourse.errors import CourseError


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="The sheets for --import, or students for --settle."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page for each marker here.")
    ] = None,
    markers: Annotated[
        list[str] | None,
        typer.Option(help="How many there are, or their names: ann,ben,cy.", show_default="1"),
    ] = None,
    overlap: Annotated[
        int, typer.Option(min=0, help="Give this many answers to every marker, to compare them.")
    ] = 0,
    importing: Annotated[
        bool, typer.Option("--import", help="Put the marks of each FILE in the gradebook.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let new or changed rows replace other marks.")
    ] = False,
    settle: Annotated[
        bool, typer.Option("--settle", help="Show each conflict, and ask which mark counts.")
    ] = False,
    assignment: Assignment = None,
) -> None:
    """Write offline pages on which to mark the written answers, or import the marks."""
    if settle and (importing or overwrite or out or markers or overlap):
        raise CourseError("--settle takes only students' ids and --assignment.")
    if importing and (not files or out or markers or overlap):
        raise CourseError(
            "--import takes one or more sheets, and no --out, --markers or --overlap."
        )
    if not (importing or settle) and (files or overwrite or not out):
        raise CourseError(
            "Write the pages with `--out DIR`, or take marks in with `--import FILE...`. "
            "Separate markers' names with commas: --markers ann,ben."
        )
    course = Course.here(assignment)
    from rich.console import Console

    from autograder.marking.run import import_sheets, settle_conflicts, write_pages
    from autograder.marking.team import Team

    if out:
        write_pages(course, out, Team.read(markers or (), overlap), printer(course))
    elif settle:
        console = Console(markup=False, highlight=False, emoji=False)
        if not settle_conflicts(course, [str(student) for student in files or ()], console):
            raise typer.Exit(1)
    elif not import_sheets(course, files or (), printer(course), overwrite=overwrite):
        raise typer.Exit(1)
