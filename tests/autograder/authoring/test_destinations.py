"""A command replaces its own earlier zip, and no other file."""

import pytest

from autograder.authoring.bundle import write_bundle
from autograder.gradescope.archive import write_archive
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.authoring.helpers import own_course
from tests.autograder.downloads import zipped
from tests.courses import enter_course


@pytest.mark.parametrize("write", [write_bundle, write_archive])
@pytest.mark.parametrize("data", [zipped({"ann/01.ipynb": b"{}"}), b"text"], ids=["zip", "text"])
def test_another_file_is_kept(write, data, tmp_path):
    (out := tmp_path / "download.zip").write_bytes(data)
    with pytest.raises(CourseError, match="download.zip exists"):
        write(Course(own_course(tmp_path / "course")), out)
    assert out.read_bytes() == data


@pytest.mark.exhaustive
def test_a_command_can_be_repeated_but_the_answers_never_replace_the_students_zip(tmp_path):
    course = Course(enter_course(own_course(tmp_path / "course")))
    for _ in range(2):
        write_bundle(course, tmp_path / "students.zip")
        write_archive(course, tmp_path / "answers.zip")
    with pytest.raises(CourseError, match="students.zip exists"):
        write_archive(course, tmp_path / "students.zip")
