"""Comments in a Moodle worksheet."""

import html

import pytest

from autograder.intake import Student
from autograder.lms.grade_files import Grade, grade_file
from tests.autograder.downloads import rows_of


def filled(comment_header, comment="Goed zo", earlier=""):
    sheet = (
        f"Identificatie;Volledige naam;Cijfer;Maximaal cijfer;{comment_header}\n"
        f"Deelnemer7;Een Test;;10,00;{earlier}\n"
    )
    grade = Grade(Student("test-7", "Test Een", lms="moodle", lms_id="7"), 50, comment)
    return grade_file("moodle", [grade], assignment="a", max_score=100, roster=sheet.encode())


@pytest.mark.parametrize("header", ["Feedback tekstvak", "Feedback"])
def test_the_dutch_comment_column_is_filled(header):
    assert b"Goed zo" in filled(header).data


def test_a_comment_that_is_replaced_is_quoted_unless_it_is_our_own():
    assert "replaced: 'See me'" in " ".join(filled("Feedback", earlier="<p>See me</p>").notes)
    assert "replaced" not in " ".join(filled("Feedback", earlier="<p>Goed zo</p>").notes)


def test_a_missing_comment_column_is_remarked():
    assert "no comment column" in " ".join(filled("Opmerking").notes)


def test_no_backslash_reaches_moodles_reader_and_the_student_still_sees_it():
    comment = 'Not "\\" but, say, C:\\'
    data = filled("Feedback", comment).data
    assert b"\\" not in data
    assert html.unescape(rows_of(data)[1][-1]) == comment


def test_a_locked_grade_is_remarked():
    assert "locked in Moodle" in " ".join(filled("Grade can be changed", earlier="No").notes)
    assert "locked" not in " ".join(filled("Grade can be changed", earlier="Yes").notes)
