"""Describes a Matplotlib figure as the plain data that `chart.py` lists."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.container import ErrorbarContainer
from matplotlib.legend import Legend
from matplotlib.text import Text

from evalcourse.checks.bar_chart import describe_bars
from evalcourse.checks.chart import MOST_POINTS, Chart
from evalcourse.checks.paint import Paint, Placed


def describe(figure: Any) -> Chart:
    panels = [axes for axes in figure.axes if axes.get_visible() and figure.get_visible()]
    frames = [{"x": _axis(axes.xaxis), "y": _axis(axes.yaxis)} for axes in panels]
    paint, parts = Paint(figure), [figure, *figure.subfigs, *panels]
    texts = [paint.locate(text) for part in parts for text in part.texts]
    legends = [c for part in parts for c in part.get_children() if isinstance(c, Legend)]
    legends = [legend for legend in legends if legend.get_visible()]
    captions = [text.get_text() for legend in legends for text in legend.get_texts()]
    for table in (table for axes in panels for table in axes.tables if table.get_visible()):
        table.get_window_extent(paint.renderer)  # puts the cells in their places
        strips: dict[tuple[str, int], list[str]] = {}
        for (row, column), cell in sorted(table.get_celld().items()):
            middle = cell.get_window_extent(paint.renderer).get_points().mean(axis=0)
            texts.append(Placed(table.axes, cell.get_text().get_text(), middle, True))
            for strip in (("row", row), ("column", column)):
                strips.setdefault(strip, []).append(texts[-1].text)
        captions += map(" ; ".join, strips.values())
    chart: Chart = {"titles": list(_titles(paint, parts)), "panels": frames, "captions": captions}
    chart |= {"bars": [], "lines": [], "points": []}
    for number, (axes, frame) in enumerate(zip(panels, frames, strict=True)):
        bars = describe_bars(paint, axes, frame, texts, legends)
        chart["bars"] += [bar | {"panel": number} for bar in bars]
    series = [(number, *found) for number, axes in enumerate(panels) for found in _series(axes)]
    step = math.ceil(sum(len(places) for *_, places in series) / MOST_POINTS) or 1
    for number, kind, label, places in series:
        x, y = np.ma.filled(places[::step].astype(float), np.nan).T.tolist()
        chart[kind].append({"x": x, "y": y, "label": label, "panel": number})
    return chart


def _axis(axis: Any) -> dict[str, Any]:
    limits = [float(end) for end in axis.get_view_interval()]  # settles them, and all positions
    values = [float(value) for value in axis.get_majorticklocs()]
    marks = zip(values, axis.get_major_formatter().format_ticks(values), strict=True)
    ticks = {value: str(text) for value, text in marks if min(limits) <= value <= max(limits)}
    described = {"label": axis.get_label_text(), "scale": axis.get_scale(), "limits": limits}
    return described | {"ticks": list(ticks), "tick_texts": list(ticks.values())}


def _titles(paint: Paint, parts: list[Any]) -> Iterator[str]:
    """Yield the real titles, and other texts that stand where a title would."""
    for part in parts:
        for text in (t for t in part.get_children() if isinstance(t, Text) and t.get_text()):
            _, words, (_, y), is_seen = paint.locate(text, slack=0.5)
            if text.axes:
                is_above = text.get_transform() is part.transAxes and y > part.bbox.y1
                is_title = is_above or text not in part.texts
            else:
                is_title = words == part.get_suptitle() or y > part.bbox.y1 - part.bbox.height / 4
            if is_title and is_seen:
                yield words


def _series(axes: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield the kind, the label and the places of each line and each set of points."""
    caps = [cap for c in axes.containers if isinstance(c, ErrorbarContainer) for cap in c.lines[1]]
    points: dict[str, list[Any]] = {}
    for part in (*axes.lines, *(c for c in axes.collections if isinstance(c, PathCollection))):
        if not part.get_visible() or np.all(part.get_alpha() == 0) or part in caps:
            continue
        label = "" if str(part.get_label()).startswith("_") else str(part.get_label())
        if isinstance(part, PathCollection):
            points.setdefault(label, []).append(part.get_offsets())
            continue
        # The ends of a line from `axhline` are not given in the units of the data.
        places = (part.get_transform() - axes.transData).transform(part.get_xydata())
        if part.get_linestyle() != "None" and len(places) > 1:
            yield "lines", label, places
        elif part.get_marker() not in ("None", "none", "", " "):
            points.setdefault(label, []).append(places)
    yield from (("points", label, np.ma.vstack(sets)) for label, sets in points.items())
