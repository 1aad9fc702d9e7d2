"""From an LMS's download to the files that it takes back."""

import shutil
import zipfile
from datetime import datetime

import pytest

from autograder.grading.export import Export, export_grades
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.downloads import Person, download, grades_in, roster, rows_of, zipped
from tests.autograder.grading.helpers import (
    SCORING,
    configure,
    export,
    grade,
    gradebook,
    grades,
    mark_by_hand,
    small_course,
    work,
)
from tests.courses import enter_course
from tests.helpers import run

pytestmark = pytest.mark.xdist_group("export")
FILE = f"{SCORING}.ipynb"
PEOPLE = [
    Person("Zoë", "O'Neil", 101, {FILE: work()}, late=True),
    Person("Blank", "Page", 102, {FILE: work("blank", written="")}),
    Person("Cut", "Off", 103, {FILE: b'{"cells": ['}),
    Person("Not", "There", 104),
]


@pytest.fixture(scope="module")
def canvas_once(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("canvas"))
    (root / "class.zip").write_bytes(zipped(download("canvas", PEOPLE) | {"stray.txt": b"?"}))
    assert "Not assigned to anyone: stray.txt" in run("autograder", "grade", "class.zip", cwd=root)
    return root


@pytest.fixture
def root(canvas_once, tmp_path):
    return shutil.copytree(canvas_once, tmp_path / "course")


def id_of(root, number):
    return next(student for student in grades(root) if str(number) in student)


def exported(root, lms="canvas"):
    return grades_in(lms, (root / "out.csv").read_bytes())


def test_it_stops_and_names_who_is_pending(root):
    with pytest.raises(CourseError) as stop:
        export(root, "canvas", roster("canvas", PEOPLE))
    assert f"{id_of(root, 101)}: To mark: 02_scoring (why)" in str(stop.value)
    assert f"{id_of(root, 103)}: " in str(stop.value)
    assert id_of(root, 102) not in str(stop.value)
    assert not list(root.glob("out*"))


def test_auto_only_leaves_unknown_scores_empty(root):
    mark_by_hand(root, id_of(root, 101), "why", 3)
    printed = export(root, "canvas", roster("canvas", PEOPLE, maximum=10), auto_only=True)
    assert exported(root) == {101: "10", 102: "0"}
    assert f"The grade of {id_of(root, 103)} is left empty" in printed


@pytest.mark.exhaustive
def test_the_command_takes_a_group_set_and_the_courses_encoding(root):
    people = [*PEOPLE[:3], Person("Łukasz", "Dvořák", 104)]
    (root / "roster.csv").write_bytes(roster("canvas", people).decode().encode("cp1250"))
    (root / "groups.csv").write_text("canvas_user_id,group_name\n101,A\n104,A\n")
    settings = root / "course.toml"
    stated = settings.read_text("utf-8") if settings.exists() else ""
    command = ["export", "--to", "canvas", "--roster", "roster.csv", "--out", "out.csv"]
    command += ["--groups", "groups.csv", "--auto-only"]
    settings.write_text(f'encoding = "polish"\n{stated}', "utf-8")
    assert "'polish' is no encoding" in run("autograder", *command, cwd=root, status=2)
    settings.write_text(f'encoding = "cp1250"\n{stated}', "utf-8")
    assert "goes to A: Zoë O'Neil, Łukasz Dvořák" in run("autograder", *command, cwd=root)
    assert exported(root) == {101: "100", 102: "0", 104: "100"}


def test_a_map_line_that_fits_nobody_stops_it(root):
    (root / "student-map.csv").write_text("student_id,roster_id\npageblank_120,none\n")
    with pytest.raises(CourseError, match="Did you mean 'pageblank_102'"):
        export(root, "canvas", roster("canvas", PEOPLE), auto_only=True)
    assert not list(root.glob("out*"))


def test_formgraders_scores_and_comments_reach_the_sheet_and_the_pages(root):
    mark_by_hand(root, id_of(root, 101), "why", 3, "Say more about form.")
    mark_by_hand(root, id_of(root, 103), "why", 5)
    (root / "roster.csv").write_bytes(roster("canvas", PEOPLE))
    options = ["--roster", "roster.csv", "--out", "out.csv", "--reviewed", id_of(root, 103)]
    printed = run("autograder", "export", "--to", "canvas", *options, cwd=root)
    assert "is settled at 5 points. No notebook was found for 02_scoring." in printed
    assert exported(root) == {101: "92", 102: "0", 103: "20"}
    with zipfile.ZipFile(root / "out-feedback.zip") as archive:
        assert len(archive.namelist()) == 3
        page = archive.read(next(name for name in archive.namelist() if "_101_" in name))
    assert b"Say more about form." in page
    assert grades(root)[id_of(root, 101)]["score"] == "23"
    assert "stray.txt" in (root / "results/harness/report.html").read_text(encoding="utf-8")

    grade(root, root / "class.zip")  # the review holds for as long as the files are the same
    assert grades(root)[id_of(root, 103)]["status"] == "graded"


def test_a_student_without_a_row_is_listed(root):
    printed = export(root, "canvas", roster("canvas", PEOPLE[1:]), auto_only=True)
    assert f"NOT in the file: {id_of(root, 101)}." in printed
    with pytest.raises(CourseError, match="No grade found its row"):
        export(root, "canvas", roster("canvas", PEOPLE[3:]), auto_only=True)


def test_a_late_mark_without_a_time_is_not_guessed_at(root):
    assert grades(root)[id_of(root, 101)]["status"] == "graded"
    configure(root, 'c.LatePolicy.penalty_method = "per_day"')
    grade(root, root / "class.zip", due="2026-03-01")
    row = grades(root)[id_of(root, 101)]
    assert (row["status"], row["score"]) == ("needs_review", "20")
    assert "late but gives no time" in row["notes"]


def test_the_roster_is_never_overwritten(root):
    (root / "roster.csv").write_bytes(roster("canvas", PEOPLE))
    options = ["--to", "canvas", "--roster", "roster.csv", "--out", "./roster.csv"]
    assert "overwrite the roster" in run("autograder", "export", *options, cwd=root, status=2)


def test_nothing_to_export(tmp_path):
    with pytest.raises(CourseError, match="Run `autograder grade` first"):
        export(small_course(tmp_path), "moodle")


@pytest.mark.exhaustive
def test_brightspaces_times_are_on_the_lms_clock_and_names_stay_text(tmp_path):
    root = small_course(tmp_path)
    configure(root, 'c.LatePolicy.penalty_method = "per_day"')
    configure(root, 'c.LatePolicy.timezone = "Europe/Amsterdam"')
    files = {FILE: work(written="")}
    people = [
        Person("On", "Time", 1, files, datetime(2026, 3, 1, 23, 59)),
        Person("=1+1", "Late, Jr", 2, files, datetime(2026, 3, 2, 0, 1)),
    ]
    (root / "class.zip").write_bytes(zipped(download("brightspace", people)))
    grade(root, root / "class.zip", due="2026-03-01")
    export(root, "brightspace", roster("brightspace", people, maximum=25))
    assert exported(root, "brightspace") == {1: "20", 2: "18"}
    sheet = rows_of((root / "results/harness/grades.csv").read_bytes())
    assert "'=1+1 Late, Jr" in [row[1] for row in sheet]
    assert not [cell for row in sheet for cell in row if cell.startswith("=")]
    with gradebook(root) as book:
        times = {submission.timestamp for submission in book.assignment_submissions("harness")}
    assert times == {datetime(2026, 3, 1, 22, 59), datetime(2026, 3, 1, 23, 1)}


@pytest.mark.parametrize("name", ["gradebook.db", "class.zip", "results/harness/grades.csv"])
def test_no_file_of_the_course_is_overwritten(root, name):
    before = grades(root)
    request = Export("canvas", root / name, auto_only=True)
    with pytest.raises(CourseError, match="is not as an export wrote it"):
        export_grades(Course(enter_course(root)), request, print)
    assert "Graded 0 now" in grade(root, root / "class.zip") and grades(root) == before


@pytest.mark.parametrize("name", ["out.csv", "out-feedback.zip"])
def test_an_earlier_export_is_replaced_unless_somebody_changed_it(root, name):
    for maximum in (10, 50):
        export(root, "canvas", roster("canvas", PEOPLE, maximum=maximum), auto_only=True)
        assert exported(root)[101] == str(maximum)
    (root / name).write_bytes(b"my own corrections")
    with pytest.raises(CourseError, match=f"{name} exists"):
        export(root, "canvas", auto_only=True)
    assert (root / name).read_bytes() == b"my own corrections"


@pytest.mark.parametrize("cause", ["not finished", "no header row", "No grade found its row"])
def test_a_failed_export_settles_nobody(root, cause):
    student, before = id_of(root, 103), grades(root)
    sheet = b"a,b" if cause == "no header row" else roster("canvas", PEOPLE[3:])
    with pytest.raises(CourseError, match=cause):
        export(root, "canvas", sheet, auto_only=cause != "not finished", reviewed=[student])
    assert grades(root) == before and before[student]["status"] == "needs_review"
    assert f"The grade of {student} is left empty" in export(root, "canvas", auto_only=True)


def test_grading_does_not_write_over_its_input(root):
    with pytest.raises(CourseError, match="Grading writes over"):
        grade(root, root / "autograded")
