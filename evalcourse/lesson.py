"""Everything that a lesson's cells call, besides what `evalcourse.given` holds."""

from evalcourse.charts import showing_charts
from evalcourse.selfcheck import check, hint, ready, verify
from evalcourse.stand_ins import explaining_stand_ins
from evalcourse.steps import earlier_step
from evalcourse.tables import show_report, show_table, show_tickets
from evalcourse.widgets import interval_panel, results_panel, self_check

__all__ = [
    "check",
    "earlier_step",
    "explaining_stand_ins",
    "hint",
    "interval_panel",
    "ready",
    "results_panel",
    "self_check",
    "show_report",
    "show_table",
    "show_tickets",
    "showing_charts",
    "verify",
]
