"""Whether a reader can see a part of a Matplotlib figure, and where, without a slow drawing."""

from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text

Point = tuple[float, float]  # in pixels
_FAINTEST = 0.02  # a smaller difference in red, green and blue is none
_SMALLEST_FONT = 3
_INWARDS = {"left": 1, "right": -1, "bottom": 1, "baseline": 1, "top": -1}


class Placed(NamedTuple):
    axes: Any
    text: str
    point: Point
    is_seen: bool


class Paint:
    """This holds the areas and texts of a figure, in the order in which they are painted."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.renderer = RendererAgg(1, 1, figure.dpi)
        parts: list[Any] = [part.patch for part in figure.subfigs]
        for axes in sorted(figure.axes, key=Artist.get_zorder):
            parts += [axes.patch] if axes.axison and axes.get_frame_on() else []
            parts += sorted([*axes.patches, *axes.texts], key=Artist.get_zorder)
        self._areas: dict[Artist, Any] = dict.fromkeys(parts)
        for part in parts:
            is_area = isinstance(part, Patch) and part.get_visible()
            if is_area and (box := part.get_tightbbox(self.renderer)):
                self._areas[part] = (*box.extents, part.get_facecolor())

    def shows(self, part: Artist, colour: Any, point: Point, behind: Any = (0, 0, 0, 0)) -> bool:
        """Say whether `point` would look different if `part` did not put `colour` there."""
        below, above, is_above = [self.figure.get_facecolor()], list[Any](), False
        for other, area in self._areas.items():
            is_above |= other is part
            if area and area != self._areas.get(part):  # a bar does not cover its own double
                left, bottom, right, top, face = area
                if left < point[0] < right and bottom < point[1] < top:
                    (above if is_above else below).append(face)
        without, painted = _blend(*below, behind, *above), _blend(*below, behind, colour, *above)
        return any(abs(a - b) > _FAINTEST for a, b in zip(without, painted, strict=True))

    def is_legible(self, text: Text, point: Point) -> bool:
        if not text.get_visible() or float(text.get_fontsize()) < _SMALLEST_FONT:
            return False
        if text.get_path_effects() or any(axes.images for axes in self.figure.axes):
            return True  # an outline, or a background whose colour is not known
        frame = text.get_bbox_patch()
        colour = to_rgba(text.get_color(), text.get_alpha())
        return self.shows(text, colour, point, frame.get_facecolor() if frame else (0, 0, 0, 0))

    def locate(self, text: Text, slack: float = 0.08) -> Placed:
        """Return where a text stands, or what its arrow points at, and whether it can be read.

        A notebook widens the picture for a text just outside it, by `slack` of its size.
        """
        if isinstance(text, Annotation):
            target, is_clipped = self._target(text), text.get_annotation_clip()
            if is_clipped is None:
                is_clipped = text.xycoords == "data"
            if is_clipped and text.axes and not text.axes.contains_point(target):
                return Placed(text.axes, text.get_text(), target, False)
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
        point = target if isinstance(text, Annotation) and text.arrow_patch else (x, y)
        return Placed(text.axes, text.get_text(), point, bool(is_seen))

    def _target(self, note: Annotation) -> Any:
        """Return the point that is annotated, which is where a text without an offset stands."""
        probe = Annotation("", note.xy, (0, 0), note.xycoords, "offset pixels", figure=note.figure)
        probe.axes = note.axes
        probe.update_positions(self.renderer)
        return probe.get_transform().transform((0, 0))


def _blend(*colours: Any) -> list[float]:
    mixed = [1.0, 1.0, 1.0]
    for *colour, alpha in colours:
        mixed = [old + alpha * (new - old) for old, new in zip(mixed, colour, strict=True)]
    return mixed
