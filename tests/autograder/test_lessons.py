import pytest

from autograder.masters.lessons import read_lessons
from evalcourse.course import Course
from tests.autograder.authoring.helpers import LESSON, own_course


@pytest.mark.parametrize(
    ("name", "matters"), [("data/rates/levels.toml", True), ("hidden/rates/share.toml", False)]
)
def test_changed_data_makes_grading_due_and_changed_audit_data_does_not(tmp_path, name, matters):
    path = own_course(tmp_path) / name
    before = read_lessons(Course(tmp_path))[LESSON].checks
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("format = 1", "utf-8")
    assert (read_lessons(Course(tmp_path))[LESSON].checks != before) == matters
