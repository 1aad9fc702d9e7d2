"""A single file comes apart into the lessons that it was made of."""

import pytest

from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.repair import restore
from evalcourse.notebook.running import run_needed
from evalcourse.notebook.single.splitting import split
from tests.evalcourse.notebook.helpers import saved
from tests.helpers import ASSIGNMENTS, CORE, ROOT, cell_of, code_cell, solved, untouched
from tests.single import as_single, without_ids, without_metadata

MASTERS = Course(ROOT).masters


def with_own(name, *sources, answer=None):
    """The solved lesson, with cells of the learner's own above its answer."""
    notebook = solved(name)
    cell = next(c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution"))
    at = notebook["cells"].index(cell)
    notebook["cells"][at:at] = map(code_cell, sources)
    cell["source"] = cell["source"] if answer is None else answer
    return notebook


def names_and_notes(lessons, name, tmp_path):
    part, notes = split(saved(without_metadata(as_single(lessons))), MASTERS)[name]
    return run_needed(restore(part, MASTERS[name])[0]["cells"], tmp_path, tmp_path / name)[0], [
        *map(str, notes)
    ]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("host", [lambda notebook: notebook, without_ids, without_metadata])
def test_each_lesson_is_as_it_was(assignment, host):
    masters = Course(ROOT, assignment).masters
    lessons = {name: solved(name, assignment) for name in masters}
    for name, lesson in lessons.items():
        lesson["cells"].insert(2, code_cell(f"mine = {name!r}"))
    parts = split(saved(host(as_single(lessons, assignment))), masters)
    assert list(parts) == list(masters)
    for name, (part, notes) in parts.items():
        restored, repairs = restore(part, masters[name], for_marker=True)
        proper = restore(lessons[name], masters[name], for_marker=True)[0]
        assert [(c["source"], grade_id(c)) for c in restored["cells"]] == [
            (c["source"], grade_id(c)) for c in proper["cells"]
        ]
        assert notes == [] and bool(repairs) == (host is without_metadata)


def test_other_notebooks_are_not_split():
    assert split(solved(CORE[0]), MASTERS) == {}
    other = {name: solved(name, "regression") for name in Course(ROOT, "regression").masters}
    assert split(saved(as_single(other, "regression")), MASTERS) == {}


def test_a_deleted_lesson_is_missing_and_the_others_are_found():
    lessons = {name: solved(name) for name in CORE[1::2]}
    assert list(split(saved(as_single(lessons)), MASTERS)) == CORE[1::2]


def test_an_answer_gets_what_it_uses_from_the_nearest_lesson_above(tmp_path):
    helper = "def twice(x):\n    return FACTOR * x + sum(TABLE.values())"
    lessons = {
        CORE[0]: with_own(CORE[0], "from math import *", "FACTOR = 100", helper, "sum = 0"),
        CORE[1]: with_own(CORE[1], "FACTOR = 2\nTABLE = {}\nfor n in [1]:\n    TABLE[n] = n"),
        CORE[2]: with_own(CORE[2], answer="def run_eval(): return json.dumps(twice(isqrt(9)))"),
        CORE[3]: with_own(CORE[3], "FACTOR = 5"),
    }
    names, notes = names_and_notes(lessons, CORE[2], tmp_path)
    assert names["run_eval"]() == "7"
    assert "`twice` stood in 01_cases, and was copied into 03_running." in notes


def test_a_copy_in_another_lesson_counts_only_if_the_lesson_has_no_attempt(tmp_path):
    later = with_own(CORE[2], "def score_response(raw, expected): return 'later'")
    names, _ = names_and_notes({CORE[1]: untouched(CORE[1]), CORE[2]: later}, CORE[1], tmp_path)
    assert names["score_response"]("", "") == "later"

    names, notes = names_and_notes({CORE[1]: solved(CORE[1]), CORE[2]: later}, CORE[1], tmp_path)
    assert names["score_response"]("{", "vraag")["error"] == "json"
    assert notes == ["03_running defines `score_response` too. The version in 02_scoring counts."]


def test_a_pasted_answer_cell_stays_where_it_was_pasted():
    single = as_single({name: solved(name) for name in CORE[1:3]})
    pasted = cell_of(single, "score_response") | {"id": "new", "source": "score_response = print"}
    single["cells"].insert(single["cells"].index(cell_of(single, "run_eval")), pasted)
    parts = split(saved(single), MASTERS)
    assert [name for name in parts if any(c["id"] == "new" for c in parts[name][0]["cells"])] == [
        CORE[2]
    ]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_it_is_known_without_its_metadata_and_its_opening_cells(assignment):
    masters = Course(ROOT, assignment).masters
    lessons = {name: solved(name, assignment) for name in masters}
    single = without_metadata(as_single(lessons, assignment))
    whole = split(saved(single), masters)
    parts = split(saved(single | {"cells": single["cells"][1:]}), masters)
    assert list(parts) == list(masters)
    for name in masters:
        texts = [[cell["source"] for cell in each[name][0]["cells"]] for each in (parts, whole)]
        assert texts[0] == texts[1]
