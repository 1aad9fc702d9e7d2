"""What every widget of the course shares."""

from collections.abc import Callable

import ipywidgets
from IPython.display import display

from evalcourse.display.html import render
from evalcourse.display.notices import notice_html, show


def show_with_footnote(widget: ipywidgets.Widget, footnote: str) -> None:
    """The footnote is an ordinary output, so it is still there when the widget is dead."""
    display(widget)
    show(footnote, render("footnote.html", text=footnote))


def reporting_errors(action: Callable[[], object], area: ipywidgets.HTML) -> Callable[..., None]:
    """Make a callback for `action` that shows its exceptions, which a widget would swallow."""

    def callback(*event: object) -> None:
        try:
            action()
        except (Exception, KeyboardInterrupt) as error:
            area.value = notice_html(f"That did not work. {type(error).__name__}: {error}", "!")

    return callback
