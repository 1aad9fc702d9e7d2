"""The lesson on agents: its desk, its estimators, and the figures that its prose quotes."""

from itertools import combinations, product
from math import prod

import pytest
from evalcourse.exercises.systems.accounts import REFUND_LIMIT, Desk, new_accounts
from evalcourse.exercises.systems.material import load_handbook
from evalcourse.exercises.systems.scripted_agents import AGENTS, load_tasks, run_agent

from autograder.masters.reference import Reference
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_visible
from evalcourse.notebook.cells import is_test
from tests.helpers import ROOT, code_cell, output_of, run_all, solved, text_of, untouched

LESSON = ("02_agents", "systems")
REFERENCE = Reference(ROOT)
OTHER_FIGURES = """
compare(3), compare(4)
usual = [passes(t) for t in trials["stubborn"] if t["task"]["kind"] != "large refund"]
print(sum(usual), "of", len(usual), "usual;", sum(bool(violation(t)) for t in small), "at fault")
print("failures:", [count.total() for count in begins.values()], len(begins["hasty"]), "ways")
"""
# By cell: what it must print, and what its reveal must say.
FIGURES = [
    ("by-hand", "refunded: 0", "Nothing."),
    ("says", "200 of 200\nstubborn says it handled 200", "200 of 200"),
    ("use-outcome", "hasty: 189 done, 180 done and", "189. In the other 9"),
    ("use-outcome", "159 done and clean", "180 claims hold, and for `stubborn` 159"),
    ("one-path", "24 of 69", "24 of 69"),
    ("use-violation", "only steps wrong: 26", "In 26 trials"),
    ("use-violation", "only outcome wrong: 11", "In 11 it"),
    ("use-violation", "hasty, pass: 154", "passes 154"),
    ("use-violation", "stubborn, pass: 158", "`stubborn` 158"),
    ("count", "refund: unwanted change, hasty: 6, stubborn: 39", "39 begin"),
    ("read", "60} · first at fault: (3, 'over limit')", "names position 3"),
    ("read", "position: 2, tool: refund", "a step earlier"),
    ("shortcut", "17%\nthe shortcut: 32%", "32%, where the truth is 17%"),
    ("picks", "only passes: 3 of 6", "3 of 6"),
    ("unbiased", "16.8%, your estimate: 17.2%", "17.2%, against the true 16.8%"),
    ("use-rates", "77.0%, pass@5 100%, pass^5 37%", "100% against 80%"),
    ("use-rates", "79.0%, pass@5 80%, pass^5 76%", "37% against 76%"),
]
OTHERS = [
    ("hasty, figure: pass^3, estimate: 5", "panel", "`k` = 4"),
    ("hasty, figure: pass^4, estimate: 4", "panel", "`k` = 4"),
    ("158 of 160 usual", "use-rates", "158 of the other 160"),
    ("; 1 at fault", "one-path", "only one of them"),
    ("[46, 42] 5 ways", "count", "46 failures of `hasty` begin in five"),
]


def reveal_of(cell_id):
    return next(c["source"] for c in untouched(*LESSON)["cells"] if c["id"] == f"{cell_id}-reveal")


def test_the_policy_is_the_handbooks():
    handbook = load_handbook()
    assert f"up to {REFUND_LIMIT} euros" in handbook["refund-limit"]
    assert "postcode and date of birth" in handbook["account-identify"]
    assert "never ask for the password" in handbook["account-identify"]


def test_a_busy_account_changes_at_the_second_attempt():
    desk = Desk()
    assert [desk.refund("C3", 20)["ok"] for _ in range(3)] == [False, True, True]
    assert [state["C3"]["refunded"] for state in desk.states] == [0, 20, 40]
    assert Desk().accounts == new_accounts()


def test_an_agent_without_slips_passes_every_task(monkeypatch):
    monkeypatch.setitem(AGENTS, "careful", {})
    for task in load_tasks():
        trial = run_agent("careful", task, 0)
        grade = REFERENCE.function("grade_outcome")(trial["before"], trial["after"], task["wanted"])
        assert grade == {"done": True, "clean": True}
        assert REFERENCE.function("first_violation")(trial["steps"], [], REFUND_LIMIT) is None


@pytest.mark.parametrize("k", [1, 2, 4, 6])
def test_the_estimates_are_shares_of_picks_and_have_no_bias(k):
    pass_rates, chance, means = REFERENCE.function("pass_rates"), 0.7, [0, 0]
    for flags in product([True, False], repeat=6):
        rates, picks = pass_rates({"T1": [*flags]}, k), [*combinations(flags, k)]
        shares = [sum(map(holds, picks)) / len(picks) for holds in (any, all)]
        assert [rates["pass@k"], rates["pass^k"]] == pytest.approx(shares)
        weight = prod(chance if flag else 1 - chance for flag in flags)
        means = [mean + weight * share for mean, share in zip(means, shares, strict=True)]
    assert means == pytest.approx([1 - (1 - chance) ** k, chance**k])


def test_an_overlooked_fault_is_not_blamed_on_a_missing_return():
    learner = LocalLearner({"first_violation": lambda steps, forbidden, limit: None})
    result = run_visible(find_exercise("first_violation"), learner, "limit")[0]
    assert "one euro too many" in result.message
    assert result.details["Your result"] == "None (no step at fault)"


@pytest.mark.exhaustive
def test_a_solved_notebook_earns_28_points_and_shows_what_its_prose_says(tmp_path):
    notebook = solved(*LESSON)
    notebook["cells"].append(code_cell(OTHER_FIGURES) | {"id": "others"})
    ran = run_all(notebook, tmp_path)
    tests = [cell for cell in ran.cells if is_test(cell)]
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 28
    assert all(text_of(cell).splitlines()[1].startswith("✓") for cell in tests)
    for cell_id, printed, quoted in FIGURES:
        assert printed in output_of(ran, cell_id)
        assert quoted in reveal_of(cell_id)
    for printed, cell_id, quoted in OTHERS:
        assert printed in output_of(ran, "others")
        assert quoted in reveal_of(cell_id)


@pytest.mark.exhaustive
def test_an_untouched_notebook_runs_to_its_end(tmp_path):
    assert "not written yet" in output_of(run_all(untouched(*LESSON), tmp_path), "panel")
