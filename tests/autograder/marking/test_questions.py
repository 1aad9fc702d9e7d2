"""The question, the model answer and the criteria, as a master notebook writes them."""

from types import SimpleNamespace

import pytest

from autograder.marking.questions import questions_in
from autograder.masters.lessons import read_lessons
from evalcourse.course import Course
from tests.autograder.grading.helpers import QUESTION
from tests.helpers import ROOT

TABLE = "| Points | The answer |\n| --- | --- |\n| 3 | names a \\| b |\n| 2 | says why |"
PARTS = [("names a | b", 3), ("says why", 2)]
WHOLE = [("The answer as a whole", 5)]


def question_of(source, kind="markdown"):
    cells = [QUESTION | {"source": source, "cell_type": kind}]
    return questions_in(SimpleNamespace(name="n", master={"cells": cells}, points={"why": 5}))[0]


def test_the_final_test_has_five_criteria():
    (question,) = questions_in(read_lessons(Course(ROOT))["05_final_test"])
    assert [criterion.points for criterion in question.criteria] == [2] * 5
    assert "paraphrase" in question.criteria[1].text
    assert question.text.startswith("## Your written answer")
    assert question.model_answer.startswith("**Model answer.**")
    assert "Mark scheme" in question.scheme and "Mark scheme" not in question.model_answer


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        (f"**Mark scheme** (5 points).\n\n{TABLE}\n\nBe kind.", PARTS),
        (f"### Marking scheme\n{TABLE}\n| 5 | **Total** |", PARTS),
        (f"=== BEGIN MARK SCHEME ===\n{TABLE}\n=== END MARK SCHEME ===", PARTS),
        ("Mark scheme\n\nWhat | Points\n--|--\na | 2,5\nb | 2.5", [("a", 2.5), ("b", 2.5)]),
        ("**Mark scheme.** Full marks for a good reason.", WHOLE),
        (f"**Mark scheme**\n\n{TABLE.replace('3', '0 to 3')}", WHOLE),
        (TABLE, WHOLE),  # a table in the model answer itself
        ("", WHOLE),
    ],
)
def test_criteria_come_from_the_scheme_s_table(scheme, expected):
    question = question_of(f"Because.\n\n{scheme}")
    assert [(each.text, each.points) for each in question.criteria] == expected
    assert question.model_answer.startswith("Because.") and not question.remark


def test_a_table_with_another_total_is_not_used():
    question = question_of(f"**Mark scheme**\n\n{TABLE.replace('3', '4')}")
    assert len(question.criteria) == 1 and "adds up to 6, not 5" in question.remark


def test_a_code_answer_has_its_scheme_in_comments():
    lines = ["x = 1", "### BEGIN MARK SCHEME", *("# " + line for line in TABLE.split("\n"))]
    question = question_of("\n".join([*lines, "### END MARK SCHEME"]), "code")
    assert question.model_answer == "x = 1"
    assert [(each.text, each.points) for each in question.criteria] == PARTS
