"""The results panel of lesson 5."""

from typing import Any

import ipywidgets

from evalcourse.display.frame import reporting_errors, show_with_advice
from evalcourse.display.html import render
from evalcourse.display.notices import notice_html

from ..given import DESK
from ..tables import glosses_by_text
from .category_chart import METRICS, Scores, categories_in, category_chart
from .runs import Run, Runs

_ALL = ("all, side by side", None)
_NO_CATEGORY = ("pick a category", None)
WHY_ONE_VARIANT = (
    "On test you see only the selected variant. Comparing variants here would turn the test set "
    "into a second dev set, and its score would no longer be independent."
)


class Panel:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._redrawing = False
        self._last_choices: dict[ipywidgets.Dropdown, object] = {}
        narrow = {"layout": {"width": "240px"}, "style": {"description_width": "50px"}}
        self.split = ipywidgets.Dropdown(description="Split", options=["dev", "test"], **narrow)
        self.variant = ipywidgets.Dropdown(description="Variant", **narrow)
        self.metric = ipywidgets.Dropdown(description="Metric", options=METRICS, **narrow)
        self.category = ipywidgets.Dropdown(description="Tickets", **narrow)
        box = {"value": True, "indent": False, "layout": {"width": "240px"}}
        self.lines = ipywidgets.Checkbox(description="Overall and macro lines", **box)
        self.intervals = ipywidgets.Checkbox(description="95% Wilson intervals", **box)
        self.chart, self.notes, self.tickets = (ipywidgets.HTML() for _ in range(3))
        for dropdown in (self.variant, self.category):
            dropdown.observe(self._remember, "value")
        redraw = reporting_errors(self._redraw, self.notes)
        self._choices = [self.split, self.variant, self.metric]
        for control in (*self._choices, self.category, self.lines, self.intervals):
            control.observe(redraw, "value")
        redraw()

    def show(self, advice: str) -> None:
        wrap = {"flex_flow": "row wrap"}
        choices = ipywidgets.HBox(self._choices, layout=wrap)
        extras = ipywidgets.HBox([self.lines, self.intervals], layout=wrap)
        parts = [choices, extras, self.chart, self.notes, self.category, self.tickets]
        show_with_advice(ipywidgets.VBox(parts), advice)

    def _remember(self, change: dict[str, Any]) -> None:
        if not self._redrawing:
            self._last_choices[change["owner"]] = change["new"]

    def _offer(self, dropdown: ipywidgets.Dropdown, options: list[tuple[str, str | None]]) -> None:
        """The learner's last choice comes back as soon as it is on offer again."""
        if list(dropdown.options) != options:
            values, choice = [value for _, value in options], self._last_choices.get(dropdown)
            dropdown.options = options
            dropdown.index = next((n for n, value in enumerate(values) if value == choice), 0)

    def _redraw(self) -> None:
        if self._redrawing:  # changing a list of options counts as a choice too
            return
        self._redrawing = True
        try:
            self._draw(self.split.value, self.metric.value)
        finally:
            self._redrawing = False

    def _draw(self, split: str, metric: str) -> None:
        names = self._runs.variants(split)
        self._offer(self.variant, [_ALL] * (split == "dev") + [(str(n), n) for n in names])
        chosen = names if self.variant.value is None else [self.variant.value]
        runs = {str(name): self._runs.of(name, split) for name in chosen}
        scores = {name: Scores(run.rows, metric) for name, run in runs.items() if run.rows}
        self._offer(self.category, [_NO_CATEGORY, *((n, n) for n in categories_in(scores))])
        self.chart.value = category_chart(
            scores,
            [str(name) for name in self._runs.registry],
            f"{metric.capitalize()} by category on {split}",
            lines=self.lines.value,
            intervals=self.intervals.value,
        )
        notes = [
            notice_html(f"`{name}` could not be run: {run.problem}", "!")
            if run.problem
            else _in_words(name, scores[name], metric)
            for name, run in runs.items()
        ]
        self.notes.value = "".join(notes) + notice_html(WHY_ONE_VARIANT, "") * (split == "test")
        self.tickets.value = self._tickets(runs) if self.category.value else ""

    def _tickets(self, runs: dict[str, Run]) -> str:
        tickets, glosses = [], glosses_by_text()
        for case in self._runs.cases:
            replies = [
                (_verdict(row), name, run.replies.get(case["input"], "")[:300])
                for name, run in runs.items()
                for row in run.rows
                if row["id"] == case["id"] and row["group"] == self.category.value
            ]
            if replies:
                tickets.append(
                    {"case": case, "gloss": glosses.get(case["input"]), "replies": replies}
                )
        return render("tickets.html", package=__package__, tickets=tickets, lang=DESK["language"])


def _verdict(row: dict[str, Any]) -> str:
    return "✓ right" if row["correct"] else "✗ wrong" if row["valid"] else "! invalid"


def _in_words(name: str, scores: Scores, metric: str) -> str:
    overall = scores.overall
    if not overall.total:
        return notice_html(f"`{name}` gave no valid reply, so it has no {metric}.", "")
    low, high = overall.interval
    return notice_html(
        f"`{name}`: overall {metric} {overall.hits} of {overall.total}, {overall.rate:.0%} "
        f"(95% interval {low:.0%} to {high:.0%}); macro {scores.macro:.0%}.",
        "",
    )
