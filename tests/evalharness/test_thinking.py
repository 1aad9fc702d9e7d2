import json
from pathlib import Path

import pytest

from evalharness import DatasetError, grade, load_dataset, regrade, run
from tests.evalharness.helpers import Spy, case, dataset

ANALYSIS = "<|channel|>analysis<|message|>"
FINAL = "<|start|>assistant<|channel|>final<|message|>"
PAIR = ["(plan)", "(/plan)"]
OSLO = case("a", grader="substring", value="Oslo")


@pytest.mark.parametrize(
    "form",
    [
        "[THINK]{}[/THINK]{}",
        "{}[/THINK]{}",
        "<thought>{}</thought>{}",
        "<reasoning>{}</reasoning>{}",
        "<seed:think>{}</seed:think>{}",
        "<mm:think>{}</mm:think>{}",
        "◁think▷{}◁/think▷{}",
        "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
        "<|begin_of_thought|>{}<|end_of_thought|>\n<|begin_of_solution|>{}<|end_of_solution|>",
        "<|inner_prefix|>{}<|inner_suffix|>{}",
        "<|channel>thought\n{}<channel|>{}",
        "Here is my thought process: {} Here is my response: {}",
        "{}\n[BEGIN FINAL RESPONSE]\n{}\n[END FINAL RESPONSE]<|end|>",
        ANALYSIS + "{}<|end|>" + FINAL + "{}<|return|>",
        "<|start|>assistant" + ANALYSIS + "{}" + FINAL + "{}",
        ANALYSIS + "{}<|end|>{}",
        "{}<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>{}",
        "analysis{}assistantfinal{}",
    ],
)
def test_only_the_answer_is_graded_and_saved(form):
    report = run(dataset(OSLO), Spy(form.format("Bergen\nor Oslo?", "Bergen")))
    assert [failure["output"] for failure in report["failures"]] == ["Bergen"]
    assert grade(case("a", value="Oslo"), form.format("Bergen?", "Oslo")).passed


@pytest.mark.parametrize("start", ["[THINK]", ANALYSIS, "<|channel>thought\n"])
def test_thinking_that_never_ends_leaves_no_answer(start):
    assert grade(OSLO, f"{start}Oslo?").reason == "The output is empty."


@pytest.mark.parametrize(
    "output",
    ["I [think] so", "analysis of Oslo", "<a><reasoning>x</reasoning></a>", "Here is my response:"],
)
def test_an_answer_that_resembles_a_marker_is_kept(output):
    assert grade(case("a", value=output), output).passed


def test_a_dataset_names_its_own_pair_in_every_format():
    cases = dataset(OSLO)["cases"]
    top = {"dataset_version": "v1", "thinking_markers": PAIR}
    Path("a.jsonl").write_text("\n".join(map(json.dumps, [top, *cases])), encoding="utf-8")
    Path("a.csv").write_text(
        "dataset_version;id;split;category;input;success_criteria;grader_type;grader_value;source;"
        "thinking_markers\nv1;a;dev;accuracy;question a;CRITERION;substring;Oslo;test;\n"
        f";held;holdout;accuracy;question held;CRITERION;exact;yes;test;{json.dumps(PAIR)}",
        encoding="utf-8",
    )
    suite = load_dataset(top | {"cases": cases})
    assert (
        suite == load_dataset("a.jsonl") == load_dataset("a.csv") == load_dataset(suite.to_dict())
    )
    outputs = ["(plan)Oslo?(/plan)Bergen", "Oslo?(/plan)Bergen", "(plan)Oslo", "(plan)?(/plan)Oslo"]
    assert [grade(suite.cases[0], text).passed for text in outputs] == [False, False, False, True]
    before = run(dataset(OSLO), Spy(outputs[0]))
    after = regrade(before, suite)
    assert after["regressed"] == ["a"] and after["dataset_hash"] != before["dataset_hash"]


@pytest.mark.parametrize("markers", ["<a>", ["<a>"], ["<a>", ""], ["<a>", "</a>"]])
def test_markers_that_are_no_pair_or_disagree_are_refused(markers):
    with pytest.raises(DatasetError, match="thinking_markers: must be"):
        load_dataset(dataset(case("a", thinking_markers=PAIR)) | {"thinking_markers": markers})
