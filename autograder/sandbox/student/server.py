"""Answers the grader's requests. Once a cell has run, nothing here is trusted."""

import os
import signal
import socket
import sys
import tempfile
import threading
from functools import reduce
from importlib import import_module
from typing import Any, NoReturn

from autograder.sandbox.audit_hook import attempts
from autograder.sandbox.protocol.boundary import Boundary, Function, name_of
from autograder.sandbox.protocol.wire import Channel
from autograder.sandbox.student.shell import Shell
from evalcourse.checks import overrides
from evalcourse.checks.observe import Call, LocalLearner
from evalcourse.checks.plain import Opaque


class _StudentBoundary(Boundary):
    def is_interrupt(self, error: BaseException) -> bool:
        return False  # no keyboard reaches this process

    def refer(self, value: Any) -> Any:
        return [
            "object",
            self._handle(value),
            name_of(value),
            type(value).__name__,
            callable(value),
        ]

    def resolve(self, reference: Any) -> Any:
        match reference:
            case ["import", module, *names]:
                try:
                    return reduce(getattr, names, import_module(module))
                except (ImportError, OSError):  # such as a module of `hidden/`
                    return Opaque(f"<{module}, which student code cannot import>")
            case ["exception", handle, packed]:
                return self._once(handle, "exception", lambda: self.unpack_error(packed))
        return super().resolve(reference)


class _Server:
    def __init__(self, shell: Shell, link: socket.socket) -> None:
        self._shell = shell
        self._names: dict[str, Any] = shell.user_ns
        self._steps: dict[str, Function] = {}
        offered = (self.enter, self.run_cell, self.observe)
        self.boundary = _StudentBoundary(Channel(link), {f.__name__: f for f in offered})
        shell.on_statement = self.boundary.report

    def enter(self, folder: str, steps: dict[str, Function]) -> None:
        os.chdir(folder)
        os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder))
        tempfile.tempdir = folder
        sys.path.append(folder)
        overrides.in_force.update(steps)
        self._steps = steps

    def run_cell(self, source: str, fatal: list[int], is_test: bool) -> list[Any]:
        threads = threading.active_count()
        # In a test, the reference also replaces an earlier step that the student pasted in.
        pasted = {name: step for name, step in self._steps.items() if name in self._names}
        with overrides.swapped(pasted if is_test else {}, self._names):
            record = self._shell.run(source, fatal, is_test)
        if sys.platform != "win32":
            signal.alarm(0)  # left set by an experiment, it would go off during a check
        if threading.active_count() > threads:
            record.events.add("thread")
        if attempts:
            record.events.add("trespass")
        return [record.outputs, sorted(record.events), record.error, record.last_value]

    def observe(self, call: dict[str, Any]) -> dict[str, Any]:
        seen = LocalLearner(self._names, owns_batches=True).call(Call(**call))
        return vars(seen) | {
            "raised": seen.raised and vars(seen.raised),
            "trespass": bool(attempts),
        }


def serve(shell: Shell, link: socket.socket) -> NoReturn:
    leave = os._exit  # no exit handler or thread of the student's may keep the process alive
    try:
        _Server(shell, link).boundary.serve()
    finally:
        leave(1)
