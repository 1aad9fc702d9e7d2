"""A time limit that works inside a kernel, on every platform and in any thread.

Signals will not do: Windows has no alarm, and JupyterLab runs button callbacks outside the
main thread. So the work gets a thread of its own, which is stopped when its time is up.
"""

import contextvars
import ctypes
import importlib
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

# The work's own processor time is what counts, so that a busy machine cannot fail a right
# answer. Code that only sleeps is stopped after this many times as long.
WAITING_FACTOR = 4
# So long, imports are free: Matplotlib's first one reads every font on the machine.
IMPORT_SECONDS = 60
_POLL_SECONDS = 0.02
_STOP_ATTEMPTS = 25

# Set in a process that a grader ends when its time is up, which no code can resist.
enforced_from_outside = False


class OutOfTime(Exception):
    """The work was still running when its time was up."""


class _Escape(SystemExit):
    """A SystemExit, so that it passes `except Exception` and ends a thread silently."""


class _Stop(_Escape):
    def __init__(self, *args: object) -> None:
        # This runs in the stopped thread. A bare `except:` would swallow one exception, so
        # make the first line of any handler raise another.
        super().__init__(*args)
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_globals is not globals():
            frame.f_trace = _escape
            frame = frame.f_back
        sys.settrace(lambda *_: None)


def _escape(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise _Escape
    return _escape


def run_limited(work: Callable[[], T], seconds: float) -> T:
    """Return what `work` returns, raise what it raises, or raise OutOfTime."""
    if enforced_from_outside:
        return work()
    returned: list[T] = []
    raised: list[BaseException] = []
    clocks: queue.SimpleQueue[Callable[[], float]] = queue.SimpleQueue()

    def attempt() -> None:
        clocks.put(_own_clock())
        try:
            returned.append(work())
        except BaseException as error:
            raised.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True)
    thread.start()
    try:
        _wait_for(thread, clocks.get(), seconds)
    finally:
        _stop(thread)
    if raised:
        raise raised[0]
    return returned[0]


def _own_clock() -> Callable[[], float]:
    """The processor time of this thread from now on, or of the process where only that is known."""
    clock: Callable[[], float] = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    start = clock()
    return lambda: clock() - start


def _wait_for(thread: threading.Thread, clock: Callable[[], float], seconds: float) -> None:
    used = excused = waited = importing = 0.0
    patience = seconds * WAITING_FACTOR
    while thread.is_alive():
        if used - excused > seconds:
            raise OutOfTime
        if waited > patience:  # asleep, or only waiting for its turn on a busy machine?
            patience = seconds * WAITING_FACTOR / _share_of_a_processor()
            if waited > 0.8 * patience:
                raise OutOfTime
        started, before = time.monotonic(), used
        thread.join(_POLL_SECONDS)
        with suppress(OSError):  # the clock ends with its thread
            used = clock()
        passed = time.monotonic() - started
        if importing < IMPORT_SECONDS and _is_importing(thread):
            importing, excused = importing + passed, excused + used - before
        else:
            waited += min(passed, 2 * _POLL_SECONDS)  # any longer, and the process stood still


def _share_of_a_processor() -> float:
    """What this process gets at the moment when it asks for a whole one."""
    started, used = time.monotonic(), time.process_time()
    while (passed := time.monotonic() - started) < 0.1:
        pass
    return min(max((time.process_time() - used) / passed, 0.05), 1)


def _is_importing(thread: threading.Thread) -> bool:
    """Whether it holds a module's lock. To read a running thread's frames can crash Python."""
    locks = importlib._bootstrap._module_locks.copy()  # type: ignore[attr-defined]
    return any((lock := weak()) and lock.owner == thread.ident for weak in locks.values())


def _stop(thread: threading.Thread) -> None:
    for _ in range(_STOP_ATTEMPTS):
        if not thread.is_alive() or thread.ident is None:
            return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident), ctypes.py_object(_Stop)
        )
        thread.join(_POLL_SECONDS)
