"""Figures as plain images, which Formgrader and feedback pages can show and widgets cannot."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from evalcourse.checks.figures import watching_figures
from evalcourse.checks.quiet import without_displays
from evalcourse.display.chart_text import in_words
from evalcourse.display.html import render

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


def picture_html(png: bytes, text: str) -> str:
    """`text` is what a screen reader says in place of the picture."""
    return render("chart.html", png=base64.b64encode(png).decode("ascii"), text=text)


@contextmanager
def showing_charts() -> Iterator[None]:
    """Show each figure that the block draws exactly once, with its figures as alternative text."""
    from IPython.display import display

    from evalcourse.checks.description import describe  # it loads Matplotlib

    with watching_figures() as watch:
        with without_displays(watch.note):
            yield
        for figure in watch.figures:
            if figure.axes:
                png, text = as_png(figure, trim=True), in_words(describe(figure))
                # JupyterLab gives alternative text only to HTML. Grading keeps the other two.
                data = {"text/plain": text, "image/png": base64.b64encode(png).decode("ascii")}
                display(data | {"text/html": picture_html(png, text)}, raw=True)
