"""Translate the assertions in a row of promptfoo's CSV. Every fault is a `ValueError`."""

import csv
import re
from collections.abc import Mapping
from typing import Any

from evalharness.graders.rules import JUDGED, Grader
from evalharness.graders.validation import checked_value

# To promptfoo, a cell that starts with none of its names is the expected text. It keeps adding
# names with a hyphen, so any of those counts before a colon.
_ASSERTION = re.compile(
    r"""(?P<negate>not-)?
    (?P<name> i?contains (?:-[a-z]+)? | is-(?:json|html|refusal|sql|xml|valid-[a-z-]+) | equals
      | regex | bleu | classifier | cost | factuality | gleu | guardrails | javascript | latency
      | levenshtein | meteor | moderation | perplexity | pi | python | ruby | similar | webhook
      | (?: answer|context|conversation )-[a-z]+ | perplexity-score
      | (?: grade | fn | eval | file | trajectory | [a-z]+(?:-[a-z][a-z\d]*)+ ) (?=[:(]) )
    (?: \( [\d.]+ \) )? (?: : (?P<value>.*) )?""",
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_CHANGE_THE_TEST = ("__prefix", "__suffix", "__threshold", "__provideroutput")


def is_assertion_column(title: str) -> bool:
    return title.strip().lower().startswith("__expected")


def check_column(title: str, cell: str) -> None:
    if title.lower() in _CHANGE_THE_TEST and cell:
        raise ValueError("changes the test in a way that cannot be imported")
    if cell.startswith("file://") and not title.startswith("__"):
        raise ValueError("names a file; put its text in the cell")


def filled_in(cell: str, row: Mapping[str, str]) -> str:
    if re.search(r"\{[{%]", _VARIABLE.sub(lambda found: "" if found[1] in row else "{{", cell)):
        raise ValueError("holds a template, of which only {{COLUMN}} can be imported")
    return _VARIABLE.sub(lambda found: row[found[1]], cell)


def translated(cell: str) -> list[Grader] | None:
    """Return the graders that must all pass, or `None` if the cell is plain text."""
    if not (found := _ASSERTION.fullmatch(cell)):
        return None
    name, value = found["name"], (found["value"] or "").strip()
    if value.startswith("file://"):
        raise ValueError("names a file; put its text in the cell")
    graders = _graders(name, value)
    if not graders or (found["negate"] and len(graders) > 1):
        raise ValueError(f"no grader matches promptfoo's assertion {found['negate'] or ''}{name}")
    return [
        grader
        | {"value": checked_value(grader["type"], grader["value"]), "negate": bool(found["negate"])}
        for grader in graders
    ]


def _graders(name: str, value: str) -> list[Grader]:
    if contains := re.fullmatch("(i)?contains(-any|-all)?", name):
        listed = [part.strip() for part in _parts(value)] if contains[2] else [value]
        values: list[Any] = listed if contains[2] == "-all" and listed else [listed or ""]
        return [
            {"type": "substring", "value": v, "case_sensitive": not contains[1]} for v in values
        ]
    match name:
        case "equals":
            return [{"type": "exact", "value": value, "case_sensitive": True}]
        case "starts-with":
            return [{"type": "regex", "value": value and f"(?s){re.escape(value)}.*"}]
        case "regex":  # There it may match anywhere, and \w and \d are ASCII.
            pattern = checked_value("regex", value)
            return [{"type": "regex", "value": f"(?a)(?s:.*?)(?:{pattern})(?s:.*)"}]
        case "is-json":
            return [{"type": "json_schema", "value": value or {}}]
        case "llm-rubric" | "grade":
            return [{"type": JUDGED, "value": value}]
    return []


def _parts(listed: str) -> list[str]:
    cells = next(csv.reader([listed.replace("\n", " ")], skipinitialspace=True), [])
    return [cell for cell in cells if cell.strip()]
