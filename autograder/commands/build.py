"""`autograder build`."""

import os

from autograder.course import Course
from autograder.options import Assignment
from evalcourse.resources import DATA, DEFAULT_ASSIGNMENT


def command(assignment: Assignment = DEFAULT_ASSIGNMENT) -> None:
    """Release source/ to notebooks/, and register it in the gradebook."""
    from autograder.release import build

    course = Course.here(assignment)
    built = build(course)
    print(f"Built {len(built.files)} files in {course.release}, and updated the gradebook.")
    for backup in built.backups:
        print(f"Somebody had run the old copy of a notebook. It is kept as {backup}.")
    for stray in built.strays:
        print(f"{stray} is not in source/. It was left as it is, and is not handed out.")
    if DATA.parent == course.root.resolve():  # an installed package's data is not ours to change
        _refresh_stand_ins(course)


def _refresh_stand_ins(course: Course) -> None:
    from autograder.reference import Reference
    from autograder.stand_ins import record_stand_ins
    from evalcourse.stand_ins import RECORDINGS
    from evalharness.textfiles import write_atomically

    os.environ["MPLBACKEND"] = "agg"
    RECORDINGS.mkdir(exist_ok=True)
    for name, data in record_stand_ins(Reference(course.root)).items():
        write_atomically(RECORDINGS / name, data)
