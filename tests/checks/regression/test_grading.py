"""The follow-up from hand-in to grade, by our command and by nbgrader's."""

import csv
import shutil
import zipfile

import pytest

from evalcourse.notebook.cells import is_test
from tests.checks.regression.helpers import (
    ASSIGNMENT,
    GATE,
    JUDGE,
    MODEL,
    NAMES,
    after_the_core,
    all_solved,
    all_untouched,
)
from tests.courses import new_course
from tests.helpers import CORE, ROOT, edit, run, save

FLAG = f"--assignment={ASSIGNMENT}"


def with_slips():
    notebooks = all_solved(freeze=True, model="ollama:tiny")
    edit(notebooks[GATE], "add_case", "(?i)", "")
    edit(notebooks[JUDGE], "measure_judge", "if wrong else None", "if wrong else 0")
    edit(notebooks[MODEL], "paired_comparison", "min(1.0, 2 * tail / 2**n)", "2 * tail / 2**n")
    return notebooks


def rows_of(path):
    return {row["student_id"]: row for row in csv.DictReader(path.read_text("utf-8").splitlines())}


def test_there_are_100_points_and_none_is_manual():
    tests = [
        cell for notebook in all_untouched().values() for cell in filter(is_test, notebook["cells"])
    ]
    assert sum(cell["metadata"]["nbgrader"]["points"] for cell in tests) == 100
    assert {cell["cell_type"] for cell in tests} == {"code"}


@pytest.mark.exhaustive
def test_both_graders_give_the_same_scores_and_call_no_model(tmp_path, server):
    ours, stock = tmp_path / "ours", tmp_path / "stock"
    new_course(ours)
    run("autograder", "build", FLAG, cwd=ours)
    work = {"reference": all_solved(), "untouched": all_untouched(), "slips": with_slips()}
    for student, notebooks in work.items():
        save(ours / "submitted" / student / ASSIGNMENT, notebooks)
    shutil.copytree(ours, stock)

    run("autograder", "grade", FLAG, cwd=ours)
    rows = rows_of(ours / "results" / ASSIGNMENT / "grades.csv")
    scores = {student: float(row["score"]) for student, row in rows.items()}
    assert scores == {"reference": 100, "untouched": 0, "slips": 91}
    assert [float(rows["slips"][name]) for name in NAMES] == [32, 27, 32]
    feedback = (ours / "results" / ASSIGNMENT / "feedback" / "slips.html").read_text("utf-8")
    assert "fails a right answer in capitals" in feedback

    run("nbgrader", "autograde", ASSIGNMENT, cwd=stock)
    run("nbgrader", "export", cwd=stock)
    assert {s: float(row["score"]) for s, row in rows_of(stock / "grades.csv").items()} == scores
    assert not server.requests
    assert not list(tmp_path.rglob("frozen_rule.json"))


def test_status_and_pack_neither_call_a_model_nor_freeze(tmp_path, server):
    folder = after_the_core(tmp_path / "work", with_slips())
    said = run("evalcourse", "status", FLAG, cwd=folder)
    assert said.count("✓") == 3 and "Rule 5: Your case fails a right answer in capitals" in said
    assert "Not finished: 3" in run("evalcourse", "pack", FLAG, cwd=tmp_path)
    files = [f"{name}.ipynb" for name in NAMES]
    with zipfile.ZipFile(tmp_path / "work" / "regression-answers.zip") as packed:
        assert packed.namelist() == files
    assert sorted(path.name for path in folder.iterdir()) == files
    assert not server.requests


@pytest.mark.exhaustive
def test_the_bundle_holds_both_assignments_and_what_the_notebooks_read(tmp_path):
    run("autograder", "bundle", FLAG, "--out", tmp_path / "course.zip", cwd=ROOT)
    with zipfile.ZipFile(tmp_path / "course.zip") as bundle:
        files = {name.partition("/")[2] for name in bundle.namelist()}
    assert {f"notebooks/regression/{name}.ipynb" for name in NAMES} <= files
    assert {f"notebooks/harness/{name}.ipynb" for name in CORE} <= files
    for folder in ("data/regression", "checks/harness"):
        assert {p.relative_to(ROOT).as_posix() for p in (ROOT / folder).rglob("*.json")} <= files
    assert not [name for name in files if name.startswith(("autograder", "hidden", "source"))]
