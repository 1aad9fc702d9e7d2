"""Notices the Matplotlib figures that a call makes, and describes them as plain data."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle
    from matplotlib.text import Text

# {"titles": [str], "bars": [{"height": float, "upright": bool, "name": str, "notes": [str]}]}
Chart = dict[str, Any]
# Among a bar's notes when its height cannot be read from its axis.
OFF_SCALE = "<off the scale>"
_NUDGE = 1e-6  # a text on the border of two bars runs into the right one


class FigureWatch:
    def __init__(self) -> None:
        self.figures: list[Figure] = []
        self._when_shown: dict[int, Chart] = {}

    def charts(self) -> list[Chart]:
        """The new figures that hold anything, whether open, shown, cleared or closed."""
        return [
            _describe(figure) if figure.axes else self._when_shown[id(figure)]
            for figure in self.figures
            if figure.axes or id(figure) in self._when_shown
        ]

    def leave_one_open(self) -> None:
        """From here on, what was drawn so far counts as an old figure that is still open."""
        import matplotlib.pyplot as plt

        if not plt.get_fignums():
            plt.figure()
        self.figures.clear()
        self._when_shown.clear()

    def _show(self) -> None:
        """What `plt.show()` does in a notebook, without the drawing."""
        import matplotlib.pyplot as plt

        self._when_shown |= {
            id(figure): _describe(figure) for figure in self.figures if figure.axes
        }
        plt.close("all")


@contextmanager
def watching_figures(*, unseen: bool = False) -> Iterator[FigureWatch]:
    """Sets the open figures aside meanwhile, and leaves no new one behind.

    For `unseen` figures `tight_layout` does nothing, since it takes longer than all the rest.
    """
    watch = FigureWatch()
    if "matplotlib.pyplot" not in sys.modules:  # a lesson that draws imports it in its set-up
        yield watch
        return

    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import TightLayoutEngine

    make_figure, clear_figure = Figure.__init__, Figure.clear

    def make_and_note(figure: Figure, *args: Any, **options: Any) -> None:
        make_figure(figure, *args, **options)
        watch.figures.append(figure)

    def note_and_clear(figure: Figure, *args: Any, **options: Any) -> None:
        if figure in watch.figures and figure.axes:
            watch._when_shown[id(figure)] = _describe(figure)
        clear_figure(figure, *args, **options)

    with ExitStack() as stack:
        for owner, name, replacement in (
            (Gcf, "figs", type(Gcf.figs)()),
            (Figure, "__init__", make_and_note),
            (Figure, "clear", note_and_clear),
            # pyplot sets attributes on `show` when it picks a backend; a method refuses that.
            (plt, "show", lambda *args, **options: watch._show()),
        ):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        if unseen:
            stack.callback(setattr, TightLayoutEngine, "execute", TightLayoutEngine.execute)
            setattr(TightLayoutEngine, "execute", lambda engine, figure: None)  # noqa: B010
        stack.callback(plt.close, "all")
        yield watch


def _describe(figure: "Figure") -> Chart:
    titles = [text.get_text() for part in (figure, *figure.subfigs) for text in part.texts]
    for axes in figure.axes:
        titles += [axes.get_title("left"), axes.get_title("center"), axes.get_title("right")]
    bars = [bar for axes in figure.axes for bar in _bars(axes)]
    return {"titles": [title for title in titles if title], "bars": bars}


def _bars(axes: "Axes") -> list[dict[str, Any]]:
    from matplotlib.container import BarContainer

    drawn: list[tuple[Rectangle, bool]] = [
        (patch, container.orientation != "horizontal")
        for container in axes.containers
        if isinstance(container, BarContainer)
        for patch in container.patches
    ]
    if not drawn:
        return []
    along = 0 if drawn[0][1] else 1  # the coordinate in which the bars stand side by side
    spans = [patch.get_bbox().get_points()[:, along] for patch, _ in drawn]
    centres = [span.mean() for span in spans]
    bars: list[dict[str, Any]] = [
        {
            "height": float(patch.get_height() if upright else patch.get_width()),
            "upright": upright,
            "name": "",
            "notes": [],
        }
        for patch, upright in drawn
    ]
    low, high = sorted(axes.get_xlim() if along else axes.get_ylim())
    shares_on_percent_axis = 0 < max(bar["height"] for bar in bars) <= 1 and high >= 100
    margin = (high - low) / 200
    for drawn_bar in bars:
        if shares_on_percent_axis or not low - margin <= drawn_bar["height"] <= high + margin:
            drawn_bar["notes"].append(OFF_SCALE)

    def bar_at(x: float) -> dict[str, Any] | None:
        nearest = min(range(len(bars)), key=lambda index: abs(centres[index] - x - _NUDGE))
        reach = max(abs(spans[nearest][1] - spans[nearest][0]) * 0.625, 0.5)
        return bars[nearest] if abs(centres[nearest] - x) <= reach else None

    for label in axes.get_xticklabels() if along == 0 else ():
        bar = bar_at(label.get_position()[0])
        if bar is not None and label.get_visible():
            bar["name"] = f"{bar['name']} {label.get_text()}".strip()
    for text in axes.texts:
        bar = bar_at(_anchor(axes, text, along))
        if bar is not None and text.get_visible():
            bar["notes"].append(text.get_text())
    for label in (label for child in axes.child_axes for label in child.get_xticklabels()):
        if (bar := bar_at(label.get_position()[0])) is not None:  # on a secondary axis
            bar["notes"].append(label.get_text())
    return bars


def _anchor(axes: "Axes", text: "Text", along: int) -> float:
    """Where a text points on the x axis (0) or the y axis (1), in data coordinates."""
    from matplotlib.patches import Rectangle
    from matplotlib.text import Annotation

    if isinstance(text, Annotation):
        system = text.xycoords[along] if isinstance(text.xycoords, tuple) else text.xycoords
        if isinstance(system, Rectangle):
            return float(system.get_bbox().get_points()[:, along].mean())
        if isinstance(system, str) and system == "axes fraction":
            low, high = axes.get_ylim() if along else axes.get_xlim()
            return float(low + text.xy[along] * (high - low))
        if isinstance(system, str) and system != "data":
            return float("inf")
        convert: Any = axes.convert_yunits if along else axes.convert_xunits
        return float(convert(text.xy[along]))
    on_screen = text.get_transform().transform(text.get_unitless_position())
    return float(axes.transData.inverted().transform(on_screen)[along])
