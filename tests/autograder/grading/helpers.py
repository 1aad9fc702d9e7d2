"""Small courses, and the commands run on them inside the test process."""

import csv
import io
import shutil
import subprocess
import sys
from contextlib import contextmanager
from copy import deepcopy

from rich.console import Console

from autograder.grading.run import Request, grade_class
from evalcourse.course import Course
from evalcourse.notebook.files import notebook_bytes
from tests.courses import add_harness_checks, enter_course
from tests.helpers import ROOT, cell_of, edit, solved, untouched

SCORING = "02_scoring"
QUESTION = {
    "cell_type": "markdown",
    "id": "why",
    "source": "MODEL ANSWER: form and content differ.",
    "metadata": {
        "nbgrader": {
            "grade": True,
            "grade_id": "why",
            "locked": False,
            "points": 5,
            "schema_version": 3,
            "solution": True,
            "task": False,
        }
    },
}


def whole_course(root):
    shutil.copytree(ROOT / "source" / "harness", root / "source" / "harness")
    return add_harness_checks(root)


def small_course(root):
    """The quickest lesson (20 points) and a written question (5 points)."""
    master = deepcopy(Course(ROOT).masters[SCORING])
    master["cells"].append(QUESTION)
    (root / "source" / "harness").mkdir(parents=True)
    (root / "source" / "harness" / f"{SCORING}.ipynb").write_bytes(notebook_bytes(master))
    return add_harness_checks(root)


def work(code="right", written="Because."):
    """A notebook for the small course. The wrong code calls every valid reply correct."""
    notebook = untouched(SCORING) if code == "blank" else solved(SCORING)
    if code == "wrong":
        edit(notebook, "score_response", 'parsed["label"] == expected', "True")
    elif code not in ("right", "blank"):
        cell_of(notebook, "score_response")["source"] += code
    notebook["cells"].append(QUESTION | {"source": written or "YOUR ANSWER HERE"})
    return notebook_bytes(notebook)


def added_test(name, source, points=3):
    marks = {"grade": True, "grade_id": name, "locked": True, "points": points}
    marks |= {"schema_version": 3, "solution": False, "task": False}
    cell = {"cell_type": "code", "id": name, "metadata": {"nbgrader": marks}, "source": source}
    return cell | {"outputs": [], "execution_count": None}


def hand_in(root, student, data, time=None):
    folder = root / "submitted" / student / "harness"
    folder.mkdir(parents=True, exist_ok=True)
    if data is not None:
        (folder / f"{SCORING}.ipynb").write_bytes(data)
    if time:
        (folder / "timestamp.txt").write_text(time, encoding="utf-8")


@contextmanager
def editing_master(root):
    master = Course(root).masters[SCORING]
    yield master
    (root / "source" / "harness" / f"{SCORING}.ipynb").write_bytes(notebook_bytes(master))


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write("".join(f"\n{line}" for line in lines))


def grade(root, path=None, **options):
    """What `autograder grade` prints."""
    printed = io.StringIO()
    console = Console(file=printed, markup=False, soft_wrap=True)
    grade_class(Course(enter_course(root)), Request(path, **{"jobs": 1} | options), console)
    return printed.getvalue()


def export(root, lms, roster=None, **options):
    """What `autograder export` prints. The file is `root / "out.csv"`."""
    from autograder.grading.export import Export, export_grades

    printed, sheet = [], root / "roster.csv"
    sheet.write_bytes(roster or b"")
    request = Export(lms, root / "out.csv", sheet if roster else None, **options)
    export_grades(Course(enter_course(root)), request, printed.append)
    return "\n".join(printed)


def register(root, say=print):
    from autograder.gradebook.registration import register_assignment

    register_assignment(Course(enter_course(root)), say)


def nbgrader(*args, cwd):
    code = "from nbgrader.apps.nbgraderapp import main; main()"
    command = [sys.executable, "-X", "utf8", "-c", code, *args]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def gradebook(root):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{root / 'gradebook.db'}")


def mark_by_hand(root, student, cell, score, comment=None):
    """As Formgrader does."""
    with gradebook(root) as book:
        found = book.find_grade(cell, SCORING, "harness", student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, SCORING, "harness", student).manual_comment = comment
        book.db.commit()


def grades(root, assignment="harness"):
    with (root / "results" / assignment / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def feedback(root, student):
    return (root / "results/harness/feedback" / f"{student}.html").read_text(encoding="utf-8")


def report(root):
    return (root / "results/harness/report.html").read_text(encoding="utf-8")
