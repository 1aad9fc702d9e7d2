"""A time limit that works inside a kernel, on every platform and in any thread.

Signals will not do: Windows has no alarm, and JupyterLab runs button callbacks outside the
main thread. So the work gets a thread of its own, which is stopped when its time is up.
"""

import contextvars
import ctypes
import inspect
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

# Processor time is what counts, so that a busy machine does not fail a right answer. Code that
# only waits is stopped after this many times as long.
WAITING_FACTOR = 4
_POLL_SECONDS = 0.02
_STOP_ATTEMPTS = 25

# Set in a process that a grader ends when its time is up, which no code can resist.
enforced_from_outside = False


class OutOfTime(Exception):
    """The work was still running when its time was up."""


def run_limited(work: Callable[[], T], seconds: float) -> T:
    """Return what `work` returns, raise what it raises, or raise OutOfTime."""
    if enforced_from_outside:
        return work()
    returned: list[T] = []
    raised: list[BaseException] = []

    def attempt() -> None:
        try:
            returned.append(work())
        except BaseException as error:
            raised.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True)
    thread.start()
    try:
        _wait_for(thread, seconds)
    finally:
        _stop(thread)
    if raised:
        raise raised[0]
    return returned[0]


def _wait_for(thread: threading.Thread, seconds: float) -> None:
    modules = 0
    while thread.is_alive():
        # Each new module restarts the clock: a library that is stopped half loaded stays broken.
        if len(sys.modules) > modules:
            modules = len(sys.modules)
            processor_deadline = time.process_time() + seconds
            deadline = time.monotonic() + WAITING_FACTOR * seconds
        if time.process_time() > processor_deadline or time.monotonic() > deadline:
            raise OutOfTime
        thread.join(_POLL_SECONDS)


def _stop(thread: threading.Thread) -> None:
    for _ in range(_STOP_ATTEMPTS):
        if not thread.is_alive() or thread.ident is None:
            return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident), ctypes.py_object(_Stop)
        )
        thread.join(_POLL_SECONDS)


class _Stop(SystemExit):
    """This passes `except Exception`, and makes the first line of a bare `except:` exit again."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        # This runs in the stopped thread, so the frames above it are those of the work.
        frame = inspect.currentframe()
        while frame and (frame := frame.f_back) and frame.f_globals is not globals():
            frame.f_trace = _exit_at_next_line
        sys.settrace(lambda *_: None)


def _exit_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise SystemExit
    return _exit_at_next_line
