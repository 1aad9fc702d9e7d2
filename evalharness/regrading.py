"""Grade the outputs of a saved report again, under the graders that its dataset has now."""

import os
from pathlib import Path

from evalharness.attempts import ungraded
from evalharness.datasets.cases import (
    Case,
    Dataset,
    DatasetSource,
    case_hashes,
    input_hash,
    load_dataset,
)
from evalharness.errors import HarnessError
from evalharness.execution import Job, Progress, carry_out
from evalharness.models import Model, ModelFunction, as_model
from evalharness.plan import Plan, describe, require_judge
from evalharness.redaction import REDACTED
from evalharness.reports.building import Prices, Report, Results
from evalharness.reports.comparison import ReportSource
from evalharness.reports.storage import Journal, claim, keep_earlier, same_file, write_report
from evalharness.text import content_hash, some_of

_OF_THE_RUN = (
    "split", "provider", "model", "prompt_hash", "template_hash", "settings", "trial_count",
)  # fmt: skip


def regrade(
    report: ReportSource,
    dataset: DatasetSource = None,
    *,
    old_dataset: DatasetSource = None,
    judge: ModelFunction | None = None,
    concurrency: int = 1,
    save_report: str | os.PathLike[str] | None = None,
    judge_prices: Prices | None = None,
    on_progress: Progress | None = None,
) -> Report:
    """Return a new report on the outputs in `report`, with the old verdicts as its baseline.

    The model is not called. `dataset` is by default the file that a saved report names. A case
    whose input changed raises `HarnessError`; for a report without `input_hashes`, `old_dataset`
    shows what the inputs were. Without a `judge`, unchanged cases keep their judge's verdict.
    """
    from evalharness.reports.saved import load_report, results_in

    saved = load_report(report, "report", complete=True)
    file = Path(report) if isinstance(report, str | os.PathLike) else None
    path = None if save_report is None else Path(save_report)
    if file and path and same_file(file, path):
        raise HarnessError("Save the new report under another name; the old one is its baseline.")
    loaded = load_dataset(_dataset_of(saved, file) if dataset is None else dataset)
    plan, settled = _plan(saved, loaded, old_dataset, as_model(judge) if judge else None)
    earlier = results_in(saved)
    results: Results = {}
    for case in plan.cases:
        for trial in range(1, saved["trial_count"] + 1):
            if (old := earlier.get((trial, case.id))) is None:
                raise HarnessError(f"The report is damaged: it lacks trial {trial} of {case.id}.")
            results[trial, case.id] = old if case.id in settled else ungraded(case, old)
    cost = saved["cost"] or {}
    judge_prices = judge_prices or (None if plan.judge else cost.get("judge_prices"))
    files = saved.get("prompt_files", {})
    job = Job(plan, concurrency, cost.get("prices"), judge_prices, on_progress, files)
    notes = {"holdout_runs": saved["holdout_runs"]}
    warnings = _warnings(saved, plan, results)
    if path is None:
        return carry_out(job, results, None, warnings) | notes
    with claim(path), Journal(path, plan.identity) as journal:
        regraded = carry_out(job, results | journal.results, journal, warnings) | notes
        regraded["earlier_report"] = keep_earlier(path, regraded, plan.identity)
        write_report(path, regraded)
    return regraded


def _dataset_of(saved: Report, file: Path | None) -> Path:
    if file is None or not saved.get("dataset_file"):
        raise HarnessError("This report does not name its dataset. Give it with --dataset.")
    if not (path := file.resolve().parent / str(saved["dataset_file"])).is_file():
        raise HarnessError(f"The report's dataset is no longer at {path}. Give it with --dataset.")
    return path


def _plan(
    saved: Report, dataset: Dataset, old_dataset: DatasetSource, judge: Model | None
) -> tuple[Plan, set[str]]:
    """Return the plan, and the ids of the judged cases whose verdicts stand."""
    were_run = set(saved["case_ids"])
    cases = [case for case in dataset.cases if saved["split"] in (case.split, "all")]
    whole = len(cases)
    if saved.get("partial"):
        cases = [case for case in cases if case.id in were_run]
    if not cases:
        raise HarnessError("The dataset has none of the report's cases.")
    hashes = case_hashes(dataset)
    unchanged = {
        name for name, old in saved.get("case_hashes", {}).items() if hashes.get(name) == old
    }
    _check_inputs(saved, [case for case in cases if case.id not in unchanged], old_dataset)
    settled = set() if judge else {c.id for c in cases if c.needs_judge and c.id in unchanged}
    settled -= {failure["id"] for failure in saved["failures"] if failure["error"] == "grader"}
    judge = require_judge([case for case in cases if case.id not in settled], judge)
    identity = {
        "dataset_version": dataset.version,
        "dataset_hash": content_hash(hashes),
        **{key: saved.get(key) for key in _OF_THE_RUN},
        "judge": describe(judge) if judge else saved["judge"] if settled else None,
        "limit": len(cases) if len(cases) < whole else None,
        "regraded_from": content_hash(saved["trials"])[:16],
    }
    rates = {case.id: saved["case_pass_rates"][case.id] for case in cases}
    hashes = {case.id: hashes[case.id] for case in cases}
    baseline = {"case_pass_rates": rates}
    return Plan(dataset, cases, None, None, judge, identity, hashes, baseline), settled


def _check_inputs(saved: Report, edited: list[Case], old_dataset: DatasetSource) -> None:
    """An output says nothing about an input other than the one that it answered."""
    known = {
        n: input_hash(text) for n, text in saved["failed_inputs"].items() if REDACTED not in text
    }
    if old_dataset is not None:
        old = load_dataset(old_dataset)
        as_run = case_hashes(old).items() & saved.get("case_hashes", {}).items()
        names = {name for name, _ in as_run}
        known |= {case.id: input_hash(case.input) for case in old.cases if case.id in names}
    known |= saved.get("input_hashes", {})
    were_run = saved["case_pass_rates"]
    if new := [case.id for case in edited if case.id not in were_run]:
        raise HarnessError(
            f"The report has no output for these cases, which are new or have another id or "
            f"input: {some_of(new)}. They need a new run."
        )
    if changed := [c.id for c in edited if c.id in known and known[c.id] != input_hash(c.input)]:
        raise HarnessError(
            f"The input of these cases changed, so the saved outputs do not answer them: "
            f"{some_of(changed)}. Put the inputs back, or make a new run."
        )
    if unknown := [case.id for case in edited if case.id not in known]:
        raise HarnessError(
            f"The report does not record the inputs of these edited cases: {some_of(unknown)}. "
            "To show that they stayed the same, give the dataset as it was run with --old-dataset."
        )


def _warnings(saved: Report, plan: Plan, results: Results) -> list[str]:
    found = [
        f"These are the outputs of the report of {saved['date']}, graded again. The baseline is "
        "that report, so every change comes from the grading."
    ]
    if gone := [name for name in saved["case_ids"] if name not in plan.case_hashes]:
        found.append(f"These cases are no longer in this split, and are left out: {some_of(gone)}.")
    if blanked := sorted({r.id for r in results.values() if REDACTED in (r.output or "")}):
        found.append(f"A secret was blanked in these outputs before grading: {some_of(blanked)}.")
    if saved["split"] != "dev":
        found.append(
            "Graders that were tuned on holdout outputs no longer give an independent test."
        )
    return found
