"""What the panel at the end of a lesson says and packs."""

import base64
import io
import os
import re
import threading
import time
import zipfile

import pytest

from evalcourse.checks.mode import grading
from evalcourse.display import saving
from evalcourse.display.hand_in import HandInPanel
from evalcourse.errors import CourseError
from evalcourse.lesson import progress_panel
from evalcourse.workspace import folders
from evalcourse.workspace.hand_in import LessonFiles, assignment_in
from evalcourse.workspace.packing import last_saved
from evalcourse.workspace.unsaved import differences
from tests.courses import enter_course
from tests.evalcourse.notebook.helpers import MASTERS, RIGHT, find, release
from tests.helpers import cell_of, code_cell, save, solved, untouched

ANSWER = "def double(x):\n    return times(x)"
HELPER = "def times(x):\n    return 2 * x"
MARKS = {"nbgrader": {"grade_id": "double", "solution": True}}


@pytest.mark.parametrize(
    ("history", "warning"),
    [
        ([], None),
        ([HELPER, ANSWER, "scratch = double(2)", "def double(x"], None),
        ([HELPER, "def double(x):\n\n  return times( x )  # a note"], None),
        (['double = earlier_step("double")'], None),
        ([HELPER, "def double(x): return 0", ANSWER], None),
        ([HELPER, ANSWER, "def double(x): return 0"], "The `double` that is running differs"),
        (["def times(x): return x + x", ANSWER], "`double` uses `times`"),
    ],
)
def test_running_code_is_compared_with_the_saved(history, warning):
    saved = [code_cell(HELPER), code_cell(ANSWER) | {"metadata": MARKS}]
    found = list(differences(history, [saved]))
    assert [text[: len(warning or "")] for text in found] == [warning] * bool(warning)


def panel_for(folder):
    work = LessonFiles(folder, "harness")
    return HandInPanel(folder, work.overview, work.pack, work.button, "Mail <it>.")


def test_the_button_waits_for_a_whole_save_and_packs_that(tmp_path):
    folder = save(tmp_path / "harness", {"05_final_test": untouched("05_final_test")})
    panel = panel_for(folder)
    assert "0 of 6 tasks done" in panel.overview.value and "no work yet" in panel.overview.value
    assert "Mail &lt;it&gt;." in panel.instructions.value

    last = untouched("05_final_test")
    cell_of(last, "claims")["source"] = "It is <b>not</b> that simple. " * 20 + "The end."
    panel.buttons[-1].click()
    assert "Waiting until" in panel.outcome.value
    (folder / "05_final_test.ipynb").write_text('{"cells": [')  # Jupyter writes in place
    notebooks = {"mine": solved("02_scoring"), "05_final_test": last}
    threading.Timer(0.3, save, [folder, notebooks]).start()
    panel.go_on.click()
    for phrase in ("1 of 6", "“It is &lt;b&gt;not", " … ", "The end.”", "mine.ipynb holds answers"):
        assert phrase in panel.overview.value
    assert "5 tasks are not finished" in panel.outcome.value
    download = base64.b64decode(re.search(r'base64,([^"]+)', panel.outcome.value)[1])
    assert download == (tmp_path / "harness-answers.zip").read_bytes()
    with zipfile.ZipFile(io.BytesIO(download)) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == {
            path.name: path.read_bytes() for path in folder.iterdir()
        }


def test_nothing_is_packed_without_a_save(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "PATIENCE", 0.2)
    panel = panel_for(save(tmp_path / "harness", {"01_cases": untouched("01_cases")}))
    panel.buttons[-1].click()
    panel.go_on.click()
    assert "nothing was done" in panel.outcome.value and "base64" not in panel.outcome.value
    assert not (tmp_path / "harness-answers.zip").exists()


@pytest.mark.parametrize(
    ("flaw", "warning"),
    [
        ("deleted", "cells are missing"),
        ("markdown", "code has become Markdown"),
        ("corrected", "has a correction"),
    ],
)
def test_the_panel_names_a_flaw_and_mends_it(tmp_path, flaw, warning):
    lesson = release(MASTERS["01_double"])
    save(tmp_path / "notebooks" / "own", {"01_double": lesson})
    (tmp_path / "course.toml").touch()
    enter_course(tmp_path)
    [path] = folders.copy_lessons(tmp_path / "work")
    work = LessonFiles(path.parent, "own")
    panel = HandInPanel(path.parent, work.overview, work.pack, work.button, "")
    assert panel.mend_button.layout.display == "none"

    mine = folders.read(path)
    find(mine, "answer")["source"] = RIGHT
    if flaw == "deleted":
        mine["cells"].remove(find(mine, "task"))
    elif flaw == "markdown":
        find(mine, "answer")["cell_type"] = "markdown"
    else:
        find(lesson, "task")["source"] = "The corrected task."
        save(tmp_path / "notebooks" / "own", {"01_double": lesson})
    for button in (panel.buttons[0], panel.mend_button):
        button.click()
        save(path.parent, {path.stem: mine})
        panel.go_on.click()
        is_flawed = button is not panel.mend_button
        assert (warning in panel.overview.value) == is_flawed
        assert (panel.mend_button.layout.display is None) == is_flawed

    mended = folders.read(path)
    assert find(mended, "task")["source"] == find(lesson, "task")["source"]
    assert [find(mended, "answer")[key] for key in ("cell_type", "source")] == ["code", RIGHT]


def test_an_unreadable_lesson_keeps_no_other_from_being_mended(tmp_path):
    cut = untouched("02_scoring")
    del cut["cells"][3]
    folder = save(tmp_path / "harness", {"02_scoring": cut})
    (folder / "01_cases.ipynb").write_text("not a notebook")
    said = LessonFiles(folder, "harness").mend()
    assert "Nothing can be read" in said[-2] and "02_scoring.ipynb is mended" in said[-1]
    assert (folder / "01_cases.ipynb").read_text() == "not a notebook"
    assert "predictor" in [
        cell["id"] for cell in folders.read(folder / "02_scoring.ipynb")["cells"]
    ]


def test_no_code_of_a_lesson_can_be_deleted():
    lessons = [path for each in folders.assignments() for path in folders.lessons(each)]
    cells = [cell for path in lessons for cell in folders.read(path)["cells"]]
    code = [cell for cell in cells if cell["cell_type"] == "code" and cell["source"]]
    assert {cell["metadata"].get("deletable") for cell in code} == {False}


def test_a_file_shows_its_age(tmp_path):
    path = tmp_path / "a.ipynb"
    path.touch()
    os.utime(path, (0, time.time() - 2.5 * 3600))
    assert last_saved(path).endswith(", 2 hours before this check.")


def test_the_assignment_is_known_by_the_lessons_in_the_folder(tmp_path):
    (tmp_path / "02_judge.ipynb").touch()
    assert assignment_in(tmp_path) == "regression"
    (tmp_path / "01_cases.ipynb").touch()
    with pytest.raises(CourseError, match="harness and regression"):
        assignment_in(tmp_path)


def test_it_does_nothing_during_grading(capsys):
    with grading():
        progress_panel()
    assert capsys.readouterr().out == ""
