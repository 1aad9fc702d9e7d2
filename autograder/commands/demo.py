"""`autograder demo`."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from autograder.course import Course, is_course
from autograder.errors import CourseError
from autograder.options import Assignment
from evalcourse.resources import DEFAULT_ASSIGNMENT


def command(
    assignment: Assignment = DEFAULT_ASSIGNMENT,
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 24,
    out: Annotated[
        Path | None,
        typer.Option(
            help="An empty folder for the scratch course.", show_default="a temporary one"
        ),
    ] = None,
) -> None:
    """Grade a synthetic class in a scratch course, to see the results. No real data is touched."""
    from autograder._synthetic import SyntheticClass
    from autograder.course import SHIPPED
    from autograder.grading._run import Request, grade_class, plain_console
    from autograder.grading._settings import SYNTHETIC_LABEL
    from autograder.new_course import create

    model = Course.here(assignment) if is_course(Path.cwd()) else Course(SHIPPED, assignment)
    if assignment not in model.assignments:
        known = ", ".join(model.assignments)
        raise CourseError(f"The course has no assignment {assignment!r}. It has: {known}.")
    root = (out or Path(tempfile.mkdtemp(prefix="autograder-demo-"))).resolve()
    if root.is_relative_to((model.root / "source").resolve()):
        raise CourseError("--out must lie outside source/.")
    create(root)
    shutil.rmtree(root / "source")
    shutil.copytree(model.root / "source", root / "source", copy_function=shutil.copyfile)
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

    course, console = Course(root, assignment), plain_console()
    SyntheticClass(model).write(root / "submitted", students, damaged=True)
    console.print(f"Made a synthetic class of {students} in the scratch course {root}")
    grade_class(course, Request(), console)
    console.print(f"Open the report in a browser: {(course.results / 'report.html').as_uri()}")
    console.print("Formgrader and `autograder export` work in that folder. Delete it when done.")
