"""Run a model on a dataset."""

import os
from collections.abc import Mapping
from pathlib import Path

from evalharness.datasets.cases import DatasetSource, load_dataset
from evalharness.datasets.holdout import HoldoutLog
from evalharness.errors import HarnessError, check_range
from evalharness.execution import Job, Progress, carry_out
from evalharness.models import ModelFunction, as_model
from evalharness.plan import Plan, make_plan
from evalharness.reports.building import Prices, Report, Results
from evalharness.reports.comparison import ReportSource
from evalharness.reports.storage import (
    Journal,
    claim,
    differences,
    keep_earlier,
    same_file,
    write_report,
)


def run(
    dataset: DatasetSource,
    model: ModelFunction,
    *,
    split: str = "dev",
    trials: int = 1,
    baseline: ReportSource | None = None,
    judge: ModelFunction | None = None,
    concurrency: int = 1,
    timeout: float | None = None,
    save_report: str | os.PathLike[str] | None = None,
    retry_errors: bool = False,
    prices: Prices | None = None,
    judge_prices: Prices | None = None,
    on_progress: Progress | None = None,
    prompt: str | None = None,
    limit: int | None = None,
    prompt_files: Mapping[str, str] | None = None,
) -> Report:
    """Put each case of a split to `model`, `trials` times, and return the report as a dict.

    `model` and `judge` are functions from text to text, your own or from `connect`; `timeout`
    limits a call of your own. Whatever is wrong with the set-up raises `HarnessError` before the
    first call. Nothing is written without `save_report`; with it, an interrupted run resumes, and
    `retry_errors` repeats only the attempts that errored in that report. `prices` are per million
    tokens in and out. `on_progress` gets the attempts done and their total. `prompt` is a template
    in which `{{input}}` stands for a case's input. `limit` runs only the first cases.
    `prompt_files` gives the report the names of the files behind `system_prompt` and `prompt`.
    """
    check_range("timeout", timeout, 0.001, 86_400)
    tested = as_model(model, timeout)
    judging = tested if judge is model else None if judge is None else as_model(judge, timeout)
    plan = make_plan(load_dataset(dataset), tested, judging, split, trials, baseline, prompt, limit)
    job = Job(plan, concurrency, prices, judge_prices, on_progress, dict(prompt_files or {}))
    if save_report is None:
        if retry_errors:
            raise HarnessError("--retry-errors needs --save-report, naming the report to mend.")
        warnings = [] if split == "dev" else HoldoutLog(plan.dataset, None).warnings()
        return carry_out(job, {}, None, warnings)
    path = Path(save_report)
    if isinstance(baseline, str | os.PathLike) and same_file(Path(baseline), path):
        raise HarnessError("The baseline and the report are the same file. Save to another path.")
    with claim(path):
        return _run_and_save(job, path, retry_errors)


def _run_and_save(job: Job, path: Path, retry_errors: bool) -> Report:
    plan = job.plan
    log = None if plan.identity["split"] == "dev" else HoldoutLog(plan.dataset, path)
    results: Results = {}
    looks, warnings = (log.earlier_runs + 1, log.warnings()) if log else (None, [])
    if retry_errors:  # This mends a look that was counted already.
        results, looks = _saved_results(path, plan)
        warnings = log.warnings(ignoring=1) if log else []
    with Journal(path, plan.identity) as journal:
        report = carry_out(job, results | journal.results, journal, warnings)
        report["holdout_runs"] = looks
        if not retry_errors:
            report["earlier_report"] = keep_earlier(path, report, plan.identity)
        write_report(path, report)
        if log and not retry_errors:
            log.record()
    return report


def _saved_results(path: Path, plan: Plan) -> tuple[Results, int | None]:
    from evalharness.reports.saved import load_report, results_in

    saved = load_report(path, "report to retry", complete=True)
    if differing := differences(saved | {"regraded_from": None}, plan.identity):
        raise HarnessError(
            f"Cannot retry the errors of {path}: this run differs from it in {differing}. "
            "Use the same options, or run everything again without --retry-errors."
        )
    return results_in(saved), saved["holdout_runs"]
