"""Writes the zip for students, from a list of what they may have."""

import io
import json
import zipfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from unicodedata import normalize

from jinja2 import Template

import evalcourse
import evalharness
from autograder.authoring.constraints import CONSTRAINTS_FILE, as_lines, constraints_for
from autograder.authoring.destinations import require_place_for_zip
from autograder.authoring.generated import refuse_foreign_data
from autograder.authoring.leaks import find_leaks
from autograder.authoring.new_course import TEMPLATES
from autograder.authoring.packages import student_requirements
from autograder.authoring.release import fresh_release
from autograder.authoring.slips import refuse_slips
from autograder.course import SHIPPED, files_in
from autograder.masters.handout import needed_files, with_prerequisites
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE
from evalharness.datasets.cases import DEFAULT_SUITE
from evalharness.providers.sdks import SDKS
from evalharness.textfiles import write_atomically

_SIGNATURE = b"Made by autograder bundle"
_PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.25"]
build-backend = "hatchling.build"

[project]
name = "evalcourse"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}
optional-dependencies.providers = {providers}

[project.scripts]
evalcourse = "evalcourse.cli:main"
evalharness = "evalharness.cli:main"

[tool.hatch.build.targets.wheel]
only-include = ["evalcourse", "evalharness", "checks", "data", "notebooks"]
dev-mode-dirs = ["."]

[tool.hatch.build.targets.wheel.sources]
"checks" = "evalcourse/_shipped/checks"
"data" = "evalcourse/_shipped/data"
"notebooks" = "evalcourse/_shipped/notebooks"

[tool.hatch.build.targets.wheel.force-include]
"course.toml" = "evalcourse/_shipped/course.toml"
"data/suites" = "evalharness/_shipped/data/suites"
"""


def write_bundle(course: Course, out: Path) -> list[str]:
    """Returns the assignments in it: this one, and those whose functions it builds on."""
    require_place_for_zip(out, _SIGNATURE)
    files, assignments = student_files(course)
    files[CONSTRAINTS_FILE] = as_lines(constraints_for(course)).encode()
    # By this list, start.py knows what an older bundle in the same folder left behind.
    files["evalcourse/bundled.txt"] = normalize("NFC", "\n".join(sorted(files))).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name in sorted(files):
            archive.writestr(f"{course.settings.bundle_folder}/{name}", files[name])
    write_atomically(out, packed.getvalue())
    return assignments


def student_files(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """Gives all that students get, by path, and the assignments in it. It holds no answer."""
    refuse_foreign_data(course)
    assignments = with_prerequisites(course)
    files = {name: path.read_bytes() for name, path in needed_files(course, assignments).items()}
    files = _engine_files() | files | _made_files(course, assignments)
    for assignment in assignments:
        # Released afresh: notebooks/ may be stale, or hold somebody's answers.
        refuse_slips(Course(course.root, assignment))
        release = fresh_release(Course(course.root, assignment))
        files |= {f"notebooks/{assignment}/{name}": data for name, data in release.items()}
    refuse_leaks(files, course)
    return files, assignments


def refuse_leaks(files: dict[str, bytes], course: Course) -> None:
    if leaks := find_leaks(files, course.root):
        raise CourseError(
            "No bundle was written, because it would give answers away:\n  " + "\n  ".join(leaks)
        )


def _engine_files() -> dict[str, bytes]:
    files = {"start.py": SHIPPED / "start.py", f"data/suites/{DEFAULT_SUITE.name}": DEFAULT_SUITE}
    for package in (evalcourse, evalharness):
        found = files_in(Path(package.__path__[0]))
        files |= {f"{package.__name__}/{name}": path for name, path in found.items()}
    return {name: path.read_bytes() for name, path in files.items()}


def _made_files(course: Course, assignments: list[str]) -> dict[str, bytes]:
    settings = course.complete_settings
    if not settings.default_assignment:
        settings = replace(settings, default_assignment=assignments[0])
    others = [name for name in assignments if name != settings.default_assignment]
    readme = Template((TEMPLATES / "student_readme.md").read_text("utf-8"), trim_blocks=True)
    files = {
        "README.md": readme.render(settings=settings, others=others) + "\n",
        "requirements.txt": f"-c {CONSTRAINTS_FILE}\n-e .\n",
        "pyproject.toml": _student_pyproject(course),
        SETTINGS_FILE: settings.as_toml(),
    }
    return {name: text.encode() for name, text in files.items()}


def _student_pyproject(course: Course) -> str:
    installed = metadata.metadata("evalcourse")
    return _PYPROJECT.format(
        version=installed["Version"],
        python=installed["Requires-Python"],
        dependencies=json.dumps([*map(str, student_requirements(course))], indent=4),
        providers=json.dumps([*SDKS.values()]),
    )
