"""The lesson on judges: its estimators, and the figures that its prose quotes."""

import numpy as np
import pytest
from evalcourse.exercises.systems.correcting import inputs

from autograder.masters.reference import Reference
from evalcourse.notebook.cells import is_test
from tests.helpers import ROOT, code_cell, output_of, run_all, solved, text_of, untouched

LESSON = ("03_judges", "systems")
REFERENCE = Reference(ROOT)
PLANS = """
for study in [(40, 80, 90, 20), (400, 80, 90, 20), (40, 800, 90, 20), (40, 20000, 90, 20)]:
    plan(*study)
plan(40, 80, 50, 50), plan(40, 800, 100, 0)
"""
# By cell: what it must print, and what its reveal must say.
FIGURES = [
    ("raw", "25 of 80\nB: the judge passes 10 of 80", "25 of A's replies and 10 of B's"),
    ("mistakes", "A: failed 7 good replies, passed 0", "7 good replies of A"),
    ("mistakes", "B: failed 16 good replies, passed 0", "16 of B"),
    ("correct", "raw: 31%, corrected: 49%", "49% for A"),
    ("correct", "raw: 12%, corrected: 52%", "52% for B"),
    ("useless", "'5%', 'on_bad': '0%', 'raw': '11%', 'corrected': '100%'}\nB is refused", "100%"),
    ("coverage", "your interval: 486 of 500", "486 of 500"),
    ("coverage", "the shortcut: 192 of 500", "only 192"),
    ("intervals", "A: 25% to 82%", "25% to 82%"),
    ("intervals", "B: 0% to 100%", "0% to 100%"),
    ("truth", "A: 34% of the rest is good\nB: 36%", "A 34% and B 36%"),
    ("orders", "first: 30", "all 60 times"),
    ("shorter", "A: 28, B: 2", "28 wins and B 2"),
]


def reveal_of(cell_id):
    return next(c["source"] for c in untouched(*LESSON)["cells"] if c["id"] == f"{cell_id}-reveal")


def test_the_correction_finds_the_true_rate_from_the_expected_counts():
    # 30% of 1,000 replies are good: the judge passes 270 of those and 140 of the others.
    rates = REFERENCE.function("corrected_rate")(*inputs((9, 10), (2, 10), (270 + 140, 1000)))
    assert rates["corrected"] == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("truth", "on_good", "on_bad", "others"), [(0.1, 0.9, 0.2, 80), (0.7, 0.7, 0.4, 1000)]
)
def test_the_interval_holds_the_truth_in_simulated_studies(truth, on_good, on_bad, others):
    rng, held = np.random.default_rng(0), 0
    for _ in range(400):
        good = int(np.clip(rng.binomial(40, truth), 1, 39))
        raw = truth * on_good + (1 - truth) * on_bad
        studied = [(good, on_good), (40 - good, on_bad), (others, raw)]
        counts = [(int(rng.binomial(total, share)), total) for total, share in studied]
        try:
            low, high = REFERENCE.function("rate_interval")(*counts)
        except ValueError:
            continue
        held += low <= truth <= high
    assert held >= 0.93 * 400


@pytest.mark.exhaustive
def test_a_solved_notebook_earns_24_points_and_shows_what_its_prose_says(tmp_path):
    notebook = solved(*LESSON)
    notebook["cells"].append(code_cell(PLANS) | {"id": "plans"})
    ran = run_all(notebook, tmp_path)
    tests = [cell for cell in ran.cells if is_test(cell)]
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 24
    assert all(text_of(cell).splitlines()[1].startswith("✓") for cell in tests)
    for cell_id, printed, quoted in FIGURES:
        assert printed in output_of(ran, cell_id) and quoted in reveal_of(cell_id)
    for width in (52, 33, 40, 38, 30, 100, 16):
        assert f"width: {width}%" in output_of(ran, "plans") and str(width) in reveal_of("panel")
