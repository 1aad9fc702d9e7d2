"""A gradebook in format 2 (commit 5a0c961) opens whole, and grading goes on from where it stood.

`v2_gradebook.zip` was written by that commit and is never made again. It holds a course of two
small lessons, a Canvas download, and a class of made-up students who are named after their state.
"""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from autograder.grading.adjusting import Correction, adjust
from autograder.grading.publishing import refresh
from autograder.masters.lessons import read_lessons
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.downloads import write_folder
from tests.autograder.grading.helpers import export, feedback, grade, gradebook, grades, report
from tests.evalcourse.notebook.helpers import solved_files

TWO = "02_twice.ipynb"


@pytest.fixture
def root(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("v2_gradebook.zip")) as archive:
        archive.extractall(tmp_path / "course")
    return tmp_path / "course"


def standing(root, student):
    return grades(root)[student]["status"], grades(root)[student]["auto_score"]


def test_every_score_status_and_note_is_as_it_was(root):
    before = grades(root)
    refresh(Course(root), print)
    assert len(before) == 13 and grades(root) == before
    assert "written on an earlier version" in feedback(root, "commentedsample_102")
    assert "An earlier submission had 02_twice" in feedback(root, "shrunksample_103")
    assert "timestamp.txt" not in feedback(root, "undated")
    report = (root / "results/harness/report.html").read_text("utf-8")
    assert "stray.txt" in report
    assert "UTC: 02_twice (merged)" in report.partition("Resubmitted")[2].partition("Score mov")[0]
    assert "UTC: 3 → 6 (02_twice, as the submission changed" in report.partition("Score moved")[2]
    with pytest.raises(CourseError, match="interrupted: Grading was interrupted"):
        export(root, "canvas", auto_only=True)


def test_merged_work_and_a_review_outlast_grading_the_download_again(root):
    students = ["mergedsample_101", "reviewedsample_106", "renamedsample_110"]
    before = grades(root)
    assert "Score moved" not in grade(root, root / "class.zip", students=students, force=True)
    for student in students:
        assert standing(root, student) == (before[student]["status"], before[student]["auto_score"])
    others = before.keys() - students
    assert all(grades(root)[student] == before[student] for student in others)
    grade(root, root / "class.zip", students=students[:1], merge=False)
    assert standing(root, students[0]) == ("graded", "3")


def test_a_merge_settles_the_doubts_about_its_lesson_and_no_others(root):
    students = ["shrunksample_103", "unreadablesample_105", "emptiedsample_104"]
    files = {f"{student}/{TWO}": solved_files()[TWO] for student in students}
    grade(root, write_folder(root / "mail", files), merge=True)
    assert [standing(root, student) for student in students] == [
        *[("graded", "6")] * 2,
        ("needs_review", "3"),
    ]
    notes = grades(root)["emptiedsample_104"]["notes"]
    assert "answers in 01_double" in notes
    assert "answers in 02_twice" not in notes and "wrong file" not in notes


def test_an_old_comment_is_current_again_once_its_answer_is_back(root):
    grade(root, root / "class.zip", students=["commentedsample_102"])
    page = feedback(root, "commentedsample_102")
    assert "That triples." in page and "earlier version" not in page


def test_an_adjustment_and_an_extension_leave_the_rest_as_it_was(root):
    before, student = grades(root), "mergedsample_101"
    course = Course(root)
    place = next(f"{name}/{max(each.points)}" for name, each in read_lessons(course).items())
    with gradebook(root) as book:  # as `--due` and `--extension` stored them
        book.update_or_create_assignment("harness", duedate="2099-01-01 00:00:00 UTC")
        book.grant_extension("harness", student, days=1)
    (root / "extensions.csv").write_text(f"Student,Assignment,Extra\n{student},harness,2", "utf-8")
    adjust(course, Correction(student, place, "0", "Appeal", "Kim"), print)
    assert grades(root)[student]["score"] != before[student]["score"]
    assert "extension of 2 days" in feedback(root, student)
    (root / "extensions.csv").unlink()
    adjust(course, Correction(student, place, "", "", "Kim"), print)
    assert "extension of 1 day" in feedback(root, student)
    before[student]["notes"] = grades(root)[student]["notes"]
    assert grades(root) == before and "(merged)" in report(root)


def test_a_later_format_is_refused(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
        db.execute("UPDATE autograder_state SET data = json_set(data, '$.format', 99)")
    with pytest.raises(CourseError, match="newer autograder"):
        refresh(Course(root), print)
