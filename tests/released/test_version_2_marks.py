"""Sheets and marks of commit 5a0c961 open whole.

`v2_marks.zip` was written by that commit and its marking pages, and is never made again. Its
made-up students are named after what became of their marks. `late.csv` was not yet imported.
"""

import zipfile
from pathlib import Path

import pytest

from autograder.grading.publishing import refresh
from evalcourse.course import Course
from tests.autograder.grading.helpers import feedback, grades
from tests.autograder.marking.helpers import criteria_shown, settle, take_in


@pytest.fixture
def root(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("v2_marks.zip")) as archive:
        archive.extractall(tmp_path / "course")
    return tmp_path / "course"


def scores(root):
    return {student: row["score"] for student, row in grades(root).items()}


def test_marks_stay_and_marking_goes_on(root):
    before = grades(root)
    refresh(Course(root), print)
    assert grades(root) == before
    assert criteria_shown(root, "agreed") == ["2", "1"] and "Clear." in feedback(root, "agreed")

    assert "1 of 1" in settle(root, "b", "")
    assert criteria_shown(root, "open") == ["1.5", "0"] and "Thin, één." in feedback(root, "open")
    assert "Imported 1 mark" in take_in(root, *root.glob("*.csv"))
    assert scores(root) == {"agreed": "3", "open": "1.5", "standing": "4", "unsent": "2"}
    settle(root, "b", "", students=["standing"])
    assert scores(root)["standing"] == "2" and "Half." in feedback(root, "standing")
