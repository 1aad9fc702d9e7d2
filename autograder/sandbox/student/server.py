"""Answers the grader's requests. Once a cell has run, nothing here is trusted."""

import io
import marshal
import operator
import os
import signal
import socket
import sys
import tempfile
import threading
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from typing import Any, NoReturn

from autograder.sandbox.protocol.boundary import Boundary, Function, name_of
from autograder.sandbox.protocol.objects import describe
from autograder.sandbox.protocol.pickles import unpickled
from autograder.sandbox.protocol.wire import Channel
from autograder.sandbox.student.shell import Shell
from evalcourse.checks import limits, overrides
from evalcourse.checks.codec import snapshot
from evalcourse.checks.figures import watching_figures
from evalcourse.checks.observe import Call, LocalLearner
from evalcourse.checks.plain import MAX_TEXT, Opaque
from evalcourse.checks.quiet import quietly

_BY_BUILT_IN: dict[str, Function] = {"__getattribute__": getattr, "__call__": operator.call}


class _StudentBoundary(Boundary):
    def decode(self, data: bytes) -> Any:
        return unpickled(data, self._codec)

    def is_interrupt(self, error: BaseException) -> bool:
        return False  # no keyboard reaches this process

    def refer(self, value: Any) -> Any:
        return ["object", self._handle(value), name_of(value), *describe(value)]

    def resolve(self, reference: Any) -> Any:
        match reference:
            case ["import", module, *names]:
                try:
                    return reduce(getattr, names, import_module(module))
                except (ImportError, OSError):  # such as a module of `hidden/`
                    return Opaque(f"<{module}, which student code cannot import>")
            case ["exception", handle, packed]:
                return self._once(handle, "exception", lambda: self.unpack_error(packed))
            case ["iterator", advance]:
                return iter(advance, object())
        return super().resolve(reference)


class _Server:
    def __init__(self, shell: Shell, link: socket.socket) -> None:
        self._shell = shell
        self._names: dict[str, Any] = shell.user_ns
        offered = (self.enter, self.run_cell, self.observe, self.fetch, self.assign, self.apply)
        self.boundary = _StudentBoundary(Channel(link), {f.__name__: f for f in offered})
        shell.on_statement = self.boundary.report

    def enter(self, folder: str, steps: dict[str, Function]) -> None:
        os.chdir(folder)
        os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder))
        tempfile.tempdir = folder
        sys.path.append(folder)
        overrides.in_force.update(steps)

    def run_cell(self, source: str, fatal: list[int]) -> list[Any]:
        threads = threading.active_count()
        record = self._shell.run(source, fatal)
        if sys.platform != "win32":
            signal.alarm(0)  # left set by an experiment, it would go off during a check
        if threading.active_count() > threads:
            record.events.add("thread")
        return [record.outputs, sorted(record.events)]

    def observe(
        self,
        function: str,
        args: Any,
        kwargs: Any,
        steps: dict[str, Function],
        *manner: Any,
    ) -> dict[str, Any]:
        learner = LocalLearner(self._names, owns_batches=True)
        seen = learner.call(Call(function, args, 0, steps, kwargs, *manner))
        left = seen.args_after
        if isinstance(left, tuple) and len(left) == len(args):
            # Most arguments come through unchanged, and the grader still has those.
            left = {n: value for n, value in enumerate(left) if not _identical(value, args[n])}
        return vars(seen) | {"raised": seen.raised and vars(seen.raised), "args_after": left}

    def fetch(self, name: str) -> list[Any]:
        return [self._names[name]] if name in self._names else []

    def assign(self, name: str, *value: Any) -> None:
        self._names.pop(name, None)
        self._names.update(zip([name], value, strict=False))

    def apply(
        self, target: Any, method: str, args: Any, kwargs: Any, steps: dict[str, Function]
    ) -> list[Any]:
        """For a test's plain code: the outcome, the arguments if they changed, and the output."""
        given = [*args, *kwargs.values()]
        before, printed = snapshot(given), io.StringIO()
        function = _BY_BUILT_IN.get(method) or getattr(type(target), method)
        with (
            quietly(),
            redirect_stdout(printed),
            watching_figures(),
            overrides.swapped(steps, self._names),
        ):
            try:
                outcome = _outcome(function(target, *args, **kwargs), given)
            except BaseException as error:
                outcome = ["raised", self.boundary.pack_error(error)]
        return [*outcome, [] if snapshot(given) == before else given, printed.getvalue()[:MAX_TEXT]]


def _outcome(value: Any, given: list[Any]) -> list[Any]:
    if value is NotImplemented:
        return ["declined", None]
    same = [n for n, argument in enumerate(given) if argument is value]
    return ["argument", same[0]] if same else ["returned", value]


def _identical(one: Any, other: Any) -> bool:
    """Stricter than `==`: types and order count."""
    try:
        # marshal sees only the bytes of an array, but `==` on one raises.
        return marshal.dumps(one, 2) == marshal.dumps(other, 2) and bool(one == other)
    except ValueError:
        return False


def serve(shell: Shell, link: socket.socket) -> NoReturn:
    limits.enforced_from_outside = True
    leave = os._exit  # no exit handler or thread of the student's may keep the process alive
    try:
        _Server(shell, link).boundary.serve()
    finally:
        leave(1)
