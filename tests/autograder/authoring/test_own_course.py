"""An instructor's own lessons, with no change to the packages."""

import re
import shutil
import zipfile

import pytest

from tests.autograder.authoring.helpers import answered, editing, own_course
from tests.autograder.grading.helpers import gradebook, small_course
from tests.courses import new_course
from tests.helpers import ROOT, cell_of, code_cell, output_of, run, run_all, save
from tests.installed import call, install

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("own-course")]
FLAG = "--assignment=errors"
LESSON = "01_recall"
START = "def recall(m):\n    if len(m) > 20: raise ValueError\n    return "
ANSWERS = {
    "right": START + "[m[n][n] / sum(m[n]) for n in range(len(m))]",
    "precision": START + "[m[n][n] / sum(row[n] for row in m) for n in range(len(m))]",
    "memorised": START + "[0.75, 0.5]",
    "blank": None,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The example of docs/authoring.md, in an empty course."""
    root = tmp_path_factory.mktemp("own") / "course"
    run("autograder", "init", "--empty", root, cwd=root.parent)
    assert not [*root.glob("*/*")]
    example = (ROOT / "docs/authoring.md").read_text("utf-8").partition("\n## Reference")[0]
    new, task, solution, test, checks, _, _, hidden, audit = re.findall(
        r"```\w+\n(.*?)\n```", example.partition("\n## Your own")[0], re.DOTALL
    )
    assert run(*new.split(), cwd=root).count("Wrote") == 2
    with editing(root / f"source/errors/{LESSON}.ipynb") as master:
        cell_of(master, "recall")["source"] = solution
        cell_of(master, "test_result")["source"] = test
        next(cell for cell in master["cells"] if cell["id"] == "task")["source"] = task
    (root / "checks/errors/recall.py").write_text(checks, "utf-8")
    assert "Warning" not in run("autograder", "build", FLAG, cwd=root)
    for name, text in {
        "data/errors/matrix.csv": "1",
        "hidden/errors/recall.py": hidden,
        "hidden/errors/recall.toml": audit,
        "course.toml": 'name = "Één"\nhand_in = "Mail it."\npackages = ["pandas>=2"]',
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    assert "Warning" not in run("autograder", "build", FLAG, cwd=root)
    return root


def work(folder, student):
    return answered(folder / f"notebooks/errors/{LESSON}.ipynb", "recall", ANSWERS[student])


def test_the_example_has_no_holes(course):
    assert run("autograder", "audit", FLAG, cwd=course).endswith("No holes.\n")


@pytest.mark.parametrize("command", ["autograder grade", "nbgrader autograde errors"])
def test_both_graders_use_the_courses_checks_and_not_a_submissions(course, command, tmp_path):
    root = shutil.copytree(course, tmp_path / "course")
    for student in ANSWERS:
        folder = save(root / "submitted" / student / "errors", {LESSON: work(root, student)})
        lenient = (root / "checks/errors/recall.py").read_text("utf-8").replace("assert ", "0#")
        (save(folder / "checks/errors", {}) / "recall.py").write_text(lenient, "utf-8")
        (save(folder / "notebooks", {}) / "any.txt").touch()
        (folder / "course.toml").touch()
    run(*command.split(), cwd=root)
    with gradebook(root) as book:
        scores = {s.student.id: s.score for s in book.find_assignment("errors").submissions}
    assert scores == {"right": 10, "precision": 3, "memorised": 3, "blank": 0}


@pytest.fixture(scope="module")
def bundle_zip(course):
    run("autograder", "bundle", "--out", course.parent / "errors.zip", cwd=course)
    return course.parent / "errors.zip"


@pytest.fixture
def bundle(bundle_zip, tmp_path):
    with zipfile.ZipFile(bundle_zip) as packed:
        packed.extractall(tmp_path)
    return tmp_path / "course"


def test_the_bundle_holds_the_settings_and_neither_tickets_nor_hidden_checks(bundle):
    files = {p.relative_to(bundle).as_posix(): p.read_bytes() for p in bundle.rglob("*.*")}
    assert {name for name in files if name.startswith(("checks", "data", "hidden", "note"))} == {
        "checks/errors/recall.py",
        "data/errors/matrix.csv",
        "data/suites/teaching-sample.json",
        f"notebooks/errors/{LESSON}.ipynb",
    }
    assert not [name for name, data in files.items() if re.search(b"kapot|any_size", data)]
    assert b'"pandas>=2"' in files["pyproject.toml"]
    assert files["README.md"].decode().startswith("# Één") and b"Mail it." in files["README.md"]


def test_a_student_works_in_the_bundle(bundle):
    run("evalcourse", "start", "--no-open", cwd=bundle)
    folder = bundle / "work" / "errors"
    assert "is not written yet" in run("evalcourse", "status", cwd=folder)
    notebook = work(bundle, "precision")
    notebook["cells"].append(code_cell("check('recall'); hint('recall')") | {"id": "own"})
    shown = output_of(run_all(notebook, folder), "own")
    assert "1 of 2 rules passed" in shown and "Divide by the sum" in shown and "Hint 1" in shown
    save(folder, {LESSON: work(bundle, "right")})
    said = run("evalcourse", "pack", cwd=folder)
    assert "all 2 rules pass" in said and "Mail it." in said


def test_an_installed_bundle_serves_notebooks_in_any_folder(bundle, tmp_path):
    """As on a hub, where students fetch the notebooks alone."""
    scripts = install(tmp_path / "env", bundle)
    home = save(tmp_path / "home" / "errors", {LESSON: work(bundle, "right")})
    shutil.rmtree(bundle)
    assert "all 2 rules pass" in call(scripts / "evalcourse", "status", cwd=home)


def test_a_course_reads_its_own_data(tmp_path):
    new_course(tmp_path)
    tickets = tmp_path / "data/harness/tickets.json"
    tickets.write_bytes(tickets.read_bytes().replace(b'"e1"', b'"ours"'))
    notebook = {"cells": [code_cell("from evalcourse.given import *\nload_cases()[0]['id']")]}
    notebook |= {"metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ran = run_all(notebook, tmp_path / "source" / "harness")
    assert "ours" in output_of(ran, notebook["cells"][0]["id"])


def test_a_new_exercise_joins_the_shipped_checks(tmp_path):
    root = small_course(tmp_path)
    run("autograder", "new", "exercise", "flip_rate", cwd=root)
    assert "Warning" not in run("autograder", "build", cwd=root)
    said = run("evalcourse", "status", cwd=root)
    assert "score_response" in said and "flip_rate" in said


def test_the_demo_grades_an_own_course(tmp_path):
    root = own_course(tmp_path / "course")
    said = run("autograder", "demo", "--students=2", "--out", tmp_path / "demo", cwd=root)
    assert "2 graded" in said
