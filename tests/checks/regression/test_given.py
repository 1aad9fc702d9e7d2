"""Freezing, the interval panel, and what the checks rest on."""

from itertools import count

import pytest
from evalcourse.exercises.regression.given import assistant, freeze
from evalcourse.exercises.regression.pairing import P_VALUES
from evalcourse.exercises.regression.panels.narrowing import NarrowingPanel
from scipy.stats import binomtest

from autograder.hidden import hidden_checks
from evalcourse import recorded
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.model import Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_check, run_visible
from evalcourse.checks.subject import Subject
from evalcourse.display.checklist import as_text
from tests.checks.regression.helpers import REFERENCE

CASES = [{"input": "één"}, {"input": "twee"}]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_frozen_rule_outlasts_an_edit(capsys):
    assert freeze(str.upper, CASES)("één") == "ÉÉN"
    assert freeze(lambda text: text.upper(), CASES)("één") == "ÉÉN"
    assert "have not changed" in capsys.readouterr().out
    assert freeze(str.title, CASES)("één") == "ÉÉN"
    assert "needs new test cases" in capsys.readouterr().out


def test_freezing_keeps_failures_and_shows_no_ticket(capsys):
    def careless(text):
        print(text)
        return {"één": {"label": "vraag"}}[text]

    frozen = freeze(careless, CASES)
    assert "twee" not in capsys.readouterr().out
    assert REFERENCE.function("score_response")(frozen("één"), "vraag")["error"] == "json"
    with pytest.raises(RuntimeError):
        frozen("twee")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_frozen_rule_survives_an_editor(encoding, tmp_path):
    freeze(str.upper, CASES)
    path = tmp_path / "frozen_rule.json"
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert freeze(str.title, CASES)("twee") == "TWEE"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be read"),
        (b"[]", "cannot be read"),
        (b'{"format": 2, "date": "", "replies": {}}', "not in format 1"),
        (b'{"format": 1, "date": "", "replies": {}}', "other tickets"),
    ],
)
def test_a_damaged_frozen_rule_is_named_and_kept(content, cause, tmp_path):
    path = tmp_path / "frozen_rule.json"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        freeze(str.upper, CASES)
    assert path.read_bytes() == content


def test_no_check_shows_the_improved_rule_a_test_ticket():
    name, asked = "improved_predictor", set()

    def listening(text):
        asked.add(text.lower())
        return REFERENCE.function(name)(text)

    for rule in find_exercise(name).rules:
        for check in (rule, *hidden_checks(rule)):
            assert run_check(check, Subject(name, LocalLearner({name: listening}))) is None
    splits = {case["split"] for case in recorded.load_cases() if case["input"].lower() in asked}
    assert splits == {"dev"}


def first_failure(rule):
    name = "improved_predictor"
    results = run_visible(find_exercise(name), LocalLearner({name: rule}))
    return next(result for result in results if result.status is not Status.PASSED)


@pytest.mark.parametrize("slip", [lambda: "vraag", lambda: 1 / 0], ids=["bare label", "crash"])
def test_a_rule_is_shown_the_one_text_that_it_fails_on(slip):
    right = REFERENCE.function("improved_predictor")
    failure = first_failure(lambda text: slip() if text == "Hoe" else right(text))
    assert "a text of one word" in failure.message
    assert failure.details["Call"] == "improved_predictor('Hoe')"


def test_a_bad_reply_counts_although_the_same_call_goes_well_later():
    right, calls = REFERENCE.function("improved_predictor"), count()
    failure = first_failure(lambda text: right(text) if next(calls) else "vraag")
    assert failure.details["Your result"] == "'vraag'"


def test_a_lax_pattern_is_shown_the_answer_that_slipped_through_but_no_hidden_one():
    def add_case(suite):
        grown = REFERENCE.function("add_case")(suite)
        grown["cases"][-1]["grader"]["value"] = ".*"
        return grown

    exercise, learner = find_exercise("add_case"), LocalLearner({"add_case": add_case})
    said = as_text(run_visible(exercise, learner))
    assert "You have 14 days." in said and "Call:" not in said
    for check in hidden_checks(exercise.rules[5]):
        finding = run_check(check, Subject("add_case", learner))
        assert finding.details["Answer"].strip("'") not in finding.message


def test_the_written_p_values_are_those_of_scipy():
    for gained, lost, p_value, *_ in P_VALUES:
        assert p_value == pytest.approx(binomtest(gained, gained + lost).pvalue, abs=0, rel=1e-9)


def test_an_unknown_assistant_is_named():
    with pytest.raises(ValueError, match="v1, v2, v3"):
        assistant("v4")


def report(size, right):
    return {"rows": [{"id": str(n), "correct": n < right} for n in range(size)]}


def test_the_panel_counts_the_same_cases_for_each_variant_and_keeps_names_as_text():
    panel = NarrowingPanel({"<b>$a$": report(200, 103), "twin": report(200, 103)})
    for _ in range(3):
        chart = panel.chart.value
        panel.reshuffle.click()
        assert panel.chart.value != chart
        assert any(panel.notes.value.count(f" {n} of 8 right") == 2 for n in range(9))
    panel.size.value = 200
    assert "103 of 200 right, 52%. The interval runs from 45% to 58%" in panel.notes.value
    assert "<b>$a$" not in panel.notes.value


@pytest.mark.parametrize(
    "reports", [{}, {"a": report(8, 4)}, {"a": report(9, 4), "b": report(10, 4)}]
)
def test_the_panel_refuses_what_it_cannot_draw(reports):
    with pytest.raises(ValueError, match="the same cases"):
        NarrowingPanel(reports)
