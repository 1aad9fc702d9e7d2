"""The panel's chart: a bar per category and variant, with 95% Wilson intervals.

It is HTML and no picture, so that its text keeps its size, and wraps, at any width.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from statistics import fmean
from typing import Any

from evalcourse.display.html import render
from evalharness.intervals import wilson_interval

Rows = list[dict[str, Any]]
METRICS = ("accuracy", "validity", "accuracy when valid")
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#56B4E9", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#999999", "#0072B2", "#F0E442")


@dataclass(frozen=True)
class Count:
    """The numerator and the denominator of a metric."""

    hits: int
    total: int

    @property
    def rate(self) -> float:
        return self.hits / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.hits, self.total)


class Scores:
    """One variant's counts on one metric."""

    def __init__(self, rows: Rows, metric: str) -> None:
        self.overall = _counted(rows, metric)
        self.by_category = {
            name: _counted([row for row in rows if row["group"] == name], metric)
            for name in {row["group"] for row in rows}
        }

    @property
    def macro(self) -> float:
        return fmean(count.rate for count in self.by_category.values() if count.total)


def _counted(rows: Rows, metric: str) -> Count:
    valid, correct = (sum(row[flag] for row in rows) for flag in ("valid", "correct"))
    counts = (Count(correct, len(rows)), Count(valid, len(rows)), Count(correct, valid))
    return counts[METRICS.index(metric)]


def categories_in(scores: Mapping[str, Scores]) -> list[str]:
    return sorted({name for each in scores.values() for name in each.by_category})


def category_chart(
    scores: Mapping[str, Scores], variants: list[str], title: str, *, lines: bool, intervals: bool
) -> str:
    """Colours go by the place in `variants`, so that a variant keeps its own when shown alone."""
    return render(
        "chart.html",
        package=__package__,
        title=title,
        scores=scores,
        categories=categories_in(scores),
        colours=dict(zip(variants, cycle(_COLOURS))),
        lines=lines,
        intervals=intervals,
    )
