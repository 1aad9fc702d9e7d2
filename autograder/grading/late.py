"""The late policy, as a plugin for nbgrader. nbgrader_config.py names it and holds its settings."""

import math

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Enum, Float, Unicode

__all__ = ["LatePolicy"]


class LatePolicy(LateSubmissionPlugin):  # type: ignore[misc]
    """nbgrader's own "none" and "zero", and a percentage for each day or part of one."""

    penalty_method = Enum(("none", "zero", "per_day"), default_value="none").tag(config=True)
    percent_per_day = Float(10, min=0, max=100, help="Of the points earned.").tag(config=True)
    timezone = Unicode(
        "",
        help="Of the LMS's times and of --due, such as Europe/Amsterdam. Empty: this computer's.",
    ).tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        if self.penalty_method == "none":
            return None
        if self.penalty_method == "zero":
            return score
        days = math.ceil(total_seconds_late / 86400)
        return min(score, round(score * days * self.percent_per_day / 100, 2))
