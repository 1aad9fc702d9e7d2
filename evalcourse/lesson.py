"""A lesson's cells import what they call from here."""

from importlib import import_module
from typing import Any

from evalcourse.course import current_course, data_path
from evalcourse.display.charts import showing_charts
from evalcourse.display.self_check import check, hint, ready, self_check, verify
from evalcourse.display.tables import show_table
from evalcourse.steps.earlier import earlier_step
from evalcourse.steps.stand_ins import explaining_stand_ins
from evalcourse.workspace.panel import progress_panel

# Released notebooks import these from here. Their code is the course's, in `checks/`.
HOMES = {
    "interval_panel": ("regression", "panels"),
    "results_panel": ("harness", "panels"),
    "show_report": ("harness", "tables"),
    "show_tickets": ("harness", "tables"),
}

__all__ = [
    "check",
    "data_path",
    "earlier_step",
    "explaining_stand_ins",
    "hint",
    "progress_panel",
    "ready",
    "self_check",
    "show_table",
    "showing_charts",
    "verify",
]
__all__ += [name for name, (home, _) in HOMES.items() if home in current_course().assignments]


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".".join(["evalcourse.exercises", *HOMES[name]])), name)
