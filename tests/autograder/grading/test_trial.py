"""`grade` tries the master and a blank before it scores anybody."""

import json

import pytest

from autograder.grading.pool import Pool
from tests.autograder.grading.helpers import grade, grades
from tests.autograder.sandbox.helpers import answered, lesson, write_course
from tests.helpers import save

TESTS = {"fair": "assert double(1) == 2", "weak": "assert math.pi"}


@pytest.mark.exhaustive
def test_faulty_tests_come_first_and_a_sound_edition_is_tried_once(tmp_path, monkeypatch):
    master = lesson(tests=TESTS | {"wrong": "assert double(1) == 3"})
    course = write_course(tmp_path, double=master)
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()\n")
    save(tmp_path / "submitted/ada/small", {"double": answered(master, "double = lambda x: 3")})
    tried, try_masters = [], Pool.try_masters
    monkeypatch.setattr(Pool, "try_masters", lambda *a: tried.append(try_masters(*a)))

    said = grade(tmp_path)
    report = (course.results / "report.html").read_text("utf-8")
    for text, later in ((said, "Graded 1 now"), (report, "Who needs your attention")):
        assert text.index("does not pass wrong") < text.index("in weak") < text.index(later)
    row = grades(tmp_path, "small")["ada"]
    assert (row["status"], row["auto_score"]) == ("needs_review", "2")

    mended = lesson(tests=TESTS | {"wrong": "assert double(2) == 4"})
    (course.source / "double.ipynb").write_text(json.dumps(mended))
    for _ in range(2):
        said = grade(tmp_path)
        assert "does not pass" not in said and "in weak" in said
    assert len(tried) == 2 and grades(tmp_path, "small")["ada"]["status"] != "needs_review"
