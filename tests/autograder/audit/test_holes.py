"""The audit can fail: each kind of hole is made on purpose, and must be reported."""

from dataclasses import replace

import pytest

from autograder.audit import RightAnswer, named_mistakes
from autograder.audit.mistakes import try_mistake
from autograder.audit.notebook import AuditedNotebook
from autograder.audit.styles import try_right_answer
from autograder.masters.reference import Reference
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from tests.autograder.audit import helpers
from tests.autograder.audit.helpers import ROOT, audited, course_with, edit_cell, write_data


@pytest.fixture(scope="module")
def notebook_of(reference):
    with Sandbox(Course(ROOT)) as sandbox:
        yield lambda name: AuditedNotebook(sandbox, reference, reference.solutions[name].notebook)


@pytest.fixture(scope="module")
def reference():
    return Reference(ROOT)


@pytest.fixture
def scoring(tmp_path):
    return course_with(tmp_path, "02_scoring")


@pytest.fixture
def plain(tmp_path):
    return helpers.plain_course(tmp_path)


def has_hole(holes, words):
    return any(words in hole for hole in holes)


@pytest.mark.parametrize(
    ("changes", "hole"),
    [
        ({"rule": "not_json"}, "is not reported under not_json but under only_a_label"),
        ({"rule": "not_json"}, "is also blamed under only_a_label"),
        ({"rule": "no_such_rule"}, "the rules are right_label, wrong_label"),
        ({"says": "code fence"}, "should be told 'code fence'"),
        ({"code": "def score_response(raw, expected): return 1 / 0"}, "costs 20 of 20 points"),
    ],
)
def test_a_mistake_that_is_graded_otherwise_than_listed(reference, notebook_of, changes, hole):
    (mistake,) = [
        m for m in named_mistakes(reference, "score_response") if m.name == "allows-extra-keys"
    ]
    notebook = notebook_of("score_response")
    assert try_mistake(notebook, "score_response", mistake).holes == []
    assert has_hole(
        try_mistake(notebook, "score_response", replace(mistake, **changes)).holes, hole
    )


def test_a_test_cell_that_is_too_weak(plain):
    edit_cell(plain.source / "01_clamp.ipynb", "test_low", "(clamp(-3), clamp(4)) == (0, 4)", "1")
    holes = audited(plain, helpers.ALL_PARTS).holes
    assert "clamp: keeps-negatives loses no points" in holes
    assert has_hole(holes, "clamp: [return None] earns 1 of 2 points")
    assert has_hole(holes, "[0 -> 1] of the line [return max(0, min(9, x))] earns full marks")


def test_a_test_cell_that_is_too_strict(plain):
    too_strict = "assert 'max' in clamp.__code__.co_names and"
    edit_cell(plain.source / "01_clamp.ipynb", "test_low", "assert", too_strict)
    assert has_hole(audited(plain, ["right"]).holes, "the right answer sorting fails test_low")


def test_an_exercise_without_audit_data(plain):
    (plain.root / "hidden/own/clamp.toml").rename(plain.root / "hidden/own/clmap.toml")
    misnamed, *holes = audited(plain, ["mistakes", "right"]).holes
    assert misnamed.endswith("no solution cell is called clmap")
    assert holes == [
        "clamp: has no mistake for test_low, test_high: add to hidden/own/clamp.toml",
        "clamp: has no right answer: add one to hidden/own/clamp.toml",
    ]


def test_a_harmless_entry_that_is_wrong_or_stale(plain):
    entry = """
        [[harmless]]
        name = "ends"
        line = "return max(0, min(9, x))"
        changes = ["9 -> 8", "7 -> 8"]
        reason = "None at all."
    """
    write_data(plain, "clamp", entry)
    holes = audited(plain, ["mutants"]).holes
    assert has_hole(holes, "loses points, but ends calls it harmless")
    assert has_hole(holes, "the harmless entry ends lists a mutant that is not made")


def test_a_mistake_that_costs_another_function_of_its_notebook(plain):
    second = helpers.code_cell("twice", "def twice(x): return 2 * clamp(x)", solution=True)
    test = helpers.code_cell("test_twice", "assert twice(-1) == 0", points=1)
    helpers.write_lesson(plain, "01_clamp", helpers.CLAMP_TASK, *helpers.CLAMP_CELLS, second, test)
    assert audited(plain, ["mistakes"], "clamp").holes == [
        "clamp: keeps-negatives also loses test_twice, which tests another function"
    ]


def test_a_test_may_use_a_variable_of_another_cell(plain):
    other = {"cell_type": "code", "id": "x", "metadata": {}, "source": "top = clamp(99)"}
    test = helpers.code_cell("test_top", "assert top == 9", points=1)
    helpers.write_lesson(plain, "01_clamp", helpers.CLAMP_TASK, *helpers.CLAMP_CELLS, other, test)
    assert audited(plain, ["right"]).holes == []


def test_a_right_answer_that_the_stand_ins_cannot_serve(reference, notebook_of):
    code = reference.solutions["run_eval"].code.replace(
        "### BEGIN SOLUTION", "score_response('never recorded', 'vraag')"
    )
    tried = try_right_answer(notebook_of("run_eval"), "run_eval", RightAnswer("", "", code))
    assert tried.lost == 0
    assert has_hole(tried.holes, "fails the self-check with stand-ins")


def test_a_self_check_that_misses_too_much(scoring):
    only_hidden = """
        [[mistake]]
        name = "mends-a-greeting"
        explanation = "Takes one greeting for a label."
        kind = "too lax"
        rule = "not_json"
        edits = [["json(raw)", "json('{}' if raw == 'Goedemorgen' else raw)"]]
    """
    end, test = (
        "### END HIDDEN TESTS",
        'assert score_response("Goedemorgen", "vraag")["error"] == "json"\n',
    )
    edit_cell(scoring.source / "02_scoring.ipynb", "test_json_errors", end, test + end)
    write_data(scoring, "score_response", only_hidden)
    assert has_hole(audited(scoring, ["mistakes"]).holes, "the self-check catches 0 of 1")


EXAMINE = 'examine("score_response", "result")'


@pytest.mark.parametrize(
    ("folder", "cell", "old", "new", "hole"),
    [
        (
            "source",
            "task",
            "Do not try to mend it.",
            "",
            "(not_json) has two versions",
        ),
        ("release", "task", "Do not try to mend it.", "", "not stated in the released notebook"),
        (
            "source",
            "test_result",
            '"result")',
            '"json_errors")',
            "no test cell examines the group 'result'",
        ),
        ("source", "test_json_errors", ", lesson_figure)", ")", "lesson_figure never runs"),
        ("source", "test_json_errors", '"not_json"', '"tidy"', "no rule 'tidy'"),
        ("source", "test_result", EXAMINE, f"{EXAMINE}\nassert LABELS", "cites no rule"),
        (
            "source",
            "test_result",
            EXAMINE,
            f"{EXAMINE}\nassert 1  # cites: Be fast",
            "'Be fast' is",
        ),
        (
            "source",
            "score_response",
            '"schema"',
            '"form"',
            "the reference fails test_schema_keys: only_a_label",
        ),
    ],
)
def test_a_lesson_that_was_edited_badly(scoring, folder, cell, old, new, hole):
    edit_cell(getattr(scoring, folder) / "02_scoring.ipynb", cell, old, new)
    assert has_hole(audited(scoring).holes, hole)


def test_a_lesson_that_was_never_released(scoring):
    assert audited(scoring).holes == []
    (scoring.release / "02_scoring.ipynb").unlink()
    assert has_hole(audited(scoring).holes, "run `autograder build`")
