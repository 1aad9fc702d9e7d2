"""A time limit that works inside a kernel, on every platform and in any thread.

Signals will not do: Windows has no alarm, and JupyterLab runs button callbacks outside the
main thread. So the work gets a thread of its own, which is stopped when its time is up.
"""

import contextvars
import ctypes
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

# Processor time is what counts, so that a busy machine cannot fail a right answer. Code that
# only sleeps is stopped after this many times as long.
WAITING_FACTOR = 4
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

    def attempt() -> None:
        try:
            returned.append(work())
        except BaseException as error:
            raised.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True)
    started, used = time.monotonic(), time.process_time()
    thread.start()
    try:
        while thread.is_alive():
            waited = time.monotonic() - started
            if time.process_time() - used > seconds or waited > seconds * WAITING_FACTOR:
                raise OutOfTime
            thread.join(_POLL_SECONDS)
    finally:
        _stop(thread)
    if raised:
        raise raised[0]
    return returned[0]


def _stop(thread: threading.Thread) -> None:
    for _ in range(_STOP_ATTEMPTS):
        if not thread.is_alive() or thread.ident is None:
            return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident), ctypes.py_object(_Stop)
        )
        thread.join(_POLL_SECONDS)
