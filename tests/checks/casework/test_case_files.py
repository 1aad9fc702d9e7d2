"""Every case file has exactly its key, and nothing but work finds it."""

import json
import re
from collections import Counter, defaultdict
from importlib import import_module
from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest

from autograder.authoring.synthetic import SyntheticClass
from autograder.exam import Examiner, groups_in
from autograder.masters.reference import Reference
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import all_passed, run_visible
from evalcourse.course import Course
from evalcourse.notebook.cells import is_test, points_of
from tests.checks.casework.reviews import LESSON, analysis, number_for_each_file
from tests.courses import enter_course
from tests.helpers import ROOT, cell_of, untouched

pytestmark = pytest.mark.xdist_group("case-files")

FOLDER = ROOT / "data/casework/generated"
FLAWS = ("copies", "dropped_calls", "lenient_scorer", "chosen_on_test", "weak_label", "noise")
DECISIONS = ("ship", "test more", "reject")


def hidden(module):
    return import_module(f"autograder.hidden.casework.{module}")


def given(module):
    return import_module(f"evalcourse.exercises.casework.{module}")


def stored(name):
    return given("case_files").stored("case_files")[name]


@pytest.fixture(scope="module")
def reviews():
    enter_course(ROOT)
    findings = analysis()
    return {name: findings(number) for name, number in number_for_each_file().items()}


def test_the_committed_files_are_fresh_synthetic_and_small():
    committed = {path.name: path.read_bytes() for path in FOLDER.glob("*.json")}
    assert committed == hidden("generator").generate(), "run `autograder build`"
    files = json.loads(committed["case_files.json"])
    assert len(files) == 360 + 1 and all("Synthetic" in file["note"] for file in files.values())
    assert sum(map(len, committed.values())) < 2_000_000


@pytest.mark.exhaustive
def test_an_analysis_of_each_file_alone_finds_exactly_its_key(reviews):
    for name, review in reviews.items():
        key = hidden("key").key_of(name)
        assert review["flaws"].keys() == key.evidence.keys(), name
        for flaw, ids in review["flaws"].items():
            assert set(ids) <= key.evidence[flaw] and (len(ids) > 3 or flaw == "chosen_on_test")
            assert set(ids) == key.evidence[flaw] or "chosen_on_test" in key.evidence
        assert (review["accuracy"], review["decision"]) == (key.accuracy, key.decision), name
        claimed = stored(name)["report"]["accuracy"]
        inflates = key.evidence.keys() & FLAWS[:4]
        assert claimed - key.accuracy > 0.01 if inflates else claimed == key.accuracy
    kinds = Counter(frozenset(review["flaws"]) for review in reviews.values())
    assert len(kinds) == 1 + 6 + 15 and kinds[frozenset()] == 45


@pytest.mark.parametrize("flaws", [f for size in range(3) for f in combinations(FLAWS, size)])
def test_the_feedback_gives_the_figures_of_the_right_run(flaws):
    """The figures are counted anew from the student's file."""
    enter_course(ROOT)
    name = f"{hidden('generator')._dealt().index(flaws):03}"
    key, file = hidden("key").key_of(name), given("case_files").read_case_file(name)
    label_in, report = given("routing").label_in, file["report"]
    labels = {case["id"]: case["expected"] for case in file["cases"]}
    runs = {run["id"]: run for run in file["runs"]}
    copies = key.evidence.get("copies", set())

    def right(run):
        return {r["id"] for r in run["rows"] if label_in(r["reply"]) == labels[r["id"]]} - copies

    dev = max((run for run in file["runs"] if run["split"] == "dev"), key=lambda r: len(right(r)))
    (counts,) = (r for r in file["runs"] if r["variant"] == dev["variant"] and r is not dev)
    reported, new, old = runs[report["run"]], right(counts), right(runs[report["baseline_run"]])
    failed = {row["id"] for row in reported["rows"] if row["error"]}
    invalid = [row for row in reported["rows"] if row["reply"] and not label_in(row["reply"])]
    sloppy = {row["id"] for row in invalid if labels[row["id"]] in row["reply"]}
    fresh = Counter(labels[row["id"]] for row in counts["rows"] if row["id"] not in copies)
    found = Counter(labels[case] for case in new)
    weakest = min(sorted(fresh), key=lambda label: found[label] / fresh[label])
    expected = {
        "dropped_calls": (reported, f"{len(failed)} calls failed ({min(failed)}"),
        "lenient_scorer": (reported, f"{len(sloppy)} replies hold"),
        "weak_label": (counts, f"`{weakest}`: {found[weakest]} of {fresh[weakest]}"),
        "noise": (counts, f"gains {len(new - old)} cases and loses {len(old - new)}"),
    }
    for flaw, (run, figures) in expected.items():
        assert re.findall(r"run-\d+", key.about_flaws[flaw]) == [run["id"]]
        assert figures in key.about_flaws[flaw]
    assert (
        f"{dev['variant']} wins with {len(right(dev))} of 60" in key.about_flaws["chosen_on_test"]
    )
    assert re.search(f"{counts['id']}.* {len(new)} of {fresh.total()} right", key.about_accuracy)
    if "dropped_calls" in flaws:
        assert f"counts only {reported['counted']} of" in key.about_flaws["dropped_calls"]
    shown = {"dropped_calls": failed, "lenient_scorer": sloppy, "noise": old - new}
    for flaw in shown.keys() & flaws:
        assert key.best_evidence[flaw] == shown[flaw] <= key.evidence[flaw]


@pytest.mark.exhaustive
def test_no_two_students_of_the_demo_have_the_same_number(tmp_path):
    SyntheticClass(Course(enter_course(ROOT), "casework")).write(tmp_path, 24, damaged=False)
    reference, numbers = Reference(ROOT), []
    for path in tmp_path.glob(f"*/casework/{LESSON}.ipynb"):
        code = "".join(cell_of(json.loads(path.read_bytes()), "review")["source"])
        numbers.append(reference.load("review", code)["review"]()["student_number"])
    plain = [given("case_files").plain_number(n) for n in numbers if n != "My Name"]
    assert len(set(plain)) == len(plain) > 12


def test_lesson_one_accepts_a_file_with_copies():
    cases = given("case_files").read_case_file("practice")["cases"]
    assert len(Reference(ROOT).function("prepare_eval_cases")(cases)) == 280


@pytest.mark.parametrize("measure", ["trigrams", "words"])
def test_a_similarity_of_a_half_tells_every_rewording_from_every_other_pair(measure):
    pool = hidden("ticket_pool").make_pool()
    split = given("wording").trigrams if measure == "trigrams" else re.compile(r"\w+").findall
    pieces = [set(split(ticket["input"].lower())) for ticket in pool.tickets]
    known = sorted(set().union(*pieces))
    has = np.array([[piece in each for piece in known] for each in pieces], dtype=np.float32)
    shared, sizes = has @ has.T, has.sum(axis=1)
    similarity = np.triu(shared / (sizes[:, None] + sizes - shared), 1)
    twins = {pair for pairs in pool.wordings.values() for pair in pairs}
    for threshold in (0.45, 0.53):
        assert set(map(tuple, np.argwhere(similarity > threshold).tolist())) == twins


def test_no_name_size_or_claim_tells_the_key(reviews):
    reports = [stored(name)["report"] for name in reviews]
    signs = {
        "number": [int(name) for name in reviews],
        "size": [len(json.dumps(stored(name))) for name in reviews],
        "claim": [report["accuracy"] for report in reports],
        "required": [report["required_accuracy"] for report in reports],
    }
    for sign, values in signs.items():
        for flaw in (*FLAWS, None):
            has = [flaw in r["flaws"] if flaw else not r["flaws"] for r in reviews.values()]
            assert abs(np.corrcoef(values, has)[0, 1]) < 0.2, (sign, flaw)


def score(answer, reference):
    grader = Examiner(LocalLearner({"review": lambda: answer}), reference)
    return sum(
        points
        for group, points in POINTS.items()
        if all_passed(grader.examine("review", group, ()))
    )


POINTS = {
    groups_in(cell["source"], "verify")[0][1]: points_of(cell)
    for cell in untouched(LESSON, "casework")["cells"]
    if is_test(cell)
}


def guessed(rng, file, flaws):
    runs = [run["id"] for run in file["runs"] if run["split"] == "test"]
    ids = [f"t{n:03}" for n in rng.sample(range(1, 201), 3)]
    return {flaw: [rng.choice(runs)] if flaw == "chosen_on_test" else ids for flaw in flaws}


@pytest.mark.exhaustive
def test_no_strategy_without_work_averages_more_than_a_fifth(reviews):
    rng, reference, scores = Random(1), Reference(ROOT), defaultdict(list)
    for name, right in reviews.items():
        file = given("case_files").read_case_file(name)
        own = {key: right[key] for key in ("student_number", "file")}
        believed = own | {"accuracy": file["report"]["accuracy"], "decision": "ship"}
        some = guessed(rng, file, rng.sample(FLAWS, rng.randint(0, 2)))
        answers = {
            "guess": believed | {"flaws": some, "decision": rng.choice(DECISIONS)},
            "every flaw": believed | {"flaws": guessed(rng, file, FLAWS), "decision": "reject"},
            "sound": believed | {"flaws": {}},
            "copy": rng.choice(list(reviews.values())) | own,
        }
        for strategy, answer in answers.items():
            scores[strategy].append(score(answer, reference))
    shares = {strategy: fmean(points) / 60 for strategy, points in scores.items()}
    print(shares)
    assert sum(POINTS.values()) == 60 and max(shares.values()) <= 0.2
    assert all(score(right, reference) == 60 for right in list(reviews.values())[:20])


def test_nor_does_the_best_fixed_guess(reviews):
    """By the rules as the notebook states them. It is granted the evidence for a run id."""
    claims = {name: stored(name)["report"]["accuracy"] for name in reviews}

    def points(named, decision, below, name):
        right = reviews[name]
        real = set(right["flaws"])
        finds = bool(named & real) if real else not named
        passed = {
            "finding": finds and named <= real,
            "all_flaws": real <= named if real else not named,
            "evidence": finds and named & real <= {"chosen_on_test"},
            "accuracy": abs(claims[name] - below - right["accuracy"]) <= 0.005,
            "decision": finds and decision == right["decision"],
        }
        return sum(POINTS[group] for group in passed if passed[group])

    best = max(
        fmean(points(set(named), decision, below, name) for name in reviews)
        for size in range(3)
        for named in combinations(FLAWS, size)
        for decision in DECISIONS
        for below in (0, 0.02, 0.025, 0.03)
    )
    print(best / 60)
    assert best <= 0.2 * 60


def test_the_self_check_says_the_same_of_a_wrong_review_and_a_right_one(reviews):
    rng, exercise = Random(2), find_exercise("review")
    for name, right in list(reviews.items())[:20]:
        file = given("case_files").read_case_file(name)
        flaws = guessed(rng, file, rng.sample(FLAWS, rng.randint(0, 2)))
        wrong = right | {
            "flaws": flaws,
            "accuracy": rng.random(),
            "decision": rng.choice(DECISIONS),
        }
        seen = [run_visible(exercise, LocalLearner({"review": a.copy})) for a in (right, wrong)]
        assert seen[0] == seen[1] and len(seen[0]) == 5 and all_passed(seen[0])


@pytest.mark.parametrize("typed", ["S1234567", " s1234567\n", "s 123.45-67", "ｓ１２３４５６７"])
def test_a_number_as_people_type_it_gives_one_file(typed):
    assert given("case_files").load_case_file(typed) == given("case_files").load_case_file(
        "s1234567"
    )


@pytest.mark.parametrize("typed", ["", "my name", None, ..., True, 1.5, "1" * 41])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(ValueError, match="holds a digit"):
        given("case_files").load_case_file(typed)


def test_the_lesson_quotes_the_practice_file_rightly():
    key = hidden("key").key_of("practice")
    text = " ".join(cell["source"] for cell in untouched(LESSON, "casework")["cells"])
    truth = " ".join([*key.about_flaws.values(), key.about_accuracy])
    figures = ("run-953", "193", "31 test cases", "145 of 169", "0.858", "0.912", "16 of 20")
    for phrase in (*figures, "gains 28 cases and loses 8", "p = 0.0012", "alder"):
        assert phrase in text and phrase in truth
    for flaw, ids in re.findall(r'"(copies|dropped_calls)": (\[.*\])', text):
        assert set(re.findall(r"t\d+", ids)) <= key.evidence[flaw]
    assert (sorted(key.evidence), key.decision) == (["copies", "dropped_calls"], "reject")
