"""A student number that is not the student's own, in a course of one small lesson."""

import shutil

import pytest

from evalcourse.errors import CourseError
from evalcourse.notebook.files import notebook_bytes
from tests.autograder.downloads import rows_of
from tests.autograder.grading.helpers import (
    SCORING,
    added_test,
    editing_master,
    export,
    feedback,
    grade,
    grades,
    hand_in,
    small_course,
)
from tests.helpers import cell_of, solved

pytestmark = [pytest.mark.xdist_group("claims"), pytest.mark.exhaustive]
KEY = "The key of this file"
CHECK = f"""### BEGIN HIDDEN TESTS
from autograder.exam import cites, examine
from evalcourse.checks.discovery import find_exercise

rule = find_exercise("score_response").rules[0]

@cites(rule.name)
def claim(f):
    number = f("number", "vraag").get("number", "0")
    f.should_be_unique(f"student number {{number}}")
    f.explain("{KEY}")

examine("score_response", rule.group, claim)
### END HIDDEN TESTS"""


def enters(root, student, number):
    notebook = solved(SCORING)
    cell_of(notebook, "score_response")["source"] += (
        "\n\nplain = score_response\n\ndef score_response(reply, expected):\n"
        f"    return {{'number': {number!r}}} if reply == 'number' else plain(reply, expected)"
    )
    hand_in(root, student, notebook_bytes(notebook))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("claims"))
    with editing_master(root) as master:
        master["cells"][-1] = added_test("claim", CHECK)
    for student, number in (("ann", "011"), ("bob", "22"), ("cy", "33")):
        enters(root, student, number)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOGRADER_COURSE_ROOT", str(root))
        grade(root)
    return root


@pytest.fixture
def root(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "course")


def roster(*numbers):
    rows = zip(("ann", "bob", "cy"), numbers, strict=True)
    lines = (f"{name},{at},{number},{name},\n" for at, (name, number) in enumerate(rows, 1))
    return ("Student,ID,SIS User ID,SIS Login ID,harness (7)\n" + "".join(lines)).encode()


def held(root):
    """Those who need review. They, and only they, see no key."""
    rows = grades(root)
    found = [student for student, row in rows.items() if row["status"] == "needs_review"]
    assert found == [student for student in rows if KEY not in feedback(root, student)]
    return found


def test_a_shared_number_holds_both_whatever_was_reviewed_before_until_it_is_corrected(root):
    export(root, "canvas", roster(11, 22, 33), reviewed=["bob"])
    assert held(root) == []
    enters(root, "cy", "22")
    grade(root, students=["cy"])
    assert held(root) == ["bob", "cy"] and "bob" not in feedback(root, "cy")
    with pytest.raises(CourseError, match="cy: .*22 that they entered is not theirs"):
        export(root, "canvas", roster(11, 22, 33), reviewed=["bob"])
    assert held(root) == ["bob", "cy"]
    enters(root, "cy", "033")
    grade(root, students=["cy"])
    assert held(root) == []


def test_a_number_that_the_roster_contradicts_gets_no_grade_until_it_is_settled(root):
    export(root, "canvas", roster(11, 22, 44), auto_only=True)
    assert held(root) == ["cy"]
    assert [row[0] for row in rows_of((root / "out.csv").read_bytes())[1:]] == ["ann", "bob"]
    assert "is not theirs" in export(root, "canvas", roster(11, 22, 44), reviewed=["cy"])
    export(root, "canvas", roster(11, 22, 44))
    assert held(root) == []


@pytest.mark.parametrize(("numbers", "doubted"), [(("", "", ""), []), ((33, "", ""), ["cy"])])
def test_a_roster_without_these_numbers_doubts_only_a_classmates(root, numbers, doubted):
    assert "Check them yourself" in export(root, "canvas", roster(*numbers), auto_only=True)
    assert held(root) == doubted
