"""Finds the modules and functions that both processes have a copy of."""

import builtins
import sys
from types import ModuleType


def import_path(value: object) -> list[str] | None:
    """Where the student process finds its own copy of a module, or of a library's function.

    As a call-back, a function such as `open` would run with the grader's rights.
    """
    if type(value) is ModuleType:
        return [value.__name__]
    module, name = str(getattr(value, "__module__", "")), str(getattr(value, "__name__", ""))
    if module.startswith(("__main__", "autograder.", "evalcourse.exercises.")):
        return None
    for home in (sys.modules.get(module), builtins):
        if home and getattr(home, name, None) is value:
            return [home.__name__, name]
    return None
