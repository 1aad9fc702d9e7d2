"""Finds the classes and functions that both processes have a copy of."""

import builtins
import sys
from types import ModuleType

# An error of one of these could pass for the grader's own, or for a test that was skipped.
_CLOSED = ("__main__", "autograder", "evalcourse", "unittest", "_pytest", "pytest")


def loaded_class(module: str, name: str) -> type | None:
    """Imports nothing, since the names may be a student's."""
    if module.partition(".")[0] in _CLOSED:
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None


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
