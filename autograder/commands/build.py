"""Defines `autograder build`."""

from autograder.commands import Assignment
from autograder.printed import with_assignment
from evalcourse.course import Course


def command(assignment: Assignment = None) -> None:
    """Release source/ to notebooks/, register it in the gradebook, and warn of slips."""
    from autograder.authoring.release import build
    from autograder.authoring.trial import all_warnings

    course = Course.here(assignment)
    built = build(course)
    print(f"Built {len(built.files)} file(s) in {course.release}, and updated the gradebook.")
    if built.generated:
        print(f"Generated {len(built.generated)} file(s) in {built.generated[0].parent}.")
    for backup in built.backups:
        print(f"Somebody had run the old copy of a notebook. It is kept as {backup}.")
    for stray in built.strays:
        print(f"{stray} is not in source/. It was left as it is, and is not handed out.")
    for warning in all_warnings(course):
        print(with_assignment(course, f"Warning: {warning}"))
