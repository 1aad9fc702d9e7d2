"""Stops building and grading once the desk is not the one that this data was made for."""

from evalcourse.exercises.harness.given import require_shipped_desk

require_shipped_desk("regression")
