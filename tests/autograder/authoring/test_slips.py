"""A slip in a course folder stops `build`, or `build` warns of it."""

import re
import shutil
import zipfile

import pytest

from autograder.authoring.new_exercise import write_exercise
from autograder.authoring.packages import package_warnings
from autograder.authoring.slips import refuse_slips, warnings_for
from autograder.masters.reference import Reference
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.authoring.helpers import LESSON, RIGHT, answered, editing, own_course
from tests.autograder.grading.helpers import gradebook
from tests.evalcourse.notebook.helpers import cell
from tests.helpers import ASSIGNMENTS, ROOT, cell_of, run, save

MASTER = f"source/rates/{LESSON}.ipynb"
CHECKS = "checks/rates/share.py"


@pytest.fixture
def root(tmp_path):
    return own_course(tmp_path / "course")


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def added_test(name, source):
    return cell(source, id=name, grade_id=name, grade=True, locked=True, points=0.5)


def hand_in(root, **codes):
    for student, code in codes.items():
        notebook = answered(root / f"notebooks/rates/{LESSON}.ipynb", "share", code)
        save(root / "submitted" / student / "rates", {LESSON: notebook})


def scores(root):
    with gradebook(root) as book:
        return {each.student.id: each.score for each in book.find_assignment("rates").submissions}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_shipped_course_has_no_slip(assignment):
    course = Course(ROOT, assignment)
    refuse_slips(course)
    assert [*warnings_for(course), *package_warnings(course)] == []


@pytest.mark.parametrize(
    ("file", "old", "new", "error"),
    [
        (
            MASTER,
            '"from evalcourse.lesson import verify',
            '"# Rule 1: 6 points\\n", "from evalcourse.lesson import verify',
            "says '# Rule 1: 6 points', but the points add up to 7",
        ),
        (
            MASTER,
            "if the list is empty",
            "if the list is short",
            "The lesson says: 2. Raise ValueError if the list is short.\n"
            "    The check says:  2. Raise ValueError if the list is empty.",
        ),
        (MASTER, "2. Raise", "3. Raise", "Rule 2 of share (refuses_empty) has two versions"),
        (CHECKS, '"""Raise `ValueError` if the list is empty."""', "", "needs its sentence"),
        (MASTER, "import check,", "import *; earlier_step('cont'); check,", "loads the step cont"),
        (MASTER, "from evalcourse.lesson import check", "open('typo.csv'), check", "typo.csv"),
        (MASTER, "below. A", "below. These cells are worth 12 points together. A", "add up to 10"),
        (MASTER, '\\"result\\"', '\\"reslut\\"', "the group 'reslut', but share has no such"),
        (MASTER, '"grade_id": "share"', '"grade_id": "x"', "no solution cell here has that id"),
        (CHECKS, '    "share",', '    "shares",', "no module in checks/ defines it"),
        (CHECKS, "hints=", "notebook='02_share', hints=", "belongs to rates/02_share"),
        (CHECKS, "    hints=", "    needs=('count',),\n    hints=", "needs count, which is not"),
        (
            CHECKS,
            "EXERCISE = Exercise",
            "EXERCISE = Exercize",
            "share.py cannot be loaded (line 6)",
        ),
        ("course.toml", "name =", "package =", "there is no setting 'package'"),
        ("course.toml", "name =", "packages =", "packages must be a list"),
        ("course.toml", '"Rates"', '"R"\npackages = ["--pre x"]', "is not as pip takes it"),
        ("course.toml", '"Rates"', "Rates", "is not readable as TOML"),
    ],
)
def test_a_slip_is_refused_with_its_cause(root, file, old, new, error):
    replace_in(root / file, old, new)
    with pytest.raises(CourseError, match=re.escape(error)):
        refuse_slips(Course(root, "rates"))


@pytest.mark.parametrize(
    ("file", "old", "new", "warning"),
    [
        (
            MASTER,
            "from evalcourse.lesson import check, ",
            "import pandas; from evalcourse.lesson import ",
            "import pandas. Add",
        ),
        (MASTER, "## How this notebook is graded", "## Tests (9 points)", "add up to 10"),
        (MASTER, f'"notebook": "{LESSON}"', '"notebook": "x"', f"must name rates and {LESSON}"),
        (
            CHECKS,
            'given="an empty list")',
            'given="")\n@EXERCISE.rule("x")\ndef r(function):\n    """These are all the rules"""',
            "no test cell grades 'x'",
        ),
        ("course.toml", '"Rates"', '"R"\npackages = ["numpy<1"]', "pip install 'numpy<1'"),
        ("course.toml", '"Rates"', '"R"\npackages = ["not-here"]', "pip install 'not-here'"),
    ],
)
def test_a_lesser_slip_gets_one_warning(root, file, old, new, warning):
    replace_in(root / file, old, new)
    course = Course(root)
    refuse_slips(course)
    [said] = [*warnings_for(course), *package_warnings(course)]
    assert warning in said


def test_a_hidden_check_that_cannot_be_loaded_is_refused(root):
    (root / "hidden/rates/share.py").write_text("import os\nos.gone", "utf-8")
    with pytest.raises(CourseError, match=r"line 2\). AttributeError"):
        refuse_slips(Course(root, "rates"))


def test_only_an_nbgrader_without_our_steps_needs_examine(root):
    (root / "nbgrader_config.py").write_text("", "utf-8")
    assert "calls verify('share', 'result') but not examine" in next(warnings_for(Course(root)))


def test_requirements_that_students_would_not_get_are_named(root):
    (root / "requirements.txt").write_text("# x\n-e .\nevalcourse @ git+x\npandas>=2\n", "utf-16")
    [said] = package_warnings(Course(root))
    assert "lists pandas, but students do not get" in said


def test_a_copied_lesson_does_not_replace_the_reference(root):
    for name in ("00_copy", "02_copy"):
        copy = shutil.copy(root / MASTER, root / f"source/rates/{name}.ipynb")
        replace_in(copy, "sum(flags)", "0")
    assert Reference(root).function("share")([True]) == 1
    with pytest.raises(CourseError, match="02_copy.ipynb each have a solution cell with the id"):
        refuse_slips(Course(root))


@pytest.mark.exhaustive
def test_a_cell_that_only_verifies_is_graded_by_both_graders(root, tmp_path):
    with editing(root / MASTER) as master:
        test = cell_of(master, "test_result")
        test["source"] = test["source"].partition("### BEGIN")[0]
    assert "Warning" not in run("autograder", "build", cwd=root)
    hand_in(root, blank=None, right=RIGHT)
    stock = shutil.copytree(root, tmp_path / "stock")
    run("autograder", "grade", cwd=root)
    run("nbgrader", "autograde", "rates", cwd=stock)
    assert scores(root) == scores(stock) == {"blank": 0, "right": 10}


@pytest.mark.exhaustive
def test_build_takes_a_new_test_cell_after_grading_and_tries_every_cell(root):
    assert "Warning" not in run("autograder", "build", cwd=root)
    hand_in(root, right=RIGHT)
    run("autograder", "grade", cwd=root)
    with editing(root / MASTER) as master:
        master["cells"][4:4] = [
            added_test("test_nothing", "assert callable(share)"),
            added_test("test_command", "shown = !echo 1\nassert shown == ['1']"),
        ]
    said = run("autograder", "build", cwd=root)
    assert "an untouched notebook earns 0.5 point(s) in test_nothing" in said
    assert "does not pass test_command" in said and "allows no other programs" in said
    assert said.count("Warning") == run("autograder", "bundle", cwd=root).count("Warning") == 2
    run("autograder", "grade", cwd=root)
    assert scores(root) == {"right": 10.5}


def with_pictures(root):
    def picture(source, name, **marks):
        attached = {"attachments": {f"{name} 1.png": {"image/png": f"{name}AAA="}}}
        return (
            cell(f"{source} ![](attachment:{name}%201.png)", "markdown", name.lower(), **marks)
            | attached
        )

    with editing(root / MASTER) as master:
        answer = picture(
            "Like this:", "SOLVED", grade_id="why", solution=True, grade=True, points=1
        )
        master["cells"] += [picture("Why?", "ASKED"), answer]


@pytest.mark.parametrize("configured", [True, False])
@pytest.mark.exhaustive
def test_a_picture_in_a_model_answer_stays_behind(root, configured):
    with_pictures(root)
    if configured:
        run("nbgrader", "generate_assignment", "rates", cwd=root)
        released = (root / f"notebooks/rates/{LESSON}.ipynb").read_bytes()
    else:
        (root / "nbgrader_config.py").write_text("", "utf-8")
        run("autograder", "bundle", "--out=out.zip", cwd=root)
        with zipfile.ZipFile(root / "out.zip") as bundle:
            released = bundle.read(f"course/notebooks/rates/{LESSON}.ipynb")
    assert b"ASKEDAAA=" in released and b"SOLVED" not in released


def test_a_picture_file_that_only_a_model_answer_shows_is_refused(root):
    (root / "source/rates/plot.png").write_bytes(b"\x89PNG")
    with editing(root / MASTER) as master:
        master["cells"].append(cell("![](plot.png)", "markdown", grade_id="why", solution=True))
    with pytest.raises(CourseError, match="Only a model answer or a mark scheme shows plot.png"):
        refuse_slips(Course(root))


@pytest.mark.parametrize("name", ["share", "sum", "check", "class", "2nd", "my-rate", "../up"])
def test_new_refuses_a_name_that_would_not_work_and_writes_nothing(root, name):
    before = set(root.rglob("*.ipynb"))
    with pytest.raises(CourseError, match="is in use|cannot be a name"):
        write_exercise(Course(root), name)
    assert set(root.rglob("*.ipynb")) == before


@pytest.mark.exhaustive
def test_a_file_that_nbgrader_keeps_back_is_kept_from_student_code(root):
    for name in ("public.txt", "key.txt"):
        (root / "source/rates" / name).write_text(name, "utf-8")
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.CourseDirectory.ignore.append('key.*')\n")
    run("autograder", "build", cwd=root)
    hand_in(root, curious="import os; print('found', os.listdir())")
    run("autograder", "grade", cwd=root)
    graded = (root / f"autograded/curious/rates/{LESSON}.ipynb").read_text("utf-8")
    assert "found ['public.txt']" in graded
