"""A second run grades only what changed, and loses nothing."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from evalcourse.errors import CourseError
from tests.autograder.grading.helpers import (
    SCORING,
    added_test,
    editing_master,
    export,
    feedback,
    grade,
    gradebook,
    grades,
    hand_in,
    mark_by_hand,
    work,
)
from tests.helpers import cell_of

pytestmark = pytest.mark.xdist_group("small-course")


def test_the_sheet(root):
    rows = grades(root)
    assert list(rows["ada"]) == [
        *("student_id", "name", "status", "auto_score", "auto_max", "score", "max_score"),
        *(SCORING, "notes"),
    ]
    assert list(rows["ada"].values())[2:8] == ["graded", "20", "20", "20", "25", "20"]
    assert 0 < float(rows["ben"]["score"]) < 20
    assert list(rows["cy"].values())[2:8] == ["missing", "", "20", "", "25", ""]


def test_only_a_written_answer_that_was_given_waits_for_marking(root):
    with gradebook(root) as book:
        assert book.find_submission("harness", "ada").needs_manual_grade
        assert not book.find_submission("harness", "ben").needs_manual_grade
        assert book.find_comment("why", SCORING, "harness", "ben").comment == "No response."


def test_an_unchanged_run_grades_nobody_and_shows_manual_scores(root):
    mark_by_hand(root, "ada", "why", 4, "Good <b>point</b>.")
    shutil.rmtree(root / "results")
    assert "Graded 0 now; 3 unchanged" in grade(root)
    assert (grades(root)["ada"]["score"], grades(root)["ada"]["auto_score"]) == ("24", "20")
    assert "Good &lt;b&gt;point&lt;/b&gt;." in feedback(root, "ada")


def test_a_manual_score_survives_and_is_flagged_only_if_its_answer_changed(root):
    mark_by_hand(root, "ada", "why", 4, "Kept.")
    mark_by_hand(root, "ben", "why", 1)
    before = grades(root)["ben"]["auto_score"]
    hand_in(root, "ada", work(written="Another answer."))
    hand_in(root, "ben", work(written=""))
    printed = grade(root)
    assert "Graded 2 now; 1 unchanged" in printed
    assert f"Score moved for ben: {int(before) + 1} -> 21" in printed
    assert re.search(r"the submission changed: test_\w+ 0 -> \d", printed)
    assert "moved for ada" not in printed
    rows = grades(root)
    assert (rows["ada"]["status"], rows["ada"]["score"]) == ("needs_review", "24")
    assert "changed after your manual score for why" in rows["ada"]["notes"]
    assert "Kept." in feedback(root, "ada")
    assert rows["ben"]["status"] == "graded"

    mark_by_hand(root, "ada", "why", 4)
    grade(root)
    assert grades(root)["ada"]["status"] == "graded"


def test_new_tests_and_points_count_at_once_and_the_rest_is_not_exported_stale(root):
    mark_by_hand(root, "ada", "why", 4)
    with editing_master(root) as master:
        master["cells"].append(added_test("extra", "assert score_response('{', 'vraag')['error']"))
        cell_of(master, "why")["metadata"]["nbgrader"]["points"] = 7
    printed = grade(root, students=["ada"])
    assert "Score moved for ada: 24 -> 27" in printed
    assert "the checks changed: extra none -> 3" in printed
    rows = grades(root)
    assert list(rows["ada"].values())[2:7] == ["repaired", "23", "23", "27", "30"]
    assert rows["ben"]["status"] == "needs_review"
    with gradebook(root) as book:
        assert book.find_assignment("harness").max_score == 30
    with pytest.raises(CourseError, match="ben: The tests or points of 02_scoring changed"):
        export(root, "canvas", auto_only=True)


def test_a_change_of_prose_regrades_nobody(root):
    with editing_master(root) as master:
        master["cells"][0]["source"] += "\n\nA clearer sentence."
    assert "Graded 0 now" in grade(root)


def test_a_cell_with_manual_scores_is_not_dropped(root):
    mark_by_hand(root, "ada", "why", 4)
    with editing_master(root) as master:
        master["cells"].remove(cell_of(master, "why"))
    with pytest.raises(CourseError, match="no longer has the cell why"):
        grade(root)
    with gradebook(root) as book:
        assert book.find_submission("harness", "ada").score == 24

    mark_by_hand(root, "ada", "why", None)
    grade(root, students=["ada"])
    assert grades(root)["ada"]["max_score"] == "20"


def test_a_broken_check_is_nobodys_zero(root):
    with editing_master(root) as master:
        master["cells"].append(added_test("broken", "this is not Python"))
    grade(root, students=["ada"])
    row = grades(root)["ada"]
    assert (row["status"], row["auto_score"]) == ("needs_review", "20")
    assert "could not decide broken" in row["notes"]
    with gradebook(root) as book:
        undecided = book.find_grade("broken", SCORING, "harness", "ada")
        assert (undecided.auto_score, undecided.needs_manual_grade) == (None, True)


def test_lost_work_is_noticed_and_lost_files_are_made_again(root):
    (root / "submitted/ada/harness" / f"{SCORING}.ipynb").unlink()
    shutil.rmtree(root / "autograded" / "ben")
    hand_in(root, "cy", b'{"cells": [')
    grade(root)
    rows = grades(root)
    assert (rows["ada"]["status"], rows["ada"]["score"]) == ("needs_review", "")
    assert "An earlier submission had 02_scoring" in rows["ada"]["notes"]
    assert (rows["cy"]["status"], rows["cy"]["score"]) == ("needs_review", "")
    for student in ("ben", "cy"):  # cy's is blank, so that Formgrader can take a manual score
        assert (root / "autograded" / student / "harness" / f"{SCORING}.ipynb").is_file()


def test_a_notebook_that_another_program_graded_does_not_vanish_unnoticed(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
        db.execute("DROP TABLE autograder_state")  # the gradebook is now as nbgrader leaves it
    (root / "submitted/ada/harness" / f"{SCORING}.ipynb").unlink()
    hand_in(root, "ben", work(written=""))
    assert "02_scoring, as plain nbgrader graded it before" in grade(root)
    rows = grades(root)
    assert (rows["ada"]["status"], rows["ben"]["status"]) == ("needs_review", "graded")
    assert "An earlier submission had 02_scoring" in rows["ada"]["notes"]


def test_text_that_is_no_valid_unicode_is_stored_and_read_back(root):
    hand_in(root, "ada", work("\nraise ValueError('odd ' + chr(0xD800))"))
    grade(root)
    assert "Graded 0 now" in grade(root)
    assert grades(root)["ada"]["auto_score"] == "20" and "odd" in grades(root)["ada"]["notes"]


@pytest.mark.exhaustive
def test_an_old_download_after_a_new_one_is_noticed(root):
    statuses = []
    for code in ("wrong", "right", "wrong", "right"):
        hand_in(root, "dee", work(code, written=""))
        grade(root)
        statuses.append(grades(root)["dee"]["status"])
    assert statuses == ["graded", "graded", "needs_review", "graded"]


@pytest.mark.exhaustive
def test_untouched_notebooks_are_remarked_and_do_not_silently_replace_answers(root):
    blank = work("blank", written="")
    hand_in(root, "ben", blank, "2026-03-03 18:00:00 UTC")
    hand_in(root, "cy", blank)
    grade(root)
    rows = grades(root)
    assert (rows["cy"]["status"], rows["cy"]["score"]) == ("graded", "0")
    assert "wrong file?" in rows["cy"]["notes"]
    assert "had answers in 02_scoring" in rows["ben"]["notes"]

    hand_in(root, "ben", blank + b"\n")  # other bytes, the same notebook
    grade(root)
    assert grades(root)["ben"]["status"] == "needs_review"


def test_an_unknown_student_gets_a_suggestion(root):
    with pytest.raises(CourseError, match="no student 'Ada'.*Did you mean 'ada'"):
        grade(root, students=["Ada"])
