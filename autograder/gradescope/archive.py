"""Writes Gradescope's zip: two scripts, and the course with its engine and its answers."""

import io
import json
import shlex
import stat
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from jinja2 import Template
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import autograder
import evalcourse
import evalharness
from autograder.authoring.constraints import CONSTRAINTS_FILE, as_lines, constraints_for
from autograder.authoring.destinations import require_place_for_zip
from autograder.authoring.generated import refuse_foreign_data
from autograder.authoring.packages import course_requirements, engine_requirements
from autograder.authoring.slips import refuse_slips
from autograder.course import files_in
from autograder.gradebook.settings import private_paths
from autograder.gradescope.container import KEPT_BACK
from autograder.gradescope.results import UNFINISHED
from autograder.masters.secret import SECRET_FILE, own_secret
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.settings import SETTINGS_FILE
from evalharness.datasets.cases import DEFAULT_SUITE
from evalharness.textfiles import write_atomically

_TEMPLATES = Path(__file__).resolve().parent / "templates"
_SIGNATURE = b"Made by autograder gradescope"
_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_FOR_GRADING = {"jupyterlab", "nbgrader", "sqlalchemy"}
_HANDED_OUT = ("checks", "data", "notebooks", "source")


def write_archive(course: Course, out: Path, minutes: int = 10) -> None:
    require_place_for_zip(out, _SIGNATURE)
    if any(out.resolve().is_relative_to(course.root.resolve() / part) for part in _HANDED_OUT):
        raise CourseError(f"{out} would hold the answers, in a folder that students get.")
    refuse_slips(course)
    refuse_foreign_data(course)
    files = {f"course/{name}": path.read_bytes() for name, path in _copied_files(course).items()}
    files |= {name: text.encode() for name, text in _made_files(course, minutes).items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = _SIGNATURE
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored when Windows wrote the zip
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    write_atomically(out, packed.getvalue())


def _copied_files(course: Course) -> dict[str, Path]:
    """Every assignment goes along, since one may build on another's solutions and helpers."""
    folders = {p.__name__: Path(p.__path__[0]) for p in (autograder, evalcourse, evalharness)}
    folders |= {part: course.root / part for part in ("source", "data")}
    for name in course.assignments:
        folders |= {f"{part}/{name}": course.part(part, name) for part in ("checks", "hidden")}
    files = {f"data/suites/{DEFAULT_SUITE.name}": DEFAULT_SUITE}
    if own_secret(course.root):
        files[SECRET_FILE] = course.root / SECRET_FILE
    return files | {
        f"{target}/{name}": path
        for target, origin in folders.items()
        for name, path in files_in(origin).items()
    }


def _made_files(course: Course, minutes: int) -> dict[str, str]:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    seconds = 60 * minutes - 30
    values = {"python": python, "assignment": shlex.quote(course.assignment), "seconds": seconds}
    constraints = constraints_for(course)
    requirements = engine_requirements(without=_NOT_FOR_GRADING) + _own_packages(
        course, constraints
    )
    private = private_paths(course, course.nbgrader_config())
    kept_back = [p.relative_to(course.root) for p in private if p.is_relative_to(course.source)]
    return {
        **{
            name: Template((_TEMPLATES / name).read_text("utf-8")).render(values) + "\n"
            for name in _SCRIPTS
        },
        "requirements.txt": as_lines(requirements),
        CONSTRAINTS_FILE: as_lines(constraints),
        "unfinished.json": json.dumps(UNFINISHED),
        f"course/{KEPT_BACK}": json.dumps([path.as_posix() for path in kept_back]),
        f"course/{SETTINGS_FILE}": course.complete_settings.as_toml(),
        "course/nbgrader_config.py": "# This file marks the folder as a course.\n",
    }


def _own_packages(course: Course, constraints: list[Requirement]) -> list[Requirement]:
    """A package without a constraint gets the version installed here, for the same scores."""
    packages = course_requirements(course)
    constrained = {canonicalize_name(each.name) for each in constraints}
    for each in packages:
        installed = next(iter(metadata.distributions(name=each.name)), None)
        is_free = canonicalize_name(each.name) not in constrained and not each.url
        if installed and is_free and each.specifier.contains(installed.version):
            each.specifier &= f"=={installed.version.partition('+')[0]}"
    return packages
