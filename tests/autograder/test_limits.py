import zipfile

import nbformat
import pytest

from autograder.gradescope.archive import write_archive
from autograder.masters.lessons import read_lessons
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.settings import Limits

OVERRIDES = """
[limits]
seconds = 2.5
[limits.ps1]
seconds = 10
memory_mb = 512
[limits."ps1/b"]
memory_mb = 2048
"""


def course_with(root, settings=None, config=""):
    for name in ("ps1/a", "ps1/b", "ps2/a"):
        path = root / "source" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(nbformat.v4.new_notebook(), path)
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}\n", "utf-8")
    if settings is not None:
        (root / "course.toml").write_text(settings, "utf-8")
    return Course(root, "ps1")


def test_the_narrowest_limit_wins(tmp_path):
    course = course_with(tmp_path, OVERRIDES, "c.Execute.timeout = 99")
    assert course.limits("ps2/a") == Limits(2.5, 1024)
    assert course.limits("ps1/a") == Limits(10, 512)
    assert course.limits("ps1/b") == Limits(10, 2048)


@pytest.mark.parametrize(
    ("config", "seconds"),
    [
        ("", 30),
        ("c.Execute.timeout = 90", 90),
        ("c.ExecutePreprocessor.timeout = 60", 60),
        ("c.Execute.timeout = 90; c.ExecutePreprocessor.timeout = 60", 90),
        ("c.Execute.timeout = None", 3600),
        ("c.ExecutePreprocessor.timeout = -1", 3600),
    ],
)
def test_a_plain_course_has_nbgraders_time_limit(tmp_path, config, seconds):
    assert course_with(tmp_path, config=config).limits("ps1/a") == Limits(seconds, 1024)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("limits = 3", r"write \[limits\] on a line"),
        ("[limits]\nseconds = 0", "seconds must be a number above 0"),
        ("[limits]\nseconds = inf", "seconds must be a number above 0"),
        ("[limits]\nseconds = true", "seconds must be a number above 0"),
        ('[limits.ps1]\nseconds = "3"', r"ps1.*seconds must be a number"),
        ("[limits]\nmemory_mb = 2", "memory_mb must be a whole number"),
        ("[limits]\nminutes = 2", "no limit 'minutes'"),
        ('[limits]\nname = "Mine"', r"other settings go above \[limits\]"),
        ("[limits.ps1.a]\nseconds = 2", "<assignment>/<notebook>"),
        ("[limits.ps3]\nseconds = 2", "ps3.*names no assignment or notebook.*ps1/a"),
        ('[limits."ps1/a.ipynb"]\nseconds = 2', "names no assignment or notebook"),
    ],
)
def test_a_bad_limit_is_named(tmp_path, settings, said):
    with pytest.raises(CourseError, match=said):
        course_with(tmp_path, settings).limits("ps1/a")


def test_a_changed_limit_makes_only_its_notebook_due_for_grading(tmp_path):
    before = read_lessons(course_with(tmp_path, ""))
    after = read_lessons(course_with(tmp_path, '[limits."ps1/b"]\nseconds = 5'))
    assert [name for name in before if before[name].checks != after[name].checks] == ["b"]


def test_the_gradescope_zip_has_the_limits_without_nbgraders_file(tmp_path):
    course = course_with(tmp_path / "c", '[limits."ps1/b"]\nseconds = 5', "c.Execute.timeout = 90")
    write_archive(course, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        archive.extractall(tmp_path / "out")
    packed = Course(tmp_path / "out" / "course", "ps1")
    assert [packed.limits(name).seconds for name in ("ps1/a", "ps1/b")] == [90, 5]
