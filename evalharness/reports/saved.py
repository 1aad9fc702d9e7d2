"""Read reports back, trusting nothing in them."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from evalharness.errors import HarnessError
from evalharness.reports.building import FORMAT_VERSION, Report, Result, Results
from evalharness.text import read_text, some_of

Rate = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, strict=True)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class _Rated(BaseModel):
    pass_rate: Rate = 0


class _Comparable(_Rated):
    """The least that a baseline must hold, and the form of what else is read from it."""

    dataset_version: str
    split: Literal["dev", "holdout", "all"]
    case_ids: list[str] = Field(min_length=1)
    case_pass_rates: dict[str, Rate]
    dataset_hash: str | None = None
    case_hashes: dict[str, str] = {}
    errors: dict[str, Count] = {}
    categories: Mapping[str, _Rated] = {}
    trials: list[_Rated] = []


class _Estimate(BaseModel):
    pass_rate: Rate
    interval: tuple[Rate, Rate]


class _Tally(_Estimate):
    passed: Count
    total: Count


class _Trial(_Tally):
    trial: Count
    results: list[Result]


class _Failure(BaseModel):
    trial: Count
    id: str
    category: str
    output: str | None
    reason: str
    error: str | None


class _Label(BaseModel):
    predicted: dict[str, Count]
    other: Count
    precision: Rate | None
    recall: Rate | None


class _Complete(_Estimate):
    """What `report`, `regrade` and `--retry-errors` need beyond that."""

    date: str
    provider: str
    model: str
    prompt_hash: str | None
    settings: dict[str, Any]
    judge: dict[str, Any] | None
    trial_count: Annotated[int, Field(ge=1, strict=True)]
    passed: Count
    total_attempts: Count
    categories: dict[str, _Tally]
    trials: list[_Trial]
    failures: list[_Failure]
    failed_inputs: dict[str, str]
    errors: dict[str, Count]
    truncated: Count
    refused: Count
    latency_s: dict[str, Number] | None
    tokens: dict[str, Count | None]
    cost: dict[str, Number | list[Number] | None] | None
    baseline: _Estimate | None
    improved: list[str]
    same: list[str]
    regressed: list[str]
    holdout_runs: Count | None
    warnings: list[str]
    input_hashes: dict[str, str] = {}
    prompt_files: dict[str, str] = {}
    confusion: dict[str, _Label] | None = None


def load_report(
    source: Mapping[str, Any] | str | os.PathLike[str], what: str, complete: bool = False
) -> Report:
    """Return a checked report from a file or a dict. `what` names it in messages."""
    report: Any = source
    if isinstance(source, str | os.PathLike):
        text, what = read_text(Path(source), what), f"{what} {source}"
        try:
            report = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise HarnessError(f"The {what} is not valid JSON: {error}.") from error
    if not isinstance(report, Mapping) or "case_pass_rates" not in report:
        raise HarnessError(f"The {what} is not the report of a run: it has no case_pass_rates.")
    if report.get("format_version", FORMAT_VERSION) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise HarnessError(
            f"The {what} has format version {report['format_version']!r}, and this evalharness "
            f"reads version {FORMAT_VERSION}. Upgrade evalharness."
        )
    if type(report.get("dataset_version")) is int:
        report = {**report, "dataset_version": str(report["dataset_version"])}
    for shape in (_Comparable, _Complete) if complete else (_Comparable,):
        try:
            shape.model_validate(dict(report))
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, e['loc']))} ({e['msg']})" for e in error.errors()]
            raise HarnessError(f"The {what} cannot be used: {some_of(faults, 5)}.") from error
    if sorted(report["case_ids"]) != sorted(report["case_pass_rates"]):
        raise HarnessError(f"The {what} must have exactly one pass rate for each of its case ids.")
    return dict(report)


def load_with_outputs(path: Path) -> Report:
    """A baseline may hold rates only; if it has outputs, they are checked too."""
    report = load_report(path, "report")
    has_outputs = "failed_inputs" in report or any("results" in t for t in report.get("trials", ()))
    return load_report(report, f"report {path}", complete=True) if has_outputs else report


def results_in(report: Report) -> Results:
    trials = [_Trial.model_validate(trial) for trial in report["trials"]]
    return {(trial.trial, result.id): result for trial in trials for result in trial.results}
