"""One run of a student's notebook: its process, and a new one whenever the last had to end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.grader.process import Host, StudentProcess
from autograder.sandbox.grader.replies import CellReply, read_cell, read_observation
from autograder.sandbox.grader.watch import Cause, Stopped
from autograder.sandbox.protocol.boundary import Function
from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.observe import Call, Observation
from evalcourse.checks.overrides import Steps
from evalcourse.settings import Limits

_MOST_FATAL = 8  # statements of one cell; after that, the whole cell is left out


@dataclass
class Code:
    """The source of a cell, and what has been learnt from running it."""

    source: str
    is_test: bool = False
    is_experiment: bool = False  # the student added it, and no answer or test depends on it
    fatal: list[int] = field(default_factory=list)  # its statements that have ended a process
    is_left_out: bool = False


@dataclass(frozen=True)
class Conditions:
    """What every run of one notebook gets."""

    limits: Limits
    total_seconds: float
    earlier_steps: Steps
    draws: bool


class NotebookRun:
    """Runs cells, and the calls that checks make. A new process first runs the cells so far."""

    def __init__(self, host: Host, conditions: Conditions) -> None:
        self.fault = ""
        self.has_trespassed = False  # tried what only the audit hook refused
        self.refused: list[str] = []  # the functions that met a PermissionError
        self._host, self._conditions = host, conditions
        self._steps_in_force = conditions.earlier_steps
        self._call_backs: dict[str, Function] = {}
        self._cells_so_far: list[Code] = []
        self._process: StudentProcess | None = None
        self._seconds_before = 0.0  # in processes that have ended

    @property
    def is_out_of_time(self) -> bool:
        return self._seconds > self._conditions.total_seconds

    def leaves_out(self, code: Code) -> bool:
        """Experiments may use up half of the notebook's time."""
        is_late = self._seconds > self._conditions.total_seconds / 2
        return code.is_left_out or (code.is_experiment and is_late)

    def run_cell(self, code: Code) -> tuple[CellReply, Cause | None]:
        """A cell that has to be stopped runs again without the statement at fault."""
        reply, cause = CellReply(), None
        while not (self.leaves_out(code) or self.is_out_of_time):
            try:
                reply = self._run(self._ready_process(), code)
                break
            except Stopped as stopped:
                cause = stopped.cause
        if code.is_experiment and "thread" in reply.events:  # it would use the answer's time
            code.is_left_out = True
            self.close()
        self._cells_so_far.append(code)
        return reply, cause

    def run_test(self, source: str) -> CellReply:
        """Raises Stopped if the process had to end."""
        code, process = Code(source, is_test=True), self._ready_process()
        self._cells_so_far.append(code)
        return self._run(process, code)

    def call(self, call: Call) -> Observation:
        last_line = max((code.source.count("\n") + 1 for code in self._cells_so_far), default=0)

        def read(reply: Any) -> Observation:
            seen = read_observation(reply, last_line)
            self.has_trespassed |= reply.get("trespass") is True
            return seen

        try:
            process = self._ready_process()
            with self._lending(call.steps) as steps:
                sent = vars(call) | {"steps": steps}
                seen = process.ask("observe", (sent,), call.seconds, read)
        except Stopped as stopped:
            if stopped.cause is Cause.TIME:
                return Observation(timed_out=True)
            return Observation(ended_process=stopped.cause.value)
        except TooLarge:  # nothing was sent, so the process is as it was
            raise
        except Exception as error:
            # A check takes any exception for the student's doing, so it has to be remembered.
            self.fault = str(error) or type(error).__name__
            raise
        if seen.raised and "PermissionError" in seen.raised.builtin_kinds:
            self.refused.append(call.function)
        return seen

    def close(self) -> None:
        process, self._seconds_before = self._process, self._seconds
        self._process = None
        if process:
            process.close()

    @property
    def _seconds(self) -> float:
        return self._seconds_before + (self._process.watch.seconds if self._process else 0.0)

    @contextmanager
    def _lending(self, steps: Steps) -> Iterator[Steps]:
        """The call-backs work only meanwhile, as a step may be an answer that is graded later."""
        self._steps_in_force = {**self._conditions.earlier_steps, **steps}
        try:
            yield {name: self._call_back(name) for name in steps}
        finally:
            self._steps_in_force = self._conditions.earlier_steps

    def _call_back(self, name: str) -> Callable[..., Any]:
        def step(*args: Any, **kwargs: Any) -> Any:
            if name not in self._steps_in_force:
                raise NameError(f"{name} is not available in this check")
            return self._steps_in_force[name](*args, **kwargs)

        step.__name__ = name
        return self._call_backs.setdefault(name, step)

    def _ready_process(self) -> StudentProcess:
        while self._process is None or not self._process.is_open:
            self.close()
            if self.is_out_of_time:
                raise Stopped(Cause.TIME)
            given = self._conditions
            self._process = StudentProcess(
                self._host, given.limits, given.earlier_steps, given.draws
            )
            with suppress(Stopped):  # the next process does without that statement
                for code in self._cells_so_far:
                    if not self.leaves_out(code):
                        self._run(self._process, code)
        return self._process

    def _run(self, process: StudentProcess, code: Code) -> CellReply:
        running = 0

        def note_progress(position: Any) -> None:
            nonlocal running
            running = position if type(position) is int and abs(position) < 2**31 else 0

        process.boundary.on_progress = note_progress
        request = (code.source, code.fatal, code.is_test)
        try:
            reply = process.ask("run_cell", request, self._conditions.limits.seconds, read_cell)
        except Stopped:
            code.is_left_out = running in code.fatal or len(code.fatal) >= _MOST_FATAL
            code.fatal.append(running)
            raise
        self.has_trespassed |= "trespass" in reply.events
        return reply
