"""A course that was written for nbgrader alone, graded by both."""

import csv
import json
import shutil

import pytest

from tests.autograder.grading.helpers import gradebook, nbgrader
from tests.helpers import cell_of, run, save

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("ordinary-course")]
CONFIG = 'c = get_config()\nc.CourseDirectory.course_id = "course101"\n'
ESSAY = " ".join(f"word{n}" for n in range(30))


def cell(name, source, kind="code", points=None, **roles):
    marks = {"grade_id": name, "schema_version": 3}
    marks |= dict.fromkeys(("grade", "solution", "locked", "task"), False) | roles
    marks |= {} if points is None else {"points": points}
    made = {"cell_type": kind, "id": name, "metadata": {"nbgrader": marks}, "source": source}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def answer(name, head, body, **more):
    source = f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return cell(name, source, solution=True, **more)


def check(name, source, points):
    return cell(name, source, points=points, grade=True, locked=True)


def essay():
    return cell("why", "Because.", "markdown", 1, grade=True, solution=True)


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel}
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


HIDDEN = "### BEGIN HIDDEN TESTS\nassert squares(0) == []\n### END HIDDEN TESTS"
MASTERS = {
    "problem1": notebook(
        cell("imports", "import math\nLIMIT = 3", locked=True),
        answer("answer", "def squares(n):", "return [i * i for i in range(1, n + 1)]"),
        check("squares_work", f"assert squares(LIMIT) == [1, 4, 9]\n{HIDDEN}", 2),
        answer("total", "def total(n):", "return sum(squares(n))"),
        check("total_works", "assert math.isclose(total(2), 5)", 1.5),
        answer("style", "def tidy():", "return 1", points=2, grade=True),
        essay(),
        cell("task", "Keep your code short.", "markdown", 4, task=True, locked=True),
    ),
    "problem2": notebook(
        answer("answer", "def words():", "return open('words.txt').read().split()"),
        check("words_work", "assert words() == ['one', 'two']", 3),
        check("part_credit", "len(words()) / 2", 2),
        essay(),
    ),
}
SQUARES = "def squares(n):\n    return [i**2 for i in range(1, n + 1)]"
ANSWERS = {
    "right": {
        "problem1": {
            "answer": SQUARES,
            "total": "def total(n):\n    return sum(squares(n))",
            "style": "def tidy():\n    return 2",
            "why": ESSAY,
        },
        "problem2": {
            "answer": "def words():\n    return open('words.txt').read().split()",
            "why": ESSAY,
        },
    },
    "wrong": {
        "problem1": {
            "answer": f"{SQUARES} or None",
            "total": "def total(n):\n    return sum(squares(n))",
        },
        "problem2": {"answer": "def words():\n    return ['one']"},
    },
    "blank": {"problem1": {}, "problem2": {}},
    "half": {"problem1": {"answer": SQUARES}},
}


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    stock = tmp_path_factory.mktemp("stock")
    (stock / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    source = save(stock / "source" / "ps1", MASTERS)
    (source / "words.txt").write_text("one two", encoding="utf-8")
    nbgrader("generate_assignment", "ps1", cwd=stock)
    for student, notebooks in ANSWERS.items():
        for name, answers in notebooks.items():
            work = json.loads((stock / "release" / "ps1" / f"{name}.ipynb").read_bytes())
            for cell_id, text in answers.items():
                cell_of(work, cell_id)["source"] = text
            save(stock / "submitted" / student / "ps1", {name: work})
    ours = shutil.copytree(stock, tmp_path_factory.mktemp("ours") / "course")
    run("autograder", "grade", "--jobs=1", cwd=ours)
    nbgrader("autograde", "ps1", cwd=stock)
    return ours, stock


def scores(root):
    with gradebook(root) as book:
        return {
            (submission.student.id, notebook.name, grade.name): (
                grade.auto_score,
                grade.max_score,
                grade.needs_manual_grade,
            )
            for submission in book.assignment_submissions("ps1")
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def test_every_cell_has_the_score_that_nbgrader_gives(courses):
    ours, stock = courses
    assert scores(ours) == scores(stock)
    with (ours / "results/ps1/grades.csv").open(encoding="utf-8") as file:
        totals = {row["student_id"]: row["auto_score"] for row in csv.DictReader(file)}
    assert totals == {"right": "7.5", "wrong": "2", "blank": "0", "half": "2"}


def test_one_id_in_two_notebooks_does_not_make_a_student_alike_to_themselves(courses):
    report = (courses[0] / "results/ps1/report.html").read_text(encoding="utf-8")
    assert "Written answers to mark" in report
    assert "Unusually alike" not in report
