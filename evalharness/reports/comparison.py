"""Set a run beside its baseline, case by case."""

import os
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from evalharness.errors import HarnessError
from evalharness.intervals import wilson_interval
from evalharness.reports.setups import side_by_side
from evalharness.text import counted, some_of

ReportSource = Mapping[str, Any] | str | os.PathLike[str]

# Below these, a bootstrap interval is far too narrow: it can only redraw the few cases it has.
_FEWEST_CASES = 20
_FEWEST_CHANGES = 6
_RESAMPLES = 9999
_ROUNDING = 1e-9
_PARTIAL = "These are partial runs, which say nothing about the other cases."


def compare(baseline: ReportSource, report: ReportSource) -> dict[str, Any]:
    """Compare two reports of the same cases, each given as a dict or as a file.

    Returns the ids that `improved`, stayed the `same` and `regressed`; the pass rates `before`
    and `after`; their `difference`, with the 95% `interval` of a paired bootstrap over cases; a
    `conclusion` (`better`, `worse`, `unclear` or `too few cases`); and that as an `explanation`.
    `differs_in` names what sets the two runs apart, such as the model or a setting.
    """
    from evalharness.reports.saved import load_report

    old, new = load_report(baseline, "baseline"), load_report(report, "report")
    check_comparable(old, new)
    lists = changes(old, new)
    # Sorted, so that the order of the cases in a file cannot move the interval.
    differences = sorted(
        rate - old["case_pass_rates"][name] for name, rate in new["case_pass_rates"].items()
    )
    interval = _bootstrap(differences)
    changed = len(differences) - len(lists["same"])
    conclusion, explanation = _conclude(len(differences), changed, interval)
    return {
        **lists,
        "before": rate_over_cases(old),
        "after": rate_over_cases(new),
        "difference": fmean(differences),
        "interval": interval,
        "conclusion": conclusion,
        "explanation": explanation,
        "differs_in": [row.label.lower() for row in side_by_side(old, new) if row.differs],
        "warnings": caveats(old, new) + ([_PARTIAL] if new.get("limit") else []),
    }


def check_comparable(baseline: Mapping[str, Any], report: Mapping[str, Any]) -> None:
    for key in ("dataset_version", "split"):
        if baseline[key] != report[key]:
            raise HarnessError(
                f"The baseline's {key} is {baseline[key]!r}, but this run's is {report[key]!r}. "
                "Rates can only be compared on the same cases; make a new baseline."
            )
    advice = "Give the dataset a new dataset_version, and make a new baseline."
    old, new = set(baseline["case_ids"]), set(report["case_ids"])
    if old != new and (baseline.get("limit") or report.get("limit")):
        raise HarnessError(
            f"The baseline has {counted(len(old), 'case')} and this run {len(new):,}, because "
            "--limit makes a run partial. Give both runs the same --limit, or none."
        )
    if old != new:
        sides = (("only in the baseline", old - new), ("only in this run", new - old))
        listed = "; ".join(f"{side}: {some_of(sorted(ids))}" for side, ids in sides if ids)
        raise HarnessError(f"The baseline has other case ids ({listed}). {advice}")
    hashes = (baseline.get("dataset_hash"), report.get("dataset_hash"))
    if all(hashes) and hashes[0] != hashes[1]:
        before, after = baseline.get("case_hashes", {}), report.get("case_hashes", {})
        edited = [name for name in after if before.get(name, after[name]) != after[name]]
        which = f" ({some_of(edited)})" if edited else ", perhaps in the other split,"
        raise HarnessError(
            f"Cases were edited{which} while dataset_version stayed "
            f"{report['dataset_version']!r}. {advice}"
        )


def changes(baseline: Mapping[str, Any], report: Mapping[str, Any]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {"improved": [], "same": [], "regressed": []}
    for name in report["case_ids"]:
        gain = report["case_pass_rates"][name] - baseline["case_pass_rates"][name]
        kind = "same" if abs(gain) < _ROUNDING else "improved" if gain > 0 else "regressed"
        lists[kind].append(name)
    return lists


def rate_over_cases(report: Mapping[str, Any]) -> dict[str, Any]:
    rates = report["case_pass_rates"].values()
    return {"pass_rate": fmean(rates), "interval": list(wilson_interval(sum(rates), len(rates)))}


def caveats(baseline: Mapping[str, Any], report: Mapping[str, Any]) -> list[str]:
    """Name what could move a rate apart from the model."""
    found = [
        f"The {side} has {counted(errors, 'error')}; a case may differ for that reason alone."
        for side, run in (("baseline", baseline), ("new run", report))
        if (errors := sum(run.get("errors", {}).values()))
    ]
    found += [
        f"The two runs differ in their {key.replace('_', ' ')}, which can change a case's rate."
        for key in ("trial_count", "judge")
        if key in baseline and key in report and baseline[key] != report[key]
    ]
    return found


def _bootstrap(differences: list[float]) -> list[float]:
    """Resample each case's difference, which keeps its two rates paired."""
    if differences[-1] - differences[0] < _ROUNDING:
        return [differences[0], differences[-1]]
    import numpy as np

    values, rng, size = np.array(differences), np.random.default_rng(0), len(differences)
    batch = max(1, 2_000_000 // size)
    counts = (min(batch, _RESAMPLES - done) for done in range(0, _RESAMPLES, batch))
    means = [values[rng.integers(size, size=(count, size))].mean(axis=1) for count in counts]
    return [float(end) for end in np.quantile(np.concatenate(means), [0.025, 0.975])]


def _conclude(cases: int, changed: int, interval: list[float]) -> tuple[str, str]:
    if cases < _FEWEST_CASES:
        return "too few cases", (
            f"There are too few cases to tell: with {cases}, fewer than {_FEWEST_CASES}, the "
            "interval cannot be trusted. Read the cases that changed, and add more."
        )
    if not changed:
        return "unclear", "No case changed, so these cases show no difference."
    if changed < _FEWEST_CHANGES:
        return "too few cases", (
            f"There are too few cases to tell: only {changed} changed, and fewer than "
            f"{_FEWEST_CHANGES} changes can all point one way by chance."
        )
    if interval[0] > _ROUNDING:
        return "better", "The new run is better: the whole interval is above zero."
    if interval[1] < -_ROUNDING:
        return "worse", "The new run is worse: the whole interval is below zero."
    return "unclear", "The interval includes zero, so the difference may be noise."
