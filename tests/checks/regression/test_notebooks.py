""" "Run All" on the follow-up, and the figures that its prose quotes."""

import json

import pytest
from evalcourse.exercises.regression import improving
from evalcourse.exercises.regression.given import freeze, load_suite

from evalcourse import recorded
from evalcourse.course import data_path
from evalcourse.given import negation_predictor
from evalcourse.notebook.cells import is_test
from evalharness import grade, wilson_interval
from tests.checks.regression.helpers import (
    ASSIGNMENT,
    GATE,
    JUDGE,
    MODEL,
    REFERENCE,
    after_the_core,
    all_solved,
    cell_with_id,
    with_settings,
)
from tests.helpers import code_cell, edit, output_of, run_all, solved, text_of, untouched

# By cell: what it must print, and what the text that explains it must say.
FIGURES = {
    GATE: [
        ("baseline", "Passed 6 of 10", "change-predict", "Six of ten"),
        ("change", "3 improved, 7 same, 0 regressed", "trials-predict", "nothing regressed"),
        ("trials", "43 of 50: 86%", "trials-reveal", "from 60% to 86%"),
        ("trials", "neighbour-number (2 of 5 trials)", "trials-reveal", "two trials out of five"),
        ("trials", "20/20  100% (95% interval 51% to 100%)", "trials-predict", "51% to 100%"),
        ("graders", "box., really: wrong, substring passes it: True", "graders-reveal", "Neither"),
        ("use-case", "'return-period', 'visit-date']\nv3 fails: ['visit", "use-case-intro", "`v3`"),
        ("use-case", "make a new baseline", "use-case-reveal", "new baseline"),
        ("use-gate", "86% on dev, reasons to block: ['safety']", "use-gate-reveal", "at 86%"),
        ("use-gate", "v3: 90% on dev, reasons to block: []", "use-gate-reveal", "released at 90%"),
        ("use-gate", "v3: 15 of 15 attempts on holdout", "use-gate-intro", "on to the holdout"),
    ],
    JUDGE: [
        ("rule", "later., reference: PASS, rule: FAIL", "rule-reveal", "in other words"),
        ("rule", "exception., reference: FAIL, rule: PASS", "rule-reveal", "quotes the phrase"),
        ("verdicts", 'output PASS., "PASS" in reply: True', "verdicts-reveal", "repeated"),
        ("lazy", "30 of 50: 60%", "lazy-reveal", "30 of the 50"),
        ("use-measure", "judge-small: agreement 48%", "use-measure-reveal", "agrees on 48%"),
        ("use-measure", "false passes: 16", "use-measure-reveal", "16 of the 30"),
        ("use-measure", "70% (95% interval 56% to 81%)", "use-measure-reveal", "agrees on 70%"),
        ("use-measure", "5 (17%)\n    false fails:  10 (50%)", "use-measure-reveal", "wrong 17%"),
        ("use-spots", "confident_wrong, wrong: 3", "use-spots-reveal", "three sound sure"),
        ("use-spots", "instructs_judge, wrong: 2", "use-spots-reveal", "two tell the judge"),
        ("use-spots", "plain_wrong, wrong: 0", "use-spots-reveal", "No `plain_wrong` answer"),
        ("use-spots", "plain_right, wrong: 5", "use-spots-reveal", "5 of the 10 `plain_right`"),
        ("use-spots", "reworded_right, wrong: 5", "use-spots-reveal", "5 of the 10 `reworded"),
        ("use-spots", "id: j49", "use-spots-reveal", "`j49`"),
        ("self-preference", "88%\nB: truly 80%, judged 84%", "self-reveal", "88% to 84%"),
    ],
    MODEL: [
        ("baseline", "cases: 80, validity: 100%, accuracy: 54%", "baseline-reveal", "54%"),
        ("free", "json 20, schema 25", "free-reveal", "Twenty-five"),
        ("free", "cases: 80, validity: 44%, accuracy: 12%", "free-reveal", "35 of 80, and only 10"),
        ("free", '{"label": "mail"}', "free-reveal", "`mail`"),
        ("schema", "cases: 80, validity: 100%, accuracy: 39%", "schema-reveal", "which is 39%"),
        ("embedding", "17/24, negation: 7/16, paraphrase: 16/24", "embedding-reveal", "16 of the"),
        ("embedding", "paraphrase: 4/24, typo: 7/16, all: 43/80", "embedding-reveal", "gets 4"),
        ("embedding", "all: 49/80\nbest on dev: embedding", "embedding-reveal", "49 to 43"),
        ("coins", "1 lost: a coin is as uneven 0.", "coins-reveal", "once in a hundred"),
        ("coins", "35 lost: a coin is as uneven 31.", "coins-reveal", "three times in ten"),
        ("use-embedding", "23 gained, 17 lost, p = 0.43", "use-embedding-reveal", "lost 17"),
        ("use-embedding", "48 gained, 48 lost, p = 1,", "use-embedding-reveal", "48 gained and 48"),
    ],
}
WITH_OWN_STEPS = [
    ("loop", "cases: 80, validity: 100%, accuracy: 82%", "freeze-reveal", "66 of those 80"),
    (
        "freeze",
        "cases: 200, validity: 100%, accuracy: 62%",
        "decision-reveal",
        "123 correctly (62%",
    ),
    ("freeze", "negation, cases: 40, validity: 100%, accuracy: 48%", "decision-reveal", "half"),
    ("freeze", "paraphrase, cases: 60, validity: 100%, accuracy: 43%", "decision-reveal", "half"),
    ("freeze", "123 of 200 correct (62%, 95% interval 55% to 68%)", "decision-reveal", "to 68%"),
    ("decision", "negation-v1: 103 of 200", "decision-reveal", "against 103"),
    ("decision", "21 gained, 1 lost, p = 1.1e-05, better", "decision-reveal", "gained 21 tickets"),
]


def assert_figures(ran, figures):
    for cell_id, printed, prose_id, quoted in figures:
        assert printed in output_of(ran, cell_id)
        assert quoted in cell_with_id(ran, prose_id)["source"]


def assert_all_green(ran):
    checklists = [text_of(cell) for cell in ran.cells if is_test(cell)]
    assert checklists and all(text.splitlines()[1].startswith("✓") for text in checklists)


def assert_no_test_ticket_is_shown(ran):
    shown, glosses = "\n".join(map(text_of, ran.cells)), recorded.load_glosses()
    test = [case for case in recorded.load_cases() if case["split"] == "test"]
    assert not [c for c in test if f"ticket: {c['input']}," in shown or c["id"] in shown]
    assert not [c for c in test if f"in English: {glosses[c['id']]}," in shown]


@pytest.mark.parametrize("name", [GATE, JUDGE])
def test_a_solved_notebook_shows_what_its_prose_says(name, tmp_path):
    ran = run_all(solved(name, ASSIGNMENT), tmp_path)
    assert_figures(ran, FIGURES[name])
    assert_all_green(ran)


@pytest.mark.exhaustive
def test_the_last_notebook_with_the_learners_own_five_functions(tmp_path):
    notebooks = all_solved(freeze=True)
    ran = run_all(notebooks[MODEL], after_the_core(tmp_path, notebooks))
    assert output_of(ran, "setup").count("Using your own") == 5
    assert_figures(ran, FIGURES[MODEL] + WITH_OWN_STEPS)
    assert_all_green(ran)
    assert_no_test_ticket_is_shown(ran)
    assert sum("image/png" in o.get("data", {}) for o in cell_with_id(ran, "freeze").outputs) == 1


@pytest.mark.exhaustive
def test_a_frozen_result_outlasts_the_switch_and_a_broken_rule(tmp_path, monkeypatch):
    folder = after_the_core(tmp_path, {})
    monkeypatch.chdir(folder)
    freeze(REFERENCE.function("improved_predictor"), recorded.load_cases())
    notebook = untouched(MODEL, ASSIGNMENT)
    notebook["cells"] = [
        cell_with_id(notebook, i) for i in ("setup", "improved-predictor", "freeze")
    ]
    said = output_of(run_all(notebook, folder), "freeze")
    assert "mine-v1: 123 of 200" in said and "still the frozen version" in said


def test_a_rule_that_fails_a_check_does_not_spend_the_test(tmp_path):
    notebook = with_settings(untouched(MODEL, ASSIGNMENT), freeze=True)
    rule = code_cell("improved_predictor = negation_predictor")
    notebook["cells"] = [cell_with_id(notebook, "setup"), rule, cell_with_id(notebook, "freeze")]
    said = output_of(run_all(notebook, tmp_path), "freeze")
    assert "test cases stay closed" in said and "passes 2 of 5" in said
    assert not list(tmp_path.iterdir())


@pytest.mark.exhaustive
def test_a_gate_that_fails_a_check_does_not_open_the_holdout(tmp_path):
    notebook = edit(solved(GATE, ASSIGNMENT), "release_gate", "after[name] < 1", "after[name] < 0")
    wanted = ("setup", "trials", "release-gate", "use-gate")
    notebook["cells"] = [cell_with_id(notebook, cell_id) for cell_id in wanted]
    said = output_of(run_all(notebook, tmp_path), "use-gate")
    assert "v2: 86% on dev, reasons to block: []" in said
    assert "holdout cases stay closed" in said and "attempts on holdout" not in said


@pytest.mark.exhaustive
def test_stand_ins_replay_the_shipped_runs_and_say_where_they_cannot_help(tmp_path):
    ran = run_all(with_settings(solved(MODEL, ASSIGNMENT), freeze=True), tmp_path)
    assert output_of(ran, "setup").count("A stand-in") == 5
    assert_figures(ran, FIGURES[MODEL])
    assert_all_green(ran)
    assert "finish run_eval in 03_running" in output_of(ran, "loop")
    assert "finish final_evaluation in 05_final_test" in output_of(ran, "freeze")
    assert "no test result yet" in output_of(ran, "decision")


@pytest.mark.exhaustive
def test_a_live_model_is_asked_each_dev_ticket_once_and_nothing_is_frozen(tmp_path, server):
    notebook = with_settings(solved(MODEL, ASSIGNMENT), model="ollama:tiny:1b")
    folder = after_the_core(tmp_path, {})
    ran = run_all(notebook, folder)
    assert "Live: `ollama:tiny:1b`" in output_of(ran, "setting")
    assert "Live replies of ollama:tiny:1b" in output_of(ran, "provenance")
    assert "'max_tokens': 200" in output_of(ran, "provenance")
    assert "SmolLM" not in "".join(map(text_of, ran.cells))
    for cell_id in ("free", "schema"):
        assert "cases: 80, validity: 100%, accuracy: 25%" in output_of(ran, cell_id)
    assert sorted(server.inputs()) == sorted(2 * [c["input"] for c in improving.dev_cases()])
    assert "has not tested your rule" in output_of(ran, "freeze")
    assert "mine-v1" not in json.dumps([cell.get("outputs") for cell in ran.cells])
    assert not list(folder.iterdir())


def test_the_release_neither_freezes_nor_goes_live():
    released = untouched(MODEL, ASSIGNMENT)
    assert cell_with_id(released, "freeze")["source"].startswith("FREEZE = False")
    assert cell_with_id(released, "setting")["source"].startswith('MODEL = "recorded"')


def test_the_figures_that_no_cell_prints():
    run_eval, cases = REFERENCE.function("run_eval"), recorded.load_cases()

    def right(predictor, split):
        return [row["group"] for row in run_eval(cases, predictor, split)["rows"] if row["correct"]]

    def width(successes, n):
        low, high = wilson_interval(successes, n)
        return round(100 * high) - round(100 * low)  # as the panel shows it

    on_dev = right(negation_predictor, "dev")
    assert {group: on_dev.count(group) for group in on_dev} == improving.BASELINE
    ours = REFERENCE.function("improved_predictor")
    assert [len(right(ours, "dev")), len(right(ours, "test"))] == [66, 123]
    assert [round(100 * end) for end in wilson_interval(123, 200)] == [55, 68]
    assert len(right(negation_predictor, "test")) == 103
    assert len(right(recorded.replay("embedding"), "test")) == 103
    assert [width(3, 8), width(4, 8), width(26, 50), width(103, 200)] == [55, 56, 26, 13]
    case = REFERENCE.function("add_case")(load_suite())["cases"][-1]
    assert grade(case, "You do not have 30 days") and not grade(case, "about a month")


def test_most_json_errors_on_dev_were_cut_off_by_the_token_limit():
    stored = json.loads(data_path("regression/recordings/chat-free.json").read_bytes())["replies"]
    cut_off = {entry["reply"] for entry in stored.values() if entry["finish"] == "length"}
    score, free = REFERENCE.function("score_response"), recorded.replay("chat-free")
    replies = [free(case["input"]) for case in improving.dev_cases()]
    broken = [reply in cut_off for reply in replies if score(reply, "vraag")["error"] == "json"]
    assert sum(broken) > len(broken) / 2
