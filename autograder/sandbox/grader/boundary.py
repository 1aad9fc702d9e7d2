"""The grader's end of the boundary. It lends out functions, and never an object's attributes."""

from typing import Any

from autograder.sandbox.protocol.boundary import Boundary
from autograder.sandbox.protocol.objects import import_path
from evalcourse.checks.plain import Opaque, plain


class GraderBoundary(Boundary):
    def refer(self, value: Any) -> Any:
        if path := import_path(value):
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
