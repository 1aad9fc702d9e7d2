from copy import deepcopy

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalcourse.notebook.cells import grade_id, is_test
from evalcourse.notebook.files import notebook_bytes
from evalcourse.notebook.repair import has_answers, recognise, restore
from tests.evalcourse.notebook.helpers import (
    MASTERS,
    RIGHT,
    WORDS,
    WRONG,
    answers,
    cell,
    find,
    insert,
    master,
    release,
    run_all,
    saved,
    solved,
)

MASTER = master()
STUB = find(release(MASTER), "answer")["source"]
USES_HELPER = "def double(x):\n    return times(x)"
HELPER = "def times(x):\n    return TWO * x"
PLACES = ["title", "setup", "try", "answer", "figures", "grading", "test", None]


def repaired(notebook, fresh=MASTER):
    """Restore, and check what must hold whatever the damage."""
    submitted = saved(notebook)
    before = deepcopy((submitted, fresh))
    result, notes = restore(submitted, fresh)
    assert (submitted, fresh) == before
    assert nbformat.validator.isvalid(result)
    cells = result["cells"]
    assert len({each["id"] for each in cells}) == len(cells)
    assert [*filter(None, map(grade_id, cells))] == [*filter(None, map(grade_id, fresh["cells"]))]
    assert is_test(cells[-1])
    assert next(each for each in cells if each["cell_type"] == "code")["id"] == "setup"
    assert b"SECRET" not in notebook_bytes(result)
    text = "\n".join(each["source"] for each in cells)
    given = "\n".join(each["source"] for each in release(fresh)["cells"])
    for each in submitted["cells"]:
        for line in each["source"].splitlines():
            assert line.strip("#` python") in text + given
    return result, list(map(str, notes))


def assert_right(notebook, note):
    result, notes = repaired(notebook)
    names = run_all(result)
    assert (names["double"](21), names["shown"]) == (42, 8)
    assert note in " ".join(notes) if note else notes == []
    assert restore(result, MASTER)[0] == result
    return result


def answering(source):
    notebook = solved()
    find(notebook, "answer")["source"] = source
    return notebook


def pasted(notebook, id, source):
    return deepcopy(find(notebook, id)) | {"id": "pasted", "source": source}


def test_an_undamaged_notebook_is_unchanged():
    assert restore(solved(), release(MASTER)) == (solved(), [])


def test_a_master_gives_its_hidden_tests_and_stubs_for_missing_answers():
    result, _ = repaired(solved() | {"cells": []})
    assert "double(21)" in find(result, "test")["source"]
    assert answers(result) == {"double": STUB, "on_double": "YOUR ANSWER HERE"}


@pytest.mark.parametrize("place", PLACES)
def test_scratch_cells_and_experiments_are_no_repairs(place):
    notebook = solved()
    find(notebook, "try")["source"] = "example = 'mine'"
    insert(notebook, cell("%pip install x\n1 / 0"), above=place)
    insert(notebook, cell("My prediction: four.", "markdown"), above=place)
    assert run_all(assert_right(notebook, None))["example"] == "mine"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (RIGHT, RIGHT),
        (RIGHT, STUB),
        (STUB, RIGHT),
        (WRONG, RIGHT),
        (RIGHT, WRONG + " +"),
        (RIGHT, "def double(x):\n    pass"),
    ],
)
@pytest.mark.parametrize("place", ["figures", None])
def test_of_a_cell_pasted_twice_the_last_real_attempt_counts(first, second, place):
    notebook = answering(first)
    insert(notebook, pasted(notebook, "answer", second), above=place)
    result, notes = repaired(notebook)
    assert answers(result)["double"] == RIGHT
    assert run_all(result)["double"](21) == 42
    assert "more than once" in notes[0]


@pytest.mark.parametrize("id", ["setup", "figures", "test"])
def test_a_locked_cell_pasted_twice(id):
    notebook = solved()
    insert(notebook, pasted(notebook, id, find(notebook, id)["source"]))
    assert len(assert_right(notebook, "more than once")["cells"]) == len(MASTER["cells"])


@pytest.mark.parametrize("id", ["title", "setup", "try", "figures", "test"])
def test_a_deleted_cell_comes_back(id):
    notebook = solved()
    notebook["cells"].remove(find(notebook, id))
    assert assert_right(notebook, "put back") == restore(solved(), MASTER)[0]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("stub_kept", [True, False])
def test_the_answer_in_a_cell_of_its_own(place, stub_kept):
    notebook = answering(STUB)
    insert(notebook, cell(RIGHT), above=place)
    if not stub_kept:
        notebook["cells"].remove(find(notebook, "answer"))
    assert answers(assert_right(notebook, "'double'"))["double"] == RIGHT


@pytest.mark.parametrize("answer_place", ["setup", "answer", "grading", None])
@pytest.mark.parametrize("helper_place", PLACES)
def test_the_answer_and_its_helpers_anywhere(answer_place, helper_place):
    notebook = answering(STUB)
    insert(notebook, cell("def double(x, by=FACTOR):\n    return times(x, by)"), above=answer_place)
    insert(notebook, cell("def times(x, by):\n    return operator.mul(x, by)"), above=helper_place)
    insert(notebook, cell("import operator\nFACTOR = math.floor(TWO)"), above=helper_place)
    assert_right(notebook, "moved")


def test_a_helper_right_below_the_answer_is_no_repair():
    notebook = answering(USES_HELPER)
    insert(notebook, cell(HELPER), above="figures")
    assert_right(notebook, None)


def test_helpers_beside_an_untouched_stub_still_run():
    notebook = answering(f"{HELPER}\n\n{STUB}")
    insert(notebook, cell(USES_HELPER), above="answer")
    assert_right(notebook, "moved")


def test_a_stub_below_the_answer_in_one_cell():
    assert_right(answering(f"{RIGHT}\n\n{STUB}"), "comment")


@pytest.mark.parametrize(
    "scratch", [f"%%writefile x.py\n{WRONG}", f"%%timeit\n{WRONG}", "from nowhere import double"]
)
def test_what_only_looks_like_a_later_version_does_not_count(scratch):
    notebook = solved()
    insert(notebook, cell(scratch), above="grading")
    assert answers(repaired(notebook)[0])["double"] == RIGHT


def test_a_later_version_above_the_tests_counts_as_on_run_all():
    notebook = answering(f"{WRONG}\ndef times(x):\n    return 0")
    insert(notebook, cell("def times(x):\n    return 1"), above="question")
    insert(notebook, cell(f"{USES_HELPER}\n{HELPER}"), above="grading")
    assert_right(notebook, "2 versions")


@pytest.mark.parametrize(
    "scratch", [WRONG, "%reset -f", "del double", "times = None", "TWO = 5", "BY.clear()"]
)
def test_play_below_the_tests_does_not_spoil_the_answer(scratch):
    notebook = answering(f"BY = [1]\n{HELPER} * BY[0]\n{USES_HELPER}")
    insert(notebook, cell(scratch))
    assert_right(notebook, "not run")


@pytest.mark.parametrize("id", ["setup", "figures", "test"])
@pytest.mark.parametrize("added", ["helper", "answer"])
def test_additions_to_a_locked_cell_are_kept(id, added):
    notebook = answering(USES_HELPER if added == "helper" else STUB)
    find(notebook, id)["source"] += f"\n# mine\n{HELPER if added == 'helper' else RIGHT}"
    result = assert_right(notebook, "Edited though locked")
    assert find(result, id) == find(MASTER, id)


@pytest.mark.parametrize(
    "source", ["import math\nTWO = 5", "raise SystemExit", "import math as", ""]
)
def test_a_broken_set_up_cell_costs_nothing(source):
    notebook = answering(f"{HELPER}\n{USES_HELPER}")
    find(notebook, "setup")["source"] = source
    assert_right(notebook, "Edited though locked")


@pytest.mark.parametrize("source", [RIGHT, f"# {RIGHT}", f"```python\n{RIGHT}\n```"])
@pytest.mark.parametrize("stripped", [False, True])
def test_an_answer_turned_into_markdown(source, stripped):
    notebook = answering(source)
    find(notebook, "answer").update(
        {"cell_type": "markdown"} | ({"metadata": {}, "id": "x"} if stripped else {})
    )
    assert answers(assert_right(notebook, "turned back"))["double"] == RIGHT


def test_a_helper_in_markdown_or_in_a_skipped_cell_runs():
    notebook = answering("def double(x):\n    return times(x) * ONE")
    insert(notebook, cell(HELPER, "markdown"), above="answer")
    insert(
        notebook,
        cell("ONE = 1", id="one") | {"metadata": {"tags": ["skip-execution"]}},
        above="answer",
    )
    assert find(assert_right(notebook, "turned into code"), "one")["metadata"] == {}


@pytest.mark.parametrize("early", ["TWO = 5", "globals().clear()"])
def test_a_cell_that_the_set_up_overruled_stays_overruled(early):
    notebook = answering(f"{HELPER}\n{USES_HELPER}")
    insert(notebook, cell(early), above="setup")
    assert_right(notebook, "not run")


@pytest.mark.parametrize("place", ["setup", None])
def test_a_moved_helper_that_also_changes_something_asks_for_review(place):
    notebook = answering(USES_HELPER)
    insert(notebook, cell(f"{HELPER}\nTWO = 5"), above=place)
    notes = restore(saved(notebook), MASTER)[1]
    assert ["changes 'TWO'" in str(note) for note in notes if note.needs_review] == [True]


def test_two_versions_of_a_written_answer_ask_for_review():
    notebook = solved()
    insert(notebook, pasted(notebook, "essay", "And one more thing."), above="grading")
    result, notes = restore(saved(notebook), MASTER)
    assert answers(result)["on_double"] == "And one more thing." and WORDS in str(result)
    assert [note.kind for note in notes if note.needs_review] == ["several_written_answers"]


def test_play_below_the_tests_does_not_change_what_only_a_test_uses():
    fresh = master()
    find(fresh, "test")["source"] = "assert double(TWO) == 4"
    notebook = release(fresh)
    find(notebook, "answer")["source"] = RIGHT
    insert(notebook, cell("TWO = 5"))
    assert run_all(repaired(notebook, fresh)[0])["TWO"] == 2


def with_a_second_task(function):
    """The master, with another task and its test below the first test."""
    fresh = master()
    solution = find(master(function), "answer")["source"]
    insert(fresh, cell(solution, id="second", grade_id="second", solution=True))
    insert(fresh, cell(f"{function}(1)", id="last", grade_id="last", grade=True, points=1))
    return fresh


def test_a_helper_below_its_own_test_is_moved_above_it():
    fresh = with_a_second_task("twice")
    notebook = release(fresh)
    find(notebook, "answer")["source"] = USES_HELPER
    insert(notebook, cell(HELPER), above="last")
    result, notes = repaired(notebook, fresh)
    assert run_all(result)["shown"] == 8 and "moved to run in time" in notes[0]


def test_two_tasks_that_ask_for_one_name_keep_their_own_answers():
    fresh = with_a_second_task("double")
    notebook = release(fresh)
    find(notebook, "answer")["source"], find(notebook, "second")["source"] = WRONG, RIGHT
    assert restore(notebook, release(fresh)) == (notebook, [])


def test_an_old_schema_and_another_kernel():
    notebook = solved()
    find(notebook, "answer")["metadata"]["nbgrader"]["schema_version"] = 1
    assert assert_right(notebook, "") == restore(solved(), MASTER)[0]
    notebook["metadata"]["kernelspec"]["name"] = "conda-env"
    assert_right(notebook, "'conda-env'")


@pytest.mark.parametrize("place", ["try", "essay", "grading", None])
@pytest.mark.parametrize("kind", ["markdown", "code", "raw"])
def test_text_in_another_cell_is_no_answer_but_the_marker_sees_it(place, kind):
    notebook = solved()
    find(notebook, "essay")["source"] = "YOUR ANSWER HERE"
    insert(notebook, cell(WORDS, kind), above=place)
    result, notes = repaired(notebook)
    assert (answers(result)["on_double"], notes) == ("YOUR ANSWER HERE", [])
    assert WORDS in [each["source"] for each in result["cells"]]
    marked, [note] = restore(saved(notebook), MASTER, for_marker=True)
    assert answers(marked)["on_double"].startswith("This answer cell was left empty.")
    assert answers(marked)["on_double"].endswith(WORDS) and "marker is shown" in str(note)


def test_the_marker_sees_text_under_the_question_but_not_a_stray_word():
    notebook = solved()
    find(notebook, "essay")["source"] = ""
    insert(notebook, cell("TODO", "markdown"), above="try")
    assert restore(saved(notebook), MASTER, for_marker=True)[1] == []
    find(notebook, "question")["source"] += "\n\nNothing."
    marked, _ = restore(saved(notebook), MASTER, for_marker=True)
    assert answers(marked)["on_double"].endswith("From cell 8:\n\nNothing.")


def test_two_tasks_in_one_notebook_and_both_answers_in_one_cell():
    fresh = master()
    insert(fresh, find(MASTERS["02_twice"], "answer") | {"id": "second"}, above="figures")
    for place in ("answer", "second", "try"):
        notebook = release(fresh)
        find(notebook, place)["source"] = f"{RIGHT}\ndef twice(x):\n    return double(x)"
        names = run_all(repaired(notebook, fresh)[0])
        assert (names["double"](1), names["twice"](2)) == (2, 4)


_DAMAGE = st.sampled_from(["delete", "paste", "markdown", "strip", "unname", "move"])


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(_DAMAGE, st.integers(0, 50), st.integers(0, 50)), max_size=10))
def test_any_mix_of_damage_costs_nothing(damages):
    notebook = answering(USES_HELPER)
    insert(notebook, cell(HELPER), above="answer")
    cells = notebook["cells"]
    for damage, which, where in damages:
        hit = cells[which % len(cells)]
        if damage == "delete" and hit["source"] not in (USES_HELPER, HELPER, WORDS):
            cells.remove(hit)
        elif damage == "paste":
            cells.insert(where % len(cells), deepcopy(hit) | {"id": None})
        elif damage == "move":
            cells.insert(where % len(cells), cells.pop(which % len(cells)))
        else:
            changes = {"markdown": {"cell_type": "markdown"}, "strip": {"metadata": {}}}
            hit.update(changes.get(damage, {"id": None}))
    result, _ = repaired(notebook)
    assert run_all(result)["double"](21) == 42
    assert answers(result)["double"] == USES_HELPER


def test_recognise_goes_by_content():
    stripped = solved("02_twice") | {"metadata": {}}
    stripped["cells"] = [cell(each["source"], each["cell_type"]) for each in stripped["cells"]]
    insert(stripped, cell(RIGHT))
    assert recognise(saved(stripped), MASTERS) == "02_twice"
    assert recognise(saved(stripped | {"cells": [cell(RIGHT)]}), MASTERS) == "01_double"
    assert recognise(saved(stripped | {"cells": [cell("import math")]}), MASTERS) is None
    assert recognise(release(master("triple", "03_triple")), MASTERS) is None
    assert recognise(solved("02_twice"), {"01_double": MASTER}) is None


def test_has_answers():
    notebook = release(MASTER)
    find(notebook, "task")["source"] = "The wording of an earlier release."
    insert(notebook, cell("1 + 1"))
    assert not has_answers(saved(notebook), MASTER)
    for id, source in (("essay", "No."), ("answer", "def doub"), ("try", RIGHT)):
        worked = deepcopy(notebook)
        find(worked, id)["source"] = source
        assert has_answers(saved(worked), MASTER)
