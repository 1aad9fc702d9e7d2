"""Long-lived worker processes. One that dies costs its student only, and none outlives a run."""

import multiprocessing
import os
import signal
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from autograder.grading.arrivals import Task
from autograder.grading.student import grade_student
from autograder.masters.lessons import Lesson
from autograder.results import StudentResult
from autograder.results.trial import Trial
from autograder.sandbox.protocol.limits import notebook_seconds
from evalcourse.course import Course
from evalcourse.errors import CourseError

if TYPE_CHECKING:
    from autograder.sandbox.grader.sandbox import Sandbox

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Setting:
    course: Course
    lessons: dict[str, Lesson]
    private: list[Path]


@dataclass(frozen=True)
class Failure:
    reason: str


def stuck_seconds(course: Course) -> float:
    """Students' code has limits of its own. This one is for a check of ours that never ends."""
    return 900 + sum(
        2 * notebook_seconds(course.limits(f"{course.assignment}/{name}"), len(master["cells"]))
        for name, master in course.masters.items()
    )


class _Worker:
    def __init__(self, setting: Setting) -> None:
        # "spawn" on every system: it is all that Windows has, and it inherits no open gradebook.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self._unsent = [setting]
        self.is_ready = False
        self.job: int | None = None  # the position of the item that it works on
        self.deadline = 0.0

    def send(self, *messages: object) -> None:
        """The setting goes first, and not on starting: a pipe takes it only once it is read."""
        with suppress(OSError):  # `outcome` reports its death
            for message in (*self._unsent, *messages):
                self.pipe.send(message)
        self._unsent = []

    def outcome(self) -> Any:
        """None while it is still at work."""
        try:
            while self.pipe.poll():
                if self.is_ready:
                    return self.pipe.recv()
                if obstacle := self.pipe.recv():
                    raise CourseError(f"Grading could not start. {obstacle}")
                self.is_ready = True
        except (EOFError, OSError):
            self.stop()
            reason = f"The grading process ended with code {self.process.exitcode}."
            if not self.is_ready:
                raise CourseError(f"Grading could not start. {reason}") from None
            return Failure(reason)
        if time.monotonic() > self.deadline:
            self.stop()
            return Failure("The grading process was stuck, and was stopped.")
        return None

    def dismiss(self) -> None:
        self.pipe.close()
        if self.job is not None or not self.is_ready:
            self.process.terminate()

    def stop(self) -> None:
        self.dismiss()
        self.process.join(10)
        self.process.kill()
        self.process.join()


class Pool:
    def __init__(self, setting: Setting) -> None:
        self.trials: dict[str, Trial] = {}  # by notebook, so that every worker goes by the same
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

    def try_masters(self, names: Iterable[str]) -> None:
        """Adds to `trials`. Where that fails, the grading of each student says why."""
        for name, trial in self.map(_try_master, names):
            if isinstance(trial, Trial):
                self.trials[name] = trial

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, StudentResult]]:
        for task, result in self.map(_grade, tasks):
            yield task, task.failed(result.reason) if isinstance(result, Failure) else result

    def map(
        self, work: Callable[["Sandbox", Setting, Item], Outcome], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Outcome | Failure]]:
        """Yields in the order of finishing. An item whose worker died gets one more try."""
        jobs, seconds = list(items), stuck_seconds(self._setting.course)
        queue, retried = deque(range(len(jobs))), set()
        finished: list[tuple[Item, Outcome | Failure]] = []
        while True:
            for at, worker in enumerate(self._workers):
                if queue and worker.job is None:
                    if worker.pipe.closed:
                        worker = self._workers[at] = _Worker(self._setting)
                    worker.job = queue.popleft()
                    worker.send((work, jobs[worker.job], self.trials))
                    worker.deadline = time.monotonic() + seconds
            yield from finished  # only now, so that no worker waits for the writer
            finished = []
            busy = [(worker, worker.job) for worker in self._workers if worker.job is not None]
            if not busy:
                return
            wait([worker.pipe for worker, _ in busy], timeout=5)
            for worker, job in busy:
                if (outcome := worker.outcome()) is None:
                    continue
                worker.job = None
                if worker.pipe.closed and job not in retried:
                    retried.add(job)
                    queue.append(job)
                else:
                    finished.append((jobs[job], outcome))


def _try_master(sandbox: "Sandbox", _: Setting, name: str) -> Trial:
    return sandbox.trial(name)


def _grade(sandbox: "Sandbox", setting: Setting, task: Task) -> StudentResult:
    return grade_student(task, setting.lessons, sandbox)


def usable_cores() -> list[int]:
    affinity = getattr(os, "sched_getaffinity", None)
    return sorted(affinity(0)) if affinity else list(range(os.cpu_count() or 1))


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, which it also does when the command is killed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt_once)
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError, ConnectionResetError):
        setting: Setting = pipe.recv()
        os.chdir(setting.course.root)  # the import below settles this process on the course here
        with ExitStack() as stack:
            try:
                from autograder.sandbox.grader.sandbox import Sandbox

                sandbox = stack.enter_context(Sandbox(setting.course, private=setting.private))
            except Exception as error:
                return pipe.send(_reason(error))
            pipe.send("")  # the first message says what keeps it from starting
            while True:
                work, item, trials = pipe.recv()
                sandbox.trials.update(trials)
                try:
                    outcome = work(sandbox, setting, item)
                except Exception as error:
                    outcome = Failure(_reason(error))
                pipe.send(outcome)


def _reason(error: Exception) -> str:
    if isinstance(error, CourseError):
        return str(error)
    return traceback.format_exception_only(error)[-1].strip()


def _interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second signal must not cut the cleaning up short."""
    for other in (signal.SIGINT, signal.SIGTERM):
        signal.signal(other, lambda *_: None)
    raise KeyboardInterrupt
