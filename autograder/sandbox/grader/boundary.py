"""The grader's end of the boundary. It lends out functions, and never an object's attributes."""

from collections.abc import Callable, Iterator
from io import IOBase
from types import TracebackType
from typing import Any

from autograder.sandbox.grader.proxy import Proxy
from autograder.sandbox.protocol.boundary import Boundary
from autograder.sandbox.protocol.objects import import_path
from autograder.sandbox.protocol.pickles import pickled
from evalcourse.checks.arrays import CannotCross
from evalcourse.checks.plain import Opaque, plain

MakeProxy = Callable[..., Proxy]


class GraderBoundary(Boundary):
    make_proxy: MakeProxy | None = None  # set for a test's plain code; a check sees only data

    def encode(self, message: list[Any]) -> bytes:
        return pickled(message, self._codec)

    def refer(self, value: Any) -> Any:
        if issubclass(type(value), Proxy):
            raise CannotCross("it is an object of a student process that has ended")
        if path := import_path(value):
            return ["import", *path]
        if callable(value):
            return super().refer(value)
        if self.make_proxy is None and isinstance(value, Exception):  # returned, not raised
            return ["exception", self._handle(value), self.pack_error(value)]
        if self.make_proxy is None or type(value) is object or isinstance(value, BaseException):
            return plain(value)
        if type(value) is TracebackType:  # for `__exit__`
            return Opaque("<traceback>")
        if isinstance(value, Iterator) and not isinstance(value, IOBase):
            return ["iterator", value.__next__]
        raise CannotCross(f"a value of the type {type(value).__name__} is not data")

    def resolve(self, reference: Any) -> Any:
        match reference:
            case ["object", int(handle), str(label), str(name), list(methods), list(classes)]:
                label, name = label[:100] or name[:100], name[:100]
                classes = [(str(module), str(kind)) for module, kind in classes[:20]]
                if make := self.make_proxy:
                    return self._once(handle, "proxy", lambda: make(label, name, methods, classes))
                if "__call__" in methods:
                    return super().resolve(["function", handle, label, "a function"])
                return Opaque(f"<{name} object>")
        raise ValueError("not a reference")
