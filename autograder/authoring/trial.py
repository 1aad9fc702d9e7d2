"""Gathers what `build` warns of, including what a class would meet when it is graded."""

from collections.abc import Iterator

from autograder.authoring.generated import secret_warnings
from autograder.authoring.packages import package_warnings
from autograder.authoring.slips import warnings_for
from autograder.gradebook.settings import private_paths
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course


def all_warnings(course: Course) -> Iterator[str]:
    yield from package_warnings(course)
    yield from warnings_for(course)
    yield from secret_warnings(course)
    with Sandbox(course, private_paths(course, course.nbgrader_config())) as sandbox:
        for name in course.masters:
            yield from map(str, sandbox.trial(name).warnings(name))
