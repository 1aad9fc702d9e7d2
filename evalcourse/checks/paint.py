"""Whether a reader can see a part of a Matplotlib figure, and where, without drawing it."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

Point = tuple[float, float]  # in pixels
_FAINTEST = 0.02  # a smaller difference in red, green and blue is none
_SMALLEST_FONT = 3
_INWARDS = {"left": 1, "right": -1, "bottom": 1, "baseline": 1, "top": -1}


class Paint:
    """This holds the coloured areas of a figure, in the order in which they are painted."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.renderer = RendererAgg(1, 1, figure.dpi)
        self._areas: list[tuple[tuple[float, ...], Sequence[float], Any]] = []
        self._order: dict[Artist, tuple[float, ...]] = {}
        part: Any
        for part in (figure, *figure.subfigs):
            self._add(part.patch, (-1,), Bbox([[-1e9, -1e9], [1e9, 1e9]]))
        for n, axes in enumerate(sorted(figure.axes, key=lambda axes: axes.zorder)):
            if axes.axison and axes.get_frame_on():
                self._add(axes.patch, (n, -math.inf), axes.bbox)
            parts = [part for part in axes.get_children() if isinstance(part, Text | Patch)]
            self._order |= {part: (n, part.zorder, at) for at, part in enumerate(parts)}
            for patch in axes.patches:
                box = patch.get_window_extent(self.renderer)
                if patch.get_clip_on():
                    box = Bbox.intersection(box, axes.bbox) or Bbox.null()
                self._add(patch, self._order[patch], box)

    def _add(self, patch: Patch, order: tuple[float, ...], box: Bbox) -> None:
        if patch.get_visible() and box.height:
            self._areas.append((order, tuple(box.extents), patch.get_facecolor()))

    def shows(self, part: Artist, colour: Any, point: Point, behind: Any = (0, 0, 0, 0)) -> bool:
        """Say whether `point` would look different if `part` did not put `colour` there."""
        order, (x, y) = self._order.get(part, (math.inf,)), point
        here = [a for a in self._areas if a[1][0] <= x <= a[1][2] and a[1][1] <= y <= a[1][3]]
        own = [area[1:] for area in here if area[0] == order]  # also if it was drawn twice
        here = sorted(area for area in here if area[1:] not in own)
        below = [*(area[2] for area in here if area[0] < order), behind]
        above = [area[2] for area in here if area[0] > order]
        pairs = zip(_blend([*below, *above]), _blend([*below, colour, *above]), strict=True)
        return any(abs(without - painted) > _FAINTEST for without, painted in pairs)

    def shows_patch(self, patch: Patch, point: Point) -> bool:
        has_lines = patch.get_linewidth() or patch.get_hatch()
        colours = [patch.get_facecolor(), *([patch.get_edgecolor()] if has_lines else [])]
        return patch.get_visible() and any(self.shows(patch, c, point) for c in colours)

    def is_legible(self, text: Text, point: Point) -> bool:
        if not text.get_visible() or float(text.get_fontsize()) < _SMALLEST_FONT:
            return False
        if text.get_path_effects() or any(axes.images for axes in self.figure.axes):
            return True  # an outline, or a background whose colour is not known
        frame = text.get_bbox_patch()
        colour = to_rgba(text.get_color(), text.get_alpha())
        return self.shows(text, colour, point, frame.get_facecolor() if frame else (0, 0, 0, 0))

    def locate(self, text: Text, slack: float = 0.08) -> tuple[Point, bool]:
        """Return where a text stands, or what its arrow points at, and whether it can be read.

        A notebook widens the picture for a text just outside it, by `slack` of its size.
        """
        if isinstance(text, Annotation):
            target: Any = self._target(text)
            is_clipped = text.get_annotation_clip()
            if is_clipped is None:
                is_clipped = text.xycoords == "data"
            if is_clipped and text.axes and not text.axes.contains_point(target):
                return target, False
            text.update_positions(self.renderer)
        x, y = text.get_transform().transform(text.get_unitless_position())
        step = float(text.get_fontsize()) * self.figure.dpi / 72 / 2  # from its edge into it
        x += step * _INWARDS.get(text.get_horizontalalignment(), 0)
        y += step * _INWARDS.get(text.get_verticalalignment(), 0)
        clip = text.get_clip_box() if text.get_clip_on() else None
        slack = max(slack, 0.5 if self.figure.get_layout_engine() else 0)  # a layout makes room
        across, up = self.figure.transFigure.inverted().transform((x, y))
        # Below the figure, a text may follow the tick labels.
        is_inside = -slack <= across <= 1 + slack and -2 * slack <= up <= 1 + slack
        is_seen = is_inside and (not clip or clip.contains(x, y)) and self.is_legible(text, (x, y))
        if isinstance(text, Annotation) and text.arrow_patch:
            x, y = target
        return (x, y), bool(is_seen)

    def _target(self, note: Annotation) -> Point:
        """Return the point that is annotated, which is where a text without an offset stands."""
        probe = Annotation("", note.xy, (0, 0), note.xycoords, "offset pixels", figure=note.figure)
        probe.axes = note.axes
        probe.update_positions(self.renderer)
        x, y = probe.get_transform().transform((0, 0))
        return x, y


def _blend(colours: list[Any]) -> list[float]:
    mixed = [1.0, 1.0, 1.0]
    for *colour, alpha in colours:
        mixed = [old + alpha * (new - old) for old, new in zip(mixed, colour, strict=True)]
    return mixed
