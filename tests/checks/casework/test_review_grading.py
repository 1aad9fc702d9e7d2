"""The review in a course with a secret of its own: from the bundle to grades and feedback."""

import csv
import html
import json
import re
import shutil
import zipfile
from dataclasses import replace

import pytest

from autograder.authoring.bundle import write_bundle
from autograder.authoring.single import write_single_file
from autograder.exam import Examiner
from autograder.gradescope.archive import write_archive
from autograder.masters.reference import Reference
from autograder.masters.secret import SECRET_FILE
from autograder.sandbox.grader.confinement import confinement
from evalcourse.checks.observe import LocalLearner
from evalcourse.course import Course
from evalcourse.notebook.files import read_notebook
from tests.checks.casework.reviews import LESSON, analysis, handing_in
from tests.courses import enter_course, new_course
from tests.helpers import ROOT, cell_of, output_of, run, run_all, save, solved, text_of, untouched
from tests.single import as_single

pytestmark = pytest.mark.xdist_group("review-grading")
FLAG = "--assignment=casework"
OWNERS = ("right", "half")
FILES = "data/casework/generated/case_files.json"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("review") / "course"
    new_course(root)
    return root


@pytest.fixture(scope="module")
def answers(course):
    enter_course(ROOT)
    public = analysis()("s77")
    enter_course(course)
    findings = analysis()
    reviews = (findings(f"s{number}") for number in range(100, 400))
    right, half = (next(each for each in reviews if len(each["flaws"]) == 2) for _ in range(2))
    return {
        "right": right,
        "same-number": right | {"student_number": right["student_number"].upper()},
        "half": half | {"flaws": dict([*half["flaws"].items()][:1]), "accuracy": 0.5},
        "other-edition": public,
    }


@pytest.mark.exhaustive
def test_the_bundle_has_the_courses_own_files_and_nothing_that_made_them(course, answers, tmp_path):
    write_bundle(Course(enter_course(course), "casework"), tmp_path / "course.zip")
    with zipfile.ZipFile(tmp_path / "course.zip") as bundle:
        files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
        bundle.extractall(tmp_path)
    own, public = (json.loads(data) for data in (files[FILES], (ROOT / FILES).read_bytes()))
    assert len(own) == 361 and [name for name in own if own[name] == public[name]] == ["practice"]
    secret = (course / SECRET_FILE).read_bytes().strip()
    for telling in (secret, b"def invent", b"def key_of", b"def findings"):
        assert not [name for name, data in files.items() if telling in data]

    notebook = handing_in(answers["half"])
    own = next(cell for cell in notebook["cells"] if cell["id"] == "own-file")
    own["source"] = own["source"].replace('""', repr(answers["half"]["student_number"]))
    ran = run_all(notebook, save(tmp_path / "llm-evaluation/work/casework", {LESSON: notebook}))
    assert f'"file": "{answers["half"]["file"]}"' in output_of(ran, "own-file")
    assert "our count: 176 of 200" in output_of(ran, "recount")
    assert output_of(ran, "test-accuracy").startswith("Rules 4, 9: 12 points\n✓ 1 of 1")


def test_gradescope_gets_the_secret_and_shows_only_the_form_at_once(course, answers, tmp_path):
    write_archive(Course(enter_course(course), "casework"), tmp_path / "gradescope.zip")
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as archive:
        assert archive.read(f"course/{SECRET_FILE}") == (course / SECRET_FILE).read_bytes()

    def accuracy(**options):
        grader = Examiner(LocalLearner({"review": answers["half"].copy}), Reference(course))
        results = replace(grader, **options).examine("review", "accuracy", ())
        return [(result.status, bool(result.message)) for result in results]

    assert accuracy() == [("passed", False), ("failed", True)]
    assert accuracy(visible_only=True) == [("passed", False)]


def scores(path):
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return {row["student_id"]: row for row in rows}


@pytest.mark.exhaustive
def test_as_a_single_file_it_runs_alone_and_is_graded(course, answers, tmp_path):
    made = tmp_path / "casework.ipynb"
    assert write_single_file(Course(enter_course(course), "casework"), made) == []
    lessons = {"01_errors": solved("01_errors", "casework"), LESSON: handing_in(answers["half"])}
    single = as_single(lessons, opening=read_notebook(made.read_bytes())[0]["cells"][:2])
    (tmp_path / "host").mkdir()
    ran = run_all(single, tmp_path / "host")
    printed = "".join(map(text_of, ran["cells"]))
    assert "our count: 176 of 200" in printed and "embedding costs 94" in printed

    ours = shutil.copytree(course, tmp_path / "ours")
    save(ours / "submitted/ada/casework", {"mine": single})
    run("autograder", "grade", FLAG, cwd=ours)
    assert float(scores(ours / "results/casework/grades.csv")["ada"]["auto_score"]) == 40 + 36


@pytest.mark.exhaustive
def test_both_graders_agree_and_each_student_reads_about_their_own_file(course, answers, tmp_path):
    ours, stock = shutil.copytree(course, tmp_path / "ours"), tmp_path / "stock"
    work = {student: handing_in(answer) for student, answer in answers.items()}
    for student, notebook in work.items():
        cell_of(notebook, "advice")["source"] = f"The advice of {student}."
    work["blank"] = untouched(LESSON, "casework")
    if confinement().level == "full":
        work["reads"] = handing_in(answers["half"], f"open({str(ours / SECRET_FILE)!r}).read()")
    for student, notebook in work.items():
        save(ours / "submitted" / student / "casework", {LESSON: notebook})
    run("autograder", "grade", FLAG, "--jobs=1", cwd=ours)
    results = ours / "results/casework"
    rows = scores(results / "grades.csv")
    expected = {"right": 60, "same-number": 60, "half": 36, "blank": 0}
    assert {student: float(rows[student]["auto_score"]) for student in expected} == expected
    assert rows["other-edition"]["status"] == "needs_review"

    def page(name):
        return html.unescape(re.sub(r"<[^>]*>", "", (results / name).read_text("utf-8")))

    for student, other in (("right", "same-number"), ("same-number", "right")):
        assert rows[student]["status"] == "needs_review"
        assert f"was also entered by {other}." in rows[student]["notes"]
        assert "Your file" not in page(f"feedback/{student}.html")
    run("autograder", "mark", FLAG, "--out=marking", cwd=ours)
    marking = page(ours / "marking/casework-marker-1.html")
    half, edition = (
        marking.partition(f"The advice of {student}.")[2].partition("gives a clear decision")[0]
        for student in ("half", "other-edition")
    )
    assert f"flaws: {answers['half']['flaws']}" in half and "accuracy: 0.5" in half
    assert half.index("accuracy: 0.5") < half.index("The run that counts is")
    assert "The student's findings" in edition
    assert "The run that counts is" not in edition
    assert not any(each["student_number"] in marking.split() for each in answers.values())
    for student in work:
        source = html.unescape((results / f"feedback/{student}.html").read_text("utf-8"))
        assert "The file's key" not in source and "In order in that file" not in source
    assert "The run that counts is" not in page("feedback/same-number.html")

    sheet = "Student,ID,SIS User ID,SIS Login ID,casework (7)\n" + "".join(
        f"{name},{at},{answers[name]['student_number'] if name in OWNERS else at},{name},\n"
        for at, name in enumerate(work, 1)
    )
    (ours / "roster.csv").write_text(sheet, "utf-8")
    options = ["--to=canvas", "--roster=roster.csv", "--out=out.csv", "--auto-only"]
    printed = run("autograder", "export", FLAG, *options, "--reviewed=right", cwd=ours)
    assert "The grade of same-number is left empty" in printed and "is not theirs" in printed
    assert "Your file" not in page("feedback/same-number.html")
    for student in OWNERS:
        assert page(f"feedback/{student}.html").count("Your file has the flaw") == 2
        assert f"which has file {answers[student]['file']}" in page(f"feedback/{student}.html")
    assert "another edition" in page("feedback/other-edition.html")
    assert "reads" not in work or "PermissionError" in page("feedback/reads.html")

    shutil.copytree(course, stock)
    save(stock / "submitted/half/casework", {LESSON: work["half"]})
    shutil.copytree(ROOT / "notebooks", stock / "notebooks")
    run("nbgrader", "generate_assignment", "casework", "--force", cwd=stock)
    run("nbgrader", "autograde", "casework", cwd=stock)
    run("nbgrader", "generate_feedback", "casework", cwd=stock)
    run("nbgrader", "export", cwd=stock)
    assert float(scores(stock / "grades.csv")["half"]["score"]) == 36
    feedback = (stock / f"feedback/half/casework/{LESSON}.html").read_text("utf-8")
    assert feedback.count("Your file has the flaw") == 2 and "In order in that" not in feedback
