"""Reports and comparisons in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evalharness.reports.confusion import confusion_table
from evalharness.text import counted, percent, printable, shorten, some_of

MATRIX_LEGEND = (
    "Rows are expected labels, and columns the replies. (other) is any reply but a label."
)

_FAILURES_EXPLAINED = 10
_IDS_NAMED = 200


def summarize(report: Mapping[str, Any]) -> str:
    """Return what `run` or `compare` returned as plain text, the way the command prints it."""
    lines = _comparison(report) if "conclusion" in report else _run(report)
    warnings = [f"Warning: {warning}" for warning in report["warnings"]]
    return printable("\n".join([*lines, *([""] if warnings else []), *warnings]))


def span(interval: Sequence[float]) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def facts(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield what there is to say about errors, time and money, each under a label."""
    if kinds := [f"{count:,} {kind}" for kind, count in report["errors"].items() if count]:
        yield "Errors", f"{', '.join(kinds)} (counted as not passed)"
    for key in ("truncated", "refused"):
        if report[key]:
            yield key.capitalize(), counted(report[key], "attempt")
    if latency := report["latency_s"]:
        yield "Latency", ", ".join(f"{name} {seconds:.2f} s" for name, seconds in latency.items())
    tokens, cost = report["tokens"], report["cost"] or {}
    for label, who, prefix in (("Tokens", "model", ""), ("Judge tokens", "judge", "judge_")):
        used_in, used_out = tokens.get(f"{prefix}input"), tokens.get(f"{prefix}output")
        if used_in is not None and used_out is not None:
            price = f", costing {cost[who]:.4f}" if cost.get(who) is not None else ""
            yield label, f"{used_in:,} in, {used_out:,} out{price}"
    if (unknown := tokens.get("replies_without_usage")) and (cost or tokens.get("output")):
        yield "Not counted", f"{counted(unknown, 'attempt')} came without token use"


def failures_by_case(report: Mapping[str, Any]) -> dict[str, list[dict[str, Any]]]:
    grouped: dict[str, list[dict[str, Any]]] = {}
    for failure in report["failures"]:
        grouped.setdefault(failure["id"], []).append(failure)
    return grouped


def regressed_first(report: Mapping[str, Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    regressed = set(report["regressed"])
    return sorted(failures_by_case(report).items(), key=lambda item: item[0] not in regressed)


def _rate(tally: Mapping[str, Any]) -> str:
    return f"{percent(tally['pass_rate'])} (95% interval {span(tally['interval'])})"


def _run(report: Mapping[str, Any]) -> Iterator[str]:
    size = f"{counted(len(report['case_ids']), 'case')}, {counted(report['trial_count'], 'trial')}"
    partial = " (partial run)" if report.get("partial") else ""
    yield f"Model: {report['model']} ({report['provider']})"
    yield f"Dataset: version {report['dataset_version']}, split {report['split']}, {size}{partial}"
    yield ""
    yield f"Passed {report['passed']:,} of {report['total_attempts']:,}: {_rate(report)}"
    rows = [
        (shorten(name, 40), f"{tally['passed']}/{tally['total']}", _rate(tally))
        for name, tally in report["categories"].items()
    ]
    name_width, count_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    yield from (f"  {name:<{name_width}}  {n:>{count_width}}  {rate}" for name, n, rate in rows)
    yield from (f"{label}: {text}" for label, text in facts(report))
    if report.get("confusion"):
        yield from ("", MATRIX_LEGEND, *_aligned(confusion_table(report["confusion"])))
    if failing := failures_by_case(report):
        yield ""
        yield f"Failing: {some_of(list(failing), _IDS_NAMED)}"
        for name, failures in list(failing.items())[:_FAILURES_EXPLAINED]:
            first, trials = failures[0], report["trial_count"]
            often = f" ({len(failures)} of {trials} trials)" if trials > 1 else ""
            kind = f"{first['error']} error: " if first["error"] else ""
            yield f"  {name}{often}: {kind}{shorten(first['reason'], 300)}"
            if first["output"]:
                yield f"    output: {shorten(first['output'])}"
    if report["baseline"]:
        yield ""
        yield f"Baseline: {_rate(report['baseline'])}"
        yield from _changes(report)


def _aligned(table: list[list[str]]) -> Iterator[str]:
    rows = [[shorten(cell, 30) for cell in row] for row in table]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join(["", label.ljust(first), *map(str.rjust, cells, widths)])


def _changes(lists: Mapping[str, Any]) -> Iterator[str]:
    yield ", ".join(f"{len(lists[key]):,} {key}" for key in ("improved", "same", "regressed"))
    for key in ("improved", "regressed"):
        if lists[key]:
            yield f"{key.capitalize()}: {some_of(lists[key], _IDS_NAMED)}"


def _comparison(comparison: Mapping[str, Any]) -> Iterator[str]:
    low, high = (f"{100 * end:+.1f}" for end in comparison["interval"])
    yield f"Before: {_rate(comparison['before'])}"
    yield f"After:  {_rate(comparison['after'])}"
    if comparison.get("differs_in"):
        yield f"The runs differ in: {', '.join(comparison['differs_in'])}"
    yield from _changes(comparison)
    yield ""
    yield (
        f"Difference: {100 * comparison['difference']:+.1f} points "
        f"(95% interval {low} to {high}, paired bootstrap over cases)"
    )
    yield comparison["explanation"]
