"""The panel that browses a case file. It shows what the log says, and names no flaw."""

import re
from collections.abc import Callable
from typing import Any

import ipywidgets
from jinja2 import Template

from evalcourse.display.frame import reporting_errors, show_with_advice
from evalcourse.given import LABELS

from ..case_files import CaseFile
from ..routing import label_in

Row = dict[str, Any]

_PAGE = 8
_TICKETS_ONLY = "all tickets, without replies"
_SHOWN: dict[str, Callable[[Row], bool]] = {
    "every case": lambda row: True,
    "score 1": lambda row: row.get("score") == 1,
    "score 0": lambda row: row.get("score") == 0,
    "no score": lambda row: "score" in row and row["score"] is None,
    "the call failed": lambda row: bool(row.get("error")),
    "invalid reply": lambda row: row.get("reply") is not None and not label_in(row["reply"]),
}
# Cards, since a table with a ticket and a reply side by side does not fit a narrow window.
_CARDS = Template(
    """<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.45;font-size:13px">
{% for row in rows %}
<div class="case-card" style="padding:5px 2px;overflow-wrap:anywhere;
  border-top:1px solid #8885">
<div><b>{{ row.id }}</b> · {{ row.split }} · {{ row.source }} ·
expected <b>{{ row.expected }}</b></div>
<div>{{ row.input }}</div>
{% if "score" in row %}<div>
<b>{{ "left out, no score" if row.score is none else "score %d" % row.score }}</b> ·
{% if row.reply is none %}no reply: {{ row.error }}{% else %}<code>{{ row.reply }}</code>{% endif %}
</div>{% endif %}
</div>
{% endfor %}</div>""",
    autoescape=True,
)


class Panel:
    def __init__(self, case_file: CaseFile) -> None:
        self._cases = {case["id"]: case for case in case_file["cases"]}
        self._runs = {run["id"]: run for run in case_file["runs"]}
        self._start = 0
        runs = [(f"{n}: {run['variant']}, {run['split']}", n) for n, run in self._runs.items()]
        narrow = {"layout": {"width": "290px"}, "style": {"description_width": "64px"}}
        self.run = ipywidgets.Dropdown(
            description="Run",
            options=[*runs, (_TICKETS_ONLY, _TICKETS_ONLY)],
            value=case_file["report"]["run"],
            **narrow,
        )
        self.shown = ipywidgets.Dropdown(description="Show", options=list(_SHOWN), **narrow)
        self.label = ipywidgets.Dropdown(description="Expected", options=["any", *LABELS], **narrow)
        self.search = ipywidgets.Text(
            description="Search", placeholder="words of a ticket or reply, or ids", **narrow
        )
        previous, following = (ipywidgets.Button(description=d) for d in ("Previous", "Next"))
        self.count, self.cards = ipywidgets.HTML(), ipywidgets.HTML()
        for control in (self.run, self.shown, self.label, self.search):
            control.observe(reporting_errors(lambda: self._draw(0), self.cards), "value")
        previous.on_click(reporting_errors(lambda: self._draw(self._start - _PAGE), self.cards))
        following.on_click(reporting_errors(lambda: self._draw(self._start + _PAGE), self.cards))
        self._buttons = [previous, following]
        self._draw(0)

    def show(self, advice: str) -> None:
        wrap = {"flex_flow": "row wrap"}
        filters = ipywidgets.HBox([self.run, self.shown, self.label, self.search], layout=wrap)
        paging = ipywidgets.HBox([*self._buttons, self.count], layout=wrap)
        show_with_advice(ipywidgets.VBox([filters, paging, self.cards]), advice)

    def _draw(self, start: int) -> None:
        rows = {row["id"]: row for row in self._runs.get(self.run.value, {}).get("rows", [])}
        words = set(re.findall(r"\w+", self.search.value.casefold()))
        self.shown.disabled = not rows
        # A search covers every ticket, since a copy's original is not in the same run.
        cases = [
            c | rows.get(n, {}) for n, c in self._cases.items() if words or n in rows or not rows
        ]
        found = [
            row
            for row in cases
            if (not rows or _SHOWN[self.shown.value](row))
            and self.label.value in ("any", row["expected"])
            and self._is_sought(row, words)
        ]
        # The buttons stay enabled at either end, or the keyboard would lose its place.
        self._start = start = max(0, min(start, (len(found) - 1) // _PAGE * _PAGE))
        page = found[start : start + _PAGE]
        showing = f"; here are {start + 1} to {start + len(page)}" * (len(found) > _PAGE)
        self.count.value = f"<b>{len(found)} of {len(cases)}</b> match{showing}."
        self.cards.value = _CARDS.render(rows=page)

    def _is_sought(self, row: Row, words: set[str]) -> bool:
        """Look for any of the ids, or else for all of the words."""
        if ids := words & self._cases.keys():
            return row["id"] in ids
        text = " ".join(row.get(key) or "" for key in ("id", "source", "input", "reply", "error"))
        return all(word in text.casefold() for word in words)
