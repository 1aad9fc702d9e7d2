"""Later lessons use the learner's own saved functions, or a stand-in with a notice."""

import pytest

from evalcourse.given import load_cases, negation_predictor
from evalcourse.lesson import earlier_step
from evalcourse.steps.stand_ins import StandInLimit
from tests.helpers import CORE, cell_of, code_cell, edit, run_all, save, solved, untouched

UNSHIPPED = '{"label":    "vraag"}'


@pytest.fixture(autouse=True)
def in_work_folder(tmp_path, monkeypatch):
    (tmp_path / "harness").mkdir()
    monkeypatch.chdir(tmp_path / "harness")


def load(tmp_path, notebook):
    save(tmp_path / "harness", {"02_scoring": notebook})
    return earlier_step("score_response")


def test_own_functions_build_on_each_other(tmp_path, capsys):
    save(tmp_path / "harness", {name: solved(name) for name in CORE})
    report = earlier_step("run_eval")(load_cases(), lambda text: UNSHIPPED, "dev")
    assert report["summary"]["overall"]["accuracy"] == 0.5
    assert capsys.readouterr().out == "✓ Using your own `run_eval` from 03_running.\n"


def test_another_assignment_finds_them_in_the_folder_beside_it(tmp_path, monkeypatch):
    save(tmp_path / "harness", {"02_scoring": solved("02_scoring")})
    monkeypatch.chdir(save(tmp_path / "follow-up", {}))
    assert earlier_step("score_response")(UNSHIPPED, "vraag")["correct"]


def test_helpers_load_and_scratch_cells_do_not_run(tmp_path):
    notebook = edit(solved("02_scoring"), "score_response", "parse_contract_json(raw)", "mine(raw)")
    notebook["cells"] += [
        code_cell("%pip install nothing\ndef mine(raw):\n    return parse_contract_json(raw)"),
        code_cell("open('touched', 'w').close()\nwhile True: pass"),
        code_cell("name = input()"),
        code_cell("def broken(:"),
    ]
    assert load(tmp_path, notebook)(UNSHIPPED, "vraag")["correct"]
    assert not (tmp_path / "harness" / "touched").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"error": "schema"', '"error": "json"', "breaks rule 5"),
        ("try:", "try", "does not run. SyntaxError (expected ':') on line 5: `try`"),
        ("try:", "while True: pass\n    try:", "breaks rule 1"),
    ],
)
def test_a_broken_function_gives_way_to_a_stand_in(tmp_path, capsys, old, new, cause):
    score = load(tmp_path, edit(solved("02_scoring"), "score_response", old, new))
    notice = capsys.readouterr().out
    assert cause in notice and "A stand-in" in notice
    assert score('{"label":0.5}', expected="vraag")["error"] == "schema"


def test_a_stand_in_knows_only_the_shipped_examples(capsys):
    run_eval = earlier_step("run_eval")
    assert "there is no 03_running.ipynb" in capsys.readouterr().out
    report = run_eval(load_cases(), negation_predictor, "test")
    assert report["summary"]["overall"]["accuracy"] == 0.75
    with pytest.raises(StandInLimit, match="finish run_eval in 03_running"):
        run_eval(load_cases(), lambda text: UNSHIPPED, "dev")


@pytest.mark.exhaustive
def test_an_unknown_call_in_a_cell_gives_advice_and_no_traceback(tmp_path):
    source = "from evalcourse.lesson import earlier_step\nearlier_step('score_response')('?!', 'x')"
    notebook = untouched("03_running") | {"cells": [code_cell(source)]}
    notebook["cells"][0]["metadata"]["tags"] = ["raises-exception"]
    [line] = run_all(notebook, tmp_path)["cells"][0]["outputs"][-1]["traceback"]
    assert line.startswith("This cell needs your own function") and line.endswith("cell again.")


def test_saving_is_enough_to_take_over_from_the_stand_in(tmp_path):
    with pytest.raises(StandInLimit):
        load(tmp_path, untouched("02_scoring"))(UNSHIPPED, "vraag")
    assert load(tmp_path, solved("02_scoring"))(UNSHIPPED, "vraag")["correct"]


def test_working_in_the_courses_own_copy(tmp_path, monkeypatch):
    notebook = solved("02_scoring")
    cell_of(notebook, "score_response")["source"] += "\n    # YOUR CODE HERE"
    monkeypatch.setattr("evalcourse.course.Course.notebooks", tmp_path)
    assert load(tmp_path, notebook)(UNSHIPPED, "vraag")["correct"]
