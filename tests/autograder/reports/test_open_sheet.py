"""On Windows, a file that Excel has open cannot be replaced."""

from pathlib import Path

import pytest

from autograder.grading.publishing import refresh
from evalcourse.course import Course
from tests.autograder.grading.helpers import grade, grades, hand_in, small_course, work
from tests.courses import enter_course


@pytest.mark.exhaustive
def test_an_open_grade_sheet_does_not_end_the_run(tmp_path, monkeypatch):
    small_course(tmp_path)
    hand_in(tmp_path, "ada", work())
    sheet = tmp_path / "results/harness/grades.csv"
    sheet.parent.mkdir(parents=True)
    sheet.write_bytes(b"old")
    replace = Path.replace

    def refusing(path, target):
        if target == sheet:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refusing)
        said, on_opening = grade(tmp_path), []
        refresh(Course(enter_course(tmp_path)), on_opening.append)
    assert "still holds the OLD grades" in on_opening[-1]
    spare = sheet.with_name("grades-new.csv")
    assert "still holds the OLD grades" in said and f"Grades:   {spare}" in said
    assert sheet.read_bytes() == b"old" and b"ada" in spare.read_bytes()

    assert "OLD" not in grade(tmp_path)
    assert grades(tmp_path)["ada"]["auto_score"] == "20" and not spare.exists()
