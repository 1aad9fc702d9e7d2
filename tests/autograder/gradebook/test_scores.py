"""Reading a result back from the gradebook."""

import pytest

from autograder.course import Course
from autograder.gradebook.settings import load_config
from autograder.masters.lessons import read_lessons
from tests.autograder.grading.helpers import configure, gradebook

pytestmark = pytest.mark.xdist_group("small-course")


def test_reading_changes_nothing_and_repricing_stores_the_penalty(root):
    configure(root, 'c.LatePolicy.penalty_method = "zero"')
    with gradebook(root) as book:
        book.update_or_create_assignment("harness", duedate="2026-02-28 00:00:00 UTC")
    from autograder.gradebook.registration import open_book
    from autograder.gradebook.scores import read_result, reprice

    course = Course(root)
    with open_book(course, load_config(course), read_lessons(course), print) as book:
        stored = (root / "gradebook.db").read_bytes()
        ada = book.transact(read_result, book, "ada")
        assert (ada.score, ada.seconds_late) == (20, 36 * 3600)
        assert (root / "gradebook.db").read_bytes() == stored

        priced = book.transact(reprice, book, ada)
        assert priced.score == 0
        assert book.transact(read_result, book, "ada") == priced
