"""Lesson 4: the rules for the student's own cases. They test the method, and call no system."""

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject
from evalharness import HarnessError, grade, load_dataset

from .material import load_questions
from .own_evaluation import PILOT, Record, everything, make_case

EXERCISE = Exercise(
    "my_cases",
    hints=(
        "Choose 20 passages or topics, and give each a split. Then write one question for each.",
        "A good `wrong` reply nearly fits: the same words with another number, say.",
        "Let `my_grader` return a list of two: one looks for the key, and one limits the length.",
    ),
)


def gist(text: object) -> str:
    return " ".join(str(text).casefold().split()).rstrip(".?! ")


def own(cases: list[Record]) -> list[Record]:
    taken = {gist(fact[wording]) for fact in PILOT["facts"] for wording in ("handbook", "customer")}
    taken |= {gist(question["question"]) for question in load_questions()}
    return [case for case in cases if gist(case.get("input")) not in taken]


def sources(cases: list[Record], split: str) -> set[str]:
    return {gist(case.get("source")) for case in cases if case.get("split") == split}


def cases_of(f: Subject) -> list[Record]:
    cases = f(given="a call without arguments", tip="Does each row hold seven texts?")
    assert type(cases) is list and all(type(c) is dict for c in cases), "Return a list of dicts."
    assert len(own(cases)) >= 5 and len(cases) <= 200, "Write 5 to 200 cases of your own first."
    return cases


def expect_verdict(f: Subject, case: Record, reply: object, passes: bool, message: str) -> None:
    probe = make_case("dev", "-", "-", "-", "-", "-", case.get("grader"))
    try:
        verdict = grade(probe, reply if isinstance(reply, str) else "")
    except HarnessError as error:
        f.fail("A grader is faulty or a judge.", got=f"{case.get('input')} {error}", part="case")
    if verdict.error or verdict.passed != passes:
        f.fail(message, got=f"{case.get('input')} {verdict.reason}", part="case")


@EXERCISE.rule("suite")
def valid_suite(f: Subject) -> None:
    """Return a list of at most 200 cases that `evalharness` accepts, with both `"dev"` and
    `"holdout"` among them. Each `input`, `reference` and `wrong` is a text that is not blank."""
    try:
        load_dataset({"dataset_version": "draft", "cases": (cases := cases_of(f))})
    except HarnessError as error:
        f.fail("`evalharness` refuses your cases.", got=str(error), part="cases")
    texts = [case.get(key) for case in cases for key in ("input", "reference", "wrong")]
    assert all(type(t) is str and t.strip() for t in texts), "Give each case its three texts."


@EXERCISE.rule("suite")
def enough_cases(f: Subject) -> None:
    """Your cases have at least 5 different sources in dev, and 15 in holdout. At most 3 cases are
    not your own, since a question can match by chance."""
    mine = own(cases := cases_of(f))
    assert len(sources(cases, "dev")) >= 5, "Dev has too few different sources."
    assert len(sources(cases, "holdout")) >= 15, "The holdout has too few different sources."
    if len(copies := [case.get("input") for case in cases if case not in mine]) > 3:
        f.fail("Too many questions are copies. Reword them.", got=str(copies), part="copies")


@EXERCISE.rule("leaks")
def no_leak(f: Subject) -> None:
    """No `source` is in both splits, and no `input` occurs twice, in whichever split."""
    shared = sources(cases := cases_of(f), "dev") & sources(cases, "holdout")
    f.expect(sorted(shared), [], "A source is in both splits.", part="shared sources")
    inputs = [gist(case.get("input")) for case in cases]
    twice = sorted({text for text in inputs if inputs.count(text) > 1})
    f.expect(twice, [], "An input occurs twice.", part="repeated inputs")


@EXERCISE.rule("graders")
def passes_the_reference(f: Subject) -> None:
    """Each case's grader passes its `reference`, without a model as judge."""
    for case in cases_of(f):
        expect_verdict(f, case, case.get("reference"), True, "A grader fails its reference.")


@EXERCISE.rule("graders")
def fails_bad_replies(f: Subject) -> None:
    """Each case's grader fails its `wrong` reply, `"Bananas are yellow."`, and
    `everything(cases)`, which is all your replies and the whole handbook at once."""
    cases = cases_of(f)
    bad = {"an unrelated": "Bananas are yellow.", "the everything-at-once": everything(cases)}
    for case in cases:
        for kind, reply in {"its `wrong`": case.get("wrong"), **bad}.items():
            expect_verdict(f, case, reply, False, f"A grader does not fail {kind} reply.")
