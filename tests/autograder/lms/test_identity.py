"""No grade lands on the wrong person."""

import pytest

from autograder.grading.identities import require_student
from autograder.intake import Student
from autograder.lms.grade_files import Grade, grade_file
from autograder.lms.names import as_spoken
from autograder.lms.student_map import StudentMap
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.downloads import Person, as_csv, grades_in, roster, roster_rows, write_folder
from tests.helpers import ROOT

PEOPLE = [Person("Ann", "Roe", 5), Person("Bo", "Li", 6), Person("Cy", "Fox", 7)]
BOTH = {"week1", "week2"}
TEAM_A = Student("Team A_7", "Team A", "moodle", "7", "Team A_7_assignsubmission_file/")


def export(lms, sheet, *students, **options):
    grades = [Grade(student, 10 * n) for n, student in enumerate(students, 1)]
    return grade_file(lms, grades, assignment="harness", max_score=100, roster=sheet, **options)


def worksheet(*groups, header="Group"):
    rows = zip(roster_rows("moodle", PEOPLE), (header, *groups), strict=True)
    return as_csv([[*row, group] for row, group in rows])


@pytest.mark.parametrize("header", ["Group", "Groep"])
def test_a_moodle_groups_grade_and_page_go_to_its_members(header):
    result = export("moodle", worksheet("Team A", "Team A", "Team B", header=header), TEAM_A)
    assert grades_in("moodle", result.data) == {5: "10", 6: "10"}
    assert result.matches.names == {"Team A_7": "Team A (Ann Roe, Bo Li)"}
    assert result.feedback_paths["Team A_7"] == [
        f"{folder}_assignsubmission_file/feedback.html" for folder in ("Ann Roe_5", "Bo Li_6")
    ]


def test_a_groups_name_is_compared_as_moodle_writes_it_in_a_folder():
    groups = [Student(name, name, "moodle", "9") for name in ("mon 1-1", "Ramp;D", "Default group")]
    result = export("moodle", worksheet("mon_1-1", "R&D", "Default group"), *groups)
    assert grades_in("moodle", result.data) == {5: "10", 6: "20", 7: "30"}


@pytest.mark.parametrize(
    "sheet",
    [
        roster("moodle", PEOPLE),
        worksheet("Team C", "Team C", "Team B"),
        worksheet("Team A", "Team_A", "Team B"),
        as_csv([["Identifier", "Grade"], ["Participant 7", ""]]),
    ],
    ids=["no column", "no such group", "two such groups", "no names"],
)
def test_a_group_that_cannot_be_told_gets_no_row_and_no_delivery(sheet):
    result = export("moodle", sheet, TEAM_A)
    assert (result.filled, result.feedback_paths) == ({}, {"Team A_7": []})
    assert list(result.matches.doubts) == ["Team A_7"]


def test_without_a_roster_a_number_in_doubt_is_refused():
    with pytest.raises(CourseError, match="Team A_7.*--roster"):
        export("moodle", None, TEAM_A)
    with pytest.raises(CourseError, match="user 6 or 1.*--roster"):
        export("canvas", None, Student("mon_1_6", "mon_1", "canvas", "6", other_lms_id="1"))


@pytest.mark.parametrize(
    ("name", "other", "grade"), [("mon_1", "1", "10"), ("mon_5", "5", ""), ("libo", "5", "10")]
)
def test_the_roster_rules_out_the_other_reading_of_a_canvas_name(name, other, grade):
    student = Student("x", name, "canvas", "6", other_lms_id=other)
    result = export("canvas", roster("canvas", PEOPLE), student)
    assert grades_in("canvas", result.data) == ({6: grade} if grade else {})


@pytest.mark.parametrize("lms", ["canvas", "brightspace"])
@pytest.mark.parametrize(
    ("first", "last"), [("Jan", "Vries, de"), ("Jan de", "Vries"), ("Jan", "de Vries")]
)
def test_a_prefix_of_a_last_name_may_stand_anywhere(lms, first, last):
    sheet = roster(lms, [Person(first, last, 1), Person("Jan", "Vries", 2)])
    result = export(lms, sheet, Student("x", "Jan de Vries", "brightspace", "9"))
    assert grades_in(lms, result.data) == {1: "10"}
    assert result.matches.names == {"x": "Jan de Vries"}


def test_a_canvas_group_that_two_members_uploaded_for_gets_one_grade():
    uploads = [Student(f"mon_{n}", "mon", "canvas", str(n)) for n in (5, 6)]
    result = export("canvas", roster("canvas", PEOPLE), *uploads)
    assert not result.filled and "of one group, mon" in result.matches.doubts["mon_5"]
    mapped = {"mon_5": ["none"], "mon_6": ["u5", "u6"]}
    result = export("canvas", roster("canvas", PEOPLE), *uploads, mapped=mapped)
    assert grades_in("canvas", result.data) == {5: "20", 6: "20"}
    assert "NO grade" not in " ".join(result.notes)


def test_an_uploader_whom_the_map_forgets_is_named():
    group = Student("mon_5", "mon", "canvas", "5")
    result = export("canvas", roster("canvas", PEOPLE), group, mapped={"mon_5": ["u6"]})
    assert "Ann Roe (u5) uploaded mon_5, but gets NO grade" in " ".join(result.notes)


def group_set(*groups, people=PEOPLE):
    header = "name canvas_user_id user_id login_id sections group_name canvas_group_id group_id"
    rows = [
        [f"{p.last}, {p.first}", p.number, "", p.login, "A", group, "9", ""]
        for p, group in zip(people, groups, strict=True)
    ]
    return as_csv([header.split(), *rows])


@pytest.mark.parametrize("name", ["teama", "roeann"])
def test_a_canvas_groups_grade_reaches_every_member_or_names_them(name):
    groups = group_set("Team A", "Team A", "", "Team A", people=[*PEOPLE, Person("Di", "Ek", 8)])
    upload = Student(f"{name}_5", name, "canvas", "5")
    result = export("canvas", roster("canvas", PEOPLE), upload, groups=groups)
    assert grades_in("canvas", result.data) == {5: "10", 6: "10"}
    assert result.without_grade == ["Cy Fox"]
    assert "Di Ek is in Team A, but not in the roster" in result.notes[-1]


def test_without_the_group_set_the_members_are_named_and_the_option_too():
    result = export("canvas", roster("canvas", PEOPLE), Student("teama_5", "teama", "canvas", "5"))
    assert result.without_grade == ["Bo Li", "Cy Fox"] and "--groups" in result.notes[0]


@pytest.mark.parametrize(
    ("uploads", "cause"),
    [
        ([("teamb", "5")], "has user 5 in Team A, but the download says teamb"),
        ([("teama", "7")], "has user 7 in no group"),
        ([("teama", "5"), ("libo", "6")], "only one can count"),
    ],
)
def test_a_group_set_that_does_not_fit_the_download_gives_no_grade(uploads, cause):
    students = [Student(number, name, "canvas", number) for name, number in uploads]
    groups = group_set("Team A", "Team A", "")
    result = export("canvas", roster("canvas", PEOPLE), *students, groups=groups)
    assert not result.filled and cause in result.matches.doubts[students[0].id]


@pytest.mark.parametrize(
    ("lms", "groups", "cause"),
    [
        ("moodle", group_set("A", "A", "B"), "is for Canvas"),
        ("canvas", roster("canvas", PEOPLE), "no header row with canvas_user_id"),
        ("canvas", group_set("", "", ""), "nobody in it has a group"),
        ("canvas", group_set("A", "A", "B") + group_set("B", "A", "B"), "Ann Roe in a second"),
        ("canvas", group_set("A", "A", "B").replace(b'"', b""), "row 2"),
    ],
    ids=range(5),
)
def test_a_bad_group_set_names_the_cause(lms, groups, cause):
    with pytest.raises(CourseError, match=cause):
        export(lms, roster(lms, PEOPLE), TEAM_A, groups=groups)


def test_a_folder_named_like_a_canvas_id_is_not_that_user_unless_the_map_says_so():
    folders = [Student(name, name) for name in ("5", "6", "007")]
    result = export("canvas", roster("canvas", PEOPLE), *folders, mapped={"6": ["5"]})
    assert grades_in("canvas", result.data) == {5: "20", 7: "30"}
    assert list(result.matches.doubts) == ["5"]


def test_the_map_takes_moodles_bare_number():
    result = export("moodle", roster("moodle", PEOPLE), TEAM_A, mapped={"Team A_7": ["6"]})
    assert grades_in("moodle", result.data) == {6: "10"}


def test_a_name_given_for_an_id_hints_only_at_its_bearers():
    with pytest.raises(CourseError, match=r"mean 'doejane_1' or 'Jane Doe_2'\?"):
        require_student("Jane Doe", ["Jan de Vries", "doejane_1", "Jane Doe_2"], "here")
    with pytest.raises(CourseError, match="lists the ids"):
        require_student("Jane Doe", ["Jan de Vries"], "here")


def test_a_suffix_stays_behind():
    assert as_spoken("Doe, John, Jr.") == as_spoken("Doe, Jr., John") == "John Doe, Jr."


def test_the_map_names_members_leaves_out_and_never_puts_two_grades_in_a_row():
    students = [Student(name, name) for name in ("pair", "Cy Fox", "cy", "typo")]
    mapped = {"pair": ["u5", "Li, Bo"], "cy": ["U7"], "typo": ["u8"]}
    result = export("canvas", roster("canvas", PEOPLE), *students, mapped=mapped)
    assert grades_in("canvas", result.data) == {5: "10", 6: "10"}
    assert set(result.matches.doubts) == {"Cy Fox", "cy", "typo"}
    assert "only one can count" in result.matches.doubts["cy"]
    assert "'u8', which fits no row" in result.matches.doubts["typo"]
    mapped["Cy Fox"] = ["None"]
    result = export("canvas", roster("canvas", PEOPLE), *students, mapped=mapped)
    assert grades_in("canvas", result.data)[7] == "30"
    assert "Cy Fox" not in result.feedback_paths


@pytest.mark.parametrize(("number", "filled"), [("7", True), ("6", False)])
def test_an_answer_holds_although_moodle_numbers_people_anew(number, filled):
    student = Student(f"C. Fox_{number}", "C. Fox", "moodle", number)
    mapped = {"C. Fox_107": ["u7@example.org"]}
    assert bool(export("moodle", roster("moodle", PEOPLE), student, mapped=mapped).filled) == filled


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_map_from_a_spreadsheet_is_read_and_keeps_the_instructors_text(
    tmp_path, delimiter, encoding
):
    rows = [
        ["Roster ID", "Student ID", "Mine", "Assignment"],
        ["u5 ", "Zoë", "Asked, by mail", ""],
        ["u6", "123", "", ""],
        ["none", "Zoë", "", "week2"],
    ]
    (tmp_path / "student-map.csv").write_bytes(as_csv(rows, delimiter, encoding))
    StudentMap(tmp_path).ask("week2", {"Zoë": "Again?", "=1+1": "Who?"})
    path = tmp_path / "student-map.csv"
    text = path.read_text("utf-8-sig")
    assert "Asked, by mail" in text and "Again?" not in text
    path.write_text(text.replace(f"{delimiter}'=1+1", f"u7{delimiter}'=1+1"), "utf-8")
    work = dict.fromkeys(["Zoë", "00123", "=1+1"], BOTH)
    assert answers(tmp_path, "week1", work) == {"Zoë": ["u5"], "00123": ["u6"]}
    assert answers(tmp_path, "week2", work) == {"Zoë": ["none"], "00123": ["u6"], "=1+1": ["u7"]}


def answers(root, assignment, handed_in, lines=None):
    write_folder(root, {f"source/{name}/a.ipynb": b"" for name in BOTH})
    if lines:
        (root / "student-map.csv").write_text(f"student_id,roster_id,assignment\n{lines}", "utf-8")
    return StudentMap(root).answers(Course(root, assignment), handed_in)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("jo-by-mial,none,", "Did you mean 'jo-by-mail'"),
        ("jo-by-mial,none,week2", "no work has this student_id"),
        ("gone,none,week2", "'gone': no work"),
        (",u5,", "'': no work"),
        ("jo-by-mail,none,wek2", "there is no assignment 'wek2'"),
    ],
)
def test_a_line_that_fits_nobody_stops_the_export(tmp_path, line, cause):
    work = {"jo-by-mail": {"week2"}, "gone": {"week1"}}
    harmless = "gone,u6,\nother,u7,week1\nunanswered,,\n"
    assert answers(tmp_path, "week2", work, harmless) == {"gone": ["u6"]}
    with pytest.raises(CourseError, match=cause):
        answers(tmp_path, "week2", work, harmless + line)


def test_a_drafted_line_holds_for_its_own_assignment_alone(tmp_path):
    StudentMap(tmp_path).ask("week1", {"team": "Who?"})
    path = tmp_path / "student-map.csv"
    path.write_text(path.read_text("utf-8").replace("team,,", "team,u5,"), "utf-8")
    assert answers(tmp_path, "week1", {"team": BOTH}) == {"team": ["u5"]}
    assert answers(tmp_path, "week2", {"team": BOTH}) == {}


def test_a_group_in_an_earlier_releases_map_is_asked_about_at_its_second_assignment(tmp_path):
    path = tmp_path / "student-map.csv"
    drafted = (ROOT / "tests/released/v2_student_map.csv").read_text("utf-8")
    filled = drafted + drafted.splitlines()[1].replace("team,,", "team,u6,")
    path.write_text(filled := filled.replace("team,,", "team,u5,"), "utf-8")
    assert answers(tmp_path, "week1", {"team": {"week1"}}) == {"team": ["u5", "u6"]}
    with pytest.raises(CourseError, match="'team': this group handed in several"):
        answers(tmp_path, "week2", {"team": BOTH})
    path.write_text(filled.replace(",,", ",*,"), "utf-8")
    assert answers(tmp_path, "week2", {"team": BOTH}) == {"team": ["u5", "u6"]}


def test_a_map_without_its_header_is_refused(tmp_path):
    (tmp_path / "student-map.csv").write_text("ann,u5\n", "utf-8")
    with pytest.raises(CourseError, match="student-map.csv.*student_id and roster_id"):
        StudentMap(tmp_path)


def test_an_id_is_found_however_its_accent_is_stored(tmp_path):
    (tmp_path / "student-map.csv").write_text("student_id,roster_id\nzoe\u0308,s7\n", "utf-8")
    assert StudentMap(tmp_path).answers(Course(ROOT), {"zoë": {"harness"}}) == {"zoë": ["s7"]}
