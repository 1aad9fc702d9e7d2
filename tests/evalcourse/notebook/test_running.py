"""Which cells are needed, and how they run without a kernel."""

import pytest

from evalcourse.course import Course
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.running import run_needed
from evalcourse.settings import Limits
from tests.evalcourse.notebook.helpers import cell

SETUP = cell("import math\ngiven = [1]", grade_id="setup", locked=True)


def answer(source):
    return cell(source, grade_id="look_up", solution=True)


LOOK_UP = answer("def look_up(key):\n    return TABLE[key]")


@pytest.mark.parametrize(
    "own",
    [
        ["TABLE = {}", "for key in 'ab':\n    TABLE[key] = 1"],
        ["TABLE = {}", "TABLE |= {'a': 1}"],
        ["TABLE = {}", "TABLE.setdefault('a', 1)"],
        ["TABLE = {}", "def fill(table): table['a'] = 1", "fill(TABLE)"],
        ["TABLE = {}", "def add(): TABLE['a'] = 1", "def add_all(): add()", "add_all()"],
        ["def start():\n    global TABLE\n    TABLE = {'a': 1}", "start()"],
        ["TABLE = {}", "alias = TABLE", "alias['a'] = 1"],
        ["exec('TABLE = dict(a=1)')"],
        ["%%time\nTABLE = {'a': 1}"],
        ["%pip install nothing\n!echo\ndisplay(1)\n%time TABLE = {'a': 1}"],
        ["import asyncio\nawait asyncio.sleep(0)\nTABLE = {'a': 1}"],
        ["import absent\nabsent.go()\nTABLE = {}\nfor key in 'a': TABLE[key] = 1"],
        ["1 / 0\nTABLE = {'a': 1}"],
        ["TABLE = {'a': 1}", "1 / 0\nTABLE['a'] = 2\nTABLE.clear()"],
        ["TABLE = {'a': 1}", "1 / 0\nTABLE = {}", "exit()\nTABLE = {}"],
    ],
)
@pytest.mark.parametrize("below", [False, True])
def test_however_a_table_is_filled_the_answer_finds_it(own, below, tmp_path):
    own = [cell(source) for source in own]
    cells = [SETUP, LOOK_UP, *own] if below else [SETUP, *own, LOOK_UP]
    assert run_needed(cells, tmp_path, tmp_path / "lesson.ipynb")[0]["look_up"]("a") == 1


def test_experiments_and_skipped_cells_are_not_needed():
    skipped = cell("TABLE = None")
    skipped["metadata"]["tags"] = ["skip-execution"]
    experiments = ["print(look_up('a'), math.pi, given)", "other = 2", "open('x', 'w')"]
    cells = [SETUP, cell("TABLE = {}"), LOOK_UP, skipped, *map(cell, experiments)]
    assert needed_cells(cells) == [0, 1, 2]


def test_a_test_needs_the_cells_above_it_that_make_its_variables():
    test = cell("assert shown == 1", grade_id="test", grade=True)
    cells = [answer("def look_up(): return 1"), cell("shown = look_up()"), test, cell("shown = 2")]
    assert needed_cells(cells) == [0, 1]


def test_below_a_statement_that_is_stopped_only_definitions_run(tmp_path, monkeypatch):
    monkeypatch.setattr(Course, "limits", lambda *_: Limits(seconds=0.5))
    source = "log = []\nwhile True: pass\nlog.append(1)\ndef look_up(): return log"
    namespace, errors = run_needed([answer(source)], tmp_path, tmp_path / "lesson.ipynb")
    assert namespace["look_up"]() == [] and isinstance(errors["look_up"], TimeoutError)


def test_code_finds_the_files_beside_its_notebook(tmp_path):
    (tmp_path / "table.txt").write_text("one", "utf-8")
    (tmp_path / "beside_the_notebook.py").write_text("TWO = 2", "utf-8")
    source = "from beside_the_notebook import TWO\nlook_up = open('table.txt').read() * TWO"
    assert (
        run_needed([answer(source)], tmp_path, tmp_path / "lesson.ipynb")[0]["look_up"] == "oneone"
    )
