"""The panel that shows an interval narrowing as cases are added."""

from collections.abc import Mapping
from itertools import accumulate
from random import Random
from typing import Any

import ipywidgets
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evalcourse.display.charts import as_png, picture_html
from evalcourse.display.frame import reporting_errors, show_with_advice
from evalcourse.display.notices import notice_html
from evalharness.intervals import wilson_interval

FEWEST = 8
_STYLES = (("#0072B2", "-"), ("#D55E00", "--"), ("#009E73", ":"))
Tallies = dict[str, list[int]]  # by variant: how many of the first 0, 1, 2 ... cases are right


class NarrowingPanel:
    def __init__(self, reports: Mapping[str, Mapping[str, Any]]) -> None:
        self._correct = {
            str(name): {row["id"]: bool(row["correct"]) for row in report["rows"]}
            for name, report in reports.items()
        }
        id_sets = {frozenset(marks) for marks in self._correct.values()}
        if len(id_sets) != 1 or len(ids := id_sets.pop()) <= FEWEST:
            raise ValueError(f"The panel needs reports on the same cases, more than {FEWEST}.")
        self._ids, self._random = sorted(ids), Random(0)
        self.size = ipywidgets.BoundedIntText(  # a slider has no name for a screen reader
            FEWEST,
            min=FEWEST,
            max=len(ids),
            step=FEWEST,
            description=f"Cases ({FEWEST} to {len(ids)})",
            layout={"width": "220px"},
            style={"description_width": "initial"},
        )
        self.reshuffle = ipywidgets.Button(description="Draw other cases")
        self.chart = ipywidgets.HTML(layout={"max_width": "560px"})
        self.notes = ipywidgets.HTML()
        self.size.observe(reporting_errors(self._draw, self.notes), "value")
        self.reshuffle.on_click(reporting_errors(self._shuffle, self.notes))
        self._shuffle()

    def show(self, advice: str) -> None:
        controls = ipywidgets.HBox([self.size, self.reshuffle], layout={"flex_flow": "row wrap"})
        show_with_advice(ipywidgets.VBox([controls, self.chart, self.notes]), advice)

    def _shuffle(self) -> None:
        self._random.shuffle(self._ids)
        self._draw()

    def _draw(self) -> None:
        tallies = {
            name: list(accumulate((int(marks[case]) for case in self._ids), initial=0))
            for name, marks in self._correct.items()
        }
        size = self.size.value
        notes = [_in_words(name, tally[size], size) for name, tally in tallies.items()]
        text = " ".join(["Chart: accuracy and its 95% interval as cases are added.", *notes])
        png = as_png(_chart(tallies, size, len(self._ids)))
        self.chart.value = picture_html(png, text.replace("`", ""))
        self.notes.value = "".join(notice_html(note, "") for note in notes)


def _chart(tallies: Tallies, size: int, most: int) -> Figure:
    # Few inches at a high resolution: the text stays legible when a narrow window shrinks it.
    figure = Figure(figsize=(4.4, 3.2), dpi=160)
    figure.subplots_adjust(left=0.16, right=0.98, top=0.85, bottom=0.15)
    axes = figure.add_subplot()
    sizes = range(FEWEST, size + 1)
    handles = []
    for number, tally in enumerate(tallies.values()):
        colour, dashes = _STYLES[number % len(_STYLES)]
        rates = [tally[n] / n for n in sizes]
        lows, highs = zip(*(wilson_interval(tally[n], n) for n in sizes), strict=True)
        axes.fill_between(sizes, lows, highs, color=colour, alpha=0.18, linewidth=0)
        handles += axes.plot(sizes, rates, color=colour, linestyle=dashes)
        reach = [[max(rates[-1] - lows[-1], 0)], [max(highs[-1] - rates[-1], 0)]]
        beside = number * most / 100  # or one whisker would hide the other
        axes.errorbar(size + beside, rates[-1], reach, color=colour, marker="o", capsize=4)
    axes.set(xlim=(0, most * 1.04), ylim=(0, 1.02), xlabel="cases measured", ylabel="accuracy")
    axes.set_title(f"Accuracy and its 95% Wilson interval\nafter {size} of {most} cases", size=11)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(handles, list(tallies), loc="lower right", frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def _in_words(name: str, right: int, size: int) -> str:
    low, high = (round(100 * end) for end in wilson_interval(right, size))
    return (
        f"`{name}`: {right} of {size} right, {right / size:.0%}. "
        f"The interval runs from {low}% to {high}%: {high - low} points wide."
    )
