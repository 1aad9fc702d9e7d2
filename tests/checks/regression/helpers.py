"""The follow-up's notebooks as learners leave them."""

from autograder.masters.reference import Reference
from evalcourse.course import Course
from tests.helpers import CORE, ROOT, save, solved, untouched

ASSIGNMENT = "regression"
NAMES = list(Course(ROOT, ASSIGNMENT).masters)
GATE, JUDGE, MODEL = NAMES
REFERENCE = Reference(ROOT)


def cell_with_id(notebook, cell_id):
    return next(cell for cell in notebook["cells"] if cell["id"] == cell_id)


def with_settings(notebook, *, freeze=False, model="recorded"):
    for cell_id, old, new in (
        ("freeze", "FREEZE = False\n", f"FREEZE = {freeze}\n"),
        ("setting", 'MODEL = "recorded"', f"MODEL = {model!r}"),
    ):
        cell = cell_with_id(notebook, cell_id)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)
    return notebook


def all_solved(**settings):
    notebooks = {name: solved(name, ASSIGNMENT) for name in NAMES}
    with_settings(notebooks[MODEL], **settings)
    return notebooks


def all_untouched():
    return {name: untouched(name, ASSIGNMENT) for name in NAMES}


def after_the_core(work, notebooks):
    """The folder with `notebooks`, beside five solved lessons."""
    save(work / "harness", {name: solved(name) for name in CORE})
    return save(work / ASSIGNMENT, notebooks)
