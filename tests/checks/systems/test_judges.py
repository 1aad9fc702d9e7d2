"""The lesson on judges: its estimators, its recordings, and the figures that its prose quotes."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from evalcourse.exercises.systems.correcting import inputs
from evalcourse.exercises.systems.judged import judged, load_pairs, pair_judge
from evalcourse.exercises.systems.material import load_questions, recorded

from autograder.masters.reference import Reference
from evalcourse.notebook.cells import is_test
from tests.helpers import ROOT, code_cell, output_of, run_all, solved, text_of, untouched
from tools.record.systems import judge_texts

LESSON = ("03_judges", "systems")
REFERENCE = Reference(ROOT)
# By cell: what it must print, and what its reveal must say.
FIGURES = [
    ("raw", "25 of 80\nB: the judge passes 10 of 80", "25 of A's replies and 10 of B's"),
    ("mistakes", "A: failed 7 good replies, passed 0", "no bad reply, but it failed 7 good"),
    ("mistakes", "B: failed 16 good replies, passed 0", "16 of B"),
    ("toy", "60% → raw rate 62%", "raw rate of 62%"),
    ("correct", "63%, on_bad: 0%, raw: 31%, corrected: 49%", "49% for A"),
    (
        "correct",
        "24%, on_bad: 0%, raw: 12%, corrected: 52%",
        "63% of A's good replies, but only 24%",
    ),
    ("correct", "raw: 12%, corrected: 20%", "B would get 20%"),
    ("useless", "'5%', 'on_bad': '0%', 'raw': '11%', 'corrected': '100%'", "a perfect 100%"),
    ("useless", "B is refused", "your function refuses"),
    ("fit", "fits: True\nt = 0.8", "45% fits"),
    ("coverage", "486 of 500, or 97%", "486 of 500, or 97%"),
    ("coverage", "or 38%", "in 38%"),
    ("intervals", "A: 25% to 82%", "25% to 82%"),
    (
        "intervals",
        "B: 0% to 100%, from the counts [(5, 21)",
        "0% to 100%: a judge that passes 5 of 21",
    ),
    ("truth", "34% of the rest is good\nB: 36%", "A 34% and B 36%"),
    ("one-order", "30 of 30", "All 30"),
    ("orders", "first: 30", "all 60 times"),
    ("shorter", "A: 28, B: 2, first: 0", "A 28 wins and B 2"),
    ("shorter", "13 good replies, by the labels\nB: 12", "13 good replies for A and 12"),
]
PLANS = [
    ("40, 80, 90, 20", "width: 52%", "starts 52 points wide"),
    ("40, 800, 90, 20", "width: 40%", "verdicts bring that to 40"),
    ("400, 80, 90, 20", "width: 33%", "labels to 33"),
    ("40, 80, 50, 50", "0% to 100%", "from 0% to 100%"),
    ("40, 80, 90, 20", "alone, interval: 35% to 65%, width: 30%", "a width of 30"),
    ("40, 800, 100, 0", "judge, interval: 42% to 58%", "try 100, 0 and 800"),
]


def reveal_of(cell_id):
    return next(c["source"] for c in untouched(*LESSON)["cells"] if c["id"] == f"{cell_id}-reveal")


def test_the_correction_gives_back_the_true_rate():
    for good in (0, 10, 60, 100):
        passed = good * 9 // 10 + (100 - good) // 5
        rates = REFERENCE.function("corrected_rate")(*inputs((9, 10), (1, 5), (passed, 100)))
        assert rates["corrected"] == pytest.approx(good / 100)


@pytest.mark.parametrize("counts", [[(45, 50), (10, 50), (60, 100)], [(12, 19), (0, 21), (25, 80)]])
def test_the_ends_are_the_roots_of_fiellers_quadratic(counts):
    passed, total = np.array(counts).T
    shares = (passed + 1) / (total + 2)
    t = np.polynomial.Polynomial([0, 1])
    weights, variances = (t, 1 - t, -1), shares * (1 - shares) / (total + 2)
    gap = sum(weight * share for weight, share in zip(weights, shares, strict=True))
    spread = sum(weight**2 * variance for weight, variance in zip(weights, variances, strict=True))
    roots = (gap**2 - 1.96**2 * spread).roots()
    assert REFERENCE.function("rate_interval")(*counts) == pytest.approx(roots, abs=0.001)


@pytest.mark.exhaustive
def test_the_interval_covers_for_strict_lenient_and_weak_judges():
    rng, interval = np.random.default_rng(0), REFERENCE.function("rate_interval")
    judges = [(0.9, 0.2), (0.25, 0.02), (0.95, 0.6), (0.55, 0.45)]
    for (on_good, on_bad), truth, rest in product(judges, (0.2, 0.6), (80, 1000)):
        held, chances = 0, (on_good, on_bad, truth * on_good + (1 - truth) * on_bad)
        for good in rng.binomial(40, truth, 400):
            totals = [int(good), 40 - int(good), rest]
            with suppress(ValueError):
                low, high = interval(
                    *zip(rng.binomial(totals, chances).tolist(), totals, strict=True)
                )
                held += low <= truth <= high
        assert held / 400 >= 0.92, (on_good, on_bad, truth, rest)


def test_every_recorded_verdict_is_usable():
    for judge in ("large", "small"):
        said = {recorded(f"verdicts-{judge}", text) for text in judge_texts().values()}
        assert said == {"Yes", "No"}
    assert {pair_judge(q, b, a) for q, a, b in load_pairs()} == {"first"}


def test_b_is_wordier_and_the_small_judge_passes_none_of_its_replies():
    a, b = (judged(system, load_questions(), "small") for system in "AB")
    assert sum(len(row["reply"]) for row in b) > 2 * sum(len(row["reply"]) for row in a)
    assert not any(row["passed"] for row in b)


@pytest.mark.exhaustive
def test_a_solved_notebook_earns_24_points_and_shows_what_its_prose_says(tmp_path):
    notebook = solved(*LESSON)
    for n, (arguments, _, _) in enumerate(PLANS):
        notebook["cells"].append(code_cell(f"plan({arguments})") | {"id": f"plan-{n}"})
    ran = run_all(notebook, tmp_path)
    tests = [cell for cell in ran.cells if is_test(cell)]
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 24
    assert all(text_of(cell).splitlines()[1].startswith("✓") for cell in tests)
    for cell_id, printed, quoted in FIGURES:
        assert printed in output_of(ran, cell_id)
        assert quoted in reveal_of(cell_id)
    for n, (_, printed, quoted) in enumerate(PLANS):
        assert printed in output_of(ran, f"plan-{n}")
        assert quoted in reveal_of("panel")


@pytest.mark.exhaustive
def test_an_untouched_notebook_runs_to_its_end(tmp_path):
    assert "not written yet" in output_of(run_all(untouched(*LESSON), tmp_path), "panel")
