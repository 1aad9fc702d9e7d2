"""The buttons and the panel. ipywidgets loads only when one is shown, which grading never does."""

from collections.abc import Callable, Mapping
from typing import Any

from evalcourse.exercises import find_exercise
from evalcourse.notices import notice
from evalcourse.selfcheck import callers_names, in_nbgrader

WAKE_UP = "Nothing happens? After a restart, choose Run → Run All Cells to wake this up."


def self_check(name: str) -> None:
    """Show the "Check my work" and "Hint" buttons for one of your functions."""
    exercise, namespace = find_exercise(name), callers_names()
    plain_form = f'Without buttons: `check("{name}")` and `hint("{name}")`.'
    if in_nbgrader():
        return
    try:
        from evalcourse.widgets.buttons import SelfCheck
    except ImportError:
        notice(f"ipywidgets is not installed. {plain_form}")
        return
    SelfCheck(exercise, namespace).show(f"{WAKE_UP} {plain_form}")


def results_panel(
    cases: list[dict[str, str]],
    registry: Mapping[str, Callable[[str], Any]],
    selected: str,
    run_eval: Callable[..., Any],
) -> None:
    """Show the panel that charts the reports of `run_eval` by category."""
    if in_nbgrader():
        return
    from evalcourse.widgets.panel import Panel
    from evalcourse.widgets.runs import Runs

    Panel(Runs(cases, registry, selected, run_eval)).show(WAKE_UP)


def interval_panel(reports: Mapping[str, Mapping[str, Any]]) -> None:
    """Show how the interval narrows as more cases of these reports, by name, are counted."""
    if in_nbgrader():
        return
    from evalcourse.widgets.narrowing import NarrowingPanel

    NarrowingPanel(reports).show(WAKE_UP)
