"""Chooses the package versions that the bundle and the Gradescope zip install."""

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.packages import course_requirements, with_dependencies
from autograder.course import SHIPPED
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalharness.textfiles import decode_text

CONSTRAINTS_FILE = "constraints.txt"


def constraints_for(course: Course) -> list[Requirement]:
    """Gives the course's own file, or else the tested one, if the course's packages can meet it."""
    own = course.root / CONSTRAINTS_FILE
    path = own if own.is_file() else SHIPPED / CONSTRAINTS_FILE
    try:
        text = decode_text(path.read_bytes())[0]
        lines = (line.partition("#")[0].strip() for line in text.splitlines())
        constraints = [Requirement(line) for line in lines if line]
    except ValueError as error:
        raise CourseError(f"{path} must list versions, as in pandas==2.2.3. {error}") from error
    pinned = {
        canonicalize_name(each.name): clause.version
        for each in constraints
        for clause in each.specifier
        if clause.operator == "==" and "*" not in clause.version
        if not each.marker or each.marker.evaluate()
    }
    for needed in with_dependencies(course_requirements(course)):
        version = pinned.get(canonicalize_name(needed.name))
        if version and not needed.specifier.contains(version, prereleases=True):
            raise CourseError(
                f"The course's packages need {needed}, but {path} has version {version}, so nobody "
                f"could install them. Write the versions that you want in {own}, or leave that "
                "file empty to get the newest."
            )
    return constraints


def as_lines(requirements: list[Requirement]) -> str:
    return "".join(f"{each}\n" for each in requirements)
