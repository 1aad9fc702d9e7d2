"""The solutions and helpers of "Read the errors", against scikit-learn and SciPy."""

from itertools import combinations

import numpy as np
import pytest
from autograder.hidden.casework.power import exact_power
from evalcourse.exercises.casework import desk, duplicates, power
from evalcourse.exercises.casework.chance import sign_test
from evalcourse.exercises.casework.routing import label_in
from evalcourse.exercises.casework.wording import trigrams
from scipy.spatial.distance import pdist
from scipy.stats import binom, binomtest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer

from autograder.masters.reference import Reference
from evalcourse import recorded
from evalcourse.given import LABELS
from tests.checks.casework.test_errors_lesson import lesson_tickets, true_power
from tests.helpers import ROOT

REFERENCE = Reference(ROOT)
ASKED = [case for case in recorded.load_cases() if case["split"] != "examples"]
RECORDINGS = ["embedding", "chat-free", "chat-schema"]


@pytest.mark.parametrize("name", RECORDINGS)
def test_label_in_agrees_with_the_scorer_of_lesson_2(name):
    score, predictor = REFERENCE.function("score_response"), recorded.replay(name)
    for case in ASKED:
        reply = predictor(case["input"])
        label, scored = label_in(reply), score(reply, case["expected"])
        assert [label is not None, label == case["expected"]] == [
            scored["valid"],
            scored["correct"],
        ]


@pytest.mark.parametrize("name", RECORDINGS)
@pytest.mark.parametrize("size", [2, 80, 280])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_matrix_and_its_shares_are_those_of_scikit_learn(name, size):
    predictor, cases = recorded.replay(name), ASKED[:size]
    expected = [case["expected"] for case in cases]
    predicted = [label_in(predictor(case["input"])) for case in cases]
    named = [label or "invalid" for label in predicted]

    matrix = REFERENCE.function("confusion_matrix")(expected, predicted, LABELS)
    theirs = metrics.confusion_matrix(expected, named, labels=[*LABELS, "invalid"])
    assert matrix.tolist() == theirs[:-1].tolist()

    rates = REFERENCE.function("precision_recall")(matrix, LABELS)
    for key, score in (("precision", metrics.precision_score), ("recall", metrics.recall_score)):
        shares = score(expected, named, labels=LABELS, average=None, zero_division=np.nan)
        ours = [rates[label][key] for label in LABELS]
        assert ours == [None if np.isnan(share) else pytest.approx(share) for share in shares]


def test_the_desks_tickets_and_replies_are_those_that_were_recorded():
    cases, glosses = desk.load_cases(), recorded.load_glosses()
    assert cases == [case for case in recorded.load_cases() if case["split"] != "test"]
    assert desk.load_glosses() == {case["id"]: glosses[case["id"]] for case in cases}
    dev = [case["input"] for case in cases if case["split"] == "dev"]
    for name in RECORDINGS:
        assert [*map(desk.replay(name), dev)] == [*map(recorded.replay(name), dev)]


def similarities(texts):
    """Of every pair, with scikit-learn's trigrams and SciPy's distance."""

    def words(text):
        return " ".join("".join(c if c.isalnum() else " " for c in text.lower()).split())

    cutter = CountVectorizer(analyzer="char", ngram_range=(3, 3), preprocessor=words)
    return 1 - pdist(cutter.fit_transform(texts).toarray() > 0, "jaccard")


def test_the_near_duplicates_are_those_of_scipy():
    cases = lesson_tickets()
    scores = zip(combinations(cases, 2), similarities([c["input"] for c in cases]), strict=True)
    theirs = {
        (a["id"], b["id"]): score
        for (a, b), score in scores
        if a["split"] != b["split"] and score > 0
    }
    found = REFERENCE.function("near_duplicates")(cases, 1e-6)
    assert {(a, b): score for a, b, score in found} == pytest.approx(theirs)


def test_the_similarities_in_the_visible_check():
    for first, second, shared, either, _ in duplicates.SIMILARITIES:
        assert similarities([first, second]) == pytest.approx([shared / either])
    assert trigrams("ok") == trigrams("?!") == set()


def test_the_sign_test_is_scipys():
    small = [(gained, lost) for gained in range(14) for lost in range(14) if gained + lost]
    for gained, lost in [*small, (13, 4), (580, 520), (0, 200), (1500, 0), (25_300, 24_700)]:
        theirs = binomtest(gained, gained + lost).pvalue
        assert sign_test(gained, lost) == pytest.approx(theirs, rel=1e-8, abs=1e-300)
    assert sign_test(0, 0) == 1
    assert sign_test(np.uint8(200), np.uint8(150)) == sign_test(200.0, 150.0) == sign_test(200, 150)


@pytest.mark.parametrize("counts", [(-1, 3), (0.06, 0.01), (float("nan"), 1)])
def test_the_sign_test_refuses_what_is_no_count(counts):
    with pytest.raises(ValueError, match="two counts of cases"):
        sign_test(*counts)


@pytest.mark.parametrize(
    ("plan", "rounds", "stated"), [r[:3] for r in power.DRAWS + power.VERDICTS]
)
def test_the_powers_in_the_checks_are_exact_and_their_margins_safe(plan, rounds, stated):
    truth = true_power(*plan)
    assert stated == pytest.approx(truth, abs=5e-5)
    if plan[0] < 100:
        assert exact_power(*plan) == pytest.approx(truth)
    shown, (low, high) = np.arange(rounds + 1), power.likely_shares(stated, rounds)
    fails = (shown / rounds < low) | (shown / rounds > high)
    assert 0 < binom.pmf(shown[fails], rounds, truth).sum() < 1e-9


@pytest.mark.parametrize("plan", [(200, 0.06, 0.01), (1600, 0.275, 0.225), (12, 0.9, 0.1)])
def test_the_simulation_finds_the_exact_power(plan):
    simulated = REFERENCE.function("simulate_power")(*plan, 20_000, 1)
    assert simulated == pytest.approx(true_power(*plan), abs=0.02)
