"""nbgrader_config.py chooses the late policy by this module's name."""

from autograder.gradebook.deadlines import LatePolicy

__all__ = ["LatePolicy"]
