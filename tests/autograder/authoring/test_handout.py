"""Students get what their assignment needs, and nothing of next month's exam."""

import json

import pytest

from autograder.authoring.stand_ins import record_stand_ins
from autograder.grading.run import Request, grade_class, plain_console
from autograder.masters.handout import needed_files, with_prerequisites
from autograder.masters.reference import Reference
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.steps.saved import SavedWork
from evalcourse.steps.stand_ins import StandInLimit
from tests.autograder.sandbox.helpers import DOUBLE, answered, cell, lesson, scores
from tests.courses import enter_course
from tests.helpers import ROOT, save

LOADS = "from evalcourse.lesson import earlier_step\ndouble = earlier_step('double')"
QUADRUPLE = "def quadruple(x):\n    return double(double(x))"
WEEK_1 = lesson(tests={"test_double": "assert double(1) == 2"})
WEEK_2 = lesson() | {
    "cells": [
        cell(LOADS, "setup", locked=True),
        cell(QUADRUPLE, "quadruple", solution=True),
        cell(
            "assert quadruple(3) == 12\n### BEGIN HIDDEN TESTS\nassert quadruple(50) == 200\n"
            "### END HIDDEN TESTS",
            "test_quadruple",
            grade=True,
            locked=True,
            points=2,
        ),
    ]
}
FILES = {
    "checks/week2/panel.py": "def show():\n    from ..exam.tools import words",
    "checks/exam/tools.py": "from . import more\nwords = 'words.txt'",
    "checks/exam/more/__init__.py": "PATH = 'extra/table.csv'",
    "checks/exam/words.txt": "",
    "checks/exam/rules.py": "SECRET = 'exam rule'",
    "data/exam/key.csv": "exam data",
    "data/extra/table.csv": "",
    "data/week1/one.csv": "",
    "data/shared.csv": "",
}


@pytest.fixture
def root(tmp_path):
    empty = lesson() | {"cells": []}
    for name, master in {"week1": WEEK_1, "week2": WEEK_2, "exam": empty, "extra": empty}.items():
        (tmp_path / "source" / name).mkdir(parents=True)
        (tmp_path / "source" / name / f"{name}.ipynb").write_text(json.dumps(master))
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return enter_course(tmp_path)


def handed_out(course):
    return set(needed_files(course, with_prerequisites(course)))


def test_only_what_the_code_imports_or_names_goes_along(root):
    assert handed_out(Course(root, "week1")) == {"data/week1/one.csv", "data/shared.csv"}
    assert with_prerequisites(Course(root, "week2")) == ["week1", "week2"]
    left_out = FILES.keys() - handed_out(Course(root, "week2"))
    assert left_out == {"checks/exam/rules.py", "data/exam/key.csv"}


def test_the_shipped_assignments_carry_no_rules_of_later_ones():
    assert {name.split("/")[1] for name in handed_out(Course(ROOT))} == {"harness", "suites"}
    casework = needed_files(Course(ROOT), ["casework"])
    foreign = [p for name, p in casework.items() if "/casework/" not in name and p.suffix == ".py"]
    assert foreign and not [path for path in foreign if "\nEXERCISE = " in path.read_text("utf-8")]


def test_an_answer_cannot_print_the_exam_into_its_feedback(root):
    reads = [f"print(open({str(root / name)!r}).read())" for name in FILES]
    loaded = (
        "import sys\nprint([m.SECRET for m in [*sys.modules.values()] if 'exam.rules' in repr(m)])"
    )
    with Sandbox(Course(root, "week2")) as sandbox:
        graded = sandbox.grade("week2", answered(WEEK_2, last=[*reads, loaded]))
    outputs = repr([each["outputs"] for each in graded.notebook["cells"]])
    assert "words.txt" in outputs and outputs.count("'ename': 'PermissionError'") == 2
    assert "exam rule" not in outputs and "exam data" not in outputs


def test_a_download_of_another_assignment_is_named_and_not_stored(root):
    (root / "nbgrader_config.py").touch()
    save(root / "download/ada", {"week1": answered(WEEK_1)})
    with pytest.raises(CourseError, match="Use --assignment week1"):
        grade_class(Course(root, "week2"), Request(root / "download"), plain_console())
    assert not (root / "gradebook.db").exists()


def test_a_function_with_plain_tests_is_lent_in_grading(root):
    with Sandbox(Course(root, "week2")) as sandbox:
        assert scores(sandbox.grade("week2", answered(WEEK_2))) == {"test_quadruple": 2}
        wrong = answered(WEEK_2, "def quadruple(x): return double(x)")
        assert scores(sandbox.grade("week2", wrong)) == {"test_quadruple": 0}


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (DOUBLE, ""),
        ("def double(x): return 0", "in week1.ipynb does not pass its visible tests"),
        ("def double(x): raise NotImplementedError()", "in week1.ipynb is not written yet"),
    ],
)
def test_a_learner_gets_their_own_plain_function_or_a_stand_in(root, answer, problem):
    for path, data in record_stand_ins(Reference(root)).items():
        assert path == root / "checks/week2/stand_ins/double.json"  # and not in week 1's bundle
        path.parent.mkdir(parents=True)
        path.write_bytes(data)
    save(root / "work/week1", {"week1": answered(WEEK_1, answer)})
    work = SavedWork(save(root / "work/week2", {}))
    assert work.answer("double").problem.startswith(problem)
    assert work.step("double")(6) == 12
    if problem:
        with pytest.raises(StandInLimit):
            work.step("double")(50)  # a hidden input
    else:
        assert work.step("double")(50) == 100
