""" "Run All" on "Read the errors", and the figures that its prose quotes."""

import json
import re

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from autograder.masters.reference import Reference
from evalcourse import recorded
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_visible
from evalcourse.course import data_path
from evalcourse.given import negation_predictor
from evalcourse.notebook.cells import is_test
from tests.helpers import ROOT, code_cell, output_of, run_all, solved, text_of, untouched

LESSON = ("01_errors", "casework")
REFERENCE = Reference(ROOT)
# By cell: what it must print, and what the text that explains it must say.
FIGURES = [
    ("totals", "embedding: 49 of 80", "trigrams-intro", "got 61% on dev"),
    ("totals", "chat-free: 10 of 80 right, 45 invalid", "use-matrix-reveal", "10 of 35"),
    ("array", "6\ncolumn 1: [0 3] adds up to 3", "rates-intro", "3 of 6, and its precision is 3"),
    ("use-matrix", "10, → vraag: 1, → onduidelijk: 9", "use-matrix-reveal", "sends 9 of its 10"),
    ("use-matrix", "storing, → factuur: 8, → storing: 10", "use-matrix-reveal", "8 of its 10"),
    ("use-matrix", "vraag, → factuur: 0, → storing: 9", "use-matrix-reveal", "9 of the 20"),
    ("use-rates", "none / 0%, storing: 25% / 100%", "use-rates-reveal", "precision of 25%"),
    ("use-rates", "60%, storing: 46% / 65%", "use-rates-reveal", "65%, but only 46%"),
    ("use-rates", "40%, storing: 71% / 50%", "use-rates-reveal", "finds 50%, and 71%"),
    ("costs", "v1 costs 127\nembedding costs 94", "costs-reveal", "94, against 127"),
    ("costs", "always-storing costs 60", "costs-reveal", "with 60"),
    ("batch", "16 of 20\nexact copies: 0", "trigrams-intro", "That is 80%"),
    ("use-duplicates", "flagged tickets: 10 of 10", "use-duplicates-reveal", "all 10 of those"),
    ("use-duplicates", "others: 6 of 10", "use-duplicates-reveal", "6 of the other 10"),
    ("use-duplicates", "1.00, one: rd059: Zoals", "use-duplicates-reveal", "As discussed"),
    ("missed", "17 pairs, this one: False", "missed-reveal", "No."),
    ("sources", "10 sources of 20: 11 points wide", "sources-reveal", "about 11 points"),
    ("by-source", "10 sources of 20: 44 points wide", "takeaway", "some 44 points"),
]


def lesson_tickets():
    batch = json.loads(data_path("casework/new_tickets.json").read_bytes())["cases"]
    return [case for case in recorded.load_cases() if case["split"] != "test"] + batch


def true_power(n, gain, loss):
    """From SciPy's binomial distribution: so many cases change, and so many of them are gained."""
    changed = np.arange(1, n + 1)
    too_few = binom.isf(0.025, changed, 0.5)
    return binom.pmf(changed, n, gain + loss) @ binom.sf(too_few, changed, gain / (gain + loss))


def source_of(cell_id):
    return next(cell["source"] for cell in untouched(*LESSON)["cells"] if cell["id"] == cell_id)


def numbers_in(ran, cell_id, pattern):
    return [float(number) for number in re.findall(pattern, output_of(ran, cell_id))]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Without the libraries that students lack, and with the prices that the prose suggests."""
    notebook = solved(*LESSON)
    lacking = "import sys\nsys.modules.update(scipy=None, pandas=None, sklearn=None)"
    notebook["cells"].insert(0, code_cell(f"{lacking}\n%matplotlib inline"))
    for price in (2, 5):
        other_price = source_of("costs").replace("= 10, 1 ", f"= 10, {price} ")
        notebook["cells"].append(code_cell(other_price) | {"id": f"costs-{price}"})
    return run_all(notebook, tmp_path_factory.mktemp("errors"))


def test_a_solved_notebook_earns_its_40_points(ran):
    tests = [cell for cell in ran.cells if is_test(cell)]
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 40
    assert all(text_of(cell).splitlines()[1].startswith("✓") for cell in tests)
    outputs = [output for cell in ran.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 1


@pytest.mark.parametrize(("cell_id", "printed", "prose_id", "quoted"), FIGURES)
def test_a_cell_shows_what_its_prose_says(ran, cell_id, printed, prose_id, quoted):
    assert printed in output_of(ran, cell_id)
    assert quoted in source_of(prose_id)


def test_no_test_ticket_of_the_other_assignment_is_shown(ran):
    shown = "\n".join(map(text_of, ran.cells))
    assert not [c for c in recorded.load_cases() if c["split"] == "test" and c["id"] in shown]


def test_the_winner_changes_with_the_price_of_a_false_alarm(ran):
    def ranking(cell_id):
        costs = dict(re.findall(r"(\S+) costs (\d+)", output_of(ran, cell_id)))
        return sorted(costs, key=lambda name: int(costs[name]))

    assert ranking("costs")[:2] == ["always-storing", "embedding"]
    assert [ranking("costs-2")[0], ranking("costs-5")[0]] == ["embedding", "negation-v1"]
    assert "to 2, and `embedding` wins. Set it to 5, and `negation-v1`" in source_of("costs-reveal")
    low, high = binomtest(13, 20).proportion_ci(method="wilson")
    assert f"from {low:.0%} to {high:.0%}" in source_of("costs-reveal")
    bills = sum(numbers_in(ran, "use-matrix", r"→ factuur: (\d+)")[-4:])
    assert f"calls {bills:g} of the 80" in source_of("use-matrix-reveal")


def test_the_new_tickets_pass_lesson_1_and_one_copy_stays_hidden():
    cases = REFERENCE.function("prepare_eval_cases")(lesson_tickets())
    pairs = [pair[:2] for pair in REFERENCE.function("near_duplicates")(cases, 0.01)]
    assert pairs.index(("rd072", "n11")) > 1000
    assert "more than a thousand" in source_of("missed-reveal")


def test_the_figures_on_power(ran):
    shown = [p < 0.05 for p in numbers_in(ran, "one-test", r"p = ([\d.]+)")]
    assert 0 < sum(shown) < len(shown) / 2
    edit, other, prose = (0.06, 0.01), (0.275, 0.225), source_of("use-power-reveal")
    assert "about 230 cases, and the other predictor about 1,600" in prose
    assert [true_power(230, *edit), true_power(1600, *other)] == pytest.approx([0.8] * 2, abs=0.01)
    at_200 = [true_power(200, *change) for change in (edit, other)]
    assert "about {:.0%} of the time, and the second about {:.0%}".format(*at_200) in prose
    sizes = [50, 100, 200, 230, 400, 800, 1600]
    exact = [100 * true_power(n, *change) for change in (edit, other) for n in sizes]
    assert numbers_in(ran, "use-power", r"(\d+)% at") == pytest.approx(exact, abs=5)

    dev = [case for case in recorded.load_cases() if case["split"] == "dev"]
    rule, model = (
        np.array([case["expected"] in predictor(case["input"]) for case in dev])
        for predictor in (negation_predictor, recorded.replay("embedding"))
    )
    assert (rule != model).mean() == 0.5


def true_coverage(sources, per_source):
    """Of the Wilson interval that takes the 200 cases for independent."""
    right, chances = np.arange(per_source + 1), np.ones(1)
    one = 0.75 * binom.pmf(right, per_source, 0.95) + 0.25 * binom.pmf(right, per_source, 0.35)
    for _ in range(sources):
        chances = np.convolve(chances, one)
    intervals = {k: binomtest(k, 200).proportion_ci(method="wilson") for k in range(140, 180)}
    return sum(chances[k] for k, (low, high) in intervals.items() if low <= 0.8 <= high)


def test_the_figures_on_sources(ran):
    exact = [100 * true_coverage(*plan) for plan in [(200, 1), (40, 5), (10, 20)]]
    assert numbers_in(ran, "sources", r"in (\d+)%") == pytest.approx(exact, abs=4)
    assert exact == pytest.approx([95, 75, 50], abs=4)
    assert re.search("three times in four.*half of the time", source_of("sources-reveal"))
    assert min(numbers_in(ran, "by-source", r"in (\d+)%")) >= 94


def test_one_indexed_addition_for_all_cases_is_named():
    """Not in the audit's data, because this slip rightly fails most rules."""
    code = REFERENCE.solutions["confusion_matrix"].code.replace("+= 1", "= 1")
    learner = LocalLearner(REFERENCE.load("confusion_matrix", code))
    first = run_visible(find_exercise("confusion_matrix"), learner, "counts")[0]
    assert "adds only once per place" in first.message
