"""Offers `checks/<assignment>/<module>.py` as `evalcourse.exercises.<assignment>.<module>`."""

from evalcourse.course import current_course

__path__ = [str(current_course().root / "checks")]
