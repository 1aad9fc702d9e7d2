"""The "Check my work" and "Hint" buttons."""

from typing import Any

import ipywidgets

from evalcourse.checks.model import Exercise
from evalcourse.display.checklist import as_html
from evalcourse.display.frame import reporting_errors, show_with_advice
from evalcourse.display.latest import check_latest
from evalcourse.display.notices import notice_html


class SelfCheck:
    def __init__(self, exercise: Exercise, namespace: dict[str, Any]) -> None:
        self._exercise, self._namespace = exercise, namespace
        self._hints_shown = 0
        self.check_button = ipywidgets.Button(description="Check my work", button_style="primary")
        self.hint_button = ipywidgets.Button(description="Hint")
        self.hints, self.checklist = ipywidgets.HTML(), ipywidgets.HTML()
        self.check_button.on_click(reporting_errors(self._check, self.checklist))
        self.hint_button.on_click(reporting_errors(self._next_hint, self.hints))

    def show(self, advice: str) -> None:
        hint_button = [self.hint_button] if self._exercise.hints else []
        buttons = ipywidgets.HBox([self.check_button, *hint_button])
        show_with_advice(ipywidgets.VBox([buttons, self.hints, self.checklist]), advice)

    def _check(self) -> None:
        self.checklist.value = notice_html("Checking…")
        self.checklist.value = as_html(check_latest(self._exercise, self._namespace, retry=True))

    def _next_hint(self) -> None:
        hints = self._exercise.hints
        self._hints_shown = min(self._hints_shown + 1, len(hints))
        self.hints.value = "".join(
            notice_html(text, f"Hint {number} of {len(hints)}.")
            for number, text in enumerate(hints[: self._hints_shown], 1)
        )
        if self._hints_shown == len(hints):
            self.hint_button.description, self.hint_button.disabled = "No more hints", True
