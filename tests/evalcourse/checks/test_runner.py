"""The check runner, on answers that misbehave."""

import logging

import pytest

from autograder.exam import Examiner
from autograder.masters.reference import Reference
from autograder.results import CellResult
from evalcourse.checks.discovery import all_exercises, find_exercise
from evalcourse.checks.model import Exercise, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.plain import Opaque, plain, same
from evalcourse.checks.runner import run_visible
from evalcourse.display.checklist import as_html, as_text
from evalcourse.lesson import check, hint, ready
from tests.helpers import ROOT

REFERENCE = Reference(ROOT)
RIGHT = REFERENCE.solutions["score_response"].code


def learner(code):
    return LocalLearner(REFERENCE.load("score_response", code))


def results_of(body):
    code = f"def score_response(raw, expected):\n    {body}"
    return run_visible(find_exercise("score_response"), learner(code))


@pytest.mark.exhaustive
def test_a_loop_is_reported_once():
    statuses = [result.status for result in results_of("while True: pass")]
    assert statuses[0] is Status.TIMED_OUT
    assert set(statuses[1:]) == {Status.SKIPPED}


def test_a_crash_shows_the_learners_line_once():
    first, second, *_ = results_of("x = 1\n    return x / 0")
    assert first.details["Your line 3"] == "return x / 0"
    assert "ZeroDivisionError" in first.message
    assert second.status is Status.SKIPPED


@pytest.mark.parametrize("body", ["input()", "raise SystemExit", "raise KeyboardInterrupt"])
def test_code_that_asks_or_exits_only_fails(body):
    assert results_of(body)[0].status is Status.FAILED


def test_a_returned_error_is_called_that():
    assert "`raise`, not `return`" in results_of("return ValueError('bad')")[-1].message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"group": case', '"category": case'),
        ('score["error"] is not None', '"error" in score'),
        ("prepare_eval_cases(cases)", "prepare_eval_cases(cases[1:])"),
    ],
)
def test_one_crash_is_not_blamed_on_the_handling_of_exceptions(old, new):
    code = REFERENCE.solutions["run_eval"].code
    assert old in code
    wrong = LocalLearner(REFERENCE.load("run_eval", code.replace(old, new)))
    results = run_visible(find_exercise("run_eval"), wrong)
    assert [result.number for result in results if result.status is Status.FAILED] == [1]


def test_a_stub_and_a_missing_function_are_not_attempted():
    missing = run_visible(find_exercise("score_response"), LocalLearner({}))
    for results in (missing, results_of("raise NotImplementedError()")):
        assert {result.status for result in results} == {Status.NOT_ATTEMPTED}
        assert len(as_text(results).splitlines()) == 1


def test_prints_are_kept_for_the_failure_and_out_of_the_notebook(capsys):
    assert results_of("print('x' * 10**6, 'end')")[0].details["You printed"].endswith("x end")
    assert capsys.readouterr() == ("", "")


def test_a_logger_made_during_a_check_still_works_afterwards(capsys):
    results_of(
        "import logging; log = logging.getLogger('mine')\n"
        "    log.handlers or log.addHandler(logging.StreamHandler())"
    )
    logging.getLogger("mine").error("still here")
    logging.getLogger("mine").handlers.clear()
    assert "still here" in capsys.readouterr().err


def test_a_learners_text_stays_text():
    page = as_html(results_of("raise KeyError('<img src=x>\\ud800')"))
    assert "&lt;img src=x&gt;" in page.encode().decode()
    assert "<img" not in page


def test_plain_data_has_no_behaviour():
    class Agreeable(dict):
        def __eq__(self, other):
            return True

    circular = []
    circular.append(circular)
    assert not same(plain(Agreeable()), {"valid": True})
    assert not same(plain({"valid": 1}), {"valid": True})
    assert same(plain(Agreeable(rate=0.1 + 0.2)), {"rate": 0.3})
    assert isinstance(plain(circular), Opaque)


def test_a_broken_check_is_a_fault_of_its_own():
    exercise = Exercise("score_response", "harness", "02_scoring", ("", "", ""))
    exercise.rule("any")(lambda score: {}["oops"])
    assert run_visible(exercise, learner(RIGHT))[0].status is Status.FAULT


CITING = """from autograder.exam import cites, examine
@cites("not_json")
def extra(score):
    "An empty reply must be a json error."
    assert score("  ", "vraag")["error"] == %r
examine("score_response", "json_errors", extra)"""


def verdict_of(cell, code=RIGHT):
    return CellResult(Examiner(learner(code), REFERENCE).run(cell))


def test_a_check_in_a_cell_tells_its_docstring():
    wrong = RIGHT.replace("    try:", "    if raw == '  ': return {}\n    try:")
    verdict = verdict_of(CITING % "json", wrong)
    assert verdict.score(3) == 0
    assert verdict.results[0].message == "An empty reply must be a json error."


def test_the_plain_text_forms_use_the_latest_definition(capsys):
    namespace = learner(RIGHT).namespace | {"check": check, "hint": hint, "ready": ready}
    exec("check('score_response'); usable = ready('score_response')", namespace)
    assert "✓ 8 of 8 rules passed" in capsys.readouterr().out and namespace["usable"]
    exec("def score_response(raw, expected): pass", namespace)
    exec("check('score_response'); usable = ready('score_response')", namespace)
    assert "✗ 0 of 8 rules passed" in capsys.readouterr().out and not namespace["usable"]
    for shown in (1, 2, 3, 3):
        exec("hint('score_response')", namespace)
        assert capsys.readouterr().out.count("Hint ") == shown


@pytest.mark.parametrize("exercise", all_exercises().values(), ids=lambda each: each.name)
def test_no_hint_holds_a_line_of_the_solution(exercise):
    lines = map(str.strip, REFERENCE.solutions[exercise.name].code.splitlines())
    assert not [line for line in lines if len(line) > 25 and line in " ".join(exercise.hints)]
