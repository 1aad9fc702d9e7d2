"""A report or a comparison as one HTML page that needs no other file, script or network."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from evalharness.reports.building import Report
from evalharness.reports.confusion import confusion_table, is_grid
from evalharness.reports.setups import setup_of, side_by_side
from evalharness.reports.summary import MATRIX_LEGEND, facts, regressed_first, span
from evalharness.templating import escaping_environment
from evalharness.text import counted, percent, printable

# More would make the page too heavy for a browser. The JSON report has them all.
_CASES_SHOWN = 1000


def render_page(report: Report) -> str:
    failing = regressed_first(report)
    return _render(
        "report.html",
        report=report,
        facts=list(facts(report)),
        setup=setup_of(report),
        matrix=report.get("confusion") and confusion_table(report["confusion"]),
        is_grid=is_grid(report.get("confusion") or {}),
        legend=MATRIX_LEGEND,
        regressed=set(report["regressed"]),
        failing=failing[:_CASES_SHOWN],
        failing_count=len(failing),
    )


def render_comparison(
    comparison: Mapping[str, Any], old: Report, new: Report, files: Sequence[str]
) -> str:
    changed = [(kind, name) for kind in ("regressed", "improved") for name in comparison[kind]]
    return _render(
        "comparison.html",
        comparison=comparison,
        files=files,
        setups=side_by_side(old, new),
        sides=[("Before", old, _replies(old)), ("After", new, _replies(new))],
        # A case that changed has failed on at least one side, so its input is known.
        inputs=old.get("failed_inputs", {}) | new.get("failed_inputs", {}),
        changed=changed[:_CASES_SHOWN],
        changed_count=len(changed),
    )


def _replies(report: Report) -> dict[str, Counter[tuple[Any, ...]]]:
    """How often each case got each output with its verdict."""
    replies: dict[str, Counter[tuple[Any, ...]]] = {}
    for trial in report.get("trials", ()):
        for result in trial.get("results", ()):
            seen = tuple(result.get(key) for key in ("passed", "error", "reason", "output"))
            replies.setdefault(result["id"], Counter())[seen] += 1
    return replies


def _render(template: str, **values: Any) -> str:
    environment = escaping_environment("evalharness.reports")
    environment.filters.update(percent=percent, span=span, counted=counted)
    return printable(environment.get_template(template).render(**values))
