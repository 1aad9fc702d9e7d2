"""What version 1 (commit fd0304f) wrote still opens whole, and what it offered still works.

`v1_files.zip` was written by that commit and is never made again. It holds `course/` (from `init`,
with audit data of its own, two graded students, a manual mark and a comment), `work/` (both
assignments solved, with a frozen rule) and `evalharness/` (a report, and the journal of a run that
was killed after three of five cases). `v1_surface.json` lists that commit's public names and flags.
"""

import csv
import inspect
import json
import pkgutil
import shutil
import zipfile
from pathlib import Path

import pytest
import typer

import autograder.cli
import evalcourse.cli
import evalharness.cli
from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.files import read_notebook
from tests.autograder.grading.helpers import feedback, gradebook, grades
from tests.courses import enter_course, new_course
from tests.helpers import ROOT, output_of, run, run_all, sampled, text_of

HERE = Path(__file__).parent
SURFACE = json.loads((HERE / "v1_surface.json").read_bytes())
GRADE_IDS = json.loads((HERE / "v1_grade_ids.json").read_bytes())
COMMENT = "Say how wide the interval is."
ROSTER = "Student,ID,SIS Login ID,Section,harness (1)\nada,1,ada,,\nben,2,ben,,\n"


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(HERE / "v1_files.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.fixture
def upgraded(stored):
    """The course folder after the upgrade step in CHANGELOG.md."""
    new_course(stored / "new")
    for name in ("checks", "hidden", "data", "course.toml"):
        shutil.move(stored / "new" / name, stored / "course")
    enter_course(ROOT)
    return stored / "course"


def take_current_lessons(course):
    for master in course.glob("source/*/*.ipynb"):
        shutil.copy(ROOT / master.relative_to(course), master)


@pytest.mark.parametrize("name", SURFACE["names"])
def test_a_public_name_takes_the_same_arguments(name):
    found, released = pkgutil.resolve_name(name), SURFACE["names"][name]
    if released is None:  # a constant, or an exception with the built-in signature
        assert found is not None
        return
    parameters = inspect.signature(found).parameters.values()
    required = {name for name, _, has_default in released if not has_default}  # may become optional
    today = [
        [p.name, p.kind.name, p.default is not p.empty and p.name not in required]
        for p in parameters
    ]
    assert [p for p in today if p in released] == released
    assert all(has_default for *_, has_default in (p for p in today if p not in released))
    by_position = [p for p in released if p[1].startswith("POSITIONAL")]
    assert today[: len(by_position)] == by_position


@pytest.mark.parametrize("command", SURFACE["commands"])
def test_a_command_takes_the_same_flags(command):
    apps = {
        "autograder": autograder.cli.make_app(),
        "evalcourse": evalcourse.cli.app,
        "evalharness": evalharness.cli.app,
    }
    program, name = command.split()
    parameters = typer.main.get_command(apps[program]).commands[name].params
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert set(SURFACE["commands"][command]) <= flags


@pytest.mark.parametrize("lesson", GRADE_IDS)
def test_notebook_names_and_grade_ids_stay(lesson):
    assignment, name = lesson.split("/")
    cells = Course(ROOT, assignment).masters[name]["cells"]
    assert set(GRADE_IDS[lesson].split()) <= set(map(grade_id, cells))


def test_a_gradebook_is_exported_without_grading_again(stored):
    course = stored / "course"
    before = grades(course)
    (course / "roster.csv").write_text(ROSTER, "utf-8")
    options = ["--assignment=harness", "--to=canvas", "--roster=roster.csv", "--out=up.csv"]
    run("autograder", "export", *options, cwd=course)
    exported = csv.reader((course / "up.csv").read_text("utf-8").splitlines())
    assert [row[-1] for row in exported][1:] == ["107", "16.2"]
    assert grades(course) == before
    assert COMMENT in feedback(course, "ada")
    assert "an object with an extra key" in feedback(course, "ben")


@pytest.mark.parametrize("command", sampled(["build", "grade", "bundle", "audit"], ["grade"]))
def test_a_course_without_checks_is_told_the_upgrade_step(stored, command):
    course = stored / "course"
    before = (course / "gradebook.db").read_bytes()
    said = run("autograder", command, "--assignment=harness", cwd=course, status=2)
    assert "need checks/harness/, hidden/harness/, data/harness/" in said
    assert "autograder init" in said and (course / "gradebook.db").read_bytes() == before


@pytest.mark.exhaustive
def test_plain_nbgrader_gives_no_zeros_in_a_course_without_checks(stored):
    course = stored / "course"
    shutil.rmtree(course / "autograded" / "ben")
    said = run("nbgrader", "autograde", "harness", "--student=ben", cwd=course, status=1)
    assert "autograder init" in said
    with gradebook(course) as book:
        assert book.find_submission_notebook("02_scoring", "harness", "ben").score == 18


@pytest.mark.exhaustive
def test_an_upgraded_course_is_built_and_graded_as_before(upgraded):
    course = upgraded
    before = grades(course)
    assert "Score moved" not in run("autograder", "grade", "--force", cwd=course)
    assert "has two versions" in run("autograder", "build", cwd=course, status=2)
    take_current_lessons(course)
    run("autograder", "build", cwd=course)
    assert "Score moved" not in run("autograder", "grade", "--force", cwd=course)
    assert grades(course) == before
    with gradebook(course) as book:
        assert book.find_grade("claims", "05_final_test", "harness", "ada").manual_score == 7
        assert book.find_comment("claims", "05_final_test", "harness", "ada").comment == COMMENT


@pytest.mark.exhaustive
def test_an_upgraded_course_is_graded_by_plain_nbgrader(upgraded):
    course = upgraded
    shutil.rmtree(course / "autograded" / "ben")
    run("nbgrader", "autograde", "harness", "--student=ben", cwd=course)
    assert (course / "autograded/ben/harness/02_scoring.ipynb").is_file()
    with gradebook(course) as book:
        assert book.find_submission_notebook("02_scoring", "harness", "ben").score == 18


@pytest.mark.exhaustive
def test_an_upgraded_course_is_bundled_and_audited(stored, upgraded):
    course, audit = (
        upgraded,
        ["autograder", "audit", "--function=score_response", "--part=mistakes"],
    )
    assert "Move its entries" in run(*audit, cwd=course, status=2)
    entries = (course / "audit/score_response.toml").read_text("utf-8")
    with (course / "hidden/harness/score_response.toml").open("a", encoding="utf-8") as file:
        file.write("\n" + entries[entries.index("[[") :])
    shutil.rmtree(course / "audit")
    take_current_lessons(course)
    run("autograder", "build", cwd=course)
    said = run(*audit, cwd=course)
    assert "our-own-mistake" in said and "allows-extra-keys" in said and "No holes" in said
    run("autograder", "bundle", "--out=students.zip", cwd=course)
    with zipfile.ZipFile(course / "students.zip") as bundle:
        bundle.extractall(stored)
    said = run("evalcourse", "status", stored / "work", cwd=stored / "llm-evaluation")
    assert "All done" in said


@pytest.mark.parametrize("assignment", ["harness", "regression"])
def test_a_work_folder_is_still_finished_and_undamaged(stored, assignment):
    said = run("evalcourse", "status", "--strict", "--assignment", assignment, cwd=stored)
    assert "All done" in said and "repair" not in said


@pytest.mark.parametrize("lesson", sampled([*GRADE_IDS], ["regression/03_real_model"]))
def test_a_solved_notebook_runs(stored, lesson):
    path = stored / "work" / f"{lesson}.ipynb"
    frozen = stored / "work/regression/frozen_rule.json"
    before = frozen.read_bytes()
    ran = run_all(read_notebook(path.read_bytes())[0], path.parent)
    checklists = [text_of(cell) for cell in ran.cells if cell.id.startswith("test-")]
    assert checklists and all(text.splitlines()[1].startswith("✓") for text in checklists)
    if path.stem == "03_real_model":
        assert "its replies have not changed since" in output_of(ran, "freeze")
    assert frozen.read_bytes() == before


def test_a_report_is_a_baseline_and_a_page(stored):
    folder = stored / "evalharness"
    today = evalharness.run(evalharness.load_dataset(folder / "suite.json"), lambda text: "no")
    assert "regressed" in evalharness.compare(folder / "report.json", today)
    said = run("evalharness", "run", "--dataset=suite.json", "--baseline=report.json", cwd=folder)
    assert "Passed 4 of 5" in said
    (folder / "today.json").write_text(json.dumps(today), encoding="utf-8")
    run("evalharness", "compare", "report.json", "today.json", "--out=both.html", cwd=folder)
    date = json.loads((folder / "report.json").read_bytes())["date"]
    assert date in (folder / "both.html").read_text("utf-8")
    run("evalharness", "report", "report.json", "--out=page.html", cwd=folder)
    assert "Your parcel will arrive on Tuesday." in (folder / "page.html").read_text("utf-8")


def test_a_journal_resumes_without_repeating_a_call(stored):
    folder = stored / "evalharness"
    options = ["--dataset=suite.json", "--provider=desk:answer", "--save-report=stopped.json"]
    run("evalharness", "run", *options, cwd=folder)
    assert (folder / "calls.txt").read_text("utf-8").split() == ["called"] * 2
    assert json.loads((folder / "stopped.json").read_bytes())["total_attempts"] == 5
