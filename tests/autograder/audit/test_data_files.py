import re

import pytest

from autograder.audit import named_mistakes
from autograder.masters.reference import Reference
from evalcourse.errors import CourseError
from tests.autograder.audit.helpers import ROOT, audited, course_with, edit_cell, write_data

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # some right answers warn

MISTAKE = """
[[mistake]]
name = "{name}"
explanation = "Een misverstand in het café."
kind = "too lax"
rule = "bad_expected"
{edit}
"""
DROP = 'drop = ["if expected not in"]'


@pytest.fixture
def course(tmp_path):
    return course_with(tmp_path, "02_scoring")


def mistakes(course):
    return {m.name: m for m in named_mistakes(Reference(course.root), "score_response")}


def test_data_in_the_folder_audit_gets_the_upgrade_step(course):
    (course.root / "audit").mkdir()
    (course.root / "audit" / "score_response.toml").write_text("format = 1")
    with pytest.raises(CourseError, match="Move its entries to .* hidden/harness/"):
        audited(course)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_reads_the_same_however_it_was_saved(course, encoding, newline):
    edit = "edits = [['''    try:\n        parsed''', '''    try:\n        _ = parsed''']]"
    path = write_data(course, "score_response", MISTAKE.format(name="mine", edit=edit))
    clean = mistakes(course)["mine"]
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline=newline)
    assert mistakes(course)["mine"] == clean


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("[[mistake]", "not readable as TOML"),
        ("[[mistakes]]", "mistakes: Extra inputs"),
        ('[[mistake]]\nname = "a"', "mistake 1 explanation: Field required"),
        (MISTAKE.format(name="a", edit=DROP) * 2, "two entries are called 'a'"),
        (MISTAKE.format(name=" ", edit=DROP), "mistake 1 name: Must not be blank"),
        (MISTAKE.format(name="a", edit=""), "a: it changes nothing"),
        (MISTAKE.format(name="a", edit='edits = [["False", "0"]]'), "once, not 4 times"),
        (MISTAKE.format(name="a", edit='edits = [["try:", "try"]]'), "not Python"),
        (MISTAKE.format(name="a", edit='drop = ["return"]'), "one statement, not 3"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(course, text, error):
    write_data(course, "score_response", text)
    with pytest.raises(CourseError, match=re.escape(error)) as caught:
        mistakes(course)
    assert "score_response.toml" in str(caught.value)


def test_an_edit_that_no_longer_applies_is_an_error(course):
    edit_cell(course.source / "02_scoring.ipynb", "score_response", "set(parsed)", "parsed.keys()")
    with pytest.raises(CourseError, match="allows-extra-keys: .* must occur once, not 0 times"):
        mistakes(course)


@pytest.mark.exhaustive
def test_the_plain_asserts_in_the_authoring_guide_hold(course):
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    [cited] = re.findall(r"```python\n(.*?)```", guide.split("### Plain asserts")[1], re.S)
    plain = 'assert score_response("!", "vraag")["error"] == "json"  # cites: A reply that is not\n'
    before = audited(course).hidden_checks
    end = "### END HIDDEN TESTS"
    edit_cell(course.source / "02_scoring.ipynb", "test_json_errors", end, plain + cited + end)
    audit = audited(course, ["right"])
    assert audit.holes == []
    assert audit.hidden_checks == before + 2
