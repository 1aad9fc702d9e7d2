"""A notice that is rewritten in place, for work that takes a while."""

from typing import Any

from evalcourse.checks.quiet import current_shell
from evalcourse.display.notices import notice, notice_html


class ChangingNotice:
    """Outside a notebook only the last text is printed."""

    def __init__(self) -> None:
        self._handle: Any = None

    def update(self, text: str, symbol: str = "◷") -> None:
        if current_shell() is None:
            return
        from IPython.display import display

        forms = {"text/plain": f"{symbol} {text}", "text/html": notice_html(text, symbol)}
        if self._handle is None:
            self._handle = display(forms, raw=True, display_id=True)
        else:
            self._handle.update(forms, raw=True)

    def finish(self, text: str, symbol: str) -> None:
        (notice if self._handle is None else self.update)(text, symbol)
