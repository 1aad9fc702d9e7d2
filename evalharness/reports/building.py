"""Add the results of a run up to a report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from evalharness.intervals import wilson_interval

FORMAT_VERSION = 1
ERROR_KINDS = ("request", "timeout", "judge", "grader")


@dataclass(frozen=True)
class Result:
    """One attempt at one case, as a report stores it."""

    id: str
    category: str
    grader: str
    passed: bool = False
    output: str | None = None  # None when the model gave no reply
    reason: str = ""
    error: str | None = None
    finish: str | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    judge_input_tokens: int | None = None
    judge_output_tokens: int | None = None


Report = dict[str, Any]
Prices = tuple[float, float]  # per million tokens in, and out
Results = dict[tuple[int, str], Result]  # by trial and case id


def build_report(
    identity: Mapping[str, Any],
    case_ids: Sequence[str],
    results: Results,
    prices: Prices | None,
    judge_prices: Prices | None,
) -> Report:
    count = identity["trial_count"]
    trials = [[results[trial, name] for name in case_ids] for trial in range(1, count + 1)]
    everything = [result for trial in trials for result in trial]
    passes = dict.fromkeys(case_ids, 0)
    by_category: dict[str, list[Result]] = {}
    for result in everything:
        passes[result.id] += result.passed
        by_category.setdefault(result.category, []).append(result)
    overall = _rate(everything, count)
    return {
        "format_version": FORMAT_VERSION,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        **identity,
        "passed": overall["passed"],
        "total_attempts": overall["total"],
        "pass_rate": overall["pass_rate"],
        "interval": overall["interval"],
        "categories": {name: _rate(by_category[name], count) for name in sorted(by_category)},
        "errors": {kind: sum(r.error == kind for r in everything) for kind in ERROR_KINDS},
        "truncated": sum(result.finish == "truncated" for result in everything),
        "refused": sum(result.finish == "refused" for result in everything),
        "latency_s": _latency(everything),
        **_usage(everything, prices, judge_prices),
        "improved": [],
        "same": [],
        "regressed": [],
        "baseline": None,
        "holdout_runs": None,
        "earlier_report": None,
        "warnings": [],
        "case_ids": list(case_ids),
        "case_pass_rates": {name: passed / count for name, passed in passes.items()},
        "failures": [
            {"trial": number, **vars(result)}
            for number, trial in enumerate(trials, 1)
            for result in trial
            if not result.passed
        ],
        "trials": [
            {"trial": number, **_rate(trial, 1), "results": [dict(vars(r)) for r in trial]}
            for number, trial in enumerate(trials, 1)
        ],
    }


def total(counts: Sequence[int | None]) -> int | None:
    """Add token counts. If none was reported the total is unknown, which is not zero."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _rate(results: Sequence[Result], trial_count: int) -> dict[str, Any]:
    passed = sum(result.passed for result in results)
    # The case is the unit: twenty trials of eight cases are still eight questions.
    interval = wilson_interval(passed / trial_count, len(results) // trial_count)
    return {
        "passed": passed,
        "total": len(results),
        "pass_rate": passed / len(results),
        "interval": list(interval),
    }


def _latency(results: Sequence[Result]) -> dict[str, float] | None:
    seconds = sorted(result.latency_s for result in results if result.latency_s is not None)
    if not seconds:
        return None
    shares = {"median": 0.5, "p95": 0.95, "max": 1.0}
    return {name: seconds[math.ceil(share * len(seconds)) - 1] for name, share in shares.items()}


def _usage(
    results: Sequence[Result], prices: Prices | None, judge_prices: Prices | None
) -> dict[str, Any]:
    tokens = {
        "input": total([result.input_tokens for result in results]),
        "output": total([result.output_tokens for result in results]),
        "judge_input": total([result.judge_input_tokens for result in results]),
        "judge_output": total([result.judge_output_tokens for result in results]),
        "replies_without_usage": sum(
            result.output is not None and result.output_tokens is None for result in results
        ),
    }
    cost = {
        "model": _cost(tokens["input"], tokens["output"], prices),
        "judge": _cost(tokens["judge_input"], tokens["judge_output"], judge_prices),
        "prices": prices and list(prices),
        "judge_prices": judge_prices and list(judge_prices),
    }
    return {"tokens": tokens, "cost": cost if prices or judge_prices else None}


def _cost(tokens_in: int | None, tokens_out: int | None, prices: Prices | None) -> float | None:
    if prices is None or tokens_in is None or tokens_out is None:
        return None
    return (tokens_in * prices[0] + tokens_out * prices[1]) / 1e6
