"""Watches a process from outside, where its code cannot switch the limits off."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache
from pathlib import Path

import psutil

from autograder.sandbox.protocol import limits
from autograder.sandbox.protocol.boundary import Broken
from autograder.sandbox.scratch import overfull, usage

_INTERVAL = 0.05
_STALLED_SECONDS = 300


class Cause(Enum):
    """Why a process ended, as the end of "Your function ..." or "The cell ..."."""

    TIME = "did not finish in time"
    MEMORY = "ran out of memory"
    THREADS = f"started more than {limits.THREADS} threads"
    DISK = "wrote too many or too large files"
    DATA = "passed more data than a check can take"
    EXIT = "ended the Python process"
    CRASH = "crashed or killed the Python process"
    GARBLED = "disturbed the connection to the grader"
    STALLED = "got no processor time"  # the machine's doing, never the student's


class Stopped(Broken):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause.value)
        self.cause = cause


@contextmanager
def limiting_call_backs(seconds: float) -> Iterator[None]:
    """The watch looks between messages, so it would miss one call-back that never returns."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    _stop_when_the_timer_ends()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@cache
def _stop_when_the_timer_ends() -> None:
    """Set once: nothing else uses this signal, and setting a handler is slow."""

    def stop(*_: object) -> None:
        raise Stopped(Cause.TIME)

    signal.signal(signal.SIGVTALRM, stop)


class Watch:
    """Counts processor time and time asleep, but not time spent waiting for a processor.

    The grader's own processor time counts too, because it serves the call-backs.
    """

    def __init__(self, pid: int, folder: Path, memory_mb: int, *, sees_threads: bool) -> None:
        self.seconds = 0.0
        self._process = psutil.Process(pid)
        self._folder, self._given = folder, usage(folder)
        self._most_memory, self._sees_threads = memory_mb * limits.MB, sees_threads
        self._processor_time = self._processor_time_now()
        self._memory = self._first_memory = self._process.memory_info().rss
        self._next_look = time.monotonic() + _INTERVAL
        self._deadline = float("inf")
        self._looks_left = _STALLED_SECONDS / _INTERVAL

    def allow(self, seconds: float) -> None:
        """From now on."""
        if time.monotonic() >= self._next_look:
            self._count(waited=False)
        self._deadline = self.seconds + seconds
        self._looks_left = _STALLED_SECONDS / _INTERVAL

    def next_wait(self, waited: bool) -> float:
        """Raises Stopped at a limit; otherwise says how long until the next look."""
        if waited or time.monotonic() >= self._next_look:
            self.look(waited)
        return max(self._next_look - time.monotonic(), 0.001)

    def look(self, waited: bool = False) -> None:
        self._count(waited)
        if cause := self._exceeded():
            raise Stopped(cause)

    def _count(self, waited: bool) -> None:
        with suppress(psutil.Error, OSError):  # the link reports that the process has ended
            before, self._processor_time = self._processor_time, self._processor_time_now()
            used = self._processor_time - before
            self.seconds += max(used, _INTERVAL * self._share_asleep(used) if waited else 0)
            self._memory = self._process.memory_info().rss
        self._looks_left -= 1
        self._next_look = time.monotonic() + _INTERVAL

    def _exceeded(self) -> Cause | None:
        if self._memory - self._first_memory > self._most_memory:
            return Cause.MEMORY
        with suppress(psutil.Error):
            if self._process.num_threads() > limits.THREADS:
                return Cause.THREADS
        if overfull(self._folder, self._given):
            return Cause.DISK
        if self.seconds > self._deadline:
            # A loop that keeps appending runs out of time first, but memory is what it is after.
            greedy = self._memory - self._first_memory > self._most_memory / 4
            return Cause.MEMORY if greedy else Cause.TIME
        return Cause.STALLED if self._looks_left < 0 else None

    def _processor_time_now(self) -> float:
        times = self._process.cpu_times()
        return float(times.user + times.system) + time.thread_time()

    def _share_asleep(self, used: float) -> float:
        if not self._sees_threads:  # idle or starved cannot be told apart, so meet halfway
            return 0.5 if used < _INTERVAL / 10 else 0.0
        with os.scandir(f"/proc/{self._process.pid}/task") as threads:
            for thread in threads:
                with suppress(FileNotFoundError, ProcessLookupError):
                    state = Path(thread.path, "stat").read_bytes().rpartition(b") ")[2][:1]
                    if state in (b"R", b"D"):  # wants a processor, or waits for the disk
                        return 0.0
        return 1.0
