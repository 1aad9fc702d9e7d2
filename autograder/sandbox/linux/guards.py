"""Confines the calling process: Landlock for files, seccomp for the rest, and resource limits."""

import ctypes
import os
import signal
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograder.sandbox.audit_hook import AuditHook
from autograder.sandbox.linux.account import become, ids_of
from autograder.sandbox.protocol import limits
from evalcourse.course import current_course

GUARDS = ("landlock", "seccomp")
_PR_SET_PDEATHSIG = 1


class Guards:
    """Prepared once in the warm parent, and applied in each process before any cell runs."""

    def __init__(
        self, wanted: Collection[str], writable: Path, private: Sequence[str], account: str = ""
    ) -> None:
        self._ids, self._private = ids_of(account) if account else None, private
        self._files = self._calls = self._hook = None
        if {*GUARDS} - {*wanted}:
            self._hook = AuditHook(writable, [Path(path) for path in private])
        if "landlock" in wanted:
            from autograder.sandbox.linux.landlock import FileRules

            self._files = FileRules(writable, [Path(path) for path in private])
        if "seccomp" in wanted:
            from autograder.sandbox.linux.seccomp import CallFilter

            self._calls = CallFilter()

    def apply(self, parent: int, memory_mb: int) -> None:
        """Raises unless every wanted guard is in force."""
        if self._ids:  # first, since a change of user clears the signal below
            # Other assignments' checks and data lie among the public ones. A guard closes them.
            public = tuple(str(current_course().root / part) for part in ("checks", "data"))
            become(*self._ids, [path for path in self._private if not path.startswith(public)])
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)
        if os.getppid() != parent:
            raise ProcessLookupError("the warm parent has ended")
        _limit_resources(memory_mb)
        if self._files:
            self._files.apply()
        if self._calls:
            self._calls.apply()
        if self._hook:
            self._hook.install()


def _limit_resources(memory_mb: int) -> None:
    import resource

    mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, mapped + memory_mb * limits.MB),
        (resource.RLIMIT_FSIZE, 2 * limits.FOLDER_BYTES),  # the watch then names the cause
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        allowed = resource.getrlimit(kind)[1]
        limit = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
        resource.setrlimit(kind, (limit, limit))


def probe() -> None:
    """Prints each guard that this process could put in force. It is of no use afterwards."""
    from autograder.sandbox.linux import landlock, seccomp

    # In the order in which a process does it: libraries load before any guard is in force.
    trials = {}
    for name, module in zip(GUARDS, (landlock, seccomp), strict=True):
        with _reporting(name):
            trials[name] = module.prepare_trial()
    for name, trial in trials.items():
        with _reporting(name):
            trial()
            print(name, "works")


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(name, " ".join(str(error).split()) or type(error).__name__)
