"""Defines `autograder demo`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from autograder.authoring.new_course import create
from autograder.commands import Assignment
from autograder.course import SHIPPED, SHIPPED_LESSONS, SHIPPED_PARTS, require_checks
from autograder.printed import with_assignment
from evalcourse.course import Course, is_instructors
from evalcourse.errors import CourseError


def command(
    assignment: Assignment = None,
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 24,
    out: Annotated[
        Path | None,
        typer.Option(
            help="An empty folder for the scratch course.", show_default="a temporary one"
        ),
    ] = None,
) -> None:
    """Grade a synthetic class in a scratch course, to see the results. No real data is touched."""
    own = Course.here(assignment) if is_instructors(Path.cwd()) else None
    assignment = own.assignment if own else assignment or Course(SHIPPED_LESSONS).assignment
    model = own or Course(SHIPPED, assignment)
    model.require_assignment()
    if own:
        require_checks(own)
    root = (out or Path(tempfile.mkdtemp(prefix="autograder-demo-"))).resolve()
    if any(root.is_relative_to(model.root.resolve() / name) for name in SHIPPED_PARTS):
        raise CourseError(f"--out must lie outside the folders {', '.join(SHIPPED_PARTS)}.")
    create(root, like=own.root if own else None)
    os.chdir(root)  # before the imports, with which this process settles on its course
    from autograder.authoring.generated import write_generated
    from autograder.authoring.synthetic import SyntheticClass
    from autograder.grading.run import Request, grade_class, plain_console
    from autograder.reports.folder import SYNTHETIC_LABEL

    # Settings for the whole computer may name the real gradebook and folders.
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\n# A scratch course keeps everything inside its own folder.\n")
        config.write(f"c.CourseDirectory.db_url = {f'sqlite:///{root}/gradebook.db'!r}\n")
        for step in ("submitted", "autograded", "feedback"):
            config.write(f'c.CourseDirectory.{step}_directory = "{step}"\n')
    (root / SYNTHETIC_LABEL).write_text(
        "`autograder demo` made this course. Its students and their answers are synthetic.\n",
        encoding="utf-8",
    )

    course, console = Course(root, model.assignment), plain_console()
    write_generated(course)
    SyntheticClass(course).write(root / "submitted", students, damaged=True)
    console.print(f"Made a synthetic class of {students} in the scratch course {root}")
    grade_class(course, Request(is_own_code=True), console)
    console.print(f"Open the report in a browser: {(course.results / 'report.html').as_uri()}")
    advice = "Formgrader and `autograder export` work in that folder. Delete it when done."
    console.print(with_assignment(course, advice))
