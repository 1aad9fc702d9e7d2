"""Describes a Matplotlib figure as plain data: its titles, its bars, and the texts at each bar."""

from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import FancyBboxPatch, Patch, Rectangle
from matplotlib.table import Table
from matplotlib.text import Text

from evalcourse.checks.chart import OFF_SCALE, Bar, Chart
from evalcourse.checks.paint import Paint, Point

Placed = tuple[Any, str, Point, bool]  # the axes of a text, its words, its place, and if it is seen
_TITLE_SLACK = 0.5


def describe(figure: Figure) -> Chart:
    panels = [axes for axes in figure.axes if axes.get_visible() and figure.get_visible()]
    for axes in panels:
        axes.get_xlim()  # settles the limits, on which every position depends
    paint = Paint(figure)
    parts: list[Any] = [figure, *figure.subfigs, *panels]
    placed = [(t.axes, t.get_text(), *paint.locate(t)) for part in parts for t in part.texts]
    tables = [table for axes in panels for table in axes.tables if table.get_visible()]
    for table in tables:
        table.get_window_extent(paint.renderer)  # puts the cells in their places
        for cell in table.get_celld().values():
            x, y = cell.get_window_extent(paint.renderer).get_points().mean(axis=0)
            placed.append((table.axes, cell.get_text().get_text(), (x, y), True))
    legends = [
        child
        for part in parts
        for child in part.get_children()
        if isinstance(child, Legend) and child.get_visible()
    ]
    return {
        "titles": list(_titles(paint, panels)),
        "bars": [
            bar | {"panel": number}
            for number, axes in enumerate(panels)
            for bar in _bars(paint, axes, placed, legends)
        ],
        "captions": [
            *(text.get_text() for legend in legends for text in legend.get_texts()),
            *(line for table in tables for line in _rows_and_columns(table)),
        ],
    }


def _titles(paint: Paint, panels: list[Axes]) -> Iterator[str]:
    """Yield the real titles, and other texts that stand where a title would."""
    figure: Any = paint.figure
    for part in (figure, *figure.subfigs):
        for text in part.texts:
            (_, y), is_seen = paint.locate(text, _TITLE_SLACK)
            is_high = y > part.bbox.y0 + 0.75 * part.bbox.height
            if is_seen and (is_high or text.get_text() == part.get_suptitle()):
                yield text.get_text()
    for axes in panels:
        others = {*axes.texts}
        titles = [t for t in axes.get_children() if isinstance(t, Text) and t not in others]
        for text in (*titles, *(t for t in axes.texts if t.get_transform() is axes.transAxes)):
            if text.get_text():
                (_, y), is_seen = paint.locate(text, _TITLE_SLACK)
                if is_seen and (text in titles or y > axes.bbox.y1):
                    yield text.get_text()


def _rows_and_columns(table: Table) -> Iterator[str]:
    cells = sorted((at, cell.get_text().get_text()) for at, cell in table.get_celld().items())
    for way in (0, 1):
        for line in sorted({at[way] for at, _ in cells}):
            yield " ; ".join(text for at, text in cells if at[way] == line)


def _patches(axes: Any) -> list[tuple[Any, bool]]:
    """Return each bar, and whether it is upright. Boxes count if nothing was made with `bar`."""
    is_straight = axes.name == "rectilinear"
    return [
        (patch, container.orientation != "horizontal" and is_straight)
        for container in axes.containers
        if isinstance(container, BarContainer)
        for patch in container.patches
        if patch.axes is axes
    ] or [
        (patch, True)
        for patch in axes.patches
        if isinstance(patch, Rectangle | FancyBboxPatch)
        and patch.get_data_transform() is axes.transData
    ]


def _bars(paint: Paint, axes: Axes, placed: list[Placed], legends: list[Legend]) -> list[Bar]:
    drawn = _patches(axes)
    if not drawn:
        return []
    along = 0 if drawn[0][1] else 1  # the coordinate in which the bars stand side by side
    corners = [patch.get_bbox().get_points() for patch, _ in drawn]
    bars = [
        _bar(paint, axes, patch, upright, box)
        for (patch, upright), box in zip(drawn, corners, strict=True)
    ]
    widest = max(abs(box[1, along] - box[0, along]) for box in corners)
    to_data = axes.transData.inverted()

    def bars_at(point: Point) -> list[Bar]:
        """There are several if they stand on top of or in front of one another."""
        place = to_data.transform(point)[along] + 1e-6  # a border belongs to the right one
        nearest = min(bars, key=lambda bar: abs(bar["place"] - place))["place"]
        is_near = abs(nearest - place) <= max(widest * 0.625, 0.5)
        return [bar for bar in bars if is_near and bar["place"] == nearest]

    sharing = axes.get_shared_x_axes().get_siblings(axes)
    column = [a for a in paint.figure.axes if a.get_visible() and _in_line(a, axes)]
    for other in (axes, *axes.child_axes, *(a for a in column if a is not axes)):
        is_own = other is axes or other in sharing
        frame = other if isinstance(other, Axes) else axes  # a secondary axis has no box yet
        for text, point in _tick_labels(paint, other, frame) if along == 0 else ():
            for bar in bars_at(point):
                if is_own and text not in bar["name"].split(" ; "):
                    bar["name"] = f"{bar['name']} ; {text}" if bar["name"] else text
                elif not is_own and (other in axes.child_axes or not _patches(other)):
                    bar["notes"].append(text)
    for owner, text, point, is_seen in placed:
        # The texts of another panel with bars belong to those bars.
        if owner in (None, axes) or (owner in column and not _patches(owner)):
            for bar in bars_at(point):
                bar["notes" if is_seen else "unseen"].append(text)
                if is_seen and point[1] < axes.transData.transform((0, bar["base"]))[1]:
                    bar["below"].append(text)
    if len({bar["place"] for bar in bars}) == 1:  # a panel of its own
        for bar in bars:
            bar["below"].append(axes.get_xlabel())
            bar["notes"] += filter(None, (axes.get_title(), axes.get_xlabel()))
    _add_legends(bars, [patch.get_facecolor() for patch, _ in drawn], legends)
    _add_scale(bars, axes.xaxis if along else axes.yaxis)
    return bars


def _add_legends(bars: list[Bar], colours: list[Any], legends: list[Legend]) -> None:
    for legend in legends:
        for key, entry in zip(legend.legend_handles, legend.get_texts(), strict=False):
            if isinstance(key, Patch) and colours.count(key.get_facecolor()) == 1:
                bars[colours.index(key.get_facecolor())]["notes"].append(entry.get_text())


def _add_scale(bars: list[Bar], axis: Any) -> None:
    low, high = map(float, axis.get_view_interval())
    values = [float(value) for value in axis.get_majorticklocs()]
    labels = axis.get_major_formatter().format_ticks(values)
    ticks = {
        value: text for value, text in zip(values, labels, strict=True) if low <= value <= high
    }
    shares_on_percent_axis = 0 < max(bar["height"] for bar in bars) <= 1 and high >= 100
    margin = (high - low) / 200
    for bar in bars:
        bar |= {"limits": [low, high], "ticks": list(ticks), "tick_texts": list(ticks.values())}
        is_whole = low - margin <= bar["base"] + bar["height"] <= high + margin
        if shares_on_percent_axis or not is_whole or axis.get_scale() != "linear":
            bar["notes"].append(OFF_SCALE)


def _bar(paint: Paint, axes: Axes, patch: Any, upright: bool, corners: Any) -> Bar:
    along = 0 if upright else 1
    place, (base, top) = corners[:, along].mean(), corners[:, 1 - along]
    tip = (place, base + 0.99 * (top - base))
    point = axes.transData.transform(tip if upright else tip[::-1])
    first, last = sorted(axes.get_xlim() if upright else axes.get_ylim())
    is_flat = not abs(top - base) > 0  # then there is nothing to hide
    has_width = corners[0, along] != corners[1, along]
    is_painted = is_flat or (has_width and paint.shows_patch(patch, (point[0], point[1])))
    return {
        "height": float(patch.get_height() if upright else patch.get_width()),
        "upright": upright,
        "name": "",
        "notes": [],
        "below": [],
        "unseen": [],
        "base": float(base),
        "place": round(float(place), 6),
        "visible": bool(is_painted and first <= place <= last),
    }


def _in_line(one: Axes, other: Axes) -> bool:
    """Say whether they are twins, or one stands above the other."""
    return bool(one.bbox.x0 < (other.bbox.x0 + other.bbox.x1) / 2 < one.bbox.x1)


def _tick_labels(paint: Paint, axes: Any, frame: Axes) -> Iterator[tuple[str, Point]]:
    if not (axes.axison and axes.xaxis.get_visible()):
        return
    if axes is not frame:
        axes.apply_aspect()  # only then does a secondary axis take its limits
    first, last = sorted(axes.get_xlim())
    axis = axes.xaxis
    for places, formatter, made in (
        (axis.get_majorticklocs(), axis.get_major_formatter(), axis.majorTicks),
        (axis.get_minorticklocs(), axis.get_minor_formatter(), axis.minorTicks),
    ):
        for n, (place, text) in enumerate(zip(places, formatter.format_ticks(places), strict=True)):
            # Ticks are slow to make, and one that is not made yet will look like the first.
            tick = made[n if n < len(made) else 0]
            x = frame.bbox.x0 + frame.bbox.width * axes.transLimits.transform((place, 0))[0]
            point = (x, frame.bbox.y0 - 5)
            is_seen = any(paint.is_legible(label, point) for label in (tick.label1, tick.label2))
            if text and first <= place <= last and tick.get_visible() and is_seen:
                yield text, point
