"""A lock on the gradebook is waited for, and told from other faults."""

import sqlite3
import threading
from contextlib import closing

import pytest

from evalcourse.errors import CourseError
from tests.autograder.grading.helpers import configure, register

pytestmark = pytest.mark.xdist_group("small-course")
NEW_COURSE = 'c.CourseDirectory.course_id = "new"'  # nbgrader writes it on opening


def test_a_lock_is_waited_for(root):
    configure(root, NEW_COURSE)
    with closing(sqlite3.connect(root / "gradebook.db", check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        (release := threading.Timer(1, other.rollback)).start()
        register(root)
        release.join()
        assert ("new",) in other.execute("SELECT id FROM course").fetchall()


@pytest.mark.parametrize(("lock", "setting"), [("EXCLUSIVE", ""), ("IMMEDIATE", NEW_COURSE)])
def test_a_lock_that_stays_gets_a_message(root, lock, setting):
    url = f"sqlite:///{(root / 'gradebook.db').as_posix()}?timeout=0"
    configure(root, f"c.CourseDirectory.db_url = {url!r}", setting)
    with closing(sqlite3.connect(root / "gradebook.db")) as other:
        other.execute(f"BEGIN {lock}")
        with pytest.raises(CourseError, match="keeps the gradebook locked"):
            register(root)


def test_an_error_that_names_the_column_locked_is_no_lock(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as other:
        other.execute("ALTER TABLE source_cell RENAME COLUMN locked TO other")
    with pytest.raises(CourseError, match="cannot be used: no such column: source_cell.locked"):
        register(root)
