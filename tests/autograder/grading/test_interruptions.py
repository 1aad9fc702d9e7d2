"""Kills, second runs and a locked gradebook."""

import multiprocessing
import os
import subprocess
import sys
import threading

import psutil
import pytest
from filelock import FileLock

from autograder.gradebook.settings import course_lock
from autograder.intake import collect
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.autograder.grading.helpers import (
    export,
    grade,
    gradebook,
    grades,
    hand_in,
    mark_by_hand,
    work,
)

pytestmark = pytest.mark.xdist_group("small-course")

# Dies as under `kill -9`, at the worst moment: the second student's notebook is on disk, and their
# rows are written but not committed.
DYING_RUN = """
import os, psutil
from autograder.cli import main
from autograder.gradebook import scores

def store(book, result, answers, store=scores.store):
    store(book, result, answers)
    book.db.flush()
    if result.id == "ben":
        print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)
        os._exit(9)

scores.store = store
main()
"""


@pytest.mark.exhaustive
def test_a_killed_run_leaves_a_sound_gradebook_and_resumes(root):
    mark_by_hand(root, "ben", "why", 1)
    before = float(grades(root)["ben"]["score"]) + 1
    hand_in(root, "ada", work("wrong"))
    hand_in(root, "ben", work(written="Now with words."))
    hand_in(root, "dee", work())
    command = [sys.executable, "-X", "utf8", "-c", DYING_RUN, "grade", "--jobs", "1"]
    killed = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert killed.returncode == 9, killed.stderr
    for pid in killed.stdout.splitlines()[-1].split():
        assert has_ended(int(pid))
    with gradebook(root) as book:
        assert book.find_submission("harness", "ben").score == before
    with pytest.raises(CourseError, match="ben, dee: Grading was interrupted"):
        export(root, "canvas", auto_only=True)

    assert "Graded 2 now; 2 unchanged" in grade(root)
    rows = grades(root)
    assert (rows["ben"]["score"], rows["dee"]["score"]) == ("21", "20")
    assert "changed after your manual score" in rows["ben"]["notes"]


def has_ended(pid, seconds=60):
    for _ in range(seconds * 10):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        threading.Event().wait(0.1)
    return False


class EndsItsReader:
    def __reduce__(self):
        return os._exit, (9,)


def test_a_worker_that_dies_costs_one_student_and_no_score(root, monkeypatch):
    def collect_with_a_fatal_file(*args, **options):
        intake = collect(*args, **options)
        intake.submissions[0].uploads.append(EndsItsReader())  # Ada's, on its way to a worker
        return intake

    monkeypatch.setattr("autograder.grading.run.collect", collect_with_a_fatal_file)
    hand_in(root, "ada", work("wrong"))
    hand_in(root, "dee", work())
    grade(root)
    rows = grades(root)
    assert (rows["ada"]["status"], rows["ada"]["score"]) == ("needs_review", "20")
    assert "no fault of the student" in rows["ada"]["notes"]
    assert (rows["dee"]["status"], rows["dee"]["score"]) == ("graded", "20")
    assert not multiprocessing.active_children()


def test_a_second_run_says_that_it_waits(tmp_path):
    first, said = FileLock(tmp_path / "gradebook.db.lock"), []
    first.acquire()
    with course_lock(
        Course(tmp_path, "harness"), lambda text: (said.append(text), first.release())
    ):
        assert "Waiting" in said[0]


def test_a_damaged_gradebook_is_named_and_left_alone(root):
    (root / "gradebook.db").write_bytes(b"not a database" * 100)
    with pytest.raises(CourseError, match="gradebook.db cannot be used: file is not a database"):
        grade(root)
    assert (root / "gradebook.db").read_bytes() == b"not a database" * 100


def test_workers_do_without_nbgrader():
    code = "import sys, autograder.cli, autograder.grading.pool; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "autograder.grading.student" in loaded
    assert not {"nbgrader", "nbformat", "sqlalchemy"} & set(loaded)
