"""Lesson 4: the rules for choosing a candidate."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject
from evalcourse.exercises.harness.samples import edited, without
from evalcourse.given import keyword_predictor, load_cases, negation_predictor, summarize_eval
from evalcourse.overrides import Steps

Report = dict[str, Any]
Names = Sequence[str]  # in alphabetical order
NAMES = ("anna", "bram", "cleo")


def _shipped_calls(steps: Steps) -> Iterator[tuple[Any, ...]]:
    registry = {"keyword-v1": keyword_predictor, "negation-v1": negation_predictor}
    yield ({name: steps["run_eval"](load_cases(), registry[name], "dev") for name in registry},)


EXERCISE = Exercise(
    "select_candidate",
    assignment="harness",
    notebook="04_selection",
    needs=("run_eval",),
    hints=(
        "First refuse what cannot be compared, then rank. `summarize_eval(rows)` does two jobs "
        "for you: it refuses malformed rows, and it recomputes the scores.",
        "Look at a report's ids only after `summarize_eval` has accepted its rows. Sets are "
        "equal whatever their order, and `report.get(key)` does not raise for a missing key.",
        "Python compares tuples item by item, so one tuple per candidate can hold the whole "
        "policy. The scores should be high but the name low: a minus sign turns a score around.",
    ),
    shipped_calls=_shipped_calls,
)


def report(marks: str, prefix: str = "c") -> Report:
    """A dev report with a row per mark: + right, - wrong, x invalid. A space ends a group."""
    marked = [(g, mark) for g, group in enumerate(marks.split()) for mark in group]
    rows = [
        {"id": f"{prefix}{n}", "group": f"g{g}", "valid": mark != "x", "correct": mark == "+"}
        for n, (g, mark) in enumerate(marked, 1)
    ]
    failures = {"model": 0, "json": marks.count("x"), "schema": 0}
    return {"split": "dev", "rows": rows, "failures": failures, "summary": summarize_eval(rows)}


def expect_winner(select: Subject, names: Names, best: Report, other: Report, message: str) -> None:
    """`best` must win under the first and under the last name, and in either position."""
    for winner, loser in ((names[0], names[-1]), (names[-1], names[0])):
        for reports in ({winner: best, loser: other}, {loser: other, winner: best}):
            chosen = select(reports, given="comparable dev reports")
            is_name = isinstance(chosen, str) and chosen in reports
            select.expect(chosen, winner, message if is_name else "Return a name from `reports`.")


def refuses_report(select: Subject, names: Names, faulty: Any, given: str, tip: str = "") -> None:
    """Beside a sound report that would win and one that would lose, before it and after it."""
    for sound in (report("+++"), report("xxx")):
        select({names[0]: sound, names[1]: report("+-x")}, given="comparable dev reports")
        select.refuses({names[0]: sound, names[1]: faulty}, given=given, tip=tip)
        select.refuses({names[0]: faulty, names[1]: sound}, given=given, tip=tip)


@EXERCISE.rule("accuracy")
def highest_accuracy(select: Subject, names: Names = NAMES) -> None:
    """Return the name of the report with the highest overall accuracy (not macro accuracy)."""
    for best, other, message in (
        ("++-", "+--", "The report with the higher accuracy must win."),
        (
            "+++ -",
            "+-- +",
            "Your ranking uses macro accuracy; the policy asks for overall accuracy.",
        ),
        ("++-", "+xx", "Your ranking uses accuracy when valid; the policy counts every case."),
        ("++x", "+--", "Your ranking puts validity first; it only breaks a tie in accuracy."),
    ):
        expect_winner(select, names, report(best), report(other), message)


@EXERCISE.rule("validity_tie")
def then_validity(select: Subject, names: Names = NAMES, marks: Names = ("+-", "+x")) -> None:
    """If accuracies are equal, the highest overall validity wins."""
    message = "Between equal accuracies, the higher validity must win."
    expect_winner(select, names, report(marks[0]), report(marks[1]), message)


@EXERCISE.rule("name_tie")
def then_name(select: Subject, names: Names = NAMES, marks: str = "+-") -> None:
    """If validities are equal too, the first name in alphabetical order wins. (The checks use
    lower-case names only.)"""
    message = "In a full tie the first name in the alphabet wins, wherever it stands in the dict."
    for order in (names, names[::-1], [*names[1:], names[0]], names[1:]):
        chosen = select({name: report(marks) for name in order}, given="reports that tie")
        select.expect(chosen, min(order), message)


@EXERCISE.rule("recomputes")
def ignores_summary(select: Subject, names: Names = NAMES) -> None:
    """Scores are recomputed from `rows`. A report's `summary` may be absent, stale or edited, and
    is ignored, as is every key besides `split` and `rows`."""
    good, poor = report("++-"), report("+--")
    forged = [good | {"summary": poor["summary"]}, poor | {"summary": good["summary"]}]
    bare = [{"split": "dev", "rows": each["rows"]} for each in (good, poor)]
    # Against the choice on honest reports, so that a slip in the ranking is not charged again.
    for first, second in (names[:2], names[1::-1]):
        honest = select({first: good, second: poor}, given="comparable dev reports")
        for pair, given in ((forged, "an edited summary"), (bare, "a report without a summary")):
            chosen = select({first: pair[0], second: pair[1]}, given=given)
            message = "Your choice depends on `summary`, which anyone can edit. Use the rows."
            select.expect(chosen, honest, message)
    if honest == select({names[0]: good, names[1]: poor}):
        select.fail("Your choice does not depend on the rows.", "a choice that follows the rows")


@EXERCISE.rule("named_reports")
def dict_of_reports(select: Subject, names: Names = NAMES) -> None:
    """`reports` must be a dict of 1 to 8 reports, under names that are non-empty strings."""
    one = report("+-")
    select({names[0]: one}, given="a single report")
    select({f"{names[0]}{n}": one for n in range(8)}, given="exactly 8 reports")
    for faulty, given in (
        ({}, "an empty dict"),
        ({f"{names[0]}{n}": one for n in range(9)}, "more than 8 reports"),
        ([one], "a list in place of the dict"),
        (None, "None in place of the dict"),
        ({names[0]: one, "": one}, "an empty name"),
        ({names[0]: one, 7: one}, "a name that is not a string"),
    ):
        select.refuses(faulty, given=given)


@EXERCISE.rule("dev_only")
def dev_reports_only(select: Subject, names: Names = NAMES, split: Any = "examples") -> None:
    """Every report must be a dict whose `split` is `dev`. A test report is refused."""
    sound = report("+-x")
    tip = "Choosing on test would spend the test set."
    refuses_report(select, names, sound | {"split": "test"}, "a test report", tip)
    select.refuses({names[0]: sound | {"split": "test"}}, given="a lone test report", tip=tip)
    refuses_report(select, names, sound | {"split": split}, "a report of another split")
    refuses_report(select, names, {"rows": sound["rows"]}, "a report without a split")
    refuses_report(select, names, sound["rows"], "a report that is not a dict")


@EXERCISE.rule("sound_rows")
def well_formed_rows(select: Subject, names: Names = NAMES, at: int = 1) -> None:
    """Every report must have `rows` that `summarize_eval` accepts."""
    sound = report("+-x")
    rows = sound["rows"]
    refuses_report(select, names, {"split": "dev"}, "a report without rows")
    for faulty, given in (
        ([], "an empty list of rows"),
        (without(rows, at, "id"), "a row that lacks a key"),
        (edited(rows, at, valid=False, correct=True), "a row that is correct but not valid"),
        (edited(rows, at, valid=1), "a flag that is not a boolean"),
        ([*rows, rows[at]], "a repeated row"),
    ):
        refuses_report(select, names, sound | {"rows": faulty}, given)


@EXERCISE.rule("same_cases")
def same_case_ids(select: Subject, names: Names = NAMES, prefix: str = "k") -> None:
    """All reports must cover the same set of case ids, in any order."""
    tip = "Scores on different cases cannot be compared."
    refuses_report(select, names, report("+-x", prefix), "reports on different cases", tip)
    refuses_report(select, names, report("+-"), "a report that lacks a case", tip)
    refuses_report(select, names, report("+-x+"), "a report with an extra case", tip)
    sound = report("+-x")
    three = {names[0]: sound, names[1]: sound, names[2]: report("+-x", prefix)}
    select.refuses(three, given="a third report on different cases", tip=tip)
    backwards = sound | {"rows": sound["rows"][::-1]}
    select({names[0]: sound, names[1]: backwards}, given="the same cases in another order")
