"""The figures in docs/data.md are what the lessons' reference solutions measure."""

from collections import Counter
from pathlib import Path

import pytest

from autograder.masters.reference import Reference
from evalcourse import given, recorded

ROOT = Path(__file__).resolve().parents[3]
RULES = {"keyword rule": given.keyword_predictor, "negation rule": given.negation_predictor}
JUDGES = [name for name in recorded.recording_names() if name.startswith("judge")]
PREDICTORS = [*RULES, *(name for name in recorded.recording_names() if name not in JUDGES)]


def assert_in_card(*cells):
    row = "| " + " | ".join(map(str, cells)) + " |"
    assert row in (ROOT / "docs" / "data.md").read_text(encoding="utf-8").splitlines(), row


@pytest.fixture(scope="module")
def run_eval():
    return Reference(ROOT).function("run_eval")


@pytest.mark.parametrize("split", ["dev", "test"])
@pytest.mark.parametrize("name", PREDICTORS)
def test_predictor_figures(run_eval, name, split):
    report = run_eval(recorded.load_cases(), RULES.get(name) or recorded.replay(name), split)
    rows, failures = report["rows"], report["failures"]
    right = Counter(row["group"] for row in rows if row["correct"])
    assert failures["model"] == 0
    assert_in_card(
        name if name in RULES else f"`{name}`",
        split,
        sum(row["valid"] for row in rows),
        failures["json"],
        failures["schema"],
        f"{right.total()}/{len(rows)}",
        *(f"{right[name]}/{group['n']}" for name, group in report["summary"]["groups"].items()),
    )


@pytest.mark.parametrize("name", JUDGES)
def test_judge_figures(name):
    replies = recorded.judge_replies(name)
    pairs = Counter((i["reference"], replies[i["id"]].strip()) for i in recorded.load_judge_items())
    usable = [
        pairs["PASS", "PASS"] + pairs["FAIL", "FAIL"],
        pairs["FAIL", "PASS"],
        pairs["PASS", "FAIL"],
    ]
    assert_in_card(f"`{name}`", *usable, pairs.total() - sum(usable))
