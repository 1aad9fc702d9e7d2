"""Ada handed in on 1 March at 12:00 UTC, which is 36 hours late, and Ben 30 hours after her."""

import zipfile
from datetime import datetime, timedelta

import pytest

from autograder.grading.extension_file import read_lines
from autograder.grading.publishing import refresh
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.downloads import Person, download, grades_in, roster, write_folder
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
    nbgrader,
    report,
    work,
)
from tests.helpers import run

pytestmark = pytest.mark.xdist_group("small-course")
HEADER = "Student,Assignment,Extra,Reason"
ADA = [Person("ada", "", 1)]


@pytest.fixture
def root(root):
    configure(root, 'c.LatePolicy.penalty_method = "per_day"', 'c.LatePolicy.timezone = "UTC"')
    with gradebook(root) as book:
        book.update_or_create_assignment("harness", duedate="2026-02-28 00:00:00 UTC")
    return root


def write(root, *lines):
    (root / "extensions.csv").write_text("\n".join([HEADER, *lines]), "utf-8")


def score(root, *lines, student="ada"):
    write(root, *lines)
    refresh(Course(root), print)
    return grades(root)[student]["score"]


def test_a_line_for_the_assignment_wins_and_a_deleted_line_no_longer_counts(root):
    assert score(root) == "16"
    assert score(root, "ada,,2,") == "20"
    assert score(root, "ADA,Harness,12h,", "ada,,2,") == "18"
    assert score(root, "ada,,2,", "ada,harness,0,") == "16"
    assert score(root, "ada,,2,") == "20"
    (root / "extensions.csv").unlink()
    assert "ada: 20 -> 16" in grade(root)


def test_the_option_lies_between_the_two_kinds_of_line(root):
    write(root, "ada,,2,")
    grade(root, extensions=["ada=12h"])
    assert grades(root)["ada"]["score"] == "18"
    assert score(root, "ada,harness,2,") == "20"
    assert "row 2 of extensions.csv counts" in grade(root, extensions=["ada=1"])
    assert score(root) == "18"
    write(root, "ada,,2,")
    grade(root, extensions=["ada=0"])
    assert grades(root)["ada"]["score"] == "20"


def test_a_line_waits_for_its_student_and_no_penalty_comes_in_between(root):
    (root / "source/other").mkdir()
    (root / "source/other/a.ipynb").write_text('{"cells": [], "metadata": {}}')
    write(root, "dee,,3,", "adda,,2,", "ada,harnes,2,", "ada,other,2,")
    for said in (grade(root), report(root).replace("&#39;", "'")):
        assert "Row 2 of extensions.csv: 'dee' fits nobody" in said
        assert "Did you mean ada?" in said and "no assignment 'harnes'" in said
        assert "Row 5" not in said
    assert grades(root)["ada"]["score"] == "16"

    hand_in(root, "dee", work(), "2026-03-02 12:00:00 UTC")
    said = grade(root, students=["dee"])
    assert grades(root)["dee"]["score"] == "20"
    assert "Score moved" not in said and "Row 2" not in said


def test_export_reads_the_file_anew(root):
    mark_by_hand(root, "ada", "why", 5)
    for lines, auto_only, expected in (([], False, "80"), (["ada,,1,"], True, "90")):
        write(root, *lines)
        export(root, "canvas", roster("canvas", ADA), auto_only=auto_only)
        assert grades_in("canvas", (root / "out.csv").read_bytes()) == {1: expected}


def test_without_a_due_date_nbgrader_gets_no_extension(root):
    write(root, "ada,,2,")
    grade(root, extensions=["ben=1"])
    assert "does not count until you set a due date" in grade(root, due="none")
    with gradebook(root) as book:
        assert {each.extension for each in book.assignment_submissions("harness")} == {None}


@pytest.mark.exhaustive
def test_a_name_serves_unless_two_students_have_it(root):
    files, late = {f"{SCORING}.ipynb": work()}, datetime(2026, 3, 1, 12)
    twins = [Person("Jo", "Li", number, files, time=late) for number in (7, 8)]
    write(root, '"Li, Jo",,2,')
    grade(root, write_folder(root / "one", download("brightspace", twins[:1])))
    assert grades(root)["Jo Li_7"]["score"] == "20"
    with pytest.raises(CourseError, match=r"Row 2 .* fits Jo Li_7 and Jo Li_8"):
        grade(root, write_folder(root / "two", download("brightspace", twins)))


@pytest.mark.exhaustive
def test_a_line_for_every_assignment_does_not_say_how_late_canvas_work_was(root):
    late = Person("Jo", "Li", 7, {f"{SCORING}.ipynb": work()}, late=True)
    write(root, "lijo_7,,12h,")
    grade(root, write_folder(root / "canvas", download("canvas", [late])))
    assert grades(root)["lijo_7"]["status"] == "needs_review"
    score(root, "lijo_7,harness,12h,")
    assert grades(root)["lijo_7"]["status"] == "graded"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["ada,,two,"], "row 2 has 'two' under Extra"),
        (["ben,,1,", "ada,,,"], "row 3 has '' under Extra"),
        (["ada,,-1,"], "'-1' under Extra"),
        (["ada,,1,5"], "a cell too many"),
        (["ada,,1,5,flu"], "a cell too many"),
        ([",,1,"], "names no student"),
        (["ada,,1,", "Ada,,2,"], "Rows 2 and 3 .* do not add up"),
    ],
)
def test_an_unclear_line_is_named_and_moves_no_score(root, lines, message):
    assert score(root, "ada,,2,") == "20"
    write(root, *lines)
    with pytest.raises(CourseError, match=message):
        grade(root)
    with gradebook(root) as book:
        assert book.find_submission("harness", "ada").extension == timedelta(days=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_read_as_a_spreadsheet_saves_it(tmp_path, encoding):
    text = "Spring\r\nEXTRA;student ;Assignment;\r\n1,5;Zoë;;\r\n;;;\r\n12 Hours;ben;*;\r\n"
    (tmp_path / "extensions.csv").write_bytes(text.encode(encoding))
    assert [(n.row, n.student, n.assignment, n.extra) for n in read_lines(tmp_path)] == [
        (3, "Zoë", "", timedelta(hours=36)),
        (5, "ben", "", timedelta(hours=12)),
    ]


def files_that_hold(root, text):
    found = set()
    for path in filter(lambda path: path.is_file(), root.rglob("*")):
        data = path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        if text.encode() in data:
            found.add(path.name)
    return found


def test_only_the_report_has_the_reason(root):
    write(root, "ada,,1,<b>Epilepsy</b>", "nobody,,1,Epilepsy")
    said = grade(root) + export(root, "moodle", roster("moodle", ADA), auto_only=True)
    assert "Epilepsy" not in said and "beyond the extension" in feedback(root, "ada")
    assert "&lt;b&gt;Epilepsy&lt;/b&gt;" in report(root)
    assert files_that_hold(root, "Epilepsy") == {"extensions.csv", "report.html"}


@pytest.mark.exhaustive
def test_nbgrader_follows_the_file_and_nothing_that_is_handed_out_has_the_reason(root):
    write(root, "dee,,1,Epilepsy")
    run("autograder", "build", cwd=root)
    hand_in(root, "dee", work(), "2026-03-01 12:00:00 UTC")
    nbgrader("autograde", "harness", "--student", "dee", cwd=root)
    with gradebook(root) as book:
        assert book.find_submission("harness", "dee").late_submission_penalty == 2
    nbgrader("generate_feedback", "harness", "--student", "dee", cwd=root)
    nbgrader("export", cwd=root)
    for command in (["mark", "--out", "marking"], ["bundle"], ["gradescope"], ["grade"]):
        assert "Epilepsy" not in run("autograder", *command, cwd=root)
    assert grades(root)["dee"]["score"] == "18"
    assert files_that_hold(root, "Epilepsy") == {"extensions.csv", "report.html"}
