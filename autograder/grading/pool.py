"""Long-lived worker processes. One that dies costs its student only, and none outlives a run."""

import multiprocessing
import os
import signal
import time
import traceback
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import FrameType
from typing import Self

from autograder.course import Course
from autograder.grading.arrivals import Task
from autograder.grading.student import grade_student
from autograder.masters.lessons import Lesson
from autograder.results import StudentResult
from evalcourse.errors import CourseError

# Students' code has limits of its own. This one is for a check of ours that never ends.
STUCK_SECONDS = 900.0


@dataclass(frozen=True)
class Setting:
    course: Course
    lessons: dict[str, Lesson]
    private: list[Path]


class _Worker:
    def __init__(self, setting: Setting) -> None:
        # "spawn" on every system: it is all that Windows has, and it inherits no open gradebook.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        self.process.start()
        theirs.close()
        self._unsent = [setting]
        self.is_ready = False
        self.task: Task | None = None
        self.since = 0.0

    def send(self, *tasks: Task) -> None:
        """The setting goes first, and not on starting: a pipe takes it only once it is read."""
        with suppress(OSError):  # `outcome` reports its death
            for message in (*self._unsent, *tasks):
                self.pipe.send(message)
        self._unsent = []

    def give(self, task: Task) -> None:
        self.send(task)
        self.task, self.since = task, time.monotonic()

    def outcome(self, task: Task) -> StudentResult | None:
        """None while it is still at work."""
        try:
            while self.pipe.poll():
                if self.is_ready:
                    result: StudentResult = self.pipe.recv()
                    return result
                if obstacle := self.pipe.recv():
                    raise CourseError(f"Grading could not start. {obstacle}")
                self.is_ready = True
        except (EOFError, OSError):
            self.stop()
            reason = f"The grading process ended with code {self.process.exitcode}."
            if not self.is_ready:
                raise CourseError(f"Grading could not start. {reason}") from None
            return task.failed(reason)
        if time.monotonic() - self.since > STUCK_SECONDS:
            self.stop()
            return task.failed("The grading process was stuck, and was stopped.")
        return None

    def dismiss(self) -> None:
        self.pipe.close()
        if self.task or not self.is_ready:
            self.process.terminate()

    def stop(self) -> None:
        self.dismiss()
        self.process.join(10)
        self.process.kill()
        self.process.join()


class Pool:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()
        for worker in self._workers:
            worker.stop()

    def dismiss(self) -> None:
        for worker in self._workers:
            worker.dismiss()

    def start(self, size: int) -> None:
        self._workers += [_Worker(self._setting) for _ in range(size - len(self._workers))]
        for worker in self._workers:
            worker.send()

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, StudentResult]]:
        """In the order of finishing. A task whose worker died gets one more try."""
        queue, retried = deque(tasks), set()
        finished: list[tuple[Task, StudentResult]] = []
        while True:
            for at, worker in enumerate(self._workers):
                if queue and worker.task is None:
                    if worker.pipe.closed:
                        worker = self._workers[at] = _Worker(self._setting)
                    worker.give(queue.popleft())
            yield from finished  # only now, so that no worker waits for the writer
            finished = []
            busy = [(worker, worker.task) for worker in self._workers if worker.task]
            if not busy:
                return
            wait([worker.pipe for worker, _ in busy], timeout=5)
            for worker, task in busy:
                if (outcome := worker.outcome(task)) is None:
                    continue
                worker.task = None
                if worker.pipe.closed and task.submission.student.id not in retried:
                    retried.add(task.submission.student.id)
                    queue.append(task)
                else:
                    finished.append((task, outcome))


def usable_cores() -> list[int]:
    affinity = getattr(os, "sched_getaffinity", None)
    return sorted(affinity(0)) if affinity else list(range(os.cpu_count() or 1))


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, which it also does when the command is killed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt_once)
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError, ConnectionResetError):
        setting: Setting = pipe.recv()
        with ExitStack() as stack:
            try:
                from autograder.sandbox.grader.sandbox import Sandbox

                sandbox = stack.enter_context(Sandbox(setting.course, private=setting.private))
            except Exception as error:
                return pipe.send(_reason(error))
            pipe.send("")  # the first message says what keeps it from starting
            while True:
                task: Task = pipe.recv()
                try:
                    result = grade_student(task, setting.lessons, sandbox)
                except Exception as error:
                    result = task.failed(_reason(error))
                pipe.send(result)


def _reason(error: Exception) -> str:
    if isinstance(error, CourseError):
        return str(error)
    return traceback.format_exception_only(error)[-1].strip()


def _interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second signal must not cut the cleaning up short."""
    for other in (signal.SIGINT, signal.SIGTERM):
        signal.signal(other, lambda *_: None)
    raise KeyboardInterrupt
