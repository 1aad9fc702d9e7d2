"""Lesson 2: the rules for scoring one reply. Each builds its replies around one label."""

import json
from itertools import compress, permutations, product

from evalcourse.checks import forms
from evalcourse.checks.examples import faulty
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import MISSING, Subject, pick, returned

from .contract_json import MAX_BYTES, MAX_DEPTH
from .given import LABELS
from .samples import reply, unknown_labels

FIRST, SECOND = LABELS[:2]
# The stand-in knows these replies, which a learner may well try in a later lesson.
_USUAL = [None, "{", "", '{"label":0.5}', *map(reply, ["complaint", None, 0.5])]
for _label in LABELS:
    _USUAL += [_label, str({"label": _label}), f"Sure! {reply(_label)}"]
    _USUAL += [*map(reply, [_label, _label.title(), f" {_label}", [_label]])]
    _USUAL += [f"```json\n{reply(_label)}\n```"]

EXERCISE = Exercise(
    "score_response",
    hints=(
        "Ask four questions in this order, and leave at the first no: is `expected` a label? "
        "Does the reply parse? Does it have the right form? Is its label the expected one?",
        "Only the call of `parse_contract_json` belongs inside `try`. If your check of "
        "`expected` is in there too, you catch your own ValueError and blame the predictor.",
        "Compare all the keys at once, as a set. `x in LABELS` is safe for any `x` because "
        "`LABELS` is a tuple; with a set, a list as `x` raises TypeError.",
    ),
    shipped_calls=lambda steps: product(_USUAL, LABELS),
)


def layouts(label: str) -> forms.Forms:
    return [
        (f'{{"label":"{label}"}}\n', "JSON without spaces"),
        (f'\t {{\r\n  "label" : "{label}"\n}} ', "JSON over several lines"),
        (f'{{"l\\u0061bel": "{label}"}}', "an escape in the key"),
        (f'{{"label": "\\u{ord(label[0]):04x}{label[1:]}"}}', "an escape in the label"),
        (reply(label).center(MAX_BYTES), "a reply that whitespace brings to the size limit"),
    ]


def broken_json(label: str) -> forms.Forms:
    sound = reply(label)
    return [
        *((text, "a reply that was cut off") for text in ("{", sound[:-1], sound[:-3])),
        (label, "a bare word"),
        *((text, "an empty or blank reply") for text in ("", " \n")),
        (sound.replace('"', "'"), "single quotes"),
        (f"Sure! {sound}", "JSON after some prose"),
        *((sound + end, "JSON with more after it") for end in (" Thanks!", "\nBye", ".", "\0")),
        *((text, "JSON between backticks") for text in (f"```json\n{sound}\n```", f"`{sound}`")),
        (f"{sound}\n{sound}", "two objects"),
        (sound[:-1] + ",}", "a trailing comma"),
        (f'{{label: "{label}"}}', "a key without quotes"),
        (f"{{“label”: “{label}”}}", "curly quotes"),
        (f'{{"label": "{label[:2]}\n{label[2:]}"}}', "a line break inside a string"),
        (f"\ufeff{sound}", "JSON after a byte order mark"),
    ]


def parser_refusals(label: str) -> forms.Forms:
    sound = reply(label)
    no_objects = ("[]", f"[{sound}]", f'"{label}"', json.dumps(sound), "null", "true", "7")
    no_texts = [({"label": label}, "a dict"), (sound.encode(), "bytes"), ([sound], "a list")]
    bad_values = [
        *((f'"{other}", "label": "{label}"', "a repeated key") for other in LABELS[:2]),
        ('{"a": 1, "a": 1}', "a repeated key in an inner object"),
        *((text, "NaN or Infinity") for text in ("NaN", f'"{label}", "score": -Infinity')),
        *((text, "a number that overflows") for text in ("1e999", "1" + "0" * 400)),
        *((text, "a lone surrogate") for text in ('"\\ud800"', '"\ud800"')),
        *(("[" * depth + "]" * depth, "nesting that is too deep") for depth in (MAX_DEPTH, 1500)),
        ('"' + "é" * (MAX_BYTES // 2) + '"', "a reply that is over the size limit in bytes"),
    ]
    return [
        *((text, "JSON that is not an object") for text in no_objects),
        *((value, f"{words} in place of text") for value, words in [*forms.NOT_TEXT, *no_texts]),
        *((f'{{"label": {text}}}', words) for text, words in bad_values),
        (sound.ljust(MAX_BYTES + 1), "a reply over the size limit"),
        (f"\u00a0{sound}\x0c", "whitespace that JSON does not allow"),
    ]


def wrong_keys(label: str, key: str = "confidence") -> forms.Forms:
    extras = [(key, 0.9), ("reason", "NaN"), ("error", None), ("", ""), ("_id", 0), ("Label", [])]
    objects = [
        ({}, "an object without a label"),
        *(({k: label}, "an object with another key") for k in (key, "Label", "label ", "labels")),
        *(({"label": label, k: value}, "an object with an extra key") for k, value in extras),
        *(({"note": "x", "label": each}, "an extra key before the label") for each in LABELS),
        ({"answer": {"label": label}}, "a label inside another object"),
    ]
    return [(json.dumps(value), words) for value, words in objects]


def wrong_labels(label: str) -> forms.Forms:
    deepest = json.loads("[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1))
    values = [
        *unknown_labels(label),
        *unknown_labels(LABELS[-1]),
        *((value, "a list as label") for value in ([label], [], deepest)),
        *((value, "an object as label") for value in ({"label": label}, {})),
        *((value, "a number, boolean or null as label") for value in (0.5, 0, True, None)),
        *((text, "an empty or very long label") for text in ("", "x" * (MAX_BYTES // 2))),
        (chr(ord(label[0]) + 0xFEE0) + label[1:], "a label with a letter that only looks the same"),
    ]
    return [(reply(value), words) for value, words in values]


def expect_valid(score: Subject, raw: str, expected: str, correct: bool, tip: str = "") -> None:
    """The exact keys and types of the result are rule 7's concern."""
    result = score(raw, expected, given="a well-formed reply", tip=tip)
    wanted = {"valid": True, "correct": correct, "error": None}
    if pick(result, "valid") is MISSING or pick(result, "correct") is MISSING:
        score.expect(result, wanted, "Return a dict with `valid`, `correct` and `error`.")
    if not result["valid"] or pick(result, "error") not in (None, MISSING):
        score.expect(result, wanted, f"Such a reply is valid, with `None` as error. {tip}".strip())
    if result["correct"] != correct:
        score.expect(result, wanted, f"`correct` says if the label is `expected`. {tip}".strip())


def expect_errors(score: Subject, replies: forms.Forms, label: str, error: str, tip: str) -> None:
    sound = score(reply(label), label, given="a well-formed reply")
    assert pick(sound, "error") != error, "A well-formed reply was scored as an error."
    no_raising = "No reply may make it raise."
    if error == "json":
        no_raising += " Use `parse_contract_json`, and catch its plain ValueError."
    results = score.results((raw, label) for raw, _ in replies)
    for (raw, words), result in zip(replies, results, strict=True):
        if pick(result, "error") != error:
            result = score(raw, label, given=words, tip=no_raising)
            message = f'For {words}, `error` must be `"{error}"`. {tip}'
            score.expect(result, {"valid": False, "correct": False, "error": error}, message)


@EXERCISE.rule("valid_replies")
def right_label(score: Subject, label: str = FIRST) -> None:
    """A well-formed reply with the expected label is valid and correct, and `error` is `None`.
    Whitespace that JSON allows makes no difference."""
    for each in LABELS:
        expect_valid(score, reply(each), each, True)
    for raw, words in layouts(label):
        tip = f"The layout must not matter ({words}): judge what the parser returns."
        expect_valid(score, raw, label, True, tip)


@EXERCISE.rule("valid_replies")
def wrong_label(score: Subject) -> None:
    """A well-formed reply with another of the labels is valid but not correct, and `error` is
    `None`."""
    for label, expected in permutations(LABELS, 2):
        expect_valid(score, reply(label), expected, False, "Form and content are separate scores.")
    for raw, words in layouts(SECOND):
        if pick(score.observe(raw, SECOND).value, "valid") is True:  # or it is rule 1's concern
            expect_valid(score, raw, FIRST, False, f"The layout must not matter ({words}).")


@EXERCISE.rule("json_errors")
def not_json(score: Subject, label: str = FIRST) -> None:
    """A reply that is not JSON gets `error="json"`. Do not try to mend it."""
    expect_errors(score, broken_json(label), label, "json", "Score it as it is: never mend it.")


@EXERCISE.rule("strict_parser")
def refused_by_parser(score: Subject, label: str = FIRST) -> None:
    """Whatever else `parse_contract_json` refuses also gets `error="json"`. That includes `[]`
    and a reply that is not a string."""
    tip = "Hand the reply as it is to `parse_contract_json`, a stricter parser than `json.loads`."
    expect_errors(score, parser_refusals(label), label, "json", tip)


@EXERCISE.rule("schema_keys")
def only_a_label(score: Subject, label: str = FIRST, key: str = "confidence") -> None:
    """A parsed object with a missing or an extra key gets `error="schema"`."""
    tip = "It parses, but `label` must be its one and only key."
    expect_errors(score, wrong_keys(label, key), label, "schema", tip)


@EXERCISE.rule("schema_labels")
def exact_label(score: Subject, label: str = FIRST) -> None:
    """A label that is not exactly one of the `LABELS` gets `error="schema"`: an unknown word, a
    number, a list, other letter case or padding."""
    tip = "It parses. Look the label up in `LABELS` exactly as it came."
    expect_errors(score, wrong_labels(label), label, "schema", tip)


@EXERCISE.rule("result")
def three_keys(score: Subject) -> None:
    """The result is a dict with exactly `valid`, `correct` and `error`. Both flags are `True` or
    `False`, and both are `False` whenever there is an error. Every call returns a new dict, so
    that a caller who edits one result changes no other."""
    usual = [reply(FIRST), reply(SECOND), "{", "{}", reply(0.5), reply("?"), None]
    tables = (broken_json, parser_refusals, wrong_keys, wrong_labels)
    replies = [*usual, *(raw for table in tables for raw, _ in table(FIRST))]
    results = score.results((raw, FIRST) for raw in replies)
    score(reply(FIRST), FIRST, given="a well-formed reply")
    # One reply for each distinct result. Raising is the concern of the rule about that reply.
    distinct = {repr(r): raw for raw, r in zip(replies, results, strict=True) if returned(r)}
    for raw in distinct.values():
        result = score(raw, FIRST)
        has_keys = isinstance(result, dict) and result.keys() == {"valid", "correct", "error"}
        assert has_keys, "Return a dict with exactly three keys: `valid`, `correct` and `error`."
        flags = [result["valid"], result["correct"]]
        assert all(isinstance(flag, bool) for flag in flags), "Both flags must be real booleans."
        if result["error"] in ("json", "schema"):
            assert not any(flags), "A reply with an error is neither valid nor correct."
    has_error = {bool(result["error"]) for result in results if returned(result)}
    assert len(has_error) == 2, "Your function does not tell a good reply from a malformed one."
    for raw in compress(usual, map(returned, results)):
        score.independent((raw, FIRST), (raw, FIRST), given="the same reply")


@EXERCISE.rule("setup_faults")
def bad_expected(score: Subject, label: str = FIRST) -> None:
    """An `expected` that is not one of the `LABELS`, of whatever type, raises `ValueError` first,
    whatever the reply."""
    score(reply(label), label, given="a well-formed reply")
    blamed = pick(score.observe(reply(label), "?").value, "error") == "json"
    assert not blamed, "You blamed the reply for a bad `expected`. Is that check inside `try`?"
    others = ("", LABELS, (), [label], {label}, label.encode())
    typed = [(value, f"a `{type(value).__name__}`") for value in others]
    tip = "That is a fault of the set-up, and must never count against the predictor."
    score.tries(
        faulty(reply(label), value, given=f"a bad `expected` ({words})", tip=tip)
        for value, words in [*unknown_labels(label), *forms.NOT_TEXT, *typed]
    )
    tip = "Check `expected` before you look at the reply."
    for raw, value in product(("{", "", "{}", "[]", reply("?"), None), ("?", None)):
        score.refuses(raw, value, given="a bad `expected` beside a bad reply", tip=tip)
