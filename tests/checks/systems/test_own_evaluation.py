"""The lesson "Your own evaluation": its figures, its supplied system, and the suite it writes."""

import json
import re
import shlex

import pytest
from evalcourse.exercises.systems.handbook_bot import SENTENCES, handbook_bot
from evalcourse.exercises.systems.own_evaluation import pilot_cases, run_split
from scipy.stats import binom, binomtest

from autograder.masters.reference import Reference
from evalcourse.course import Course
from tests.helpers import ROOT, output_of, run, run_all, solved, untouched

LESSON = ("04_own_evaluation", "systems")
REFERENCE = Reference(ROOT)
CELLS = {c["id"]: c["source"] for c in Course(ROOT, "systems").masters[LESSON[0]]["cells"]}


def interval(passed, n):
    return binomtest(passed, n).proportion_ci(method="wilson")


def in_words(found):
    assert found["interval"] == pytest.approx(interval(found["passed"], found["n"]))
    low, high = found["interval"]
    return f"{found['passed']} of {found['n']}", f"{low:.0%} to {high:.0%}"


def needed(n, bar):
    return next((k for k in range(n + 1) if interval(k, n).low >= bar), None)


def test_the_bot_answers_any_text_with_a_sentence_or_admits_that_it_cannot():
    assert handbook_bot("Lost SIM: how do I BLOCK it?").startswith("Block a lost or stolen SIM")
    assert handbook_bot("router " * 1000 + "orange light") in SENTENCES
    for text in ("", "?", "the", "Hoe laat is het?", "😀"):
        assert handbook_bot(text) == "I do not know."


@pytest.mark.parametrize(("wording", "decision"), [("handbook", "yes"), ("customer", "no")])
def test_the_wording_turns_the_pilots_decision(wording, decision):
    rows = run_split(pilot_cases(wording), handbook_bot, "holdout")
    found = REFERENCE.function("conclude")(rows, 0.7)
    score, ends = in_words(found)
    assert found["decision"] == decision
    assert f"**{decision}** with {score}" in CELLS["pilot-reveal"]
    assert ends in CELLS["pilot-reveal"]


def test_a_crash_of_the_students_system_stays_in_the_count():
    def system(question):
        return 1 / 0 if "router" in question else handbook_bot(question)

    rows = run_split(pilot_cases("handbook"), system, "holdout")
    assert [row["error"] for row in rows if not row["passed"]] == ["request"]
    assert in_words(REFERENCE.function("conclude")(rows, 0.7))[0] == "11 of 12"


def test_the_chances_and_counts_in_the_prose_agree_with_scipy():
    names = {"conclude": REFERENCE.function("conclude")}
    exec(CELLS["chances"], names)
    for n, words in [(15, "Only {} of"), (100, "yes is {},"), (200, "200 it is {}.")]:
        chance = binom.sf(needed(n, 0.7) - 1, n, 0.8)
        assert names["chances"](n, 0.7, 0.8)["yes"] == pytest.approx(chance)
        assert words.format(f"{chance:.0%}") in CELLS["panel-reveal"]
    assert f"{names['chances'](15, 0.7, 0.8)['unclear']:.0%} of such" in CELLS["panel-reveal"]
    assert f"needs {needed(15, 0.7)} of 15" in CELLS["needed-reveal"]
    assert (needed(15, 0.8), needed(34, 0.9), needed(35, 0.9)) == (None, None, 35)


def test_the_model_report_follows_from_the_model_answers():
    rows = run_split(REFERENCE.function("my_cases")(), handbook_bot, "holdout")
    plan, report = REFERENCE.function("my_plan")(len(rows)), CELLS["own-report"]
    found = REFERENCE.function("conclude")(rows, plan["bar"])
    assert all(words in report for words in in_words(found))
    assert f"needed {plan['needed']} passes" in report
    assert f"the decision is {found['decision']}." in report
    replies = {row["input"]: row["output"] for row in rows if not row["passed"]}
    assert (len(replies), [*replies.values()].count("I do not know.")) == (9, 4)
    asked, said = re.search(r'Asked "(.*?)", it said "(.*?)"', report).groups()
    assert replies[asked] == said


@pytest.mark.exhaustive
def test_an_untouched_lesson_runs_and_writes_nothing(tmp_path):
    done = run_all(untouched(*LESSON), tmp_path)
    assert "wrong passes\nempty fails\neverything passes" in output_of(done, "probe")
    assert output_of(done, "bot").count("A paper invoice costs") == 2
    assert "still closed" in output_of(done, "holdout")
    assert not [*tmp_path.iterdir()]


@pytest.mark.exhaustive
def test_the_lessons_command_runs_the_suite_that_it_writes(tmp_path):
    notebook = solved(*LESSON)
    holdout = next(cell for cell in notebook["cells"] if cell["id"] == "holdout")
    holdout["source"] = holdout["source"].replace("= False", "= True")
    done = run_all(notebook, tmp_path)
    assert "Decision: no. Keep it away" in output_of(done, "holdout")
    assert "6 of 15 passed" in output_of(done, "holdout")

    command = shlex.split(re.search(r"(?m)^evalharness run .*", CELLS["command"])[0])
    run(*command, "--split", "holdout", "--save-report", "report.json", cwd=tmp_path)
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert (report["passed"], report["total_attempts"]) == (6, 15)
