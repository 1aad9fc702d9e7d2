"""What every widget of the course shares."""

from collections.abc import Callable

import ipywidgets
from IPython.display import display

from evalcourse.display.html import render
from evalcourse.display.notices import notice_html, show


def show_with_advice(widget: ipywidgets.Widget, advice: str, *, saves: bool = False) -> None:
    """Put the advice first, as an ordinary output, so that it is seen when the widget is dead.

    With `saves`, the widget can have JupyterLab save the open notebooks.
    """
    show(advice, render("wake_up.html", text=advice, saves=saves))
    display(widget)


def reporting_errors(action: Callable[[], object], area: ipywidgets.HTML) -> Callable[..., None]:
    """Make a callback for `action` that shows its exceptions, which a widget would swallow."""

    def callback(*event: object) -> None:
        try:
            action()
        except (Exception, KeyboardInterrupt) as error:
            area.value = notice_html(f"That did not work. {type(error).__name__}: {error}", "!")

    return callback
