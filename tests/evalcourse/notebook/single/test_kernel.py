"""Lessons that share a kernel, on hosts that say which cell runs and on those that do not."""

from types import SimpleNamespace

import pytest

from evalcourse.notebook.single.kernel import SharedKernel
from evalcourse.notebook.single.layout import joined
from tests.helpers import code_cell

CELLS = {
    "one": {"setup": "cases = 'of one'", "first": "def first():\n    raise NotImplementedError()"},
    "two": {
        "setup": "cases = 'of two'\nfirst = earlier_step('first')",
        "second": "def second():\n    raise NotImplementedError()",
    },
}


def lesson(name):
    cells = [code_cell(source) | {"id": key} for key, source in CELLS[name].items()]
    cells[1]["metadata"]["nbgrader"] = {"grade_id": cells[1]["id"], "solution": True}
    return {"cells": cells}


class Session:
    def __init__(self, sends_ids):
        self.names, self.sends_ids = {"earlier_step": lambda name: lambda: "stand-in"}, sends_ids
        self.kernel = SharedKernel("a", {name: lesson(name) for name in CELLS}, self.names)

    def run(self, name, key, source=None):
        """A lesson's cell, or with `name` None one of the learner's own."""
        cell_id = joined(code_cell("") | {"id": key}, name)["id"] if name else key
        info = SimpleNamespace(raw_cell=source or CELLS[name][key], cell_id=None)
        info.cell_id = cell_id if self.sends_ids else None
        self.kernel.before_cell(info)
        exec(info.raw_cell, self.names)
        self.kernel.after_cell(SimpleNamespace(info=info))

    def run_all(self):
        self.run("one", "setup")
        self.run(None, "helper-1", "def helper(): return 1\nmax = 8\nSHARED = 'shared'")
        self.run("one", "first", "def first(): return helper(), cases, max")
        self.run("two", "setup")
        self.run(None, "helper-2", "def helper(): return 2")
        self.run("two", "second", "def second(): return helper(), cases, max(0, 1), SHARED")
        return self


@pytest.fixture(params=[True, False], ids=["with ids", "without ids"])
def session(request):
    return Session(request.param)


def test_each_lesson_keeps_its_own_names(session):
    names = session.run_all().names
    earlier = session.kernel.names_of("one")["first"]
    for _ in range(2):
        assert names["second"]() == (2, "of two", 1, "shared")
        assert (names["first"](), earlier()) == ("stand-in", (1, "of one", 8))
        session.kernel.enter("one")
        assert names["first"]() == (1, "of one", 8)
        session.kernel.enter("two")


@pytest.mark.parametrize("cell", ["helper-1", "a new cell"])
def test_going_back_to_mend_a_helper_changes_that_lesson_alone(session, cell):
    session.run_all().run(None, cell, "def helper(): return 'mended'")
    session.kernel.enter("one")  # as its button does
    assert session.names["first"]()[0] == "mended"
    session.kernel.enter("two")
    assert session.names["second"]()[0] == 2


@pytest.mark.parametrize("name", ["cases", "SHARED"])
def test_a_variable_of_ones_own_outlasts_a_visit_to_another_lesson(session, name):
    session.run(
        "one", "setup", f"{CELLS['one']['setup']}\nSHARED = 1" if session.sends_ids else None
    )
    session.run("two", "setup")
    session.run(None, "new", f"{name} = 'mine'")
    session.run("one", "setup")
    session.kernel.enter("two")
    assert session.names[name] == "mine"


def test_a_new_cell_reads_ones_own_variable_and_the_lesson_keeps_its_value(session):
    session.run_all().run(None, "new", "cases = 'mine'")
    session.kernel.enter("two")
    session.kernel.enter("one")
    session.run(None, "newer", "seen = cases")
    session.kernel.enter("one")
    assert (session.names["seen"], session.names["cases"]) == ("mine", "of one")
    session.run("one", "setup")
    session.run(None, "newest", "seen = cases")
    assert session.names["seen"] == "of one"


def test_a_stand_in_never_passes_for_an_answer_that_has_not_run(session):
    session.run("two", "setup")
    assert "first" not in session.kernel.names_of("one")
    session.kernel.enter("one")
    assert "first" not in session.names


def test_a_global_that_a_function_changed_is_kept(session):
    session.run("one", "first", "calls = 0\ndef first():\n    global calls\n    calls += 1")
    session.names["first"]()
    session.run("two", "setup")
    session.kernel.enter("one")
    assert session.names["calls"] == 1


def test_a_copy_in_a_later_lesson_is_not_the_answer():
    session = Session(sends_ids=True).run_all()
    session.run(None, "copy", "def first(): return 'copy'")
    session.run("two", "second")
    assert session.kernel.names_of("one")["first"]()[0] == 1
