"""Notices the Matplotlib figures that a call makes, and describes them as plain data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from evalcourse.checks.arrays import is_a
from evalcourse.checks.chart import Chart
from evalcourse.checks.quiet import replacing


class FigureWatch:
    """This collects the figures that were made with pyplot or handed to `note`."""

    def __init__(self, for_check: bool) -> None:
        self.figures: list[Any] = []
        self._for_check = for_check
        self._shown: dict[Any, Chart] = {}
        self._cleared: dict[Any, Chart] = {}
        self._shown_as: list[str | int] = []

    def note(self, *values: Any) -> None:
        """Watch those of the values that are figures."""
        for value in values:
            if is_a(value, "matplotlib.figure", "Figure") and value not in self.figures:
                self.figures.append(value)
                if self._for_check:
                    self._prepare_for_check(value)

    def charts(self) -> list[Chart]:
        """Describe the figures that hold anything. What is added to a shown one, nobody sees."""
        charts = (
            self._shown.get(figure) or _describe(figure) or self._cleared.get(figure)
            for figure in self.figures
        )
        return [chart for chart in charts if chart]

    def leave_one_open(self) -> None:
        """From here on, what was drawn so far counts as an old figure that is still open."""
        import matplotlib.pyplot as plt

        for name in self._shown_as:  # outside a notebook, `show` would have left it open
            plt.figure(name)
        if not plt.get_fignums():
            plt.figure()
        self.figures.clear()

    def show(self) -> None:
        """Do what `plt.show()` does in a notebook, without the drawing."""
        for figure, name in _close_all().items():
            self._shown_as.append(name)
            if self._for_check and figure in self.figures:
                self._shown[figure] = _describe(figure)

    def _prepare_for_check(self, figure: Any) -> None:
        def describe_and_clear(*args: Any, **options: Any) -> None:
            self._cleared[figure] = _describe(figure) or self._cleared.get(figure, {})
            type(figure).clear(figure, *args, **options)

        figure.clear = describe_and_clear
        # The layout takes longer than all the rest, so it waits for a drawing that never comes.
        figure.tight_layout = lambda **options: figure.set_layout_engine("tight")


@contextmanager
def watching_figures(*, for_check: bool = False) -> Iterator[FigureWatch]:
    """Set the open figures aside for the length of the block, and leave no new one behind."""
    watch = FigureWatch(for_check)
    if "matplotlib.pyplot" not in sys.modules:  # a lesson that draws imports it in its set-up
        yield watch
        return

    import matplotlib.pyplot as plt

    new_manager: Any = plt.new_figure_manager

    # The setting `figure.hooks` will not do, since `plt.style.use("default")` resets it.
    def new_watched_manager(*args: Any, **options: Any) -> Any:
        manager = new_manager(*args, **options)
        watch.note(manager.canvas.figure)
        return manager

    set_aside = _close_all()
    try:
        with (
            replacing(plt, "new_figure_manager", new_watched_manager),
            # pyplot sets attributes on `show` when it picks a backend; a method refuses that.
            replacing(plt, "show", lambda *args, **options: watch.show()),
        ):
            yield watch
    finally:
        plt.close("all")
        for figure in set_aside:
            plt.figure(figure)


def _close_all() -> dict[Any, str | int]:
    """Close pyplot's figures. Return each with its label or number, the current one last."""
    import matplotlib.pyplot as plt

    closed: dict[Any, str | int] = {}
    for _ in plt.get_fignums():
        figure = plt.gcf()
        closed = {figure: str(figure.get_label()) or figure.number, **closed}
        plt.close(figure)
    return closed


def _describe(figure: Any) -> Chart:
    from evalcourse.checks.description import describe  # it loads Matplotlib

    return describe(figure) if figure.axes else {}
