"""Bundle, solve, pack, wrap as an LMS download, grade, export."""

import csv
import tomllib
import zipfile

import pytest

from autograder.authoring.bundle import write_bundle
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.downloads import Person, download, grades_in, roster, zipped
from tests.courses import new_course
from tests.helpers import CORE, cell_of, edit, run, save, solved
from tests.installed import call, install


def test_from_the_bundle_to_the_imported_grade(tmp_path):
    course, unzipped = tmp_path / "course", tmp_path / "llm-evaluation"
    new_course(course)
    run("autograder", "bundle", "--out", "students.zip", cwd=course)
    with zipfile.ZipFile(course / "students.zip") as bundle:
        bundle.extractall(tmp_path)
    assert {path.name for path in unzipped.iterdir()} == {
        *("README.md", "pyproject.toml", "requirements.txt", "start.py", "course.toml"),
        *("constraints.txt", "checks", "data", "evalcourse", "evalharness", "notebooks"),
    }
    needs = tomllib.loads((unzipped / "pyproject.toml").read_text("utf-8"))["project"]
    assert "jupyterlab" in str(needs["dependencies"]) and "nbgrader" not in str(needs)

    scripts = install(tmp_path / "env", "-e", unzipped)
    call(scripts / "evalcourse", "start", "--no-open", cwd=unzipped)
    answers = {name: solved(name) for name in CORE}
    edit(answers[CORE[3]], "select_candidate", '-overall["validity"]', "0")
    save(unzipped / "work" / "harness", answers)
    assert "Not finished: 1" in call(scripts / "evalcourse", "pack", cwd=unzipped)

    packed = {"harness-answers.zip": (unzipped / "work" / "harness-answers.zip").read_bytes()}
    people = [Person("Test", "Één", 11, packed), Person("Test", "Absent", 12)]
    (course / "download.zip").write_bytes(zipped(download("canvas", people)))
    (course / "roster.csv").write_bytes(roster("canvas", people))
    run("autograder", "grade", "download.zip", cwd=course)
    [row] = csv.DictReader(
        (course / "results/harness/grades.csv").read_text("utf-8-sig").splitlines()
    )
    assert (row["status"], float(row["auto_score"])) == ("graded", 97)

    export = ["autograder", "export", "--to", "canvas", "--roster", "roster.csv", "--out", "up.csv"]
    run(*export, "--auto-only", cwd=course)
    grades = grades_in("canvas", (course / "up.csv").read_bytes())
    assert grades == {11: "97"}


@pytest.mark.exhaustive
def test_the_bundle_refuses_an_answer_left_beside_the_lessons(tmp_path):
    new_course(tmp_path)
    answer = cell_of(solved(CORE[0]), "prepare_eval_cases")["source"]
    (tmp_path / "source" / "harness" / "draft.py").write_text(answer, "utf-8")
    with pytest.raises(CourseError, match="draft.py holds a secret part"):
        write_bundle(Course(tmp_path), tmp_path / "students.zip")
    assert not (tmp_path / "students.zip").exists()


@pytest.mark.exhaustive
@pytest.mark.parametrize("order", [("harness", "casework"), ("casework", "harness")])
def test_unzipping_a_second_assignment_leaves_the_commands_with_the_first(tmp_path, order):
    course, unzipped = new_course(tmp_path / "course"), tmp_path / "llm-evaluation"
    for assignment in order:
        write_bundle(Course(course, assignment), tmp_path / "students.zip")
        with zipfile.ZipFile(tmp_path / "students.zip") as bundle:
            bundle.extractall(tmp_path)
        run("evalcourse", "start", "--no-open", "--assignment", assignment, cwd=unzipped)
    assert f"{order[0]}-answers.zip" in run("evalcourse", "pack", cwd=unzipped)
