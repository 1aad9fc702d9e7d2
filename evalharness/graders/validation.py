"""What a grader may say in a dataset."""

import json
from collections.abc import Mapping
from typing import Any

from evalharness.graders.numbers import read_number
from evalharness.graders.patterns import compiled
from evalharness.graders.rules import GRADER_TYPES, Grader
from evalharness.text import parse_json, quoted, shorten

OPTIONS = {
    "negate": GRADER_TYPES,
    "case_sensitive": ("substring", "exact"),
    "tolerance": ("number",),
}
_WITH_ALTERNATIVES = ("substring", "exact", "regex", "number")
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def checked_graders(
    raw: Any, problems: dict[str, str], ignored: list[str]
) -> Grader | list[Grader]:
    """Return one grader or several. Faults go to `problems` by field, unused keys to `ignored`."""
    if not (isinstance(raw, list | tuple) and raw):
        return _checked(raw, "grader", problems, ignored)
    graders = [_checked(each, f"grader {n}", problems, ignored) for n, each in enumerate(raw, 1)]
    if sum(each.get("type") == "label" and "negate" not in each for each in graders) > 1:
        problems["grader"] = "has more than one label, and all graders of a case must pass"
    return graders if len(graders) > 1 else graders[0]


def _checked(raw: Any, field: str, problems: dict[str, str], ignored: list[str]) -> Grader:
    if not isinstance(raw, Mapping):
        problems[field] = 'must be an object such as {"type": "exact", "value": "42"}'
        return {}
    if (kind := raw.get("type")) not in GRADER_TYPES:
        problems[f"{field}.type"] = f"must be one of {', '.join(GRADER_TYPES)}, not {kind!r}"
        return {}
    grader = {"type": kind}
    try:
        grader["value"] = checked_value(kind, raw.get("value"))
    except ValueError as error:
        problems[f"{field}.value"] = str(error)
    # An option at its default is left out, so that spelling it out does not change the hash.
    for key, value in raw.items():
        if key in ("type", "value") or value is None:
            continue
        if kind not in OPTIONS.get(key, ()):
            ignored.append(f"The key {key!r} means nothing to the grader {kind}")
        elif key == "tolerance":
            if (tolerance := read_number(str(value))) is None or tolerance < 0 or "%" in str(value):
                problems[f"{field}.{key}"] = f"must be a plain number, 0 or more, not {value!r}"
            elif tolerance:
                grader[key] = str(value).strip()
        elif (switch := _SWITCHES.get(str(value).lower())) is None:
            ignored.append(f"The grader's key {key!r} is neither true nor false")
        elif switch:
            grader[key] = True
    return grader


def checked_value(grader_type: str, value: Any) -> Any:
    """Return the value as the grader uses it, or raise `ValueError` with what is wrong."""
    if value is None:
        raise ValueError("is missing")
    if grader_type == "json_schema":
        return checked_schema(value)
    if isinstance(value, list) and value:
        if grader_type not in _WITH_ALTERNATIVES or any(isinstance(each, list) for each in value):
            raise ValueError(f"can be a list of answers only for {', '.join(_WITH_ALTERNATIVES)}")
        accepted = [checked_value(grader_type, each) for each in value]
        return accepted if len(accepted) > 1 else accepted[0]
    if grader_type in ("number", "label") and type(value) in (int, float, str):
        value = str(value).strip()  # As text, it has the same hash in JSON and in CSV.
    if not isinstance(value, str):
        raise ValueError(f"must be text in quotes, not {shorten(repr(value))}")
    if not value.strip():
        raise ValueError("is blank")
    if grader_type == "regex":
        compiled(value)
    if grader_type == "number" and read_number(value) is None:
        raise ValueError(f"must be one number, such as 18, -2.5 or 1,000, not {quoted(value)}")
    return value


def checked_schema(value: Any) -> dict[str, Any]:
    """Return a copy of a JSON Schema that is given as an object or, as in CSV, as its text."""
    from evalharness.graders.schemas import check_schema

    try:
        schema = parse_json(value if isinstance(value, str) else json.dumps(value))
    except (TypeError, ValueError) as error:
        raise ValueError(f"is not valid JSON: {error}") from error
    if not isinstance(schema, dict):
        raise ValueError("must be a JSON Schema, written as an object")
    check_schema(schema)
    return schema
