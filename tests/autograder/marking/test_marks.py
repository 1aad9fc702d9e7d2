"""Answers are shared out, and sheets come back into the gradebook."""

import csv

import pytest

from autograder.marking.team import Team
from evalcourse.errors import CourseError
from tests.autograder.grading.helpers import (
    QUESTION,
    SCORING,
    editing_master,
    feedback,
    grade,
    grades,
    hand_in,
    mark_by_hand,
    work,
)
from tests.autograder.marking.helpers import (
    Page,
    criteria_shown,
    hand_out,
    stored,
    take_in,
    with_class,
)
from tests.helpers import cell_of, run, save, untouched

ADA = "Because."
FULL, SEVEN = [2, 2, 2, 2, 2], [2, 1, 2, 0, 2]


@pytest.fixture
def team(root):
    """Six answers wait: Ada's, and one from each of five others."""
    return with_class(root, {name: f"By {name}." for name in ("dee", "eve", "fay", "gus", "hal")})


@pytest.mark.exhaustive
def test_the_commands_from_pages_to_grades(root):
    assert "with 1 answer" in run("autograder", "mark", "--out", "marking", cwd=root)
    good, bad = Page(root).sheet({ADA: [4, "Good."]}), Page(root).sheet({ADA: [6]}, "bad")
    printed = run("autograder", "mark", "--import", good, bad, cwd=root, status=1)
    assert "Imported 1 mark" in printed and "not a number from 0 to 5" in printed
    assert stored(root, "ada") == (4, "Good.") and grades(root)["ada"]["score"] == "24"
    assert "empty.csv has no marks" in take_in(root, Page(root).sheet({}, "empty"))
    assert "No answer waits" in hand_out(root)


def test_the_student_sees_each_criterion_until_formgrader_gives_another_score(team):
    hand_out(team)
    sheet = Page(team).sheet({ADA: [2, "1,5", 2, 0, 2, "<b>Scope</b>?"]})
    assert "Still to mark: 5 answers" in take_in(team, sheet)
    assert criteria_shown(team, "ada") == ["2", "1.5", "2", "0", "2"]
    assert "&lt;b&gt;Scope" in feedback(team, "ada") and "Model answer" not in feedback(team, "ada")
    assert "Imported 0 marks; 1 unchanged" in take_in(team, sheet)
    mark_by_hand(team, "ada", "why", 9)
    assert "(ada, why): 9" in take_in(team, sheet, overwrite=True).partition("Kept")[2]
    assert stored(team, "ada")[0] == 9 and criteria_shown(team, "ada") == []
    sheet = Page(team).sheet({ADA: [*SEVEN, "<b>Scope</b>?"]})
    assert "9 is now 7" in take_in(team, sheet, overwrite=True)
    assert stored(team, "ada") == (7, "<b>Scope</b>?")


def test_a_comment_from_formgrader_is_never_lost_unasked(team):
    hand_out(team)
    for student in ("ada", "dee"):
        mark_by_hand(team, student, "why", None, "See me.")
    sheet = Page(team).sheet({ADA: SEVEN, "By dee.": [*SEVEN, "Fine."]})
    assert "the comment would replace 'See me.'" in take_in(team, sheet, complete=False)
    assert (stored(team, "ada"), stored(team, "dee")) == ((7, "See me."), (None, "See me."))


def test_two_sheets_of_one_marker_that_differ_are_refused(team):
    hand_out(team)
    old, new = Page(team).sheet({ADA: FULL}, "old"), Page(team).sheet({ADA: SEVEN}, "new")
    assert "one marker's rows differ" in take_in(team, old, new, overwrite=True, complete=False)
    assert stored(team, "ada")[0] is None


def test_bad_rows_are_refused_and_the_others_count(team):
    hand_out(team)
    marks = {"By dee.": ["2,5", 2, 2, 2, 2], "By eve.": [-1, 2, 2, 2, 2], "By fay.": [2, 2, 2, 2]}
    marks |= {"By gus.": ["nan", 2, 2, 2, 2], "By hal.": [2, 2, 2, 2, 1, 5], ADA: SEVEN}
    sheet = Page(team).sheet(marks)
    sheet.write_bytes(sheet.read_bytes().replace(b",1,5,V-", b",1,5,,V-"))  # 1,5 without quotes
    printed = take_in(team, sheet, complete=False)
    for cause in ("'2,5', which is not", "'-1'", "5 has no score", "'nan'", "more cells than"):
        assert cause in printed
    assert "Imported 1 mark;" in printed and stored(team, "ada")[0] == 7


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")]
)
def test_a_sheet_as_a_spreadsheet_saves_it(team, delimiter, encoding):
    hand_out(team)
    sheet = Page(team).sheet({ADA: ["2.0", "0,5", " 2", 0, 2, '\'- één;\n"twee"']})
    with sheet.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rows = [["Total", *header[::-1]], *(["6,5", *row[::-1]] for row in reversed(rows))]
    with sheet.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["My marks"], *rows, [], ["Sum", "", 3]])
    take_in(team, sheet)
    assert stored(team, "ada") == (6.5, '- één;\n"twee"')


def test_a_file_that_is_no_sheet_stops_the_whole_import(team):
    hand_out(team)
    with pytest.raises(CourseError, match="Give the CSV file that a marking page saves"):
        take_in(team, Page(team).sheet({ADA: FULL}), team / "marking/harness-marker-1.html")
    assert stored(team, "ada")[0] is None


def test_a_sheet_for_another_scheme_is_refused(team):
    hand_out(team)
    sheet = Page(team).sheet({ADA: SEVEN})
    with editing_master(team) as master:
        cell = cell_of(master, "why")
        cell["source"] = cell["source"].replace("| 2 | ", "| 2 | never ", 1)
    assert "has no column '1. never" in take_in(team, sheet, complete=False)


def test_a_changed_answer_is_marked_anew(root):
    hand_out(root)
    first = Page(root).sheet({ADA: [2, "Too short."]}, "first")
    take_in(root, first)
    hand_in(root, "ada", work(written="Because form is not content."))
    grade(root)
    assert "(ada, why) has changed" in take_in(root, first, overwrite=True, complete=False)
    hand_out(root)
    second = Page(root).sheet({"Because form is not content.": [5]})
    assert "given to an earlier version, is now 5" in take_in(root, second)
    assert stored(root, "ada") == (5, None) and grades(root)["ada"]["status"] == "graded"


def test_answers_are_shared_evenly_and_stay_with_their_marker(team):
    def shares():
        return [list(Page(team, marker).answers) for marker in ("ann", "bo")]

    hand_out(team, "ann, bo", overlap=2)
    ann, bo = shares()
    assert len(ann) == len(bo) == 4 and ann[:2] == bo[:2] and len({*ann, *bo}) == 6
    take_in(team, Page(team, "ann").sheet({ann[0]: FULL, ann[2]: FULL}))
    hand_out(team, "bo,ann", overlap=2)
    assert shares() == [[ann[1], ann[3]], bo]
    printed = hand_out(team)
    assert "4 answers from earlier pages" in printed
    assert "handed out: harness-ann.html, harness-bo.html" in printed


@pytest.mark.exhaustive
def test_two_assignments_share_a_folder_of_pages(root):
    run("autograder", "mark", "--out", "marking", cwd=root)
    first = (root / "marking/harness-marker-1.html").read_bytes()
    question = untouched(SCORING) | {"cells": [QUESTION]}
    save(root / "source/essay", {"essay": question})
    answer = question | {"cells": [QUESTION | {"source": "An essay."}]}
    save(root / "submitted/ada/essay", {"essay": answer})
    run("autograder", "grade", "--assignment=essay", cwd=root)
    printed = run("autograder", "mark", "--out", "marking", "--assignment=essay", cwd=root)
    assert "An essay." in (root / "marking/essay-marker-1.html").read_text("utf-8")
    assert (root / "marking/harness-marker-1.html").read_bytes() == first
    assert "earlier run" not in printed


def test_agreement_is_reported_and_a_dispute_waits_for_a_person(team):
    hand_out(team, "ann,bo", overlap=6)
    same = {text: [*SEVEN, "Fine."] for text in Page(team, "ann").answers}
    ann = Page(team, "ann").sheet(same | {ADA: FULL, "By eve.": [*SEVEN, "Thin."]})
    bo = Page(team, "bo").sheet(same | {"By dee.": [1, 2, 2, 0, 2]})
    printed = take_in(team, ann, bo, complete=False)
    assert "same total on 5 of 6 answers (83%, 95% interval 44% to 97%)" in printed
    assert "0.5 points apart, and ann gives 0.5 more" in printed
    assert "5 on criterion 1, 4 on criterion 2, 6 on criterion 3" in printed
    assert "(ada, why), criterion 2, 4: ann 10 (2+2+2+2+2), bo 7 (2+1+2+0+2)" in printed
    assert [stored(team, name) for name in ("ada", "dee", "eve", "fay")] == [
        (None, "Fine."),
        (None, "Fine."),
        (7, "Thin.\nFine."),
        (7, "Fine."),
    ]
    assert "2 open conflicts" in take_in(team, bo, complete=False)  # Ann's marks are remembered


@pytest.mark.parametrize(
    ("markers", "overlap"), [("0", 0), ("ann,Ann", 0), ("../ann", 0), ("=a,b", 0), ("1", 3)]
)
def test_a_wrong_team_is_refused(markers, overlap):
    with pytest.raises(CourseError, match="marker"):
        Team.read([markers], overlap)
