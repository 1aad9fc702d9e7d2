"""The graders that follow a fixed rule."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalharness.graders.final_number import final_number
from evalharness.graders.lookalikes import difference, plain
from evalharness.graders.numbers import read_number
from evalharness.graders.patterns import matches_whole
from evalharness.text import parse_json, quoted, shorten

Grader = dict[str, Any]  # its type, its value, and the options that are not at their default

_AROUND_A_LABEL = " \t\r\n\"'`*\u2018\u2019\u201c\u201d"


@dataclass(frozen=True)
class Verdict:
    """Whether an output passed, and why. It is true exactly when the output passed.

    `error` is `"judge"` or `"grader"` when no verdict could be reached; `passed` is then false.
    """

    passed: bool
    reason: str
    error: str | None = None

    def __bool__(self) -> bool:
        return self.passed


def apply_rule(grader: Grader, answer: str) -> Verdict:
    if isinstance(grader["value"], list):
        verdicts = [apply_rule(grader | {"value": value}, answer) for value in grader["value"]]
        reasons = " ".join(dict.fromkeys(verdict.reason for verdict in verdicts))
        return next(filter(None, verdicts), Verdict(False, shorten(reasons, 400)))
    rule = RULES[grader["type"]]
    verdict = rule(grader, answer)
    if verdict.passed or grader["type"] not in ("substring", "exact", "regex", "label"):
        return verdict
    wanted = grader["value"]
    typed = wanted if grader["type"] == "regex" else plain(wanted), plain(answer).strip()
    try:
        close = typed != (wanted, answer) and rule(grader | {"value": typed[0]}, typed[1]).passed
    except TimeoutError:  # This second look only explains a verdict, and must not change it.
        close = False
    if close:
        return Verdict(
            False, f"{verdict.reason} The only obstacle is {difference(wanted, answer)}."
        )
    return verdict


def label_in(text: str) -> str:
    """Return a label without the letter case, quotes, bold and full stop that models add."""
    return _folded(text.lstrip(_AROUND_A_LABEL).rstrip(_AROUND_A_LABEL + ".!") or text.strip())


def _folded(text: str, keep_case: bool = False) -> str:
    # An accent may be one character or two; a reader sees no difference.
    split = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", split if keep_case else split.casefold())


def _substring(grader: Grader, answer: str) -> Verdict:
    wanted, keep_case = grader["value"], "case_sensitive" in grader
    found = _folded(wanted, keep_case) in _folded(answer, keep_case)
    verb = "Contains" if found else "Does not contain"
    return Verdict(found, f"{verb} {quoted(wanted)}{' in that letter case' * keep_case}.")


def _exact(grader: Grader, answer: str) -> Verdict:
    wanted, keep_case = grader["value"].strip(), "case_sensitive" in grader
    equal = _folded(wanted, keep_case) == _folded(answer, keep_case)
    verb = "Is" if equal else "Is not"
    return Verdict(equal, f"{verb} exactly {quoted(wanted)}{' in that letter case' * keep_case}.")


def _regex(grader: Grader, answer: str) -> Verdict:
    found = matches_whole(grader["value"], answer)
    verb = "matches" if found else "does not match"
    return Verdict(found, f"The whole output {verb} the pattern {shorten(grader['value'])}")


def _json_schema(grader: Grader, answer: str) -> Verdict:
    from evalharness.graders.schemas import first_violation

    try:
        instance = parse_json(answer)
    except ValueError as error:
        fence = " (it is wrapped in a code fence)" if answer.startswith("```") else ""
        return Verdict(False, f"JSON syntax error: {error}{fence}.")
    if violation := first_violation(grader["value"], instance):
        return Verdict(False, f"JSON schema error {violation}.")
    return Verdict(True, "Valid JSON that fits the schema.")


def _number(grader: Grader, answer: str) -> Verdict:
    if (written := final_number(answer)) is None:
        return Verdict(False, f"The output holds no number in digits; expected {grader['value']}.")
    if (found := read_number(written)) is None:
        advice = "Ask the model for a plain number with a decimal point."
        shown = shorten(written)
        return Verdict(False, f"The last number, in {shown}, has no clear value. {advice}")
    wanted, tolerance = read_number(grader["value"]), read_number(grader.get("tolerance", "0"))
    assert wanted is not None and tolerance is not None
    close = abs(found - wanted) <= tolerance
    target = f"within {grader['tolerance']} of {grader['value']}" if tolerance else grader["value"]
    return Verdict(close, f"The last number, {written}, {'is' if close else 'is not'} {target}.")


def _label(grader: Grader, answer: str) -> Verdict:
    equal = label_in(grader["value"]) == label_in(answer)
    return Verdict(equal, f"{'Is' if equal else 'Is not'} the label {quoted(grader['value'])}.")


RULES: dict[str, Callable[[Grader, str], Verdict]] = {
    "substring": _substring,
    "exact": _exact,
    "regex": _regex,
    "json_schema": _json_schema,
    "number": _number,
    "label": _label,
}
JUDGED = "llm_judge"
GRADER_TYPES = (*RULES, JUDGED)
