"""What a stand-in says about an unknown call reaches the student whole."""

import pytest

from tests.autograder.grading.helpers import grade, hand_in, small_course, work

CALL = "from evalcourse.steps.stand_ins import stand_in\nstand_in('prepare_eval_cases')('unknown')"


@pytest.mark.exhaustive
def test_the_feedback_has_all_of_a_stand_ins_advice(tmp_path):
    root = small_course(tmp_path)
    hand_in(root, "ada", work(f"\n\n{CALL}"))
    grade(root)
    [page] = root.rglob("ada*.html")
    text = page.read_text("utf-8")
    assert text.count("does not know these arguments") == text.count("first cell again.") > 0
