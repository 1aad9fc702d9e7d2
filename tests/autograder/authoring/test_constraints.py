import tomllib
import zipfile
from importlib import metadata
from itertools import product

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.constraints import constraints_for
from autograder.gradescope.archive import write_archive
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.authoring.helpers import own_course
from tests.helpers import ROOT

PYTHONS = ["3.11.0", "3.11.9", "3.12.0", "3.13.0", "3.14.0", "3.15.0"]
SYSTEMS = [
    ("linux", "x86_64", "posix"),
    ("darwin", "x86_64", "posix"),
    ("darwin", "arm64", "posix"),
    ("win32", "AMD64", "nt"),
    ("win32", "ARM64", "nt"),
]


def applying(requirements, python, system):
    environment = dict(zip(("sys_platform", "platform_machine", "os_name"), system, strict=True))
    environment |= {"python_full_version": python, "python_version": python.rpartition(".")[0]}
    return [each for each in requirements if not each.marker or each.marker.evaluate(environment)]


def test_every_supported_computer_gets_one_allowed_version_of_each_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = [*map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"])]
    constraints = constraints_for(Course(ROOT))
    for computer in product(PYTHONS, SYSTEMS):
        pins = applying(constraints, *computer)
        versions = {canonicalize_name(pin.name): str(pin.specifier)[2:] for pin in pins}
        assert len(versions) == len(pins)
        for each in applying(needed, *computer):
            assert each.specifier.contains(versions[canonicalize_name(each.name)]), computer
    assert not applying(constraints, "3.16.0", SYSTEMS[0])
    assert "://" not in (ROOT / "constraints.txt").read_text("utf-8")


def course_needing(root, package):
    (own_course(root) / "course.toml").write_text(f"packages = [{package!r}]", "utf-8")
    return Course(root)


def test_a_package_that_cannot_be_installed_is_refused_until_the_course_has_its_own_file(tmp_path):
    course = course_needing(tmp_path, "NumPy<2.1")
    with pytest.raises(CourseError, match="need NumPy<2.1, but .* Write the versions"):
        constraints_for(course)
    (tmp_path / "constraints.txt").write_text("# ours\r\nnumpy==2.0.2  # old\r\n", "utf-16")
    assert constraints_for(course) == [Requirement("numpy==2.0.2")]


def test_a_conflict_with_what_a_package_needs_is_found(tmp_path):
    course = course_needing(tmp_path, "pandas")
    (tmp_path / "constraints.txt").write_text("numpy==1.0", "utf-8")
    with pytest.raises(CourseError, match="need numpy>=.* has version 1.0"):
        constraints_for(course)


def test_a_line_that_is_no_version_is_named(tmp_path):
    course = course_needing(tmp_path, "pandas")
    (tmp_path / "constraints.txt").write_text("-e .", "utf-8")
    with pytest.raises(CourseError, match="constraints.txt must list versions"):
        constraints_for(course)


def test_gradescope_gets_the_constraints_and_the_installed_version_of_the_rest(tmp_path):
    course = course_needing(tmp_path, "pandas")
    (tmp_path / "constraints.txt").write_text("rich==14.0.0", "utf-8")
    write_archive(course, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.read("constraints.txt") == b"rich==14.0.0\n"
        wanted = archive.read("requirements.txt").decode().splitlines()
    assert f"pandas=={metadata.version('pandas')}" in wanted
