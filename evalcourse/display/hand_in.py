"""The widgets of the panel that ends a lesson: progress, and the file to hand in."""

import base64
import time
from collections.abc import Callable
from pathlib import Path

import ipywidgets

from evalcourse.display.frame import reporting_errors, show_with_advice
from evalcourse.display.html import render
from evalcourse.display.notices import notice_html
from evalcourse.display.overview import MEND, Overview
from evalcourse.display.saving import Versions, versions_in, wait_for_save

_SAVING = (
    "Waiting until your notebooks are saved. If nothing happens, press Ctrl+S (Cmd+S on a Mac)."
)


class HandInPanel:
    """Each button first has the notebooks in `folder` saved.

    Without `pack`, the kernel has no file to read or hand out, and so nothing waits for one.
    """

    def __init__(
        self,
        folder: Path,
        look: Callable[[], Overview],
        pack: Callable[[], Path] | None,
        pack_label: str,
        instructions: str,
    ) -> None:
        self._folder, self._look, self._saves = folder, look, pack is not None
        self._waiting: Callable[[], object] | None = None
        self._before: Versions = {}
        self._shown = Overview([], [])
        self.overview, self.outcome = ipywidgets.HTML(), ipywidgets.HTML()
        self.instructions = ipywidgets.HTML(
            notice_html(instructions, "Handing in.") if instructions else ""
        )
        self.buttons = [self._button("Check again", self._check)]
        if pack:
            self.buttons.append(self._button(pack_label, lambda: self._pack(pack)))
            self.buttons[-1].button_style = "primary"
        self.mend_button = self._button(MEND, self._mend)
        self.mend_button.button_style, self.mend_button.layout.display = "warning", "none"
        self.go_on = ipywidgets.Button(layout={"display": "none"})  # save.html presses it
        self.go_on.add_class("evalcourse-go-on")
        self.go_on.on_click(reporting_errors(self._go_on, self.outcome))
        reporting_errors(self._check, self.outcome)()

    def show(self, advice: str) -> None:
        row = [*self.buttons, self.mend_button, self.go_on]
        buttons = ipywidgets.HBox(row, layout={"flex_flow": "row wrap"})
        panel = ipywidgets.VBox([buttons, self.outcome, self.overview, self.instructions])
        show_with_advice(panel.add_class("evalcourse-panel"), advice, saves=self._saves)

    def _button(self, label: str, action: Callable[[], object]) -> ipywidgets.Button:
        def save_first() -> None:
            self._waiting, self._before = action, versions_in(self._folder)
            request = render("save.html", stamp=time.time_ns())
            self.outcome.value = notice_html(_SAVING, "◷") + request

        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(reporting_errors(save_first if self._saves else action, self.outcome))
        return button

    def _go_on(self) -> None:
        action, self._waiting = self._waiting, None
        if action:
            wait_for_save(self._folder, self._before)
            action()

    def _redraw(self) -> None:
        self._shown = self._look()
        self.overview.value = self._shown.as_html()
        self.mend_button.layout.display = None if self._shown.mend else "none"

    def _check(self) -> Overview:
        self.outcome.value = notice_html("Checking…")
        self._redraw()
        self.outcome.value = ""
        return self._shown

    def _pack(self, pack: Callable[[], Path]) -> None:
        checked = None
        while checked != versions_in(self._folder):  # a save may come in between
            checked = wait_for_save(self._folder, self._before)
            overview, file = self._check(), pack()
            content = base64.b64encode(file.read_bytes()).decode("ascii")
        left = overview.unfinished
        text = f"`{file.name}` holds your work as it is now. Later edits are not in it."
        text += f" {left} {'task is' if left == 1 else 'tasks are'} not finished." * bool(left)
        text += " Read the warning below before you hand it in." * bool(overview.warnings)
        link = render("download.html", name=file.name, content=content, stamp=time.time_ns())
        self.outcome.value = notice_html(text, "!" if left or overview.warnings else "✓") + link

    def _mend(self) -> None:
        lines = self._shown.mend() if self._shown.mend else []
        lines.append("Once the notebook has reloaded, run all its cells again.")
        reload = render("reload.html", text="\n\n".join(lines), stamp=time.time_ns())
        # At once, since whatever is typed from now on goes into the old text.
        self.outcome.value = notice_html(" ".join(lines)) + reload
        self._redraw()
