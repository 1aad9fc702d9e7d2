"""Figures as plain images, which Formgrader and feedback pages can show and widgets cannot."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from evalcourse.checks.figures import watching_figures
from evalcourse.checks.quiet import without_displays

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_png(figure: "Figure", *, trim: bool = False) -> bytes:
    image = io.BytesIO()
    box: Any = "tight" if trim else None
    if trim and not figure.get_layout_engine():  # then measuring needs no trial drawing
        box = figure.get_tightbbox().padded(0.1)
    # A transparent figure could not be read on a dark page; a dark style keeps its own colour.
    colour: Any = figure.get_facecolor()
    figure.savefig(image, format="png", facecolor=colour if colour[3] else "white", bbox_inches=box)
    return image.getvalue()


@contextmanager
def showing_charts() -> Iterator[None]:
    """Show each figure that the block draws exactly once, even one that the code closed."""
    from IPython.display import Image, display

    with watching_figures() as watch:
        with without_displays(watch.note):
            yield
        for figure in watch.figures:
            if figure.axes:
                # As metadata, since Colab's IPython 7 has no `alt` argument.
                display(Image(as_png(figure, trim=True), metadata={"alt": "Your chart"}))
