"""The project works outside its checkout, from a wheel and from a git URL."""

import shutil
import sys

import pytest

from tests.helpers import CORE, ROOT, save, solved
from tests.installed import call, install

FOLDERS = (
    "autograder",
    "evalcourse",
    "evalharness",
    "checks",
    "data",
    "hidden",
    "notebooks",
    "source",
)
FILES = (
    "pyproject.toml",
    "constraints.txt",
    "course.toml",
    "README.md",
    "nbgrader_config.py",
    "start.py",
    ".gitignore",
)


def from_wheel(folder):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name)
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        call("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", [from_wheel, from_git])
@pytest.mark.exhaustive
def test_every_user_can_work_from_an_installed_copy(origin, tmp_path):
    scripts = install(tmp_path / "env", origin(tmp_path / "origin"))
    where = call(
        scripts / "python", "-c", "import evalcourse as e; print(e.__file__)", cwd=tmp_path
    )
    assert where.startswith(str(tmp_path / "env"))

    call(scripts / "evalcourse", "start", "--no-open", cwd=tmp_path)
    save(tmp_path / "work" / "harness", {CORE[2]: solved(CORE[2])})
    assert "all 12 rules pass" in call(scripts / "evalcourse", "status", cwd=tmp_path)
    assert "test double" in call(scripts / "evalharness", "run", cwd=tmp_path)

    call(scripts / "autograder", "init", "course", cwd=tmp_path)
    lesson = tmp_path / "course" / "notebooks" / "harness" / "01_cases.ipynb"
    lesson.unlink()
    call(scripts / "autograder", "build", cwd=tmp_path / "course")
    assert lesson.read_bytes() == (ROOT / "notebooks/harness/01_cases.ipynb").read_bytes()
