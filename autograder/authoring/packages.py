"""Lists the packages that students get, and warns if the lessons need others."""

import ast
import re
from collections.abc import Iterator
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.code import parse
from evalcourse.notebook.regions import released
from evalcourse.settings import SETTINGS_FILE
from evalharness.providers.sdks import SDKS
from evalharness.textfiles import decode_text

_FOR_INSTRUCTORS = {"nbgrader", "py-landlock", "pyseccomp", "sqlalchemy"}
_ONLY_IF_IMPORTED = {"scipy", *SDKS}  # they are large, and each is imported by its own name


def engine_requirements(without: set[str]) -> list[Requirement]:
    """Lists the dependencies that pyproject.toml states, without the extras."""
    ours = [Requirement(text) for text in metadata.requires("evalcourse") or []]
    return [each for each in ours if each.name not in without and "extra" not in str(each.marker)]


def student_requirements(course: Course) -> list[Requirement]:
    lessons = (Course(course.root, assignment) for assignment in course.assignments)
    unused = _ONLY_IF_IMPORTED.difference(*map(_imported_modules, lessons))
    return engine_requirements(without=_FOR_INSTRUCTORS | unused) + course_requirements(course)


def package_warnings(course: Course) -> Iterator[str]:
    requirements = course_requirements(course)
    for needed in (each for each in requirements if not each.marker or each.marker.evaluate()):
        installed = next(iter(metadata.distributions(name=needed.name)), None)
        if not (installed and needed.specifier.contains(installed.version, prereleases=True)):
            yield f"Grading needs {needed} too. Install it here: pip install '{needed}'"
    for module in _modules_students_lack(course):
        yield f"The lessons import {module}. Add its package to `packages` in {SETTINGS_FILE}."
    if (path := course.root / "requirements.txt").is_file():
        # It is not handed out as it is, since it may name this package, which holds the answers.
        listed = re.findall(r"(?m)^ *(\w[\w.-]*)(?![\w.+:/-])", decode_text(path.read_bytes())[0])
        known = {"evalcourse", *(each.name.casefold() for each in requirements)}
        if names := [name for name in listed if name.casefold() not in known]:
            yield (
                f"requirements.txt lists {', '.join(names)}, but students do not get that file. "
                f"Put what they need under `packages` in {SETTINGS_FILE}."
            )


def course_requirements(course: Course) -> list[Requirement]:
    try:
        return [Requirement(text) for text in course.settings.packages]
    except InvalidRequirement as error:
        raise CourseError(f"A package in {SETTINGS_FILE} is not as pip takes it: {error}") from None


def with_dependencies(requirements: list[Requirement]) -> Iterator[Requirement]:
    """Yields the requirements that apply here, and those of their installed versions."""
    waiting, seen = list(requirements), set()
    while waiting:
        needed = waiting.pop()
        if needed not in seen and (not needed.marker or needed.marker.evaluate({"extra": ""})):
            seen.add(needed)
            yield needed
            for found in metadata.distributions(name=needed.name):
                waiting += map(Requirement, found.requires or [])


def _modules_students_lack(course: Course) -> list[str]:
    names = (each.name for each in with_dependencies(student_requirements(course)))
    installed = {*map(canonicalize_name, ("evalcourse", *names))}
    owners = metadata.packages_distributions()
    return sorted(
        module
        for module in _imported_modules(course) & owners.keys()
        if installed.isdisjoint(map(canonicalize_name, owners[module]))
    )


def _imported_modules(course: Course) -> set[str]:
    cells = [cell for master in course.masters.values() for cell in master["cells"]]
    sources = [released(cell) for cell in cells if cell["cell_type"] == "code"]
    checks = (course.root / "checks" / course.assignment).rglob("*.py")
    sources += [decode_text(path.read_bytes())[0] for path in checks]
    modules = set()
    for node in (node for tree in filter(None, map(parse, sources)) for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module.partition(".")[0])
    return modules
