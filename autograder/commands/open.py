"""Defines `autograder open`."""

import webbrowser

from autograder.commands import Assignment
from autograder.printed import printer
from evalcourse.course import Course


def command(assignment: Assignment = None) -> None:
    """Bring the class report up to date with the gradebook, and open it in your browser."""
    from autograder.grading.publishing import refresh

    course = Course.here(assignment)
    address = refresh(course, printer(course)).as_uri()
    print(f"Report: {address}")
    if not webbrowser.open(address):
        print(
            f"No browser could be started here. On a server, download all of {course.results}, "
            "and open report.html on your own computer."
        )
