import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalcourse.given import parse_contract_json

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def nested(containers, opening="[", closing="]"):
    return '{"a":' + opening * (containers - 1) + "0" + closing * (containers - 1) + "}"


def padded(size, letter="x"):
    """An object of exactly `size` UTF-8 bytes."""
    body = letter * ((size - 8) // len(letter.encode()))
    text = f'{{"a":"{body}"}}'
    return text + " " * (size - len(text.encode()))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"label": "vraag"}', {"label": "vraag"}),
        (" \t{\r\n}\n", {}),
        (
            '{"a": [1, 2.5, true, null], "b": {"a": "é"}}',
            {"a": [1, 2.5, True, None], "b": {"a": "é"}},
        ),
        ('{"a": "\\ud83d\\ude00"}', {"a": "😀"}),
        ('{"a": "NaN", "A": 1e308}', {"a": "NaN", "A": 1e308}),
        ('{"a": 1e-999}', {"a": 0.0}),
        ('{"a": "[[[[[[[[[["}', {"a": "[[[[[[[[[["}),
    ],
)
def test_returns_the_object(text, value):
    assert parse_contract_json(text) == value


@pytest.mark.parametrize(
    "text",
    [padded(4096), padded(4096, "語"), nested(8), nested(8, '{"a":', "}")],
    ids=["4096 bytes", "4096 bytes in fewer characters", "eight with lists", "eight objects"],
)
def test_accepts_what_is_right_at_a_limit(text):
    assert parse_contract_json(text) == json.loads(text)


REFUSED = {
    "must be a string": [None, 7, b"{}", {"label": "vraag"}],
    "longer than 4,096 bytes": [padded(4097), padded(4097, "語")],
    "line 1": ["", "{", "{'a': 1}", '{"a": 1,}', "{} {}", "Sure! {}", '{"a": 01}', "\ufeff{}"],
    "occurs twice": ['{"a": 1, "a": 1}', '{"a": 1, "\\u0061": 2}', '{"a": [{"b": 1, "b": 2}]}'],
    "not a finite number": [
        f'{{"a": [{number}]}}'
        for number in ("NaN", "Infinity", "-Infinity", "1e309", "-1e309", "9" * 400)
    ],
    "lone surrogate": ['{"a": "\\ud800"}', '{"\\udc00": 1}', '{"a": ["\\ud800"]}', '{"\ud800": 1}'],
    "nested too deeply": [nested(9), nested(9, '{"a":', "}"), nested(2000)],
    "must be a JSON object": ["[]", "[{}]", '"vraag"', "1", "null", "true"],
}


@pytest.mark.parametrize(
    ("reason", "text"),
    [
        pytest.param(reason, text, id=f"{reason} {n}")
        for reason, texts in REFUSED.items()
        for n, text in enumerate(texts)
    ],
)
def test_refuses_with_the_reason(reason, text):
    with pytest.raises(ValueError, match=reason):
        parse_contract_json(text)


def depth(value):
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)


words = st.text(st.characters(codec="utf-8"), max_size=6)
scalars = st.none() | st.booleans() | st.integers() | words
scalars |= st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(words, values, max_size=3).filter(lambda value: depth(value) <= 8)


@seeded
@given(objects, st.booleans(), st.sampled_from([None, 1]))
def test_any_sound_object_survives_any_layout(value, escaped, indent):
    assert parse_contract_json(json.dumps(value, ensure_ascii=escaped, indent=indent)) == value


@seeded
@given(values, st.lists(st.booleans(), max_size=10))
def test_depth_alone_decides_for_a_wrapped_value(value, wrappers):
    for as_list in wrappers:
        value = [value] if as_list else {"k": value}
    value = {"top": value}
    if depth(value) <= 8:
        assert parse_contract_json(json.dumps(value)) == value
    else:
        with pytest.raises(ValueError, match="nested too deeply"):
            parse_contract_json(json.dumps(value))


@seeded
@given(objects, st.sampled_from(["NaN", "-Infinity", "1e400", '"\\udfff"', '{"k": 1, "k": 1}']))
def test_one_bad_value_spoils_any_object(value, poison):
    with pytest.raises(ValueError):
        parse_contract_json(
            json.dumps(value | {"the bad one": "@here@@"}).replace('"@here@@"', poison)
        )


@seeded
@given(objects, st.integers(0, 60), st.integers(0, 2), st.text('{}[]",:\\ue1-. \ud800', max_size=3))
def test_damaged_text_is_refused_or_read_as_standard_json(value, at, cut, inserted):
    text = json.dumps(value)
    text = text[:at] + inserted + text[at + cut :]
    with suppress(ValueError):  # any other exception fails the test
        parsed = parse_contract_json(text)
        assert isinstance(parsed, dict)
        assert repr(parsed) == repr(json.loads(text))
