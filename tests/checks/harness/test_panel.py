"""The panel on variants that misbehave. test_jupyterlab.py has it in the browser."""

import re

import pytest
from evalcourse.exercises.harness.panels.panel import Panel
from evalcourse.exercises.harness.panels.runs import Runs

from autograder.masters.reference import Reference
from evalcourse.checks.mode import grading
from evalcourse.given import load_cases, negation_predictor
from evalcourse.lesson import results_panel
from tests.helpers import ROOT, untouched

RUN_EVAL = Reference(ROOT).function("run_eval")


def panel_of(run_eval=RUN_EVAL, **variants):
    return Panel(Runs(load_cases(), {"chosen": negation_predictor, **variants}, "chosen", run_eval))


def counts(panel):
    return re.findall(r'evalcourse-count"[^>]*>([^<]*)', panel.chart.value)


def places(panel, part, side):
    found = re.findall(rf'evalcourse-{part}"[^>]*?;{side}:([\d.]+)%', panel.chart.value)
    return pytest.approx([float(place) for place in found], abs=0.1)


def test_only_the_selected_variant_ever_sees_test():
    seen = []
    panel = panel_of(rival=seen.append)
    panel.variant.value = "rival"
    panel.split.value = "test"
    assert panel.variant.value == "chosen"
    assert seen == [case["input"] for case in load_cases() if case["split"] == "dev"]


def test_invalid_replies_and_odd_names_stay_text():
    panel = panel_of(**{"$\\x$ <b>": lambda text: "<script>", "draft": None})
    panel.metric.value = "accuracy when valid"
    panel.category.value = "negation"
    assert "gave no valid reply" in panel.notes.value and "not a function" in panel.notes.value
    assert "&lt;script&gt;" in panel.tickets.value and "<script>" not in panel.tickets.value
    assert "$\\x$ &lt;b&gt;" in panel.chart.value and "<b>" not in panel.chart.value
    assert counts(panel) == ["4/4", "none valid", "4/4", "none valid"]


def test_a_reply_that_only_looks_like_json_says_so():
    panel = panel_of(mine=lambda text: {"label": "storing"})
    panel.category.value = "negation"
    assert "not a string: {" in panel.tickets.value


def test_grading_draws_no_panel(capsys):
    runs = []
    with grading():
        results_panel(load_cases(), {"v": negation_predictor}, "v", lambda *args: runs.append(args))
    assert not runs and not capsys.readouterr().out


def test_a_broken_run_eval_is_named():
    assert "ZeroDivisionError" in panel_of(lambda *args: 1 / 0).notes.value


def test_the_chart_draws_the_measured_rates():
    panel = panel_of()
    panel.split.value = "test"
    assert counts(panel) == ["4/4", "2/2", "0/2"]
    assert places(panel, "bar", "width") == [100, 100, 0]
    assert places(panel, "whisker", "left") == [51, 34.2, 0]
    assert places(panel, "whisker", "right") == [0, 0, 34.2]
    assert re.findall(r"\d+% to \d+%", panel.chart.value)[1:] == ["34% to 100%", "0% to 66%"]
    assert places(panel, "overall", "left") == [75] * 3
    assert places(panel, "macro", "left") == [66.7] * 3
    panel.lines.value = panel.intervals.value = False
    assert not re.search("overall|macro|whisker", panel.chart.value)


def test_the_choices_outlast_a_visit_to_the_other_split():
    panel = panel_of(rival=negation_predictor)
    panel.variant.value = "rival"
    panel.split.value = "test"
    panel.category.value = "paraphrase"
    panel.split.value = "dev"
    assert (panel.variant.value, panel.category.value) == ("rival", None)
    panel.variant.index = 0
    panel.split.value = "test"
    assert (panel.variant.value, panel.category.value) == ("chosen", "paraphrase")
    panel.split.value = "dev"
    assert panel.variant.label == "all, side by side"


def test_a_variant_that_is_taken_out_of_the_lessons_cell_is_gone():
    cell = next(cell for cell in untouched("05_final_test")["cells"] if cell["id"] == "panel")
    offered = []
    names = dict.fromkeys(["cases", "selected", "run_eval"]) | {
        "registry": {"chosen": negation_predictor},
        "ready": lambda name: True,
        "results_panel": lambda cases, registry, *rest: offered.append(list(registry)),
    }
    exec(cell["source"], names)
    exec(cell["source"].replace("mine-v1", "mine-v2"), names)
    assert offered == [["chosen", "mine-v1"], ["chosen", "mine-v2"]]
