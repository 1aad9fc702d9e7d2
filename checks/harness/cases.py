"""Lesson 1: the rules for a dataset. Each starts from `base`, with one case in each split."""

import json
from itertools import permutations, product
from typing import Any

from evalcourse.checks import forms
from evalcourse.checks.examples import faulty
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject

from .given import LABELS, load_cases, tiny_cases
from .samples import KEYS, Cases, edited, grown, three_cases, unknown_labels, without

EXERCISE = Exercise(
    "prepare_eval_cases",
    hints=(
        "Work from the outside in: first the list, then each case, then each value. Check what "
        "something is before you use it, or a wrong type raises TypeError instead of ValueError.",
        "Three rules are about the whole list, so your loop has to remember things: the ids you "
        "have seen, the splits you have seen, and the split in which you first met each source.",
        "`set(case)` gives a dict's keys. `value.strip()` is empty for a blank string: use it to "
        "test a value, not to change it. `dict(case)` makes a new dict with the same contents.",
    ),
    shipped_calls=lambda steps: [(load_cases(),), (tiny_cases(),)],
)
MAX_CASES, MAX_VALUE, MAX_INPUT = 1000, 100, 2000
PLAIN = three_cases()
FREE_TEXT = ("id", "source", "category", "input")  # no other rule limits their values
LIMITS = dict.fromkeys(FREE_TEXT, MAX_VALUE) | {"input": MAX_INPUT}
EXACTLY = "Compare whole values, exactly as they are."
LOOKALIKES = [
    ("mail", "MAIL", "differ in letter case"),
    ("form-10", "form-1", "are part of one another"),
    ("post", "post-10", "are part of one another"),
    ("7", "07", "are the same number, written differently"),
    ("brief", "brief ", "differ in a space"),
    ("caf\u00e9", "cafe\u0301", "look alike but hold other characters"),
    ("a".rjust(MAX_VALUE - 1, "x"), "b".rjust(MAX_VALUE - 1, "x"), "differ only at the end"),
]


def another(case: dict[str, Any], **changes: Any) -> dict[str, Any]:
    return case | {key: f"{case[key][::-1]}-2" for key in FREE_TEXT} | changes


def mixed(base: Cases) -> Cases:
    """Two cases of each split, in no order of id, split, category or text."""
    return [another(base[1]), base[2], base[0], base[1], another(base[2]), another(base[0])]


def turned(cases: Cases) -> Cases:
    return [dict(reversed(case.items())) for case in cases]


def accepts_lookalikes(prepare: Subject, base: Cases, key: str) -> None:
    for one, other, words in LOOKALIKES:
        alone = edited(base, 2, **{key: other})
        if not prepare.observe(alone).raised:  # or it is another rule's concern
            prepare(edited(alone, 0, **{key: one}), given=f"{key}s that {words}", tip=EXACTLY)


@EXERCISE.rule("result")
def returns_the_cases(prepare: Subject, base: Cases = PLAIN) -> None:
    """A valid dataset comes back as a list of the same cases, in the same order."""
    tip = "The splits may come in any order. Does your function remember earlier calls?"
    for cases in (base, base[::-1], edited(base, 1, input="Why?"), mixed(base), grown(base, 120)):
        result = prepare(cases, given="a valid dataset", tip="" if cases is base else tip)
        if not isinstance(result, list):
            prepare.expect(result, cases, "Your result must be a list.")
        assert all(c in result for c in cases), "Your result does not hold the cases that went in."
        prepare.expect(result, cases, "The order or the number of the cases changed.")


@EXERCISE.rule("shape")
def list_of_dicts(prepare: Subject, base: Cases = PLAIN) -> None:
    """`raw` must be a list of 1 to {MAX_CASES} dicts."""
    result = prepare(grown(base, MAX_CASES), given=f"exactly {MAX_CASES:,} cases")
    assert not (isinstance(result, list) and 120 <= len(result) < MAX_CASES), "Cases got lost."
    prepare.refuses(grown(base, MAX_CASES + 1), given=f"more than {MAX_CASES:,} cases")
    prepare.refuses([], given="an empty list")
    for raw in (tuple(base), None, 7, json.dumps(base), dict(enumerate(base)), {"cases": base}):
        prepare.refuses(raw, given=f"a `{type(raw).__name__}` in place of the list")
    extra = another(base[0])
    others: list[Any] = [None, 7, [], [extra], [*KEYS], {*KEYS}, [*extra.items()], str(extra)]
    prepare.tries(
        faulty(cases, given=f"a `{type(other).__name__}` in place of a case")
        for other in others
        for cases in ([other, *base], [*base, other])
    )


@EXERCISE.rule("shape")
def six_keys(prepare: Subject, base: Cases = PLAIN) -> None:
    """Every case must have exactly the keys `id`, `source`, `split`, `category`, `input` and
    `expected`, in any order."""
    prepare([base[0], *turned(base[1:])], given="cases with their keys in another order")
    prepare.refuses([*base, {}], given="an empty case")
    for n, key in enumerate(KEYS):
        prepare.refuses(without(base, n % 3, key), given="a case that lacks a key")
    for extra in ({"note": "x"}, {"gloss": "x"}, {"_n": ""}, {"ID": None}, {7: "x"}):
        prepare.refuses([*base, another(base[0]) | extra], given="a case with an extra key")
    prepare.refuses([case | {"note": "x"} for case in base], given="an extra key in every case")
    for name in ("kind", "Category", "category ", None):
        first, *rest = without(base, 0, "category")
        prepare.refuses([first | {name: "short"}, *rest], given="a case with a renamed key")


@EXERCISE.rule("values")
def text_values(prepare: Subject, base: Cases = PLAIN) -> None:
    """Every value must be a string that is not blank (empty, or nothing but whitespace)."""
    for text in ("?", "0", "None", "null", "nan", "test", LABELS[0]):
        given = "values of one character" if len(text) == 1 else "values that are ordinary words"
        prepare(edited(base, 1, **dict.fromkeys(FREE_TEXT, text)), given=given)
    prepare.tries(
        faulty([*base, another(base[0], **{key: value})], given=f"{kind} (not a string) as `{key}`")
        for key, (value, kind) in product(KEYS, forms.NOT_TEXT)
    )
    for n, (key, (value, words)) in enumerate(product(FREE_TEXT, forms.BLANK)):
        given = f"a value of whitespace ({words})" if value else "an empty value"
        prepare.refuses(edited(base, n % 3, **{key: value}), given=f"{given} as `{key}`")


@EXERCISE.rule("lengths")
def length_limits(prepare: Subject, base: Cases = PLAIN) -> None:
    """A value may have at most {MAX_VALUE} characters, except `input`, which may have
    {MAX_INPUT}."""
    tip = "Count characters, as `len` does, not bytes."
    for n, (key, limit) in enumerate(LIMITS.items()):
        prepare(edited(base, 1, **{key: "x" * limit}), given=f"`{key}` at its limit")
        prepare(edited(base, 1, **{key: "😀" * limit}), given="emoji up to the limit", tip=tip)
        over = edited(base, n % 3, **{key: "y" * (limit + 1)})
        for cases in (over, turned(over)):
            prepare.refuses(cases, given=f"`{key}` one character over its limit")
        given = "a value that is too long by a space, a line break, a separate accent or the like"
        prepare.tries(
            faulty(edited(base, 1, **{key: value}), given=given, tip="Spaces count too.")
            for pad in " \n\t\u00a0\u200b\u0301"
            for value in ("e" * limit + pad, pad + "e" * limit, "e" + pad * (limit - 1) + "e")
        )


@EXERCISE.rule("ids")
def unique_ids(prepare: Subject, base: Cases = PLAIN) -> None:
    """Ids must be unique over the whole list."""
    for key in ("source", "category"):
        borrowed = edited(edited(base, 0, id=base[1][key]), 2, id=base[0][key])
        prepare(borrowed, given=f"an id that is another case's {key}")
    for one, other in product(base, base):
        given = "the same id twice" if one is other else "the same id in different splits"
        prepare.refuses([*base, another(one, id=other["id"])], given=given)
    prepare.refuses([*base, dict(base[0])], given="the same case twice")
    prepare.refuses([base[0] | {"input": "Why?"}, *base], given="the same id with another text")
    far_apart = edited(grown(base, 150), -1, id=base[0]["id"])
    prepare.refuses(far_apart, given="the same id at both ends of a long list")
    twice = edited(edited(base, 0, id=" Ticket "), 2, id=" Ticket ")
    prepare.refuses(twice, given="a repeated id with capitals and spaces", tip=EXACTLY)
    accepts_lookalikes(prepare, base, "id")


@EXERCISE.rule("splits")
def three_splits(prepare: Subject, base: Cases = PLAIN, unknown: str = "train") -> None:
    """`split` must be `examples`, `dev` or `test`, and all three must occur."""
    prepare(base, given="a valid dataset")
    for name in (unknown, "validation", "dev test"):
        prepare.refuses(grown(base, 4, split=name), given="a case in an unknown split")
    for at, case in enumerate(base):
        for others in (base[:at] + base[at + 1 :], [case]):
            prepare.refuses(grown(others, 3), given="a dataset in which a split is missing")
        renamed = edited(base, at, split=unknown, source=unknown)
        prepare.refuses(renamed, given="three splits of which one is unknown")
        near = [(grown(base, 4, split=s)[-1], how) for s, how in forms.near_misses(case["split"])]
        prepare.tries(faulty([odd, *base], given=f"a split {how}") for odd, how in near)


@EXERCISE.rule("labels")
def known_labels(prepare: Subject, base: Cases = PLAIN) -> None:
    """`expected` must be exactly one of the `LABELS`."""
    for label in LABELS:
        prepare([case | {"expected": label} for case in base], given="one of the labels")
        prepare(edited(base, 1, expected=label), given="labels that differ between the splits")
    unknown = enumerate(unknown_labels(base[0]["expected"]))
    prepare.tries(faulty(edited(base, n % 3, expected=s), given=words) for n, (s, words) in unknown)


@EXERCISE.rule("leakage")
def source_in_one_split(prepare: Subject, base: Cases = PLAIN) -> None:
    """A source may repeat within a split, but never across splits."""
    for case, label in product(base, LABELS[:2]):
        # Read from JSON, as real data is, equal texts are not the same object.
        again = json.loads(json.dumps(another(case, source=case["source"], expected=label)))
        thrice = [again | {"id": "z", "input": "Who?"}, *base, again]
        prepare(thrice, given="a source that repeats within one split")
    borrowed = edited(base, 0, category=base[1]["source"], input=base[2]["source"])
    prepare(borrowed, given="a source that is a category or a text in another split")
    for one, other in permutations(base, 2):
        leak = another(one, source=other["source"])
        for cases in ([*base, leak], [another(other), *base, leak, another(one, id="z")]):
            prepare.refuses(cases, given="a source that occurs in two splits")
    twice = edited(edited(base, 0, source=" Chat "), 2, source=" Chat ")
    prepare.refuses(twice, given="a source with capitals and spaces in two splits", tip=EXACTLY)
    accepts_lookalikes(prepare, base, "source")
    prepare.observe([*edited(base, 0, source="fax"), base[0]])  # refused half-way
    for at in (1, 2):
        given = "a source that an earlier dataset had in another split"
        prepare(edited(base, at, source="fax"), given=given, tip="Each dataset stands alone.")


@EXERCISE.rule("leakage")
def other_repeats_allowed(prepare: Subject, base: Cases = PLAIN) -> None:
    """A category may occur in several splits, and texts may repeat."""
    prepare([case | {"category": "x"} for case in mixed(base)], given="a category in all splits")
    prepare([case | {"input": "Why?"} for case in mixed(base)], given="equal texts")
    for label in LABELS[:2]:
        twin = another(base[1], input=base[1]["input"], expected=label)
        prepare([*base, twin], given="equal texts, whatever their labels")
    if not prepare.observe([*base, another(base[1], source=base[1]["source"])]).raised:
        prepare([*base, base[1] | {"id": "z"}], given="two cases that differ only in their id")


@EXERCISE.rule("result")
def new_dicts(prepare: Subject, base: Cases = PLAIN) -> None:
    """The result is made of new dicts, and `raw` itself never changes."""
    untidy = turned(edited(mixed(base), 0, input=" Is THAT so? "))
    for cases in (base[::-1], untidy, [*untidy, base[0] | {"note": "x"}], [*untidy, base[0]]):
        seen = prepare.observe(cases)
        assert not prepare.changed_its_input(), "Your function changed the dataset that it got."
        assert not seen.reuses_input, (
            "Your result holds the very dicts that went in, so editing one edits the other. "
            "Copying the list does not copy the dicts in it."
        )
    prepare.independent((base,), (base,), given="a valid dataset")


@EXERCISE.rule("result")
def never_repairs(prepare: Subject, base: Cases = PLAIN) -> None:
    """Nothing is repaired: no value is trimmed or changed, and no case is dropped."""
    texts = [*forms.AWKWARD_TEXT, ("ab\x00\u200bc", "text with invisible characters")]
    table = [(edited(base, 1, **dict.fromkeys(FREE_TEXT, text)), words) for text, words in texts]
    for cases, words in [*table, (edited(base, 1, input="Why? " * (MAX_INPUT // 5)), "long text")]:
        result = prepare.observe(cases).value
        if 4 < len(cases[1]["input"]) <= MAX_VALUE:  # rules 4 and 5 judge the other refusals
            prepare.expect_no_error(given=words)
        if isinstance(result, list) and not all(case in result for case in cases):
            prepare.expect(result, cases, f"Your function changed values: {words}. Leave them.")
    for twin in (another(base[-1], input=base[-1]["input"]), base[-1] | {"id": "z"}):
        result = prepare.observe([*base, twin]).value
        if isinstance(result, list):
            assert len(result) != len(base), "Your function dropped a case whose text repeats."
