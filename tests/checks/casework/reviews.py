"""Reviews for tests. Call these inside a test, since they follow the current course."""

from importlib import import_module
from itertools import count

from autograder.masters.reference import Reference
from evalcourse.course import current_course
from tests.helpers import cell_of, untouched

LESSON = "02_review"


def analysis():
    """The reference as a function of a student number. It sees nothing but that student's file."""
    reference = Reference(current_course().root)
    code = reference.solutions["review"].code.replace('findings("1000001")', "findings")
    return reference.load("review", code)["review"]()


def number_for_each_file():
    files = import_module("evalcourse.exercises.casework.case_files")
    numbers, total = {}, files.stored("texts")["files"]
    for number in map(str, count(1_000_000)):
        numbers.setdefault(files.file_name(number), number)
        if len(numbers) == total:
            return dict(sorted(numbers.items()))


def handing_in(answer, before=""):
    notebook = untouched(LESSON, "casework")
    cell_of(notebook, "review")["source"] = f"def review():\n    {before}\n    return {answer!r}"
    return notebook
