"""Casework 1: the rules of the search for near-duplicates."""

from itertools import product
from math import nextafter
from string import ascii_lowercase
from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview
from evalcourse.checks.subject import Subject, pick

from .judging import expect_pure, holds, is_unrounded

Cases = list[dict[str, str]]
Pairs = list[tuple[str, str]]  # each of two ids, sorted
ANY_OVERLAP = 0.0001  # as a threshold
MODEM, BILL, HELP = "Mijn modem is kapot", "Factuur kwijt", "Graag hulp"
# No trigram comes twice in this text, so its first n + 2 characters have n of them.
ABC = ascii_lowercase + "".join(f"{a}{b}0" for a, b in product(ascii_lowercase, repeat=2))
# Two texts, the trigrams that they share, those that either has, and what kind of pair that is.
SIMILARITIES = [
    ("kapot", "kapotte", 3, 5, "a text that is part of the other"),
    ("mijn modem", "uw modem", 4, 10, "texts that share a word"),
    ("modem kapot", "kapot modem", 6, 12, "the same words in another order"),
    ("storing", "stroring", 3, 8, "a typo"),
    ("de nota 12", "de nota 345", 6, 11, "texts that differ in a number"),
    ("Wi-Fi  weg!!!!!!", " wi fi, weg\n", 7, 7, "other letter case, spacing and punctuation"),
    ("help " * 30, "help help", 5, 5, "a text that repeats itself"),
    ("één café", "een café", 4, 8, "letters with accents"),
    ("straße", "strasse", 2, 7, "letters from outside ASCII"),
    (ABC + " help", ABC + " dank", 2053, 2061, "long texts that differ at the end"),
    (ABC[:402], "abc", 1, 400, "texts of very different length"),
    *(
        (ABC[: shared + 2], ABC[: either + 2], shared, either, "a share that no float holds")
        for shared, either in ((1, 3), (2, 3), (1, 10), (7, 10), (7, 25), (29, 50), (55, 100))
    ),
]

EXERCISE = Exercise(
    "near_duplicates",
    hints=(
        "`itertools.combinations(cases, 2)` gives every pair once. Skip a pair whose two cases "
        "have the same `split`.",
        "For two sets, `a & b` holds what they share and `a | b` what either has. The second can "
        "be empty. Work out each case's trigrams once, before the pairs: that is much quicker.",
        "`sorted(pairs, key=lambda pair: pair[2], reverse=True)` puts the highest similarity "
        "first.",
    ),
)


def case(name: str, split: str, text: str, **others: str) -> dict[str, str]:
    split = "".join(split)  # equal but never the same object, as when read from a file
    usual = {"source": f"ticket-{name}", "category": "direct", "expected": "storing"}
    return {"id": name, "split": split, "input": text} | usual | others


def two(first: str, second: str) -> Cases:
    return [case("d1", "dev", first), case("t1", "test", second)]


def found_in(result: Any, cases: Cases | None = None) -> list[tuple[Any, Any]]:
    """Return each item's sorted ids and its similarity. With `cases`, a pair within one split is
    left out: the rule on splits charges for that, as the first rule does for the form."""
    split = {each["id"]: each["split"] for each in cases or []}
    items = result if isinstance(result, list | tuple | set) else ()
    found = [(sorted([str(pick(item, 0)), str(pick(item, 1))]), pick(item, 2)) for item in items]
    return [((a, b), share) for (a, b), share in found if split.get(a, 0) != split.get(b)]


def similarity_of(find: Subject, cases: Cases, threshold: float, given: str = "two cases") -> Any:
    """Return the similarity of two cases, or None if they are not reported."""
    return next((share for _, share in found_in(find(cases, threshold, given=given), cases)), None)


def expect_list(find: Subject, cases: Cases, pairs: Pairs, given: str) -> None:
    """The texts are either the same or quite different, so that any similarity will do."""
    result, ids = find(cases, 0.8, given=given), [each["id"] for each in cases]
    if not isinstance(result, list):
        find.fail(f"Return a list, also for {given}.", "a list")
    for item in result:
        has_form = isinstance(item, tuple) and len(item) == 3 and item[0] in ids and item[1] in ids
        assert has_form, "Each item is a tuple of two case ids and their similarity."
    got = sorted(pair for pair, _ in found_in(result, cases))
    assert len(set(got)) == len(got), "Report a pair once, and not again with its ids swapped."
    message = (
        f"Your pairs are wrong for {given}. Report each pair of near-duplicates, and no other."
    )
    find.expect(got, sorted(pairs), message, part="pairs")


def expect_similarity(find: Subject, cases: Cases, expected: float, given: str) -> None:
    """A pair that is not reported at all is charged under the rule on the threshold."""
    got = similarity_of(find, cases, ANY_OVERLAP, given)
    if got is not None and not is_unrounded(got, expected):
        advice = "Take both sets from `trigrams`, and divide what they share by what either has."
        if isinstance(got, float) and abs(got - expected) < 0.006:
            advice = "It is close. Do not round it, and add nothing to the divisor."
        message = f"Your similarity is wrong for {given}. {advice}"
        find.fail(message, preview(expected), got=preview(got), part="similarity")


def expect_threshold(find: Subject, cases: Cases, exact: float, given: str) -> None:
    for threshold, is_reported, advice in (
        (exact / 2, True, "is above `threshold`. Compare all pairs, whatever their length."),
        (exact, True, "equals `threshold`. Divide first, do not round, and use `>=`."),
        (nextafter(exact, 1), exact == 1, "is just below `threshold`. Divide first; no tolerance."),
    ):
        if (similarity_of(find, cases, threshold, given) is not None) != is_reported:
            slip = "miss" if is_reported else "report"
            find.fail(f"For {given}, you {slip} a pair whose similarity {advice}")


def expect_splits(find: Subject, cases: Cases, pairs: Pairs, given: str) -> None:
    result = find(cases, 0.8, given=given)
    advice = "Compare every two cases whose `split` differs, and look at no other key."
    if found_in(result, cases) != found_in(result):
        advice = "Leave out a pair whose cases have the same `split`."
    got = sorted({pair for pair, _ in found_in(result)})
    find.expect(got, sorted(pairs), f"Your pairs are wrong for {given}. {advice}", part="pairs")


def expect_no_match(find: Subject, first: str, second: str) -> None:
    given, tip = "texts without a trigram", "Two empty sets leave nothing to divide by."
    (d1, t1), d2, t2 = two(first, second), case("d2", "dev", MODEM), case("t2", "test", MODEM)
    for cases in [[d1, t1, d2, t2]] + [[d1, d2, t1, t2]] * holds(one_tuple_per_pair, find):
        got = {pair for pair, _ in found_in(find(cases, 0.8, given=given, tip=tip), cases)}
        message = "A text without a trigram matches nothing, and the others are still compared."
        find.expect(sorted(got), [("d2", "t2")], message, part="pairs")


def expect_order(find: Subject, cases: Cases) -> None:
    got = [share for _, share in found_in(find(cases, ANY_OVERLAP), cases)]
    has_several = len(got) > 1 and all(isinstance(share, int | float) for share in got)
    assert has_several, "Your list lacks the pairs that it should put in order."
    assert got == sorted(got, reverse=True), "Sort all pairs by exact similarity, highest first."


@EXERCISE.rule("pairs")
def one_tuple_per_pair(find: Subject) -> None:
    """Return a list with one tuple `(id, other_id, similarity)` for each pair of near-duplicates.
    The two ids may stand in either order. The list is empty when there is no such pair."""
    one = [*two(MODEM, MODEM), case("d2", "dev", BILL), case("t2", "test", HELP)]
    expect_list(find, one, [("d1", "t1")], "one copied ticket")
    expect_list(find, one[::-1], [("d1", "t1")], "the same cases in another order")
    for dev, test, given in (
        ([f"d{n}" for n in range(15)], [f"t{n}" for n in range(15)], "tickets with several copies"),
        (["1", "12"], ["23", "3", "T1", "t1", "t10"], "ids that look alike"),
    ):
        cases = [case(name, "dev" if name in dev else "test", BILL) for name in dev + test]
        expect_list(find, cases, list(product(dev, test)), given)
    others = [case(f"x{n}", "dev", ABC[n : n + 3]) for n in range(220)]
    expect_list(find, [one[0], *others, one[1]], [("d1", "t1")], "a copy far down a long list")
    for cases, given in ((one[1:3], "unrelated tickets"), (one[:1], "one case"), ([], "no cases")):
        expect_list(find, cases, [], given)


@EXERCISE.rule("similarity")
def jaccard(find: Subject) -> None:
    """The similarity of two cases is the number of `trigrams` that their inputs share, divided by
    the number that either has, not rounded."""
    similarity = similarity_of(find, two("kapot", "kapotte"), ANY_OVERLAP)
    assert similarity, "Two texts that share most `trigrams` are missing at a very low threshold."
    for first, second, shared, either, given in SIMILARITIES:
        for cases in (two(first, second), two(second, first)):
            expect_similarity(find, cases, shared / either, given)


@EXERCISE.rule("threshold")
def at_least_threshold(find: Subject) -> None:
    """Two cases are near-duplicates when their similarity is `threshold` or more. Compare the
    quotient itself, with no rounding and no tolerance: `7 / 25` reaches 0.28, and nothing less
    does."""
    assert similarity_of(find, two(BILL, BILL), 1.0), "A similarity of 1 reaches 1.0: use `>=`."
    far_below = similarity_of(find, two("abcdefgh", "fghijklm"), 0.9)
    assert far_below is None, "You report a pair whose similarity is far below `threshold`."
    if holds(jaccard, find):
        for first, second, shared, either, given in SIMILARITIES:
            for cases in (two(first, second), two(second, first)):
                expect_threshold(find, cases, shared / either, given)


@EXERCISE.rule("splits")
def across_splits(find: Subject) -> None:
    """Only cases of different splits are compared. That means any two splits, whatever their
    names, and whatever the `source`, `category` or `expected` of the cases."""
    for splits, pairs, given in (
        (["dev", "dev", "test"], [("c0", "c2"), ("c1", "c2")], "a copy within one split"),
        (["test", "test"], [], "cases that are all in one split"),
        (["dev", "test", "examples"], [("c0", "c1"), ("c0", "c2"), ("c1", "c2")], "three splits"),
        (["dev", "dev-2", "Dev"], [("c0", "c1"), ("c0", "c2"), ("c1", "c2")], "other split names"),
    ):
        expect_splits(find, [case(f"c{n}", s, BILL) for n, s in enumerate(splits)], pairs, given)
    for others, given in (
        ({"source": "ticket-d1"}, "a copy from the same source"),
        ({"category": "typo"}, "a copy in another category"),
        ({"expected": "vraag"}, "a copy with another label"),
    ):
        cases = [case("d1", "dev", HELP), case("t1", "test", HELP, **others)]
        expect_splits(find, cases, [("d1", "t1")], given)


@EXERCISE.rule("short_texts")
def without_trigrams(find: Subject) -> None:
    """A text that has no trigram, such as `"ok"` or `"?!"`, is a near-duplicate of nothing, not
    even of the same text."""
    for texts in (("ok", "ok"), ("?!", "ja"), ("ok!?", "ok!?"), ("", ""), ("ok", BILL), (BILL, "")):
        expect_no_match(find, *texts)
    for text in ("nee", "a b"):
        assert similarity_of(find, two(text, text), 0.8), "Three characters do make a trigram."


@EXERCISE.rule("order")
def most_similar_first(find: Subject) -> None:
    """The most similar pair comes first, and so on down. Equal ones may stand in any order."""
    # In the second set, similarities differ by a millionth, and the most shared is not the highest.
    for ends in ((50, 45, 50, 40, 48, 45), (1001, 1000, 1002, 1000, 2000, 900, 950)):
        splits = ["dev", "test", "test", "test", "test", "dev", "examples"]
        expect_order(find, [case(f"c{n}", splits[n], ABC[:end]) for n, end in enumerate(ends)])


@EXERCISE.rule("pairs")
def leaves_arguments(find: Subject) -> None:
    """The cases stay as they were, and every call returns a new list."""
    mixed = [case("t2", "test", BILL), *two(BILL, "OK ")]
    expect_pure(find, (two(MODEM, MODEM), 0.8), (mixed, 0.8), (two(MODEM, BILL), 0.8), ([], 0.8))
