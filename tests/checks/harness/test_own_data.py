"""The five lessons at a web shop: three English labels, and sixteen other tickets."""

import re
import shutil
from pathlib import Path

import pytest

from autograder.authoring.new_course import create
from evalcourse.course import Course
from evalcourse.notebook.cells import is_solution, is_test
from evalcourse.notebook.files import read_notebook
from tests.autograder.authoring.helpers import editing
from tests.autograder.grading.helpers import grades
from tests.helpers import CORE, run, run_all, save, solved, text_of

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("own-data")]
WEB_SHOP = Path(__file__).with_name("web_shop")
DUTCH = re.compile("factuur|storing|vraag|onduidelijk|kapot|rekening")


def with_new_data(root):
    shutil.copytree(WEB_SHOP, root / "data/harness", dirs_exist_ok=True)
    return root


@pytest.fixture(scope="module")
def half_way(tmp_path_factory):
    root = tmp_path_factory.mktemp("half") / "course"
    run("autograder", "init", root, cwd=root.parent)
    return with_new_data(root)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Only what `build` asks for is done: text cells are rewritten, two assignments removed."""
    root = tmp_path_factory.mktemp("shop") / "course"
    create(root)
    said = run("autograder", "build", cwd=with_new_data(root), status=2)
    for assignment in re.findall(r"(\w+) has Dutch tickets", said):
        for part in ("source", "checks", "hidden", "data"):
            shutil.rmtree(root / part / assignment)
    for name, number in set(re.findall(r"(\w+), cell (\d+),", said)):
        with editing(root / f"source/harness/{name}.ipynb") as master:
            cell = master["cells"][int(number) - 1]
            assert cell["cell_type"] == "markdown"
            cell["source"] = "The shop has the labels `delivery`, `payment` and `other`."
    assert "Warning" not in run("autograder", "build", cwd=root)
    return root


def released(root, answered):
    notebooks = {}
    for name, master in Course(root, "harness").masters.items():
        notebook = read_notebook((root / f"notebooks/harness/{name}.ipynb").read_bytes())[0]
        answers = {cell["id"]: cell["source"] for cell in master["cells"]}
        for cell in filter(is_solution, notebook["cells"] if answered else []):
            cell["source"] = re.sub(r"(?m)^.*### (BEGIN|END) SOLUTION\n?", "", answers[cell["id"]])
        notebooks[name] = notebook
    return notebooks


@pytest.mark.parametrize("command", [["build"], ["bundle", "--out=shop.zip"]])
def test_prose_about_the_old_data_is_listed(half_way, command):
    said = " ".join(run("autograder", *command, cwd=half_way, status=2).split())
    assert "01_cases, cell 3, still names factuur, storing, vraag, onduidelijk, Dutch" in said
    assert "says 'of four queues', but the data gives 3" in said
    assert "says '75% overall', but the data gives 71%" in said


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("desk.toml", "other = []", "", "three or more labels"),
        ("desk.toml", "other = []", 'other = "else"', "other needs a list"),
        ("desk.toml", "[labels]", "[label]", "KeyError: 'labels'"),
        ("desk.toml", '"w11"', '"w04"', "one ticket of each split"),
        ("desk.toml", '"not late", "no refund"', "", "dropping the negations helps"),
        ("tickets.json", '"other"', '"rest"', "'rest' is not a label"),
        ("tickets.json", "customer-16", "customer-1", "occurs in two splits"),
    ],
)
def test_unfit_data_is_named(half_way, file, old, new, cause):
    path = half_way / "data/harness" / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    try:
        assert cause in run("autograder", "build", cwd=half_way, status=2)
    finally:
        shutil.copy(WEB_SHOP / file, path)


@pytest.mark.parametrize("assignment", ["regression", "casework"])
def test_the_dutch_assignments_are_neither_built_nor_scored(half_way, assignment, tmp_path):
    cause, flag = f"{assignment} has Dutch tickets and recordings", f"--assignment={assignment}"
    assert cause in run("autograder", "build", flag, cwd=half_way, status=2)
    lessons = Course(half_way, assignment).masters
    save(tmp_path / "ada", {name: solved(name, assignment) for name in lessons})
    assert cause in run("autograder", "grade", tmp_path, flag, cwd=half_way)
    row = grades(half_way, assignment)["ada"]
    assert (row["status"], float(row["auto_score"] or 0)) == ("needs_review", 0)


def test_no_dutch_word_is_left(course):
    for pattern in ("source/harness/*.ipynb", "checks/harness/**/*.py", "hidden/harness/*.toml"):
        assert not [p.name for p in course.glob(pattern) if DUTCH.search(p.read_text("utf-8"))]


@pytest.mark.parametrize("name", CORE)
def test_a_master_runs_from_top_to_bottom(course, name):
    run_all(Course(course, "harness").masters[name], course / "source/harness")


@pytest.mark.parametrize("name", CORE)
def test_a_lesson_can_be_done_with_stand_ins_for_the_rest(course, name):
    folder = save(course / "work" / name, released(course, answered=False))
    ran = run_all(released(course, answered=True)[name], folder)
    checklists = [text_of(cell) for cell in filter(is_test, ran.cells)]
    assert checklists and all(re.search(r"✓ (\d+) of \1 rule", text) for text in checklists)


def test_the_reference_earns_everything_and_a_blank_nothing(course, tmp_path):
    for student, answered in (("reference", True), ("blank", False)):
        save(tmp_path / student, released(course, answered))
    run("autograder", "grade", tmp_path, cwd=course)
    scores = {student: float(row["auto_score"]) for student, row in grades(course).items()}
    assert scores == {"reference": 100, "blank": 0}


def test_the_audit_finds_no_hole(course):
    assert "No holes." in run("autograder", "audit", "--part=mistakes", "--part=right", cwd=course)
