"""Carry out a plan: get the replies and verdicts that are missing, and make the report."""

import os
import threading
from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass, replace
from pathlib import Path

from evalharness.attempts import ask, with_verdict
from evalharness.conversations import transcript
from evalharness.datasets.cases import Case, input_hash
from evalharness.errors import HarnessError, check_range
from evalharness.graders.rules import label_in
from evalharness.plan import Plan
from evalharness.redaction import redactor
from evalharness.reports.building import Prices, Report, Result, Results, build_report
from evalharness.reports.comparison import caveats, changes, rate_over_cases
from evalharness.reports.confusion import count_confusion
from evalharness.reports.storage import Journal
from evalharness.streaks import Streak
from evalharness.text import counted
from evalharness.threads import for_each

Progress = Callable[[int, int], None]

_HELD_A_SECRET = "A secret in this output was blanked, with the reason, which could quote from it."


@dataclass(frozen=True)
class Job:
    """A plan, with the settings that do not affect its verdicts."""

    plan: Plan
    concurrency: int
    prices: Prices | None
    judge_prices: Prices | None
    on_progress: Progress | None
    prompt_files: dict[str, str]

    def __post_init__(self) -> None:
        check_range("concurrency", self.concurrency, 1, 256, whole=True)
        for pair in (self.prices, self.judge_prices):
            if pair is not None and not (isinstance(pair, Sized) and len(pair) == 2):
                raise HarnessError("Prices come as a pair: per million tokens in, and out.")
            for price in pair or ():
                check_range("A price", price, 0, 10**9)


def carry_out(job: Job, results: Results, journal: Journal | None, warnings: list[str]) -> Report:
    plan = job.plan
    # An error's message was redacted more widely when it was raised.
    secrets = [secret for m in (plan.model, plan.judge) if m for secret in m.secrets]
    redact = redactor(secrets, for_outputs=True)
    advice = _attempt_all(job, results, journal, redact)
    report = build_report(plan.identity, [*plan.case_hashes], results, job.prices, job.judge_prices)
    if unsure := sum(result.finish == "unknown" for result in results.values()):
        advice.append(
            f"In {counted(unsure, 'attempt')} the server did not say why the reply ended, so it "
            "may have been cut off."
        )
    rates = report["case_pass_rates"]
    report |= {
        "warnings": plan.warnings() + warnings + advice,
        "partial": plan.identity["limit"] is not None,
        "confusion": count_confusion(_labels(plan, results)),
        "dataset_file": journal and _seen_from(journal.report_path, plan.dataset.path),
        "prompt_files": job.prompt_files,
        "case_hashes": plan.case_hashes,
        "input_hashes": {case.id: input_hash(case.input) for case in plan.cases},
        "failed_inputs": {c.id: redact(transcript(c.input)) for c in plan.cases if rates[c.id] < 1},
    }
    if plan.baseline is not None:
        report |= changes(plan.baseline, report)
        report["baseline"] = rate_over_cases(plan.baseline)
        report["warnings"] += caveats(plan.baseline, report)
    return report


def _attempt_all(
    job: Job, results: Results, journal: Journal | None, redact: Callable[[str], str]
) -> list[str]:
    """Fill in every result that is missing or errored, asking only for replies not yet had.

    Returns advice, if no request succeeded.
    """
    plan, on_progress = job.plan, job.on_progress
    trials = range(1, plan.identity["trial_count"] + 1)
    everything = [(trial, case) for trial in trials for case in plan.cases]
    settled = {key for key, result in results.items() if result.error is None}
    waiting = [(trial, case) for trial, case in everything if (trial, case.id) not in settled]
    done = len(everything) - len(waiting)
    lock = threading.Lock()
    answered = any(result.output is not None for result in results.values())
    judged = any(result.judge_output_tokens is not None for result in results.values())
    tested = plan.model and Streak(plan.model, answered, resumable=bool(journal))
    judge = plan.judge and Streak(plan.judge, judged, resumable=bool(journal))

    def keep(trial: int, result: Result) -> None:
        output, reason = result.output and redact(result.output), redact(result.reason)
        if output != result.output and result.error is None:
            reason = _HELD_A_SECRET
        if (output, reason) != (result.output, result.reason):
            result = replace(result, output=output, reason=reason)
        results[trial, result.id] = result
        if journal:
            journal.add(trial, result)

    def attempt(task: tuple[int, Case]) -> None:
        nonlocal done
        trial, case = task
        result = results.get((trial, case.id))
        if tested and (result is None or result.output is None):
            result = ask(case, tested.model, plan.template)
            if result.error == "judge":  # The reply is paid for, whatever happens to the judge.
                keep(trial, result)
        assert result is not None
        if judge or not case.needs_judge:  # Otherwise a saved judge error has to stand.
            keep(trial, with_verdict(case, result, judge.model if judge else None))
        if on_progress:
            with lock:
                done += 1
                on_progress(done, len(everything))

    if on_progress:
        on_progress(done, len(everything))
    for_each(waiting, attempt, job.concurrency)
    return [redact(line) for streak in (tested, judge) if streak for line in streak.warnings()]


def _labels(plan: Plan, results: Results) -> Iterator[tuple[str, str | None]]:
    """Yield the expected label and the one given, as the dataset spells them."""
    expected = {
        case.id: grader["value"]
        for case in plan.dataset.cases
        for grader in case.graders
        if grader["type"] == "label" and "negate" not in grader
    }
    spelling = {label_in(label): label for label in sorted(set(expected.values()))}
    for result in results.values():
        if result.id in expected:
            whole = result.output and result.finish not in ("truncated", "tool_call")
            given = spelling.get(label_in(result.output or "")) if whole else None
            yield spelling[label_in(expected[result.id])], given


def _seen_from(report_path: Path, dataset_path: Path | None) -> str | None:
    """A relative path still holds when the project moves, and shows no home folder."""
    if dataset_path is None:
        return None
    try:
        return Path(os.path.relpath(dataset_path, report_path.resolve().parent)).as_posix()
    except ValueError:  # another drive
        return None
