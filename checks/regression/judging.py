"""Follow-up 2: the rules for measuring a judge.

A plan has a word for each item: its reference (P or F), and then the judge's reply, which is P, F,
? for an unusable one, or - for none. So `FP` is a false pass.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from evalcourse.checks import forms
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import same
from evalcourse.checks.subject import Subject, pick

from .earlier_results import expect_own_result

WORDS = {"P": "PASS", "F": "FAIL", "?": "Hm?"}
LISTS = {"false_passes": ["FP"], "false_fails": ["PF"], "unusable": ["P?", "F?", "P-", "F-"]}
SHARES = {"agreement": "PF", "false_pass_rate": "F", "false_fail_rate": "P"}  # of which references
MIXED = "FP PP PF FF FP FF FF"
# A plan, what kind of input it is, and its three SHARES.
Examples = Sequence[tuple[str, str, Sequence[float | None]]]
EXAMPLES: Examples = (
    (MIXED, "sound items", (4 / 7, 2 / 5, 1 / 2)),
    ("PP FF FF", "a flawless judge", (1.0, 0.0, 0.0)),
    ("FP PF FP", "a judge that is always wrong", (0.0, 1.0, 1.0)),
    ("PF FF PF FF", "a judge that fails everything", (0.5, 0.0, 1.0)),
    (f"{MIXED} F? P?", "items of which some have an unusable reply", (4 / 9, 2 / 6, 1 / 3)),
    ("F? P?", "replies that are all unusable", (0.0, 0.0, 0.0)),
    ("P? FP PF" + " PP" * 300, "items of nearly one reference", (300 / 303, 1.0, 1 / 302)),
    ("PP", "a single item, with the reference PASS", (1.0, None, 0.0)),
    ("F?", "a single item, with the reference FAIL", (0.0, 0.0, None)),
    ("PP PF P?", "items that all have the reference PASS", (1 / 3, None, 1 / 3)),
    ("FP FF F?", "items that all have the reference FAIL", (1 / 3, 1 / 3, None)),
)
# In no order that sorting gives, and some much like another.
IDS = ("j10", "j1", "J1", "j2", " j1", "j", "j01", *(f"i{n}" for n in range(400, 0, -1)))
# What kind of reply it is, the plain reply that it amounts to, and some replies of that kind.
ODD_REPLIES: Sequence[tuple[str, str, Sequence[Any]]] = (
    ("a verdict amid words", "?", ["I cannot PASS this.", "Verdict: FAIL", "FAIL\nIt is wrong."]),
    ("a verdict in lower case with white space around it", "P", [" pass\n"]),
    ("a verdict in mixed case amid much white space", "F", ["\t" + " " * 5000 + "fAIL\r\n"]),
    ("a verdict with signs around it", "?", ["PASS.", "FAIL!", '"PASS"', "**FAIL**"]),
    ("a word much like a verdict", "?", ["Passed", "PAS", "PA SS", "Yes"]),
    *((f"a reply that is {kind}", "?", [reply]) for reply, kind in forms.BLANK + forms.NOT_TEXT),
    ("a verdict as bytes, in a list or in a dict", "?", [b"PASS", ["PASS"], {"verdict": "FAIL"}]),
)

EXERCISE = Exercise(
    "measure_judge",
    hints=(
        "Walk through `items`, not through `replies`. Each item lands in exactly one of four "
        "places: the judge agrees, passes it falsely, fails it falsely, or says nothing usable.",
        "`parse_verdict(replies.get(id))` is `True`, `False` or `None`, also for a missing reply. "
        "Test for `None` first and with `is`, because `not None` is true just as `not False` is.",
        "Only an answer whose reference is FAIL can be passed falsely, so count those for the "
        "denominator of that rate. Either count can be zero: do not divide then.",
    ),
)


def arguments(plan: str, ids: Sequence[Any] = IDS) -> tuple[list[Any], dict[Any, Any]]:
    named = list(zip(ids, plan.split(), strict=False))
    items = [{"id": name, "reference": WORDS[word[0]]} for name, word in named]
    # Backwards, so that pairing by position shows.
    return items, {name: WORDS[word[1]] for name, word in named[::-1] if word[1] != "-"}


def ids_under(key: str, plan: str, ids: Sequence[Any] = IDS) -> list[Any]:
    return [name for name, word in zip(ids, plan.split(), strict=False) if word in LISTS[key]]


def unordered(value: Any) -> Any:
    """Sort a list, or a result's lists, so that their order is charged under rule 3 only."""
    if isinstance(value, dict):
        return {key: unordered(part) for key, part in value.items()}
    return sorted(value, key=repr) if isinstance(value, list) else value


def results(measure: Subject, examples: Examples, ids: Sequence[Any] = IDS) -> Iterator[Any]:
    """Yield each example with its result. A crash on a rate of None is charged under rule 8."""
    for plan, given, shares in examples:
        seen = measure.observe(*arguments(plan, ids))
        if not (seen.raised and None in shares):
            measure.expect_no_error(given=given)
            yield plan, given, dict(zip(SHARES, shares, strict=True)), seen.value


def misreading(measure: Subject) -> str:
    """Return a tip if the function shows one of the two usual slips with `parse_verdict`."""
    (result,) = measure.results([arguments("PP FF FP PF", "abcd")])
    if pick(result, "unusable") == ["b", "d"]:
        return " Your function lists a FAIL as unusable: `not verdict` is also true for `False`."
    if pick(result, "false_passes") in ([], ["a", "c"]):
        return ' A verdict never equals "PASS" or "FAIL": it is `True`, `False` or `None`.'
    return ""


def expect_ids(measure: Subject, key: str, examples: Examples, tip: str) -> None:
    for ids, kind in ((IDS, ""), (range(len(IDS)), " with ids that are numbers")):
        for plan, given, _, result in results(measure, examples, ids):
            got, expected = pick(result, key), ids_under(key, plan, ids)
            if key != "unusable" and isinstance(got, list):  # an unusable id here is rule 5's slip
                got = [name for name in got if name not in ids_under("unusable", plan, ids)]
            if not same(unordered(got), unordered(expected)):
                message = f"`{key}` is wrong for {given}{kind}. {tip}{misreading(measure)}"
                measure.expect(got, expected, message, part=key)


def expect_share(measure: Subject, key: str, examples: Examples, tip: str) -> None:
    """A share may follow from the function's own lists, since rules 3 to 5 charge for those."""
    for plan, given, shares, result in results(measure, examples):
        got, lists = pick(result, key), [pick(result, name) for name in LISTS]
        size = sum(word[0] in SHARES[key] for word in plan.split())
        if not size:
            continue  # rule 8 says what this rate is
        if all(isinstance(ids, list) for ids in lists):
            counts = (size - sum(map(len, lists)), len(lists[0]), len(lists[1]))
            if same(got, counts[list(SHARES).index(key)] / size):
                continue
        measure.expect(got, shares[key], f"`{key}` is wrong for {given}. {tip}", part=key)


@EXERCISE.rule("agreement")
def six_keys(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """Return a dict with exactly the keys `agreement`, `false_passes`, `false_fails`, `unusable`,
    `false_pass_rate` and `false_fail_rate`."""
    for *_, result in results(measure, examples):
        has_keys = isinstance(result, dict) and set(result) == {*LISTS, *SHARES}
        assert has_keys, "Return a dict with exactly the six keys."
    for earlier, later in ((MIXED, "PF FP F?"), ("PP FF", "PP FF"), ("F? P?", "F? P?")):
        expect_own_result(measure, arguments(earlier), arguments(later))


@EXERCISE.rule("agreement")
def share_that_agrees(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """`agreement` is the share of all items, from 0 to 1 and not rounded, whose verdict equals
    their reference. An item without a usable verdict does not agree, and stays in the
    denominator."""
    if pick(measure(*arguments(MIXED), given="sound items"), "agreement") in (0, 1):
        measure.fail(f"Some of these verdicts agree, and some do not.{misreading(measure)}")
    tip = "It is a share of all items, not rounded. An unusable verdict stays in the denominator."
    expect_share(measure, "agreement", examples, tip)


@EXERCISE.rule("false_verdicts")
def false_passes(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """`false_passes` lists the ids of the items that the judge passes while their reference is
    FAIL. All three lists keep the order of `items`."""
    tip = "A false pass is a wrong answer that the judge lets through."
    expect_ids(measure, "false_passes", examples, tip)
    for plan in ("FP P? PF F? " * 3, "P? F- P- F? " * 2):
        result = measure.observe(*arguments(plan)).value
        for key in LISTS:
            got, expected = pick(result, key), ids_under(key, plan)
            if unordered(got) == unordered(expected):
                measure.expect(got, expected, "Keep the ids in the order of `items`.", part=key)


@EXERCISE.rule("false_verdicts")
def false_fails(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """`false_fails` lists the ids of the items that the judge fails while their reference is
    PASS."""
    tip = "A false fail is a right answer that the judge rejects."
    expect_ids(measure, "false_fails", examples, tip)


@EXERCISE.rule("unusable")
def whole_verdicts(measure: Subject, odd_replies: Sequence[Any] = ODD_REPLIES) -> None:
    """A verdict is what `parse_verdict` makes of the reply. `unusable` lists the ids for which
    that is `None`, and those are in neither of the other lists."""
    tip = "It lists the items whose reply is neither PASS nor FAIL, and no others."
    expect_ids(measure, "unusable", EXAMPLES, tip)
    for plan, *_, result in results(measure, EXAMPLES):
        for ids in (pick(result, "false_passes"), pick(result, "false_fails")):
            both = isinstance(ids, list) and any(n in ids for n in ids_under("unusable", plan))
            assert not both, "An unusable verdict is neither pass nor fail. `None` is not `False`."
    tip = "Only a whole PASS or FAIL counts, in any letter case. Leave that to `parse_verdict`."
    for given, means, odd in odd_replies:
        # Its own result for the plain reply is the yardstick, so that no slip is charged again.
        items, replies = arguments(f"P{means} F{means} FP PP")
        expected = measure(items, replies, given="sound items")
        for reply in odd:
            got = measure(items, replies | dict.fromkeys(IDS[:2], reply), given=given)
            measure.expect(got, expected, f"Your function misreads {given}. {tip}")


@EXERCISE.rule("missing")
def missing_replies(measure: Subject, plan: str = f"P- {MIXED} F? F-") -> None:
    """An item that has no entry in `replies` is unusable too. An entry that belongs to no item is
    ignored."""
    got = pick(measure(*arguments("F- P-", "ab"), given="no replies at all"), "unusable")
    measure.expect(unordered(got), ["a", "b"], "An item without a reply is unusable.")
    for each in (plan, "F- P-"):
        expected = unordered(measure(*arguments(each.replace("-", "?")), given="sound items"))
        measure(*arguments(each.replace("-", "P")), given="sound items")  # not to be remembered
        got = unordered(measure(*arguments(each), given="an item without a reply"))
        measure.expect(got, expected, "An item without a reply counts as an unusable one does.")
    for (items, replies), strays in (
        (arguments(MIXED), {"x": "PASS", "y": "FAIL", "z": "Hm?"}),
        (arguments("P- F- PP", ("p", "f", "x")), {"P": "PASS", "f ": "PASS"}),
        (arguments("P- F- PP", (1, 2, 3)), {"1": "PASS", "2": "PASS"}),
    ):
        expected = measure(items, replies, given="sound items")
        got = measure(items, strays | replies, given="a reply that belongs to no item")
        measure.expect(got, expected, "A reply that belongs to no item must change nothing.")


@EXERCISE.rule("rates")
def rates_by_reference(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """`false_pass_rate` is the number of false passes over the number of items whose reference is
    FAIL, usable or not. `false_fail_rate` is the false fails over those whose reference is PASS.
    Neither is rounded."""
    for key, reference in (("false_pass_rate", "FAIL"), ("false_fail_rate", "PASS")):
        tip = f"It is a share of all the items whose reference is {reference}, not rounded."
        expect_share(measure, key, examples, tip)


@EXERCISE.rule("rates")
def no_rate_without_items(measure: Subject, examples: Examples = EXAMPLES) -> None:
    """A rate is `None` when no item has the reference that it needs."""
    message = "A rate that could not be measured is None, not zero."
    for plan, given, shares in examples:
        for key, share in zip(SHARES, shares, strict=True):
            if share is None:
                got = pick(measure(*arguments(plan), given=given), key)
                measure.expect(got, None, message, part=key)


@EXERCISE.rule("refusals")
def sound_references(measure: Subject) -> None:
    """Raise `ValueError` if `items` is empty, or if a reference is not exactly `"PASS"` or
    `"FAIL"`."""
    measure(*arguments(MIXED), given="sound items")
    measure.refuses([], {}, given="an empty list of items")
    measure.refuses([], {"a": "PASS"}, given="an empty list of items beside some replies")
    near = [(text, f"PASS {how}") for text, how in forms.near_misses("PASS")]
    for plan, place, reference, kind in (
        *(("PP FF PP", 2, *form) for form in (*near, *forms.NOT_TEXT, *forms.BLANK)),
        ("PP FF PP", 1, "Fail ", "a mistyped FAIL"),
        ("PP FF PP", 1, ["FAIL"], "a list that holds a verdict"),
        ("PF PP FF", 0, "OK", "faulty, in the first item"),
        ("PP P? FF", 1, "OK", "faulty, with an unusable reply"),
        ("PP FF P-", 2, "OK", "faulty, without a reply"),
        ("PP", 0, "OK", "faulty, in the only item"),
    ):
        items, replies = arguments(plan)
        items[place]["reference"] = reference
        tip = "That is a fault of the set-up, and must not count against the judge."
        measure.refuses(items, replies, given=f"a reference that is {kind}", tip=tip)
