"""Grades one notebook in two rooms: the learner's code in one process, the tests in another.

docs/confinement.md says what that protects.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.rooms._confinement import Confinement, confinement
    from autograder.rooms._examiner import GradedNotebook, Rooms

__all__ = ["Confinement", "GradedNotebook", "Rooms", "confinement"]


def __getattr__(name: str) -> Any:
    # The learner's room imports this package too, and must not get the examiner with it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "_examiner" if name in ("GradedNotebook", "Rooms") else "_confinement"
    return getattr(import_module(f"{__name__}.{module}"), name)
