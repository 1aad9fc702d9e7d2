"""Corrections reach a learner who has started, and nothing that they wrote is lost."""

import shutil
import zipfile

import nbformat
import pytest
from nbgrader.utils import compute_checksum

from evalcourse.notebook.repair import restore
from evalcourse.workspace import folders, updates
from tests.courses import enter_course
from tests.evalcourse.notebook.helpers import (
    MASTERS,
    RIGHT,
    WORDS,
    answers,
    cell,
    find,
    insert,
    release,
    run_all,
)
from tests.helpers import CORE, ROOT, run, save, solved

NAME = "01_double"


class Class:
    """A course of one lesson, and a learner who has answered it and added a cell."""

    def __init__(self, root):
        self.root, self.work = root, root / "work" / "own"
        self.path = self.work / f"{NAME}.ipynb"
        self.lesson = release(MASTERS[NAME])
        find(self.lesson, "task")["source"] += "\nRule 1: round down."
        self.publish()
        (root / "course.toml").touch()
        (root / "notebooks/own/table.csv").write_text("old", "utf-8")
        enter_course(root)
        folders.copy_lessons(root / "work")
        self.theirs = folders.read(self.path)
        find(self.theirs, "answer")["source"], find(self.theirs, "essay")["source"] = RIGHT, WORDS
        insert(self.theirs, cell("mine = 1", id="mine"), above="task")

    def publish(self):
        stub = find(self.lesson, "answer")
        stub["metadata"]["nbgrader"]["checksum"] = compute_checksum(nbformat.from_dict(stub))
        save(self.root / "notebooks" / "own", {NAME: self.lesson})

    def outdated(self):
        self.publish()
        save(self.work, {NAME: self.theirs})
        return [path.name for path in updates.outdated_in(self.work, "own")]

    def update(self):
        """The new notebook and the notes, after checking what holds for every update."""
        assert self.outdated() == [self.path.name]
        assert updates.damaged_in(self.work, "own") == []
        before = self.path.read_bytes()
        renewed = updates.update(self.path, self.work, "own")
        assert renewed.backup.read_bytes() == before
        nbformat.validate(nbformat.read(self.path, 4))
        notebook = folders.read(self.path)
        assert answers(notebook)["double"] == answers(self.theirs)["double"]
        assert WORDS in texts(notebook) and "mine = 1" in texts(notebook)
        assert updates.outdated_in(self.work, "own") == updates.damaged_in(self.work, "own") == []
        return notebook, " ".join(map(str, renewed.notes))


@pytest.fixture
def course(tmp_path):
    return Class(tmp_path)


def texts(notebook):
    return [each["source"] for each in notebook["cells"]]


def rewrite(notebook, id, old, new):
    assert old in find(notebook, id)["source"]
    find(notebook, id)["source"] = find(notebook, id)["source"].replace(old, new)


def test_the_learners_edits_are_no_correction(course):
    rewrite(course.theirs, "task", "round down", "round down (my note)")
    rewrite(course.theirs, "try", "double", "triple")
    assert course.outdated() == []


@pytest.mark.parametrize("id", ["task", "try", "setup", "test"])
def test_a_corrected_cell_is_replaced_and_an_edited_one_stays(course, id):
    find(course.lesson, id)["source"] = "# corrected"
    rewrite(course.theirs, "title", "How", "Hoe")
    notebook, notes = course.update()
    expected = [
        "# corrected" if each["id"] == id else each["source"] for each in course.theirs["cells"]
    ]
    assert (texts(notebook), notes) == (expected, "")


@pytest.mark.parametrize("change", ["added", "dropped", "dropped test", "moved", "renamed"])
def test_another_set_of_cells_is_no_damage(course, change):
    cells = course.lesson["cells"]
    if change == "added":
        insert(course.lesson, cell("new = 1", id="new", grade_id="new", locked=True))
    elif change == "moved":
        cells[2], cells[3] = cells[3], cells[2]
    elif change == "renamed":
        find(course.lesson, "question").update(id="asked", source="What may be claimed from it?")
    else:
        cells.remove(find(course.lesson, "test" if change == "dropped test" else "try"))
    assert restore(course.theirs, course.lesson)[1] == [], "nor to the grader"
    notebook, notes = course.update()
    assert [each["id"] for each in notebook["cells"] if each["id"] != "mine"] == [
        each["id"] for each in cells
    ]
    assert notes == ""


def test_damage_to_an_older_edition_is_still_found(course):
    rewrite(course.lesson, "task", "down", "up")
    course.theirs["cells"].remove(find(course.theirs, "setup"))
    assert course.outdated() and updates.damaged_in(course.work, "own") == [course.path]


def test_a_note_in_a_corrected_text_is_kept_without_the_outdated_rule(course):
    rewrite(course.lesson, "task", "down", "up")
    find(course.theirs, "task")["source"] += "\nAsk about {this} on Monday."
    notebook, notes = course.update()
    at = texts(notebook).index(find(course.lesson, "task")["source"])
    assert texts(notebook)[at + 1].endswith("replaces:*\n\nAsk about {this} on Monday.")
    assert "round down" not in str(notebook) and "You had edited the cell 'Now write" in notes


def test_edited_example_code_runs_below_its_correction(course):
    find(course.lesson, "try")["source"] = "example = 'fixed'\nadded = True"
    find(course.theirs, "try")["source"] = "example = 'mine'"
    names = run_all(course.update()[0])
    assert (names["example"], names["added"]) == ("mine", True)


def test_of_a_locked_cell_only_the_learners_lines_are_kept(course):
    rewrite(course.lesson, "setup", "import math", "import cmath")
    find(course.theirs, "setup")["source"] += "\nimport json"
    course.outdated()
    updates.repair(course.path)
    names = run_all(folders.read(course.path))
    assert {"cmath", "json"} <= names.keys() and "math" not in names


def test_an_answer_keeps_what_it_used_from_the_old_lesson(course):
    find(course.theirs, "answer")["source"] = "def double(x):\n    return TWO * x"
    rewrite(course.lesson, "setup", "\nTWO = 2", "")
    notebook, notes = course.update()
    assert run_all(notebook)["double"](4) == 8 and "Your code uses `TWO`" in notes


def test_a_changed_stub_is_named_and_a_dropped_question_keeps_its_answer(course):
    rewrite(course.lesson, "answer", "Twice x.", "Twice x, exactly.")
    course.lesson["cells"].remove(find(course.lesson, "essay"))
    notes = course.update()[1]
    assert "The starting text of 'double' has changed" in notes and "so it stays" in notes


@pytest.mark.parametrize("record", [None, "text", {"version": 1, "cells": 3}, {"version": 9}])
def test_without_a_record_the_text_is_corrected_and_nothing_is_dropped(course, record):
    course.theirs["metadata"]["evalcourse_edition"] = record
    rewrite(course.theirs, "try", "double", "triple")
    find(course.theirs, "title")["source"] += "\nMy note."
    assert course.outdated() == []
    rewrite(course.lesson, "task", "down", "up")
    notebook = course.update()[0]
    assert find(notebook, "task")["source"].endswith("round up.")
    assert all(kept in str(notebook) for kept in ("triple", "My note.", "round down"))


def test_a_repair_names_cells_as_the_learner_sees_them(course):
    course.theirs["cells"].remove(find(course.theirs, "setup"))
    course.outdated()
    [note] = updates.repair(course.path).notes
    assert "put back: cell 'import math" in str(note) and "setup" not in str(note)


def test_a_course_unzipped_beside_the_old_one_says_how_to_bring_the_work_in(
    course, tmp_path_factory
):
    rewrite(course.lesson, "task", "down", "up")
    course.outdated()
    new = tmp_path_factory.mktemp("beside")
    shutil.copytree(course.root, new, ignore=shutil.ignore_patterns("work"), dirs_exist_ok=True)
    for command in (["update"], ["start", "--no-open"], ["status"]):
        assert "no work yet" in run("evalcourse", *command, cwd=new)
    shutil.copytree(course.root / "work", new / "work", dirs_exist_ok=True)
    assert "no work yet" not in run("evalcourse", "update", cwd=new)
    brought = texts(folders.read(new / "work/own" / course.path.name))
    assert RIGHT in brought and "round up" in str(brought)


def test_repair_gives_the_current_text(course):
    rewrite(course.lesson, "task", "down", "up")
    course.outdated()
    said = run("evalcourse", "repair", course.path, cwd=course.root)
    assert "had changed this lesson" in said and "Open the notebook again" in said
    assert "round up" in course.path.read_text("utf-8")
    assert "round down" not in course.path.read_text("utf-8")


def test_a_file_beside_the_lessons_is_updated_only_when_the_course_changes_it(course):
    table = course.work / "table.csv"
    table.write_text("mine", "utf-8")
    assert course.outdated() == []
    (course.root / "notebooks/own/table.csv").write_text("new", "utf-8")
    assert course.outdated() == ["table.csv"]
    renewed = updates.update(table, course.work, "own")
    assert (table.read_bytes(), renewed.backup.read_bytes()) == (b"new", b"mine")
    assert "only in the backup" in str(renewed.notes[0]) and course.outdated() == []


def test_the_commands_name_the_changed_lesson_until_it_is_updated(course):
    rewrite(course.lesson, "task", "down", "up")
    course.outdated()
    before = course.path.read_bytes()
    for command in (["start", "--no-open"], ["status"]):
        said = run("evalcourse", *command, cwd=course.root)
        assert f"since you got them: {NAME}.ipynb" in said and "`repair" not in said
    assert course.path.read_bytes() == before
    said = run("evalcourse", "update", cwd=course.work)
    assert f"{NAME}.ipynb is updated" in said and "Open the notebook again" in said
    assert run("evalcourse", "update", cwd=course.root) == "Your lessons are up to date.\n"
    assert len(list((course.work / "backups").iterdir())) == 1


def test_a_current_copy_without_a_record_is_up_to_date(tmp_path):
    notebooks = {name: solved(name) for name in CORE}
    find(notebooks["02_scoring"], "task")["source"] += "\nMy note."
    assert updates.outdated_in(save(tmp_path, notebooks), "harness") == []


def test_a_work_folder_of_version_2_tells_edits_from_corrections(tmp_path):
    """Commit 5a0c961 wrote `v2_work.zip`: a `Class` with edits in two texts and in the table."""
    with zipfile.ZipFile(ROOT / "tests/released/v2_work.zip") as archive:
        archive.extractall(tmp_path)
    assert run("evalcourse", "update", cwd=tmp_path) == "Your lessons are up to date.\n"
    lesson, path = (tmp_path / top / "own" / f"{NAME}.ipynb" for top in ("notebooks", "work"))
    lesson.write_bytes(lesson.read_bytes().replace(b"round down", b"round up"))
    old = texts(folders.read(path))
    assert "You had edited the cell" in run("evalcourse", "update", cwd=tmp_path)
    new = texts(folders.read(path))
    assert [text[-8:] for text in old if text not in new] == ["My note."]
    assert [text[-8:] for text in new if text not in old] == ["ound up.", "My note."]
    assert (path.parent / "table.csv").read_bytes() == b"mine"


@pytest.mark.parametrize("assignment", ["harness", "regression"])
def test_a_work_folder_of_version_1_becomes_the_current_lessons(tmp_path, assignment):
    with zipfile.ZipFile(ROOT / "tests/released/v1_files.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "work" / assignment
    outdated = updates.outdated_in(folder, assignment)
    assert outdated == sorted(folder.glob("*.ipynb"))
    for path in outdated:
        old, fresh = folders.read(path), folders.read(ROOT / "notebooks" / assignment / path.name)
        assert restore(old, fresh)[1] == [], "the grader reports no repair"
        released = texts(folders.read(tmp_path / "course/notebooks" / assignment / path.name))
        theirs = [text for text in texts(old) if text not in released]
        notes = updates.update(path, folder, assignment).notes
        assert ["does not record" in str(note) for note in notes] == [True]
        new = folders.read(path)
        assert answers(old).items() <= answers(new).items()
        assert all(any(text in each for each in texts(new)) for text in theirs)
        for text in set(texts(new)) - set(texts(fresh)) - set(theirs):
            assert "our earlier version" in text.split("\n")[0]
        news = set(texts(fresh)) - set(released) - set(answers(fresh).values())
        assert news <= set(texts(new))
    assert updates.outdated_in(folder, assignment) == updates.damaged_in(folder, assignment) == []
