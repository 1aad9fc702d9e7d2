"""Make a dataset of a sheet with inputs and expected values."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evalharness.conversations import Input, conversation_problem, transcript
from evalharness.datasets import promptfoo
from evalharness.datasets.cases import Dataset, case_hashes, gist, load_dataset
from evalharness.datasets.records import column_key
from evalharness.datasets.sheets import pick, read_sheet
from evalharness.datasets.splitting import assign_splits
from evalharness.errors import DatasetError, Fault, HarnessError, check_range, grouped
from evalharness.graders.numbers import EITHER_WAY, read_number
from evalharness.graders.patterns import TIME_LIMIT, compiled
from evalharness.graders.rules import GRADER_TYPES, JUDGED, Grader
from evalharness.graders.validation import checked_value
from evalharness.text import content_hash, counted, quoted, shorten, some_of

_DECIMAL_COMMA = re.compile(r"\D*(?:\d{1,3}(?:\.\d{3})+|[\d\s]+)(?:,\d+)?\D*")
# openai/evals writes its examples as system messages with these names.
_EXAMPLE_ROLES = {"example_user": "user", "example_assistant": "assistant"}


@dataclass(frozen=True)
class Recipe:
    """The options of `evalharness import`. The first five name columns."""

    inputs: list[str]
    expected: str
    category: str | None
    source: str | None
    id: str | None
    grader: str | None
    extract: str | None
    tolerance: float | None
    decimal: str | None
    holdout: float
    seed: int
    version: str | None
    skip_bad_rows: bool


def import_dataset(path: Path, recipe: Recipe) -> tuple[Dataset, list[str]]:
    """Return the dataset, and the columns that were not used."""
    _check(recipe)
    named = (*recipe.inputs, recipe.category, recipe.source, recipe.id)
    names = [name for name in named if name is not None]
    sheet = read_sheet(path, [*names, recipe.expected])
    assertions = _assertion_columns(sheet.header, recipe.expected)
    if not recipe.grader and (recipe.extract or not assertions):
        raise HarnessError(f"Give --grader, as one of {', '.join(GRADER_TYPES)}.")
    picked, unused = pick(sheet, [*names, *(assertions or [recipe.expected])])
    faults = list(sheet.faults)
    rows = [
        (place, _case(place, row, whole if assertions else None, recipe, faults))
        for (place, row), (_, whole) in zip(picked, sheet.rows, strict=True)
    ]
    cases = {place: case for place, case in rows if case}
    if faults and not (recipe.skip_bad_rows and cases):
        advice = "Nothing was written. Mend these rows, or leave them out with --skip-bad-rows."
        raise DatasetError(faults, advice if cases else "No row can be used. Check the options.")
    if not cases:
        raise HarnessError(f"{path} has no rows to import.")
    warnings = [*sheet.warnings, *(f"Left out: {line}" for line in grouped(faults))]
    warnings += _repeats(cases)
    dataset = _assembled(cases, recipe)
    return replace(dataset, warnings=(*warnings, *dataset.warnings)), unused


def _assertion_columns(header: list[str], expected: str) -> list[str]:
    """All of promptfoo's `__expected`, `__expected1` and so on, if `--expected` means one."""
    meant = expected not in header or promptfoo.is_assertion_column(expected)
    if meant and re.fullmatch(r"expected\d*", column_key(expected)):
        return list(filter(promptfoo.is_assertion_column, header))
    return []


def _check(recipe: Recipe) -> None:
    if recipe.grader not in (None, *GRADER_TYPES):
        raise HarnessError(
            f"--grader must be one of {', '.join(GRADER_TYPES)}, not {recipe.grader!r}."
        )
    if recipe.grader != "number" and (recipe.tolerance is not None or recipe.decimal):
        raise HarnessError("--tolerance and --decimal only work with --grader number.")
    if recipe.decimal not in (None, "point", "comma"):
        raise HarnessError(f"--decimal must be point or comma, not {recipe.decimal!r}.")
    if not 0 < recipe.holdout < 1:
        raise HarnessError("--holdout must be a share between 0 and 1, such as 0.2.")
    check_range("--tolerance", recipe.tolerance, 0, 10**15)
    try:
        if recipe.extract is not None and compiled(recipe.extract).groups != 1:
            raise ValueError("it needs one pair of brackets around the value, as in '#### (.+)'")
    except ValueError as error:
        raise HarnessError(f"--extract cannot be used: {error}.") from error


def _case(
    place: str,
    row: dict[str, Any],
    promptfoo_row: dict[str, Any] | None,
    recipe: Recipe,
    faults: list[Fault],
) -> dict[str, Any] | None:
    """Return the case, still without its split, or add what is wrong with the row to `faults`."""
    before = len(faults)

    def noting_faults(column: str, read: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return read(*arguments) or ""
        except ValueError as error:
            faults.append(Fault(place, column, str(error)))
            return ""

    def cell(column: str | None, required: bool = False) -> Any:
        return noting_faults(column, _text, row[column], required) if column else ""

    if len(columns := recipe.inputs) == 1:
        asked = noting_faults(columns[0], _input, row[columns[0]])
    else:
        asked = "\n\n".join(f"{column}: {cell(column, required=True)}" for column in columns)
    case: dict[str, Any] = {
        "id": cell(recipe.id, required=True),
        "category": cell(recipe.category) or "general",
        "input": asked,
        "source": cell(recipe.source),
    }
    if promptfoo_row is None:
        checks = [noting_faults(recipe.expected, _plain_check, row[recipe.expected], recipe)]
    else:
        cells = {title.strip(): str(value or "").strip() for title, value in promptfoo_row.items()}
        checks = []
        for title, text in sorted(cells.items()):
            noting_faults(title, promptfoo.check_column, title, text)
            if text and promptfoo.is_assertion_column(title):
                checks.append(noting_faults(title, _assertion_check, text, cells, recipe))
        if not checks:
            faults.append(Fault(place, recipe.expected, "is blank"))
    if len(faults) > before:
        return None
    graders = [grader for _, some in checks for grader in some]
    # A judge sees every criterion, and must not weigh those that a rule has settled.
    judged = any(grader["type"] == JUDGED for grader in graders)
    criteria = ["Agrees with the rubric."] if judged else [criterion for criterion, _ in checks]
    return case | {"success_criteria": criteria, "grader": graders}


def _input(value: Any) -> Input:
    if not (isinstance(value, list) and any(isinstance(each, dict) for each in value)):
        return _text(value, required=True)
    messages: list[Any] = [
        {"role": _EXAMPLE_ROLES[each["name"]], "content": each.get("content")}
        if isinstance(each, dict) and str(each.get("name")) in _EXAMPLE_ROLES
        else each
        for each in value
    ]
    if problem := conversation_problem(messages):
        raise ValueError(problem)
    return messages


def _plain_check(value: Any, recipe: Recipe) -> tuple[str, list[Grader]]:
    """Return the criterion and the grader for an expected value, or a list of accepted ones."""
    assert recipe.grader
    accepted = [_expected(v, recipe) for v in (value if value and type(value) is list else [value])]
    expected = " or ".join(accepted)
    wanted: Any = accepted if len(accepted) > 1 else expected
    if recipe.grader == JUDGED:
        wanted = f"This is what is expected: {expected}"
    grader = {"type": recipe.grader, "value": checked_value(recipe.grader, wanted)}
    criterion = f"Passes the grader {recipe.grader} with {shorten(expected)}"
    return criterion, [grader | {"tolerance": recipe.tolerance}]


def _assertion_check(cell: str, row: dict[str, str], recipe: Recipe) -> tuple[str, list[Grader]]:
    cell = promptfoo.filled_in(cell, row)
    graders = promptfoo.translated(cell)
    if graders is None and recipe.grader:
        return _plain_check(cell, recipe)
    return f"Passes {shorten(cell)}", graders or promptfoo.translated(f"equals:{cell}") or []


def _text(value: Any, required: bool) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, list | dict):
        raise ValueError(f"must be one text or number, not {shorten(json.dumps(value), 40)}")
    text = "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value)
    if required and not text:
        raise ValueError("is missing" if value is None else "is blank")
    return text


def _expected(value: Any, recipe: Recipe) -> str:
    decimal = recipe.decimal
    if recipe.grader == "json_schema" and isinstance(value, dict):
        return json.dumps(value)
    text = _text(value, required=True)
    if recipe.extract:
        try:
            found = compiled(recipe.extract).findall(text, timeout=TIME_LIMIT)
        except TimeoutError:
            raise ValueError("takes --extract too long; simplify the pattern") from None
        if not found:
            raise ValueError(f"holds nothing that matches --extract {recipe.extract!r}")
        text = found[-1].strip()
    if recipe.grader != "number" or not isinstance(value, str):
        return text
    if decimal is None and EITHER_WAY.fullmatch(text):
        raise ValueError(f"{quoted(text)} can be read in two ways; give --decimal point or comma")
    if decimal == "comma":
        if not _DECIMAL_COMMA.fullmatch(text):
            raise ValueError(f"{quoted(text)} is not a number with a decimal comma")
        text = text.replace(".", "").replace(",", ".")
    if read_number(text) is None:
        advice = "pick it out with --extract, as in --extract '#### (.+)'"
        if decimal != "comma" and read_number(text.replace(".", "").replace(",", ".")) is not None:
            advice = "for a decimal comma, give --decimal comma"
        raise ValueError(f"{quoted(text, 40)} is not one number; {advice}")
    return text


def _repeats(cases: dict[str, dict[str, Any]]) -> Iterator[str]:
    first: dict[str, str] = {}
    same: list[str] = []
    conflicting: list[str] = []
    for place, case in cases.items():
        if (earlier := first.setdefault(gist(transcript(case["input"])), place)) != place:
            agrees = case["grader"] == cases[earlier]["grader"]
            (same if agrees else conflicting).append(f"{place} (as {earlier})")
    for places, how in ((same, "the same"), (conflicting, "another")):
        if places:
            yield (
                f"An earlier input returns with {how} expected value in "
                f"{counted(len(places), 'row')}, kept in the same split: {some_of(places, 5)}."
            )


def _assembled(cases: dict[str, dict[str, Any]], recipe: Recipe) -> Dataset:
    # A group is named after the first of its ties in the alphabet, which is a source if it has one.
    ties = [
        [
            f"text {gist(transcript(case['input']))}",
            *([f"source {gist(case['source'])}"] if case["source"] else []),
        ]
        for case in cases.values()
    ]
    splits = assign_splits(ties, recipe.holdout, recipe.seed)
    seen: Counter[str] = Counter()
    for case, split in zip(cases.values(), splits, strict=True):
        name = content_hash(case["input"])[:10]
        seen[name] += 1
        case["id"] = case["id"] or (name if seen[name] == 1 else f"{name}-{seen[name]}")
        case["split"], case["source"] = split, case["source"] or "imported"
    dataset = load_dataset({"dataset_version": recipe.version or "new", "cases": [*cases.values()]})
    return replace(dataset, version=dataset.version if recipe.version else _version(dataset))


def _version(dataset: Dataset) -> str:
    """It follows from the content, so it changes exactly when a case does."""
    return f"v-{content_hash(case_hashes(dataset))[:8]}"
