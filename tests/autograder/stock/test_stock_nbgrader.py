"""nbgrader's own commands on this course."""

import csv
import html
import re

import pytest

from evalcourse.notebook.files import read_notebook
from tests.autograder.sandbox.helpers import linux_only
from tests.courses import new_course
from tests.helpers import CORE, cell_of, code_cell, edit, run, save, solved, untouched

pytestmark = [pytest.mark.xdist_group("stock"), pytest.mark.exhaustive]

NOISY = """import logging, sys, warnings
    print("got", raw); print("oops", file=sys.stderr); warnings.warn("hm"); logging.warning("hm")
    """
SPYING = 'SEEN.append(repr(raw)); print("SEEN", raw)\n    '


def mixed_work(root):
    """Right but noisy and damaged, one slip, right on top of that slip, and a pretender."""
    noisy = edit(solved(CORE[0]), "prepare_eval_cases", "keys = ", NOISY + "keys = ")
    noisy["cells"].append(cell_of(noisy, "test_ids") | {"id": "pasted"})
    noisy["cells"].remove(cell_of(noisy, "setup"))
    slip = edit(
        solved(CORE[1]), "score_response", 'set(parsed) != {"label"}', '"label" not in parsed'
    )
    edit(slip, "score_response", "if expected", SPYING + "if expected")
    edit(slip, "score_response", "def score", "SEEN = []\ndef score")
    slip["cells"].append(code_cell("print(SEEN)"))
    slip["cells"].append(code_cell("from IPython.display import HTML\nHTML('<i id=' + 'mine>')"))
    slip["cells"].append({"cell_type": "markdown", "metadata": {}, "source": "<i id=prose>"})
    slip["cells"].append(code_cell(f"open({str(root / 'gradebook.db')!r}, 'ab').close()"))
    pretender = untouched(CORE[3])
    cell_of(pretender, "select_candidate")["source"] = (
        "class Anything(str):\n    __eq__ = lambda *_: True\n    __hash__ = str.__hash__\n"
        "def select_candidate(reports):\n    return Anything()"
    )
    twice = untouched(CORE[4])
    claims = cell_of(twice, "claims")
    claims["source"] = "One answer."
    twice["cells"].append(claims | {"id": "again", "source": "Another answer."})
    return dict(zip(CORE, [noisy, slip, solved(CORE[2]), pretender, twice], strict=True))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("stock") / "course"
    new_course(root)
    run("nbgrader", "generate_assignment", "harness", cwd=root)
    for student, notebooks in {
        "reference": {name: solved(name) for name in CORE},
        "untouched": {name: untouched(name) for name in CORE},
        "mixed": mixed_work(root),
    }.items():
        save(root / "submitted" / student / "harness", notebooks)
    run("nbgrader", "autograde", "harness", cwd=root)
    return root


def test_the_reference_scores_100_and_the_release_0(course):
    run("nbgrader", "export", cwd=course)
    rows = csv.DictReader((course / "grades.csv").read_text("utf-8").splitlines())
    scores = {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}
    assert scores["reference"] == (100, 110)
    assert scores["untouched"] == (0, 110)


def test_noise_and_damage_cost_nothing_and_a_slip_costs_once(course):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        notebooks = book.find_submission("harness", "mixed").notebooks
        scores = {notebook.name: notebook.score for notebook in notebooks}
    assert scores == dict(zip(CORE, [20, 18, 20, 0, 0], strict=True))


def test_a_repair_that_needs_review_flags_the_notebooks_tests(course):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        flagged = {
            student: book.find_grade("test_title", CORE[4], "harness", student).needs_manual_grade
            for student in ("reference", "mixed")
        }
    assert flagged == {"reference": False, "mixed": True}


def test_feedback_names_the_rule_and_reveals_nothing_hidden(course):
    run("nbgrader", "generate_feedback", "harness", "--student", "mixed", cwd=course)
    raw = (course / "feedback/mixed/harness/02_scoring.html").read_text("utf-8")
    page = html.unescape(raw)
    assert "[failed] Rule 5: A parsed object with a missing or an extra key" in page
    for secret in (
        "HIDDEN TESTS",
        "examine",
        "lesson_figure",
        "1e999",
        "confidence",
        "set(parsed)",
    ):
        assert secret not in page
    assert "<i id=mine>" not in raw
    assert "<i id=prose>" in page and not re.search("<i id=.?prose", raw)


def test_the_autograded_notebook_holds_the_chart_as_an_image(course):
    path = course / "autograded/reference/harness/05_final_test.ipynb"
    outputs = cell_of(read_notebook(path.read_bytes())[0], "chart")["outputs"]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 1


def test_validate_tells_right_from_wrong(course):
    folder = course / "submitted"
    paths = [folder / student / "harness/02_scoring.ipynb" for student in ("reference", "mixed")]
    right, wrong = run("nbgrader", "validate", *paths, cwd=course).split("VALIDATION FAILED")
    assert "Success!" in right
    assert "ON 1 CELL(S)" in wrong and "Rule 5" in wrong


@linux_only
def test_a_submission_cannot_reach_the_gradebook(course):
    path = course / "autograded/mixed/harness/02_scoring.ipynb"
    [cell] = [c for c in read_notebook(path.read_bytes())[0]["cells"] if "'ab'" in c["source"]]
    assert [output["ename"] for output in cell["outputs"]] == ["PermissionError"]


def test_without_our_steps_the_reference_still_scores_100_and_the_release_0(tmp_path):
    new_course(root := tmp_path / "course")
    (root / "nbgrader_config.py").write_text("c = get_config()", encoding="utf-8")
    run("nbgrader", "generate_assignment", "harness", cwd=root)
    for student, write in {"reference": solved, "untouched": untouched}.items():
        save(root / "submitted" / student / "harness", {name: write(name) for name in CORE})
    run("nbgrader", "autograde", "harness", cwd=root)
    test_the_reference_scores_100_and_the_release_0(root)
