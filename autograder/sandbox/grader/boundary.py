"""The grader's end of the boundary. It lends out functions, and never an object's attributes."""

import builtins
import sys
from types import ModuleType
from typing import Any

from autograder.sandbox.protocol.boundary import Boundary
from evalcourse.checks.plain import Opaque, plain


class GraderBoundary(Boundary):
    def refer(self, value: Any) -> Any:
        if path := _import_path(value):
            return ["import", *path]
        if callable(value):
            return super().refer(value)
        if isinstance(value, Exception):  # returned, not raised
            return ["exception", self._handle(value), self.pack_error(value)]
        return plain(value)

    def resolve(self, reference: Any) -> Any:
        match reference:
            case ["object", int(handle), str(name), str(kind), True]:
                return super().resolve(["function", handle, name or kind, "a function"])
            case ["object", int(), str(), str(kind), False]:
                return Opaque(f"<{kind[:100]} object>")
        raise ValueError("not a reference")


def _import_path(value: object) -> list[str] | None:
    """Says where the student process finds its copy of a module or a library's function.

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
