"""Defines `autograder gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import Assignment
from evalcourse.course import Course
from evalcourse.errors import CourseError


def command(
    out: Annotated[Path | None, typer.Option(help="Default: <assignment>-gradescope.zip")] = None,
    assignment: Assignment = None,
    minutes: Annotated[int, typer.Option(min=1, help="The timeout set in Gradescope.")] = 10,
) -> None:
    """Write the autograder zip for Gradescope. It holds the answers: never hand it out."""
    from autograder.authoring.packages import package_warnings
    from autograder.gradescope.archive import write_archive
    from autograder.masters.lessons import read_lessons
    from autograder.reports.render import Heading
    from autograder.results import number

    course = Course.here(assignment)
    heading = Heading(course.assignment, read_lessons(course))
    if not heading.auto_max:
        raise CourseError(
            f"{course.assignment} has no test cell with points for Gradescope to run."
        )
    out = out or Path(f"{course.assignment}-gradescope.zip")
    write_archive(course, out, minutes)
    print(f"Wrote {out}. It holds the answers, so upload it to Gradescope and nowhere else.")
    print(f"Set the assignment's autograder points to {number(heading.auto_max)}.")
    if by_hand := heading.max_score - heading.auto_max:
        print(f"Enable manual grading for the other {number(by_hand)} points.")
    most = max(course.limits(f"{course.assignment}/{name}").memory_mb for name in course.masters)
    gigabytes = most / 1024 + 1  # the grader needs some too
    print(f"Give the container at least {gigabytes:.2g} GB of memory and {minutes} minutes.")
    print("Gradescope itself was not tried, so test with a student account first.")
    for warning in package_warnings(course):
        print(f"Warning: {warning}")
