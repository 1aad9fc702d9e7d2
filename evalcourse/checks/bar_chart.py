"""Describes the bars of one panel, with the texts that a reader finds at each."""

from collections.abc import Iterator
from typing import Any

from matplotlib.container import BarContainer
from matplotlib.patches import FancyBboxPatch, Patch, Rectangle

from evalcourse.checks.chart import OFF_SCALE, Bar
from evalcourse.checks.paint import Paint, Placed, Point


def describe_bars(
    paint: Paint, axes: Any, frame: dict[str, Any], texts: list[Placed], legends: list[Any]
) -> list[Bar]:
    if not (patches := _patches(axes)):
        return []
    bars = [_bar(paint, axes, patch, upright) for patch, upright in patches.items()]
    along = 0 if bars[0]["upright"] else 1  # the coordinate in which the bars stand side by side
    reach = max(0.5, *(0.625 * abs(patch.get_bbox().size[along]) for patch in patches))

    def bars_at(point: Point) -> list[Bar]:
        """There are several if they stand on top of or in front of one another."""
        place = axes.transData.inverted().transform(point)[along] + 1e-6  # a border goes right
        nearest = min(bars, key=lambda bar: abs(bar["place"] - place))["place"]
        return [bar for bar in bars if bar["place"] == nearest and abs(nearest - place) <= reach]

    # Panels in line with this one speak of its bars, unless they have bars of their own.
    middle = axes.bbox.get_points()[:, along].mean()
    in_line = [a for a in paint.figure.axes if (a.bbox.containsx, a.bbox.containsy)[along](middle)]
    helping = [a for a in in_line if a.get_visible() and not _patches(a)] + axes.child_axes
    sharing = (axes.get_shared_y_axes() if along else axes.get_shared_x_axes()).get_siblings(axes)
    for other in dict.fromkeys([axes, *(a for a in in_line if a in sharing), *helping]):
        for text, point in _tick_labels(paint, other, along):
            for bar in bars_at(point):
                if other not in sharing:
                    bar["notes"].append(text)
                elif text not in bar["name"].split(" ; "):
                    bar["name"] = f"{bar['name']} ; {text}" if bar["name"] else text
    for owner, text, point, is_seen in texts:
        for bar in bars_at(point) if owner in (None, axes, *helping) else ():
            bar["notes" if is_seen else "unseen"].append(text)
            if is_seen and point[1] < axes.transData.transform((0, bar["base"]))[1]:
                bar["below"].append(text)
    colours = [patch.get_facecolor() for patch in patches]
    for legend in legends:
        for key, entry in zip(legend.legend_handles, legend.get_texts(), strict=False):
            if isinstance(key, Patch) and colours.count(key.get_facecolor()) == 1:
                bars[colours.index(key.get_facecolor())]["notes"].append(entry.get_text())
    if len({bar["place"] for bar in bars}) == 1:  # a panel of its own
        for bar in bars:
            bar["below"].append(axes.get_xlabel())
            bar["notes"] += filter(None, (axes.get_title(), axes.get_xlabel()))
    _add_scale(bars, frame["x" if along else "y"])
    return bars


def _patches(axes: Any) -> dict[Any, bool]:
    """Return each bar, and whether it is upright. Boxes count if nothing was made with `bar`."""
    return {
        patch: container.orientation != "horizontal" and axes.name == "rectilinear"
        for container in axes.containers
        if isinstance(container, BarContainer)
        for patch in container.patches
        if patch.axes and isinstance(patch, Rectangle)  # it was not removed, and is not in 3D
    } or {
        patch: True
        for patch in axes.patches
        if isinstance(patch, Rectangle | FancyBboxPatch)
        and patch.get_data_transform() is axes.transData
    }


def _bar(paint: Paint, axes: Any, patch: Any, upright: bool) -> Bar:
    (left, right), (base, top) = patch.get_bbox().get_points().T[:: 1 if upright else -1]
    place, inside = (left + right) / 2, base + 0.99 * (top - base)
    tip = axes.transData.transform((place, inside) if upright else (inside, place))
    has_lines = patch.get_linewidth() or patch.get_hatch()
    colours = [patch.get_facecolor(), *([patch.get_edgecolor()] if has_lines else [])]
    shows = patch.get_visible() and any(paint.shows(patch, colour, tip) for colour in colours)
    is_flat = not abs(top - base) > 0  # then there is nothing to hide
    first, last = sorted(axes.get_xlim() if upright else axes.get_ylim())
    return {
        "height": float(patch.get_height() if upright else patch.get_width()),
        "upright": upright,
        "base": float(base),
        "place": round(float(place), 6),
        "visible": bool((is_flat or (shows and left != right)) and first <= place <= last),
    } | {"name": "", "notes": [], "below": [], "unseen": []}


def _add_scale(bars: list[Bar], axis: dict[str, Any]) -> None:
    low, high = axis["limits"]
    shares_on_percent_axis = 0 < max(bar["height"] for bar in bars) <= 1 and high >= 100
    margin = (high - low) / 200
    for bar in bars:
        bar |= {key: list(axis[key]) for key in ("limits", "ticks", "tick_texts")}
        is_whole = low - margin <= bar["base"] + bar["height"] <= high + margin
        if shares_on_percent_axis or not is_whole or axis["scale"] != "linear":
            bar["notes"].append(OFF_SCALE)


def _tick_labels(paint: Paint, axes: Any, along: int) -> Iterator[tuple[str, Point]]:
    if locator := axes.get_axes_locator():
        axes.apply_aspect(locator(axes, paint.renderer))  # a secondary axis has no place before
    axis = axes.yaxis if along else axes.xaxis
    first, last = sorted(axis.get_view_interval())
    for label in axis.get_ticklabels(which="both") if axes.axison and axis.get_visible() else ():
        point = label.get_transform().transform(place := label.get_position())
        if label.get_text() and first <= place[along] <= last and paint.is_legible(label, point):
            yield label.get_text(), point
