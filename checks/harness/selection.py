"""Lesson 4: the rules for choosing a candidate."""

from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Any

from evalcourse.checks import forms
from evalcourse.checks.examples import faulty, valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview, same
from evalcourse.checks.subject import REFUSED, Subject

from .given import keyword_predictor, load_cases, negation_predictor, summarize_eval
from .samples import edited, without
from .summary import MAX_NAME, MAX_ROWS

MAX_REPORTS = 8
REGISTRY = {"keyword-v1": keyword_predictor, "negation-v1": negation_predictor}
EXERCISE = Exercise(
    "select_candidate",
    hints=(
        "First refuse what cannot be compared, then rank. `summarize_eval(rows)` does two jobs "
        "for you: it refuses malformed rows, and it recomputes the scores.",
        "Look at a report's ids only after `summarize_eval` has accepted its rows. Sets are "
        "equal whatever their order, and `report.get(key)` does not raise for a missing key.",
        "Python compares tuples item by item, so one tuple per candidate can hold the whole "
        "policy. The scores should be high but the name low: a minus sign turns a score around.",
    ),
    shipped_calls=lambda steps: [
        ({name: steps["run_eval"](load_cases(), REGISTRY[name], "dev") for name in REGISTRY},)
    ],
)

# A race is a message and the marks of its reports, the best first: + right, - wrong, x invalid.
# A space ends a group.
Races = Sequence[tuple[str, ...]]
CLOSE = "A lead of one case in many is still a lead: do not round or weigh the scores."
ACCURACY: Races = [
    ("The higher accuracy must win. You prefer the lower one, or ignore it.", "++-", "+--"),
    ("Your ranking uses macro accuracy; the policy asks for overall accuracy.", "+++ -", "+-- +"),
    ("Your ranking uses accuracy when valid; the policy counts every case.", "++-", "+xx"),
    ("Your ranking lets validity outweigh accuracy; it only breaks a tie.", "+xxxx", "-----"),
    ("Of several reports the most accurate must win, in any place.", "+++", "++-", "+--", "---"),
    (CLOSE, ("+" * 101).ljust(MAX_ROWS, "x"), ("+" * 100).ljust(MAX_ROWS, "-")),
]
VALIDITY: Races = [
    ("Your choice ignores a difference in validity, or prefers the lower one.", "+--x", "+-xx"),
    ("Also when every accuracy is 0, the higher validity wins.", "--", "-x", "xx"),
    ("Your ranking lets macro accuracy break a tie; it must be validity.", "+-- -", "-xx +"),
    ("Validity decides only among the most accurate reports.", "++-x", "++xx", "+---"),
    ("Of several equally accurate reports the most valid must win.", "+---", "+--x", "+-xx"),
    # Equal shares can differ in their last digit if they are worked out in two steps.
    ("These accuracies are equal, so validity decides. Divide just once.", "+++--", "+++-x"),
    (CLOSE, "+" + "-" * 281 + "x" * 218, "+" + "-" * 280 + "x" * 219),
]
TIES: Races = [  # the first two reports are level
    ("In a tie the first name wins: not the last name, or the order of the dict.", "+-", "+-"),
    ("The name decides only among the best reports.", "++-", "++-", "+--"),
    ("The name decides only among the best reports.", "+--", "+--", "+-x"),
    ("Also of perfect reports the first name wins.", "++", "++"),
    ("Also when no reply is valid the first name wins: never return None.", "xx", "xx"),
    ("After accuracy and validity only the name decides, not the groups.", "+- +-", "++ --"),
    ("After accuracy and validity only the name decides, not the rows.", "+-x -", "x-- +"),
]


def report(marks: str, ids: Sequence[str] = ()) -> dict[str, Any]:
    marked = [(f"g{n}", mark) for n, group in enumerate(marks.split()) for mark in group]
    rows = [
        {"id": ids[n] if ids else f"c{n}", "group": g, "valid": m != "x", "correct": m == "+"}
        for n, (g, m) in enumerate(marked)
    ]
    failures = {"model": 0, "json": marks.count("x"), "schema": 0}
    return {"split": "dev", "rows": rows, "failures": failures, "summary": summarize_eval(rows)}


def lost(select: Subject, races: Races, level: int = 1) -> list[tuple[Any, str, str]]:
    """Run each race in every order, and return those that go wrong. A refusal is rules 5 to 8."""
    heats = []
    for message, *marks in races:
        reports = [report(each) for each in marks]
        for names in permutations("abcd"[: len(marks)]):
            field = dict(sorted(zip(names, reports, strict=True), reverse=True))
            heats.append((field, min(names[:level]), message))
    results = zip(heats, select.results((field,) for field, _, _ in heats), strict=True)
    return [heat for heat, got in results if got is not REFUSED and not same(got, heat[1])]


def expect_winners(select: Subject, races: Races, *earlier: Races, level: int = 1) -> None:
    """Whoever loses one of the `earlier` races runs only the first, so one slip costs one cell."""
    plainest = {"a": report(races[0][1]), "b": report(races[0][2])}
    chosen = select(plainest, given="reports that tie" if level > 1 else "comparable dev reports")
    assert chosen in list(plainest), "Return a name from `reports`."
    if any(select.once(tuple(each), partial(lost, select, each)) for each in earlier):
        races = races[:1]
    for field, winner, message in select.once(tuple(races), partial(lost, select, races, level)):
        if not same(chosen := select(field, given="comparable dev reports"), winner):
            select.fail(message, preview(winner), got=preview(chosen) + " as the winner")


@EXERCISE.rule("accuracy")
def highest_accuracy(select: Subject) -> None:
    """Return the name of the report with the highest overall accuracy (not macro accuracy)."""
    expect_winners(select, ACCURACY)


@EXERCISE.rule("validity_tie")
def then_validity(select: Subject) -> None:
    """If accuracies are equal, the highest overall validity wins."""
    expect_winners(select, VALIDITY, ACCURACY)


@EXERCISE.rule("name_tie")
def then_name(select: Subject) -> None:
    """If validities are equal too, the first name in alphabetical order wins. (The checks use
    lower-case names only.) That is the order in which `<` puts strings, so `v10` comes before
    `v2`."""
    expect_winners(select, TIES, ACCURACY, VALIDITY, level=2)
    tip = "The first name in the alphabet wins. Compare whole names, as `<` does."
    select.tries(
        valid(dict.fromkeys(order, report("+-")), given="a tie", tip=tip, expected=min(order))
        for names in ("ab b", "a-ab a-b", "v1 v10", "v10 v2", "a-b aa", "ab ba", "va vb vc")
        for order in permutations(names.split())
    )


IGNORED: forms.Forms = [
    *(({"summary": junk}, "a damaged `summary`") for junk in (None, "old", {}, {"overall": None})),
    ({"summary": report("+ ++ x")["summary"]}, "a `summary` of other rows"),
    ({"failures": {"model": 9, "json": 0, "schema": 0}}, "an edited `failures`"),
    ({"failures": None}, "a damaged `failures`"),
    ({"name": "zz", "accuracy": 0.0, "validity": 0.0, "error": "x", 7: None}, "extra keys"),
]


@EXERCISE.rule("recomputes")
def ignores_summary(select: Subject, a: str = "a", b: str = "b") -> None:
    """Scores are recomputed from `rows`. A report's `summary` may be absent, stale or edited, and
    is ignored, as is every key besides `split` and `rows`."""
    pairs = [("+++", "+--"), ("+--", "+++"), ("+x", "+-"), ("+x", "x+")]
    fields = [{a: report(one), b: report(other)} for one, other in pairs]
    for field in fields:
        # Against its own choice on honest reports, so that a wrong ranking is not charged again.
        if (chosen := select.observe(field).value) not in (a, b):
            continue
        for key in ("summary", "failures"):
            forged = {a: field[a] | {key: field[b][key]}, b: field[b] | {key: field[a][key]}}
            got = select(forged, given=f"reports with an edited `{key}`")
            select.expect(got, chosen, f"Your choice depends on `{key}`, which anyone can edit.")
        bare = {name: {"split": "dev", "rows": field[name]["rows"]} for name in field}
        others = [(field | {chosen: field[chosen] | change}, words) for change, words in IGNORED]
        select.tries(
            valid(reports, given=f"a report with {words}", tip="Use the rows.", expected=chosen)
            for reports, words in [(bare, "only `split` and `rows`"), *others]
        )
    choices = [select(field) for field in fields[:2]]
    assert choices in ([a, b], [b, a]), "Your choice does not depend on the rows."


@EXERCISE.rule("named_reports")
def dict_of_reports(select: Subject, a: str = "a", b: str = "b") -> None:
    """`reports` must be a dict of 1 to {MAX_REPORTS} reports, under names that are non-empty
    strings. Only `""` is empty: a name of nothing but spaces is allowed."""
    one, best = report("+-"), report("++")
    for name in (a, " ", " v 1 ", "é", "0", "model/v1.2:" * 20):
        chosen = select({name: one}, given="a single report, under a name that is not empty")
        select.expect(chosen, name, "Return the name of a single report, as it is.")
    most = {f"{a}{n}": one if n else best for n in range(MAX_REPORTS)}
    select(most, given=f"exactly {MAX_REPORTS} reports")
    select.refuses(most | {b: one}, given=f"more than {MAX_REPORTS} reports")
    select.refuses({}, given="an empty dict")
    for value in ([one], (one,), [(a, one)], [a], a, None, 7):
        select.refuses(value, given=f"a value of type {type(value).__name__} in place of the dict")
    for name in ("", *(key for key, _ in forms.NOT_TEXT_KEYS)):
        given = "an empty name" if name == "" else "a name that is not a string"
        select.tries(faulty(field, given=given) for field in ({a: best, name: one}, {name: one}))


def refuses_anywhere(select: Subject, a: str, b: str, bad: Any, given: str, tip: str = "") -> None:
    tip = f"{tip} One bad report refuses the whole call: check every one, even a lone one.".strip()
    fields = [{a: bad, b: report("xxx")}, {a: report("+++"), b: bad}, {a: bad}]
    select.tries(faulty(field, given=given, tip=tip) for field in fields)


@EXERCISE.rule("dev_only")
def dev_reports_only(select: Subject, a: str = "a", b: str = "b") -> None:
    """Every report must be a dict whose `split` is `dev`. A test report is refused."""
    sound, tip = report("+-x"), "Choosing on test would spend the test set."
    select({a: report("+++"), b: sound}, given="comparable dev reports")
    refuses_anywhere(select, a, b, sound | {"split": "test"}, "a test report", tip)
    for split in ("examples", "", None, ["dev"], True, *dict(forms.near_misses("dev"))):
        refuses_anywhere(select, a, b, sound | {"split": split}, "a report of another split")
    for bare in ({"rows": sound["rows"]}, {}):
        refuses_anywhere(select, a, b, bare, "a report without a split")
    for value in (sound["rows"], list(sound.items()), ["split", "rows"], "dev", None, 7):
        refuses_anywhere(select, a, b, value, "a report that is not a dict")


@EXERCISE.rule("sound_rows")
def well_formed_rows(select: Subject, a: str = "a", b: str = "b", at: int = 1) -> None:
    """Every report must have `rows` that `summarize_eval` accepts: a list of 1 to {MAX_ROWS}
    rows, whose ids and groups are strings of 1 to {MAX_NAME} characters."""
    select({a: report("+"), b: report("x")}, given="a report whose rows are all invalid")
    select({a: report("-x"), b: report("xx")}, given="reports without any right answer")
    full = report("+" * MAX_ROWS)
    select({a: full, b: report("-" * MAX_ROWS)}, given=f"exactly {MAX_ROWS:,} rows")
    refuses_anywhere(select, a, b, {"split": "dev"}, "a report without rows")
    sound, tip = report("+-x"), "Let `summarize_eval` judge the rows, as they come."
    rows, bad_names = sound["rows"], (7, ["c"], "", "c" * (MAX_NAME + 1))
    faults: forms.Forms = [
        ([], "an empty list of rows"),
        (tuple(rows), "a tuple of rows"),
        *((value, "rows that are not a list") for value in (None, 7, dict(enumerate(rows)))),
        ([*rows, None], "a row that is not a dict"),
        ([*rows, rows[at]], "a repeated row"),
        *((without(rows, at, key), "a row that lacks a key") for key in rows[0]),
        (edited(rows, at, error=None), "a row with an extra key"),
        (edited(rows, at, valid=False, correct=True), "a row that is correct but not valid"),
        *((edited(rows, at, **f), "a number as a flag") for f in ({"valid": 1}, {"correct": 0})),
        *((edited(rows, at, id=v), "an id that is no usable text") for v in bad_names),
        *((edited(rows, at, group=v), "a group that is no usable text") for v in bad_names),
    ]
    for bad, given in faults:
        refuses_anywhere(select, a, b, sound | {"rows": bad}, given, tip)
    full["rows"] += report("+", ["z"])["rows"]
    select.refuses({a: full}, given=f"more than {MAX_ROWS:,} rows")


@EXERCISE.rule("same_cases")
def same_case_ids(select: Subject, a: str = "a", b: str = "b", c: str = "c") -> None:
    """All reports must cover the same set of case ids, in any order."""
    ids, tip = ["K", "k", "k,m"], "Scores on different cases cannot be compared."
    best = report("+++", ids)
    select({a: best, b: report("+-x", ids[::-1])}, given="the same cases in another order")
    select({a: best, b: report("+ -x", ids)}, given="the same ids in other groups")
    select.tries(
        faulty({a: best, b: best, c: best} | {name: other}, given=f"{given} in the {nth}", tip=tip)
        for other, given in (
            (report("+-x"), "different cases"),
            (report("+-", ids), "a set of ids that lacks a case"),
            (report("+-x+", [*ids, "z"]), "an extra case"),
            (report("+-x", ["K", "k", "k,M"]), "an id in other letter case"),
            (report("+-x", ["K ", "k", "k,m"]), "a padded id"),
            (report("+-x", ["K", "k", "m"]), "an id that is part of another"),
            (report("+-x", ["K,k", "k", "m"]), "ids that only read the same when joined"),
        )
        for name, nth in ((a, "first report"), (b, "second report"), (c, "third report"))
    )
