"""The lesson on retrieval: its solutions, and the figures that its prose quotes."""

import io
from collections import Counter
from contextlib import redirect_stdout

import numpy as np
import pytest
from evalcourse.exercises.systems import material
from evalcourse.exercises.systems.answers import load_answers
from scipy.stats import binomtest
from sklearn.metrics import label_ranking_average_precision_score, recall_score

from autograder.masters.reference import Reference
from evalcourse.notebook.cells import is_test
from tests.helpers import ROOT, run_all, solved, text_of, untouched

LESSON = ("01_retrieval", "systems")
# By cell: what it must print, and what its reveal must say.
FIGURES = [
    ("score", "A: 16 of 60 good, 95% interval 17% to 39%", "16 and 17 of 60"),
    ("score", "B: 17 of 60 good, 95% interval 19% to 41%", "over 20 points wide"),
    ("use-ranks", "A, recall at 1: 38%", "A's recall is 38%"),
    ("use-ranks", "B, recall at 1: 67%", "B's is 67%"),
    ("use-ranks", "87%, recall at 10: 98%", "B's sees 87%"),
    ("use-ranks", "56%, recall at 10: 63%", "B to 98%, and A only to 63%"),
    ("use-sort", "not found, A: 30 , B: 7 ", "A has 30 `not found` and 9 `misused`"),
    ("use-sort", "misused, A: 9 , B: 28 ", "B has 7 and 28"),
    ("use-sort", "should have abstained, A: 5 , B: 8 ", "to 5 anyway, and B to all 8"),
    ("read", "9 months without use., given: sim-esim, voicemail, prepaid", '"9 months" belong'),
    ("read", "3 months of inactivity., given: pause", '"3 months" to pausing'),
    ("read", "installation process., given: fibre-install", '"2 hours" to installing'),
    ("unsupported", "debt over 6 months", '"6 months" is right'),
    (
        "use-gain",
        "A: 11 fixed, 1 broken, a gain of 17 points. Then 23 of 52",
        "A 17 percentage points",
    ),
    (
        "use-gain",
        "B: 17 fixed, 2 broken, a gain of 25 points. Then 32 of 52",
        "questions right, and B 32",
    ),
    ("fixed", "B fixed: {'misused': 13, 'not found': 4}", "13 of B's 17"),
    ("fixed", "15 of A's 29 failures", "15 of its 29 failures"),
]


def source_of(cell_id):
    return next(cell["source"] for cell in untouched(*LESSON)["cells"] if cell["id"] == cell_id)


@pytest.fixture(scope="module")
def ran():
    """The names that the solved lesson defines, and what each cell prints, without its strokes."""
    names, printed = {}, {}
    for cell in solved(*LESSON)["cells"]:
        if cell["cell_type"] == "code" and not is_test(cell) and "tags" not in cell["metadata"]:
            with redirect_stdout(io.StringIO()) as output:
                exec(cell["source"], names)
            printed[cell["id"]] = output.getvalue().replace("|", "")
    return names, printed


@pytest.mark.parametrize(("cell_id", "shown", "quoted"), FIGURES)
def test_a_cell_shows_what_its_reveal_says(ran, cell_id, shown, quoted):
    assert shown in ran[1][cell_id]
    assert quoted in source_of(f"{cell_id}-reveal")


def test_the_material_is_as_the_lesson_describes_it(ran):
    assert f"has {len(material.load_handbook())} short" in source_of("systems-intro")
    silent = sum(not row["relevant"] for row in load_answers("A", 1))
    assert f"For {silent} questions" in source_of("score-intro")
    assert f"the {material.STUDIED - silent} questions" in source_of("use-ranks-intro")
    assert [line[:9] for line in ran[1]["unsupported"].splitlines()] == ["system: A"] * 3


def test_the_figures_behind_the_panel(ran):
    names, prose = ran[0], source_of("panel-reveal")
    kinds = {(s, k): [*map(names["kind_of"], load_answers(s, k))] for s in "AB" for k in (1, 3)}
    assert [each.count("misused") for each in kinds.values()] == [9, 10, 14, 28]
    assert "from 14 to 28, while A's goes from 9 to 10" in prose
    good = {run: [kind in names["GOOD"] for kind in each] for run, each in kinds.items()}
    assert [*map(sum, good.values())] == [16, 23, 23, 17]
    assert "A from 16 to 23" in prose and "from 17 to 23" in prose
    for system, before, after, better, worse in (("A", 1, 3, 11, 4), ("B", 3, 1, 8, 2)):
        changes = Counter(zip(good[system, before], good[system, after], strict=True))
        assert [changes[False, True], changes[True, False]] == [better, worse]
        assert binomtest(better, better + worse).pvalue == pytest.approx(1 / 9, abs=0.01)
    assert "11 replies got better and 4 worse; for B, 8 and 2" in prose


@pytest.mark.parametrize("system", material.SYSTEMS)
def test_the_scores_are_those_of_scikit_learn(system):
    score, ids = Reference(ROOT).function("retrieval_scores"), [*material.load_handbook()]
    rows = [row for row in load_answers(system, 2) if row["relevant"]]
    truth, given = ([[p in row[key] for p in ids] for row in rows] for key in ("relevant", "given"))
    recalls = [score(row["ranked"], row["relevant"], 2)["recall"] for row in rows]
    assert np.mean(recalls) == pytest.approx(recall_score(truth, given, average="samples"))

    # With one relevant passage, average precision is the reciprocal rank.
    rows = [r for r in rows if len(r["relevant"]) == 1 and r["relevant"][0] in r["ranked"]]
    truth = [[p in row["relevant"] for p in row["ranked"]] for row in rows]
    theirs = label_ranking_average_precision_score(truth, [range(10, 0, -1)] * len(rows))
    ranks = [score(row["ranked"], row["relevant"], 2)["reciprocal_rank"] for row in rows]
    assert np.mean(ranks) == pytest.approx(theirs)


@pytest.mark.exhaustive
def test_a_solved_notebook_earns_its_28_points(tmp_path):
    tests = [cell for cell in run_all(solved(*LESSON), tmp_path).cells if is_test(cell)]
    assert sum(cell.metadata.nbgrader.points for cell in tests) == 28
    assert all(text_of(cell).splitlines()[1].startswith("✓") for cell in tests)


@pytest.mark.exhaustive
def test_an_untouched_notebook_runs_down_to_its_tests(tmp_path):
    notebook = untouched(*LESSON)
    notebook["cells"] = [cell for cell in notebook["cells"] if not is_test(cell)]
    panel = next(cell for cell in run_all(notebook, tmp_path).cells if cell["id"] == "panel")
    assert "`sort_answer` is not written yet" in text_of(panel)
