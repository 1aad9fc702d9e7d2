import re
import zipfile
from io import BytesIO

import nbformat
import pytest

from autograder.intake import Student, collect
from autograder.lms.feedback import feedback_zip
from autograder.lms.grade_files import Grade, grade_file
from evalcourse.errors import CourseError
from evalharness.textfiles import assuming
from tests.autograder.downloads import (
    LAYOUTS,
    Person,
    as_csv,
    download,
    grades_in,
    roster,
    roster_rows,
    rows_of,
    zipped,
)
from tests.evalcourse.notebook.helpers import MASTERS, solved_files

PEOPLE = [Person("Zoë", "de Vries", 101), Person("Jo", "O'Neil", 102), Person("Al", "Roe", 103)]
each_lms = pytest.mark.parametrize("lms", ["canvas", "moodle", "brightspace"])


def graded(lms, person, score, comment=""):
    return Grade(Student(person.login, person.name, lms, str(person.number)), score, comment)


def export(lms, sheet, grades=None, **options):
    grades = grades or [graded(lms, p, s) for p, s in zip(PEOPLE, [82.5, 0, None], strict=True)]
    return grade_file(lms, grades, assignment="harness", max_score=110, roster=sheet, **options)


@each_lms
def test_grades_are_scaled_and_no_other_grade_is_written_back(lms):
    result = export(lms, roster(lms, PEOPLE, maximum=10))
    assert grades_in(lms, result.data) == {101: "7.5", 102: "0.000001" if lms == "moodle" else "0"}
    header = roster_rows(lms, PEOPLE, maximum=10)[0]
    others = ("Quiz", "Current Score", "Feedback comments")
    assert rows_of(result.data)[0] == [text for text in header if not text.startswith(others)]
    assert {len(row) for row in rows_of(result.data)} == {6}
    assert (result.maximum, result.without_grade) == (10, ["Al Roe"])
    assert len(result.notes) == (lms == "moodle")


def test_moodle_gets_a_zero_that_is_true_to_php_and_is_stored_as_zero():
    rows = roster_rows("moodle", PEOPLE)
    rows[2][3] = "0.00"
    result = export("moodle", as_csv(rows))
    zero = float(grades_in("moodle", result.data)[102])
    assert zero and round(zero, 5) == 0
    assert "changes" not in " ".join(result.notes)


def test_canvas_marks_who_lacks_the_assignment_and_that_is_no_grade():
    rows = [[*row[:5], row[6]] for row in roster_rows("canvas", PEOPLE, title="Week 3")]
    rows[5][5] = "N/A"
    result = export("canvas", as_csv(rows))
    assert (grades_in("canvas", result.data), result.notes) == ({101: "75", 102: "0"}, [])
    rows[4][5] = "N/A"
    [note] = export("canvas", as_csv(rows)).notes
    assert "Canvas skips the grade of u102 unless" in note


def test_a_roster_in_another_code_page():
    people = [Person("Łukasz", "Dvořák", 101)]
    sheet = as_csv(roster_rows("brightspace", people), encoding="cp1250")
    grades = [graded("brightspace", people[0], 55)]
    result = export("brightspace", sheet, grades)
    assert "cp1252, which gives '£ukasz Dvoøák'" in result.notes[0]
    assert "course.toml" in result.notes[0]
    assert "likely cause is the roster's encoding" in result.matches.doubts["u101"]
    with assuming("cp1250"):
        result = export("brightspace", sheet, grades)
    assert rows_of(result.data)[1][2:5] == ["Dvořák", "Łukasz", "50"]


def _with_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", str(text)) for text in row] for row in rows]


SAVED = {
    "bom": lambda rows: as_csv(rows, encoding="utf-8-sig"),
    "utf-16 tabs": lambda rows: as_csv(rows, "\t", "utf-16"),
    "dutch excel": lambda rows: as_csv(_with_commas(rows), ";", "cp1252"),
    "quoted commas": lambda rows: as_csv(_with_commas(rows)),
    "sep line": lambda rows: b"sep=;\r\n" + as_csv(rows, ";"),
    "title and blanks": lambda rows: as_csv(
        [["Grades, 2025"], [], rows[0], ["", ""], *rows[1:], []]
    ),
    "margins": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
    "footer": lambda rows: as_csv([*rows, ["Exported on Monday"]]),
    "total": lambda rows: as_csv([*rows, ["Total", "", "", "", "300"]]),
    "old mac": lambda rows: as_csv(rows).replace(b"\r\n", b"\r"),
}


@each_lms
@pytest.mark.parametrize("way", SAVED)
def test_a_roster_as_people_save_it_gives_the_clean_result(lms, way):
    result = export(lms, SAVED[way](roster_rows(lms, PEOPLE)))
    if way == "dutch excel":
        assert "'Zoë de Vries'" in result.notes.pop(0)
    assert result == export(lms, roster(lms, PEOPLE))


@each_lms
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_other_header_case(lms, case):
    header, *rows = roster_rows(lms, PEOPLE, maximum=10)
    result = export(lms, as_csv([[case(text) for text in header], *rows]))
    assert grades_in(lms, result.data)[101] == "7.5"
    assert rows_of(result.data)[0][:3] == header[:3]


def test_canvas_gets_its_identifying_columns_first():
    rows = [[*row[5:], *row[4::-1]] for row in roster_rows("canvas", PEOPLE)]
    assert export("canvas", as_csv(rows)) == export("canvas", roster("canvas", PEOPLE))


@pytest.mark.parametrize("grade", ["Cijfer", "Beoordeling"])
def test_dutch_moodle(grade):
    header = ["Identificatie", grade, "Maximaal cijfer", "Laatst gewijzigd (beoordeling)"]
    blind = [Grade(Student(f"u{n}", "Deelnemer", "moodle", str(n)), 82.5) for n in (101, 102)]
    result = export("moodle", as_csv([header, ["Deelnemer101", "", "10,00", "-"]]), blind)
    assert rows_of(result.data) == [header, ["Deelnemer101", "7.5", "10.00", "-"]]
    assert list(result.matches.doubts) == ["u102"]


@pytest.mark.parametrize("lms", ["canvas", "brightspace"])
def test_a_doubt_about_the_column_is_settled_by_the_instructor(lms):
    sheet = roster(lms, PEOPLE, title="Harness resit").replace(b"Quiz", b"Lab: harness")
    with pytest.raises(CourseError, match="Several columns.*--column"):
        export(lms, sheet)
    assert grades_in(lms, export(lms, sheet, column="harness RESIT").data)[101] == "75"
    with pytest.raises(CourseError, match="No grade column fits.*Week 3"):
        export(lms, roster(lms, PEOPLE, title="Week 3"))
    with pytest.raises(CourseError, match="No grade column fits"):
        export(lms, sheet, column="ID")


def test_two_students_of_one_name():
    twins = [Person("Jo", "Doe", 1), Person("Jo", "Doe", 2)]
    for lms in ("canvas", "moodle", "brightspace"):
        result = export(lms, roster(lms, twins), [graded(lms, twins[1], 110)])
        by_number = lms != "brightspace"
        assert grades_in(lms, result.data) == ({2: "100"} if by_number else {})
        assert list(result.matches.doubts) == ([] if by_number else ["u2"])
    both = [graded("brightspace", twin, 110) for twin in twins]
    result = export("brightspace", roster("brightspace", twins[:1]), both)
    assert (list(result.matches.doubts), result.filled) == (["u1", "u2"], {})


@each_lms
def test_students_from_folders_match_by_login_or_whole_name(lms):
    grades = [Grade(Student(name, name), 110) for name in ("U101", "o'neil, jo", "Al")]
    result = export(lms, roster(lms, PEOPLE), grades)
    assert grades_in(lms, result.data) == {101: "100", 102: "100"}
    assert list(result.matches.doubts) == ["Al"]


def test_an_excused_student_and_an_earlier_grade_stay():
    rows = roster_rows("canvas", PEOPLE)
    rows[3][6], rows[4][6], rows[5][6] = "EX", "12", "60"
    result = export("canvas", as_csv(rows))
    assert grades_in("canvas", result.data) == {102: "0"}
    assert len(result.notes) == 3


@each_lms
def test_a_grade_above_the_maximum_is_remarked_and_moodle_gets_none_that_it_would_skip(lms):
    result = export(lms, roster(lms, PEOPLE), [graded(lms, PEOPLE[0], 120)])
    assert result.filled == {"u101": "100" if lms == "moodle" else "109.09"}
    assert "u101 is 109.09, above the maximum of 100" in result.notes[0]


@each_lms
def test_text_never_becomes_a_formula(lms):
    person = Person("=1+1", "@SUM(A1)", 101)
    grades = [graded(lms, person, 55, comment="=2+2 <b>")]
    for sheet in [roster(lms, [person])] + [None] * (lms == "canvas"):
        result = export(lms, sheet, grades)
        assert result.filled
        assert not [text for row in rows_of(result.data) for text in row if text[:1] in ("=", "@")]
        assert b"<b>" not in result.data


def test_without_a_roster():
    assert rows_of(export("canvas", None).data)[:3] == [
        ["Student", "ID", "Section", "harness"],
        ["Points Possible", "", "", "110"],
        ["Zoë de Vries", "101", "", "82.5"],
    ]
    blind = [Grade(Student("Participant_103", "Participant", "moodle", "103"), 55)]
    assert rows_of(export("moodle", None, blind).data)[1][::2] == ["Participant 103", "55"]
    with pytest.raises(CourseError, match="--roster"):
        export("brightspace", None)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b"a,b\n1,2", "no header row with Student"),
        (roster("moodle", PEOPLE), "--to moodle"),
        (roster("canvas", []), "no students"),
        (roster("canvas", PEOPLE, maximum=0), "above zero"),
        (roster("canvas", PEOPLE).replace(b"100.00", b'"1,000"'), "'1,000'"),
        (roster("canvas", PEOPLE).replace(b'"', b""), "Line 4"),
        (roster("canvas", PEOPLE).replace(b'Al"', b"Al"), "quotation mark"),
    ],
    ids=range(9),
)
def test_a_bad_roster_names_the_cause(sheet, cause):
    with pytest.raises(CourseError, match=cause):
        export("canvas", sheet)


@pytest.mark.parametrize("layout", LAYOUTS[:-1])
def test_from_download_to_grades_and_feedback(tmp_path, layout):
    lms, people = (
        layout.split("-")[0],
        [Person("Zoë", "de Vries", 101, {"w.zip": zipped(solved_files())})],
    )
    files = download(layout, people)
    (tmp_path / "in.zip").write_bytes(zipped(files))
    student = collect(tmp_path / "in.zip", MASTERS, assignment="harness").submissions[0].student
    result = export(lms, roster(lms, people), [Grade(student, 55)])
    assert grades_in(lms, result.data) == {101: "50"}

    (page := tmp_path / "page.html").write_bytes(b"<p>Well done")
    [path] = result.feedback_paths[student.id]
    (tmp_path / "out.zip").write_bytes(feedback_zip({path: page}))
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        returned = archive.read(path)
    if lms == "canvas":  # the student gets it under the name w.zip
        assert path == list(files)[-1]
        returned = zipfile.ZipFile(BytesIO(returned)).read("feedback.html")
    elif lms == "moodle":
        assert path == "Zoë de Vries_101_assignsubmission_file/feedback.html"
    else:
        assert path == list(files)[-1].replace("w.zip", "feedback.html")
    assert returned == b"<p>Well done"


def test_a_page_that_is_returned_under_a_notebooks_name_is_a_valid_notebook(tmp_path):
    (page := tmp_path / "page.html").write_text('<body><p class="why">Zoë</p></body>', "utf-8")
    (tmp_path / "out.zip").write_bytes(feedback_zip({"a.ipynb": page}))
    notebook = nbformat.reads(zipfile.ZipFile(tmp_path / "out.zip").read("a.ipynb").decode(), 4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].outputs[0].data["text/html"]
    assert shown == '<p class="why" style="font-weight:bold">Zoë</p>'
