"""Keep due dates and late penalties as nbgrader does: in UTC, and by a plugin."""

import math
import re
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Enum, Float, TraitError, Unicode
from traitlets.config import Config

from autograder.intake import Submission
from evalcourse.errors import CourseError


class LatePolicy(LateSubmissionPlugin):  # type: ignore[misc]
    """This adds a percentage for each day, or part of one, to nbgrader's "none" and "zero"."""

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


class Deadlines:
    def __init__(self, config: Config) -> None:
        try:
            step = AssignLatePenalties(config=config)
            step.init_plugin()
            name = LatePolicy(config=config).timezone
            self._zone = ZoneInfo(name) if name else None
        except (TraitError, ImportError, LookupError, ValueError) as error:
            raise CourseError(f"The late policy in nbgrader_config.py is wrong: {error}") from error
        self._plugin = step.plugin_inst

    @property
    def has_penalties(self) -> bool:
        is_known = type(self._plugin) in (LatePolicy, LateSubmissionPlugin)
        return not (is_known and self._plugin.penalty_method == "none")

    def penalty(self, student: str, score: float, seconds_late: float) -> float | None:
        if seconds_late <= 0:
            return None
        penalty = self._plugin.late_submission_penalty(student, score, seconds_late)
        return None if penalty is None else max(0.0, min(float(penalty), score))

    def time_of(self, submission: Submission) -> datetime | None:
        time = submission.time
        if time and submission.zone and time.tzinfo is None:
            time = self._in_zone(time, submission.zone, submission.student.id)
        if time is None or (time.tzinfo is None and not submission.student.lms):
            return time  # nbgrader reads a bare timestamp.txt as UTC
        return self._in_utc(time)

    def _in_zone(self, time: datetime, name: str, student: str) -> datetime:
        """An abbreviation such as CST has several meanings, so only the course's own is read."""
        for fold in (0, 1):  # An hour occurs twice when summer time ends.
            local = time.replace(tzinfo=self._zone, fold=fold).astimezone(self._zone)
            if local.tzname() == name:
                return local
        try:
            return time.replace(tzinfo=UTC if name.upper() in ("UTC", "Z") else ZoneInfo(name))
        except (LookupError, ValueError, OSError):
            raise CourseError(
                f"The timestamp.txt of {student} has the unknown time zone {name!r}, so nothing "
                "was graded. If it is the course's, set c.LatePolicy.timezone in "
                'nbgrader_config.py to a name such as "Europe/Amsterdam". Otherwise write such a '
                "name, or an offset such as +02:00, in its place."
            ) from None

    def shown(self, time: datetime | None) -> str:
        return (
            f"{time.replace(tzinfo=UTC).astimezone(self._zone):%Y-%m-%d %H:%M %Z}" if time else ""
        )

    def now(self) -> str:
        return self.shown(datetime.now(UTC))

    def remarks(self, assignment: Any) -> list[str]:
        if assignment.duedate is None:
            unused = "There is a late policy but no due date. Give one with --due."
            return [unused] * self.has_penalties
        cost = "" if self.has_penalties else " nbgrader_config.py sets no late penalty."
        remarks = [f"Due {self.shown(assignment.duedate)}.{cost}"]
        if untimed := sum(row.timestamp is None for row in assignment.submissions):
            remarks.append(f"No time is known for {untimed}, so they get no late penalty.")
        return remarks

    def due_date(self, text: str) -> datetime | None:
        """Read `--due`."""
        text = text.strip()
        if text.casefold() == "none":
            return None
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            text += " 23:59:59"
        text = re.sub(r"\s+(?=[+-]\d)", "", re.sub(r"\s*UTC$", "+00:00", text))
        try:
            due = datetime.fromisoformat(text)
        except ValueError:
            raise CourseError(
                f"--due {text!r} is not a date. Write it as 2026-03-31, '2026-03-31 17:00' or "
                "'2026-03-31 17:00+02:00', or give none."
            ) from None
        # Whoever says 23:59 means all of that minute.
        if re.search(r"[ T]\d\d:\d\d($|[+Z-])", text):
            due = due.replace(second=59)
        return self._in_utc(due)

    def _in_utc(self, time: datetime) -> datetime:
        time = time if time.tzinfo else time.replace(tzinfo=self._zone)
        return time.astimezone(UTC).replace(tzinfo=None)
