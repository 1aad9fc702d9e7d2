"""The assignment as a bundle, as a single file, and under nbgrader's own command."""

import zipfile

import nbformat
import pytest

from autograder.authoring.single import KAGGLE_BYTES, write_single_file
from evalcourse.course import Course
from evalcourse.notebook.files import read_notebook
from tests.autograder.grading.helpers import gradebook
from tests.courses import new_course
from tests.helpers import ROOT, run, run_all, save, solved, untouched
from tests.single import as_single

pytestmark = pytest.mark.exhaustive
LESSONS = list(Course(ROOT, "systems").masters)
SOLVED = {name: solved(name, "systems") for name in LESSONS}


def test_the_bundle_stands_alone(tmp_path):
    run("autograder", "bundle", "--assignment=systems", "--out", tmp_path / "out.zip", cwd=ROOT)
    with zipfile.ZipFile(tmp_path / "out.zip") as bundle:
        bundle.extractall(tmp_path)
    folder = tmp_path / "llm-evaluation"
    assert [path.name for path in folder.glob("checks/*")] == ["systems"]
    save(folder / "work/systems", SOLVED)
    assert "All done" in run("evalcourse", "status", "--strict", cwd=folder)


def test_the_single_file_runs_and_stays_below_the_limit_of_kaggle(tmp_path):
    assert write_single_file(Course(ROOT, "systems"), path := tmp_path / "systems.ipynb") == []
    single = as_single(SOLVED, "systems", read_notebook(path.read_bytes())[0]["cells"][:2])
    ran = run_all(single, save(tmp_path / "host", {}))
    del ran.metadata["widgets"]  # Jupyter saves these only when asked to
    saved = nbformat.writes(ran)
    assert "rules passed" in saved and "[failed]" not in saved
    assert len(saved.encode()) < 0.9 * KAGGLE_BYTES


def test_nbgrader_gives_the_reference_100_and_the_release_0(tmp_path):
    root = new_course(tmp_path / "course")
    run("nbgrader", "generate_assignment", "systems", cwd=root)
    save(root / "submitted/reference/systems", SOLVED)
    save(root / "submitted/untouched/systems", {n: untouched(n, "systems") for n in LESSONS})
    run("nbgrader", "autograde", "systems", cwd=root)
    with gradebook(root) as book:
        submissions = book.find_assignment("systems").submissions
        scores = {each.student.id: (each.score, each.max_score) for each in submissions}
    assert scores == {"reference": (100, 110), "untouched": (0, 110)}
