"""Starts next year's course from this year's, without anything of this year's class."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.new_course import create
from autograder.masters.secret import create_secret
from evalcourse.course import NBGRADER_FILE, Course, is_instructors
from evalcourse.errors import CourseError

_SETTINGS = (NBGRADER_FILE, "constraints.txt", "autotests.yml")
_STEPS = ("source", "release", "submitted", "autograded", "feedback")


def carry_over(old: Path, new: Path) -> list[str]:
    """Copies the content and the settings, and returns what to tell the instructor."""
    old, new = old.resolve(), new.resolve()
    if not is_instructors(old):
        raise CourseError(f"--from {old} is not a course folder, with {NBGRADER_FILE} and source/.")
    earlier = _places(Course(old))
    create(new, like=old)
    for name in _SETTINGS:
        if (old / name).is_file():
            shutil.copyfile(old / name, new / name)
    create_secret(new)
    for generator in new.glob("hidden/*/generator.py"):
        if (generated := new / "data" / generator.parent.name / "generated").exists():
            shutil.rmtree(generated)
    left = [path.name for path in sorted(old.glob("[!._]*")) if not (new / path.name).exists()]
    left = [name for name in left if name != "notebooks" and old / name != new]
    remarks = [f"Not carried over: {', '.join(left)}."] if left else []
    return remarks + list(_separate(Course(new), earlier))


def _places(course: Course) -> dict[str, object]:
    return {
        name: value if name == "db_url" else (course.root / str(value)).resolve()
        for name, value in course.nbgrader_config().CourseDirectory.items()
    }


def _separate(course: Course, earlier: dict[str, object]) -> Iterator[str]:
    """A setting that names the same place in both courses would mix their classes."""
    own = {"root": str(course.root), "db_url": f"sqlite:///{course.root / 'gradebook.db'}"}
    own |= {f"{step}_directory": step.replace("release", "notebooks") for step in _STEPS}
    for name, place in _places(course).items():
        if name in own and place == earlier.get(name):
            line = f"c.CourseDirectory.{name} = {own[name]!r}"
            with (course.root / NBGRADER_FILE).open("a", encoding="utf-8") as file:
                file.write(f"\n{line}  # not shared with the earlier class\n")
            yield f"To keep the two classes apart, this was added to {NBGRADER_FILE}: {line}"
    if course_id := course.nbgrader_config().CourseDirectory.get("course_id"):
        yield (
            f"The course_id in {NBGRADER_FILE} is still {course_id!r}. Change it, or the exchange "
            "will hand you the earlier class's work."
        )
