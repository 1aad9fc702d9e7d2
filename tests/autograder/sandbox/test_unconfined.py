"""The path of macOS and Windows, tried only on files and a listener that these tests create."""

import socket

import pytest

from autograder.results.trial import Trial
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from tests.autograder.sandbox.helpers import (
    ROOT,
    answered,
    full_marks,
    lesson,
    own_outputs,
    shown,
    write_course,
)
from tests.helpers import run, save


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTOGRADER_CONFINEMENT", "portable")
    monkeypatch.delenv("JUPYTER_CONFIG_PATH", raising=False)
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()\n")
    return write_course(tmp_path, double=lesson())


@pytest.mark.parametrize(
    "attempt",
    [
        "open({master!r}).read()",
        *(
            pytest.param(attempt, marks=pytest.mark.exhaustive)
            for attempt in (
                "import pandas; pandas.read_json({master!r})",
                "import os; os.listdir({root!r})",
                "import os; os.rename({master!r}, 'mine')",
                "import sqlite3; sqlite3.connect({root!r} + '/gradebook.db')",
                "import socket; socket.socket().connect({listener!r})",
                "import ctypes; ctypes.CDLL(None)",
            )
        ),
    ],
)
def test_an_attempt_is_refused_and_needs_review_even_if_it_is_hushed_up(course, attempt):
    with socket.create_server(("127.0.0.1", 0)) as listener, Sandbox(course) as sandbox:
        master, root = str(course.source / "double.ipynb"), str(course.root)
        line = attempt.format(master=master, root=root, listener=listener.getsockname())
        source = f"try: {line}\nexcept PermissionError: print('refused')"
        graded = sandbox.grade("double", answered(lesson(), before=[source]))
    assert shown(own_outputs(graded)[0]) == "refused" and full_marks(graded)
    assert [(note.kind, note.needs_review) for note in graded.notes] == [("trespassed", True)]


@pytest.mark.exhaustive
def test_ordinary_work_is_neither_refused_nor_noted(course):
    work = """
        import asyncio, ctypes, mimetypes, shutil, sqlite3, tempfile, uuid, zoneinfo
        import matplotlib.pyplot as plt, pandas as pd
        from sklearn.cluster import KMeans
        await asyncio.sleep(0)
        with tempfile.TemporaryDirectory() as folder:
            sqlite3.connect(folder + "/a.db").executescript("create table t (x)")
            shutil.copy2(folder + "/a.db", "b.db")
        sqlite3.connect(":memory:")
        pd.DataFrame({"a": [1.0, 2, 3]}).to_csv("a.csv")
        KMeans(2).fit(pd.read_csv("a.csv"))
        plt.plot([1, 2]); plt.title("$x^2$"); plt.savefig("chart.png"); plt.close()
        print("done")
    """
    with Sandbox(course) as sandbox:
        graded = sandbox.grade(
            "double", answered(lesson(), before=[work, "import json; json.loads('')"])
        )
    assert [*map(shown, own_outputs(graded))] == ["done", "JSONDecodeError"] and graded.notes == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("assignment", Course(ROOT).assignments)
def test_the_shipped_lessons_are_neither_refused_nor_noted(monkeypatch, assignment):
    monkeypatch.setenv("AUTOGRADER_CONFINEMENT", "portable")
    course = Course(ROOT, assignment)
    with Sandbox(course) as sandbox:
        sandbox.trials = dict.fromkeys(course.masters, Trial({}))
        for name, master in course.masters.items():
            graded = sandbox.grade(name, master)
            assert full_marks(graded) and graded.notes == []


@pytest.mark.exhaustive
def test_grading_waits_for_the_setting(course):
    save(course.root / "submitted/ada/small", {"double": lesson()})
    said = run("autograder", "grade", cwd=course.root, status=2)
    assert "WSL" in said and not (course.root / "gradebook.db").exists()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(said.rpartition("nbgrader_config.py: ")[2])
    assert "Graded 1 now" in run("autograder", "grade", cwd=course.root)
