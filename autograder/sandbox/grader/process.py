"""One student process as the grader holds it: the process, its folder and the link to it."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from autograder.exam import GraderFault
from autograder.sandbox.grader.boundary import GraderBoundary
from autograder.sandbox.grader.confinement import forks, working_guards
from autograder.sandbox.grader.launchers import Forking, Launcher, Spawning, start_up_errors
from autograder.sandbox.grader.support_files import copy_support_files
from autograder.sandbox.grader.watch import Cause, Stopped, Watch, limiting_call_backs
from autograder.sandbox.linux.account import hand_over
from autograder.sandbox.protocol.boundary import Broken
from autograder.sandbox.protocol.limits import REQUEST_BYTES
from autograder.sandbox.protocol.wire import Channel
from autograder.sandbox.scratch import remove_tree
from evalcourse.checks.codec import Garbled
from evalcourse.checks.overrides import Steps
from evalcourse.settings import Limits

T = TypeVar("T")
_ENTER_SECONDS = 30.0


class Host:
    """What the processes of one worker share: a private folder, and the way to start a process."""

    def __init__(
        self, source: Path, private: Sequence[Path], imports: Sequence[str], account: str = ""
    ) -> None:
        self.source, self.private, self._account = source, private, account
        self.forks = forks()
        if account and not (self.forks and os.geteuid() == 0):
            raise GraderFault(f"Only root on Linux can run student code as {account}.")
        guards = working_guards() if self.forks else []
        self.home = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        (self.home / "scratch").mkdir()
        if account:  # it may pass through these, to the one folder that is its own
            for folder in (self.home, self.home / "scratch"):
                folder.chmod(0o711)
        self.launcher: Launcher = (
            Forking(self.home, guards, private, imports, account)
            if self.forks
            else Spawning(self.home, private, imports)
        )

    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.home / "scratch"))
        copy_support_files(self.source, folder, self.private)
        if self._account:
            hand_over(folder, self._account)
        return folder

    def clear(self) -> None:
        """Leaves nothing that the next student's code could find."""
        for left in list((self.home / "scratch").iterdir()):
            if left.is_dir() and not left.is_symlink():
                left.chmod(0o700)
                remove_tree(left)
            else:
                left.unlink()
        if self.forks and any((self.home / "scratch").iterdir()):
            raise GraderFault("A notebook's scratch folder could not be emptied.")

    def close(self) -> None:
        self.launcher.close()
        remove_tree(self.home)


class StudentProcess:
    def __init__(self, host: Host, limits: Limits, steps: Steps, draws: bool) -> None:
        self._host = host
        self.is_open = False
        try:
            folder = host.new_folder()
            self._link, self._pid = host.launcher.start(draws, limits.memory_mb)
            self.is_open = True
            self.watch = Watch(self._pid, folder.parent, limits.memory_mb, sees_threads=host.forks)
            self._channel = Channel(self._link, self._next_wait)
            self.boundary = GraderBoundary(self._channel, {})
            self.ask("enter", (str(folder), dict(steps)), _ENTER_SECONDS, lambda reply: None)
        except (Stopped, GraderFault, OSError, psutil.Error) as error:
            details = start_up_errors(host.home) or error
            self.close()
            raise GraderFault(f"The notebook's process did not start: {details}") from error

    def ask(
        self,
        request: str,
        args: tuple[Any, ...],
        seconds: float,
        read: Callable[[Any], T],
    ) -> T:
        """`read` checks the reply. If anything goes wrong, ends the process and raises Stopped."""
        self.watch.allow(seconds)
        self._channel.received = 0
        try:
            return read(self._reply(request, args, seconds))
        except Garbled:
            cause = Cause.GARBLED
        except Stopped as stopped:
            cause = stopped.cause
        except Broken as broken:
            cause = (
                self._how_it_ended() if isinstance(broken.__cause__, EOFError) else Cause.GARBLED
            )
        self.close()
        if cause is Cause.STALLED:
            raise GraderFault("The machine was too busy to run the notebook.")
        raise Stopped(cause)

    def close(self) -> int:
        if not self.is_open:
            return 0
        self.is_open = False
        with self._link:
            code = self._host.launcher.end()
        self._host.clear()
        return code

    def _reply(self, request: str, args: tuple[Any, ...], seconds: float) -> Any:
        with limiting_call_backs(seconds):
            reply, error = self.boundary.request(request, args, {})
        if isinstance(error, MemoryError):
            raise Stopped(Cause.MEMORY)
        if error is not None:  # the student's code has left the process's machinery unfit for use
            cause = Cause.DATA if isinstance(error, OverflowError) else Cause.GARBLED
            raise Stopped(cause)
        if request == "run_cell":  # or the next cell would get the blame for this one's litter
            self.watch.look()
        return reply

    def _next_wait(self, waited: bool) -> float:
        if not self.is_open:  # a check kept a function from a process that has ended
            raise Stopped(Cause.EXIT)
        if self._channel.received > REQUEST_BYTES:
            raise Stopped(Cause.DATA)
        return self.watch.next_wait(waited)

    def _how_it_ended(self) -> Cause:
        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            for _ in range(50):  # its link closes a moment before it has an exit code
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.01)
        code = self.close()
        return Cause.EXIT if 0 <= code < 256 else Cause.CRASH
