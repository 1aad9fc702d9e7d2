"""Ada has 20 points and an unmarked answer. Ben's code is wrong, and he wrote nothing."""

import html
import re
import zipfile

import pytest
from typer.testing import CliRunner

from autograder.cli import make_app
from autograder.grading.publishing import refresh
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.accessibility import assert_accessible
from tests.autograder.downloads import Person, grades_in, roster
from tests.autograder.grading.helpers import (
    SCORING,
    configure,
    export,
    feedback,
    grade,
    gradebook,
    grades,
    hand_in,
    mark_by_hand,
    report,
    work,
)
from tests.autograder.marking.helpers import Page, hand_out, take_in

pytestmark = pytest.mark.xdist_group("small-course")
RESULT, WHY = f"{SCORING}/test_result", f"{SCORING}/why"
ROSTER = roster("canvas", [Person("ada", "", 1), Person("ben", "", 2)], maximum=25)


def adjust(*args):
    return CliRunner().invoke(make_app(), ["adjust", *args], catch_exceptions=False).output


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def points(root):
    with gradebook(root) as book:
        return book.find_grade_cell("test_result", SCORING, "harness").max_score


def standing(root, student="ada"):
    return grades(root)[student]["status"], grades(root)[student]["score"]


def test_it_is_shown_recorded_kept_by_a_regrade_and_undone(root):
    full, reason = points(root), "Copied <script>x</script> -> agreed"
    said = adjust("ada", RESULT, "0,5", "--reason", reason, "--by", "Kim")
    lowered = ("graded", f"{20.5 - full:g}")
    assert f"Total: 20 -> {lowered[1]}" in said and standing(root) == lowered
    assert "already" in adjust("ada", RESULT, "0.5", "--reason", reason)
    grade(root, force=True, students=["ada"])
    assert standing(root) == lowered
    for page in (feedback(root, "ada"), report(root)):
        assert html.escape(reason) in page
    assert "Kim" not in feedback(root, "ada") and "Copied" not in feedback(root, "ben")

    adjust("ada", RESULT, "--undo", "--by", "Lou")
    assert standing(root) == ("graded", "20") and "Copied" not in feedback(root, "ada")
    log = text_of(report(root))
    assert re.search(rf"\d\d:\d\d \S+: Kim set {RESULT} from the automatic {full:g} to 0.5", log)
    assert f"Lou undid a change, and put {RESULT} from 0.5 to the automatic {full:g}" in log


def test_undo_goes_back_step_by_step_to_the_score_from_formgrader(root):
    mark_by_hand(root, "ada", "why", 2, "Thin.")
    adjust("ada", WHY, "3", "--reason", "First appeal")
    adjust("ada", WHY, "4", "--reason", "Second appeal")
    assert "First appeal" not in feedback(root, "ada") and "Thin." in feedback(root, "ada")
    adjust("ada", WHY, "--undo")
    assert standing(root) == ("graded", "23") and "First appeal" in feedback(root, "ada")
    adjust("ada", WHY, "--undo")
    assert standing(root) == ("graded", "22")
    with pytest.raises(CourseError, match="no adjustment to undo"):
        adjust("ada", WHY, "--undo")


def test_a_later_score_from_formgrader_wins_and_is_not_undone(root):
    adjust("ada", WHY, "3", "--reason", "Appeal")
    mark_by_hand(root, "ada", "why", 5)
    with pytest.raises(CourseError, match="since made that score 5"):
        adjust("ada", WHY, "--undo")
    assert standing(root) == ("graded", "25") and "Appeal" not in feedback(root, "ada")
    assert "has since made it 5" in report(root)


def test_the_export_waits_again_when_a_mark_is_undone(root):
    adjust("ada", WHY, "3", "--reason", "Oral exam")
    export(root, "canvas", ROSTER)
    assert "Still open: To mark" in adjust("ada", WHY, "--undo")
    with pytest.raises(CourseError, match="ada: To mark"):
        export(root, "canvas", ROSTER)


@pytest.mark.exhaustive
def test_a_score_for_a_replaced_answer_needs_review_also_when_an_undo_brings_it_back(root):
    mark_by_hand(root, "ada", "why", 2)
    adjust("ada", WHY, "3", "--reason", "Appeal")
    hand_in(root, "ada", work(written="Something else."))
    grade(root)
    assert standing(root) == ("needs_review", "23")
    adjust("ada", WHY, "3", "--reason", "Appeal")
    assert standing(root) == ("graded", "23")
    for score in ("23", "22"):
        adjust("ada", WHY, "--undo")
        assert standing(root) == ("needs_review", score)


@pytest.mark.exhaustive
def test_it_settles_no_other_doubt(root):
    hand_in(root, "dee", b'{"cells": [')
    grade(root)
    assert "Still open" in adjust("dee", WHY, "3", "--reason", "On paper")
    assert standing(root, "dee") == ("needs_review", "3") and "On paper" in feedback(root, "dee")


def test_the_late_penalty_follows(root):
    configure(root, 'c.LatePolicy.penalty_method = "per_day"')
    grade(root, due="2026-03-01 11:00 UTC")
    said = adjust("ada", WHY, "5", "--reason", "Appeal")
    assert "Total: 18 -> 22.5, after a late penalty of 2.5" in said
    with gradebook(root) as book:
        submission = book.find_submission("harness", "ada")
        assert (submission.score, submission.late_submission_penalty) == (25, 2.5)


def test_the_pages_say_when_a_score_is_no_longer_the_exported_one(root):
    mark_by_hand(root, "ada", "why", 2)
    export(root, "canvas", ROSTER)
    assert "export` again" in adjust("ada", WHY, "4", "--reason", "Appeal")
    assert "It was 22 when it was exported" in feedback(root, "ada")
    assert "Changed since the export" in report(root)
    assert "has changed" not in feedback(root, "ben")
    adjust("ada", WHY, "--undo")
    assert "has changed" not in feedback(root, "ada")

    mark_by_hand(root, "ada", "why", 5)
    export(root, "canvas", ROSTER)
    assert grades_in("canvas", (root / "out.csv").read_bytes())[1] == "25"
    with zipfile.ZipFile(root / "out-feedback.zip") as archive:
        assert b"It was 22 when it was exported" in archive.read("ada.html")
    assert "Changed since the export" not in report(root)


@pytest.mark.exhaustive
def test_a_lesson_that_got_its_points_by_hand_is_not_reported_as_lost(root):
    hand_in(root, "dee", work("\ndef score_response(:"))
    grade(root)
    assert "could not be run or found" in report(root) and "Lost a whole" in report(root)
    for cell, worth in re.findall(r"/(test_\w+) +0 / (\d+)", adjust("dee")):
        mark_by_hand(root, "dee", cell, int(worth))
    refresh(Course(root), print)
    assert grades(root)["dee"]["score"] == "20"
    assert "could not be run or found" not in report(root) and "Lost a whole" not in report(root)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["adda", WHY, "1", "--reason=x"], "Did you mean 'ada'"),
        (["cy", WHY, "1", "--reason=x"], "no work in harness"),
        (["ada", "why", "1", "--reason=x"], f"(?s)not a cell with points.*{WHY} +- / 5"),
        (["ada", f"{SCORING}/score_response", "1", "--reason=x"], "not a cell with points"),
        (["ada", WHY, "6", "--reason=x"], "from 0 to 5"),
        (["ada", WHY, "nan", "--reason=x"], "from 0 to 5"),
        (["ada", WHY, "+1", "--reason=x"], "from 0 to 5"),
        (["ada", WHY, "1", "--reason= "], "--reason TEXT"),
        (["ada", WHY, "1", "--reason=x", "--undo"], "either"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(root, args, message):
    before = grades(root)
    with pytest.raises(CourseError, match=message):
        adjust(*args)
    refresh(Course(root), print)
    assert grades(root) == before and "Corrections and" not in report(root)


def test_it_settles_a_conflict_and_outlasts_the_sheets_until_it_is_undone(root):
    hand_out(root, "ann,bo", overlap=1)
    marks = {"ann": [2, "Thin."], "bo": [5, "Fine."]}
    sheets = [Page(root, marker).sheet({"Because.": mark}) for marker, mark in marks.items()]
    take_in(root, *sheets, complete=False)
    assert "Fine." in adjust("ada", WHY, "3", "--reason", "In between")
    for overwrite in (False, True):
        take_in(root, sheets[1], overwrite=overwrite)
        assert standing(root) == ("graded", "23") and "In between" in feedback(root, "ada")
    export(root, "canvas", ROSTER)
    assert "ann has 2, bo has 5" in adjust("ada", WHY, "--undo")
    with pytest.raises(CourseError, match="ann has 2, bo has 5"):
        export(root, "canvas", ROSTER)


def test_a_later_sheet_does_not_replace_it_unasked(root):
    hand_out(root)
    adjust("ada", WHY, "3", "--reason", "Oral exam")
    take_in(root, Page(root).sheet({"Because.": [5]}), complete=False)
    with pytest.raises(CourseError, match="the gradebook has 3"):
        export(root, "canvas", ROSTER)
    adjust("ada", WHY, "3", "--reason", "Oral exam")
    assert standing(root) == ("graded", "23") and "has 3" not in grades(root)["ada"]["notes"]


@pytest.mark.exhaustive
def test_the_pages_stay_accessible(root, page):
    grade(root, due="2026-03-01")
    (root / "extensions.csv").write_text("Student,Assignment,Extra,Reason\nada,,2,Ill\nx,,1,")
    export(root, "canvas", ROSTER, auto_only=True)
    adjust("ada", RESULT, "1", "--reason", "Appeal " + "x" * 90)
    page.set_viewport_size({"width": 375, "height": 900})
    for content in (report(root), feedback(root, "ada")):
        page.set_content(content)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
