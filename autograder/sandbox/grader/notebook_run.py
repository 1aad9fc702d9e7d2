"""One student's notebook at work: its cells, and a new process whenever the last one had to end."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NoReturn, TypeVar

from autograder.results.outputs import Output
from autograder.sandbox.grader.boundary import MakeProxy
from autograder.sandbox.grader.imports import import_lines
from autograder.sandbox.grader.process import Host, StudentProcess
from autograder.sandbox.grader.replies import CellReply, error_output, read_cell, read_observation
from autograder.sandbox.grader.watch import Cause, Stopped
from autograder.sandbox.protocol import limits
from autograder.sandbox.protocol.boundary import Function
from evalcourse.checks.arrays import CannotCross
from evalcourse.checks.observe import Call, Observation
from evalcourse.checks.overrides import Steps
from evalcourse.notebook.cells import (
    Cell,
    Notebook,
    grade_id,
    is_locked,
    is_test,
)
from evalcourse.notebook.needed import is_essential, is_run, needed_cells
from evalcourse.notebook.regions import released

DELETED = object()
T = TypeVar("T")

_NOT_ALLOWED = "grading allows no other programs, no network, and no files outside its own folder"
_EVENTS = {
    "command": "holds a shell command or an install, which grading does not run",
    "exit": "tried to exit; grading went on with the next cell",
    "input": "asked for input, which nobody can give during grading",
    "long": "gave more output than is kept",
    "refused": f"met a PermissionError: {_NOT_ALLOWED}",
}
_OUR_IMPORT = "from evalcourse.lesson import verify"
_SLOW_SECONDS = 0.3
_MOST_NOTES = 10
_MOST_FATAL = 8


@dataclass
class _Step:
    """A cell that runs in the student process."""

    position: int
    cell: Cell
    fatal: list[int] = field(default_factory=list)  # its statements that have ended a process
    repeated: bool = True  # whether a later process runs it too

    @property
    def is_essential(self) -> bool:
        return is_essential(self.cell)

    @property
    def label(self) -> str:
        name = grade_id(self.cell)
        return f"Cell {self.position + 1}" + (f" ({name})" if name else "")


class NotebookRun:
    """What checks and tests call. It fills in the outputs of the notebook that it is given."""

    def __init__(self, host: Host, notebook: Notebook, steps: Steps) -> None:
        self.notes: list[str] = []
        self.stops: list[Cause] = []  # of calls
        self.fault = ""
        self.unsent: dict[str, str] = {}  # why a name that a test has set could not be sent
        self._host = host
        self._earlier_steps = self._steps_in_force = steps
        self._call_backs: dict[str, Function] = {}
        self._cells: list[Cell] = notebook["cells"]
        runs = [_visible_imports(cell) if is_test(cell) else cell for cell in self._cells]
        self._steps = [
            _Step(position, cell)
            for position, cell in enumerate(runs)
            if is_run(cell) and not self._repeats_our_import(runs, position)
        ]
        # What tests have set or deleted, by the number of steps before it and the name.
        self._assignments: dict[tuple[int, str], Any] = {}
        self._assigned: set[tuple[int, str]] = set()  # those that the process has had
        self._process: StudentProcess | None = None
        self._done = 0  # how many steps the process has behind it
        self._wanted = 0
        self._seconds_before = 0.0  # in processes that have ended
        self._lost = 0.0
        self._output_left = limits.NOTEBOOK_CHARACTERS

    def _repeats_our_import(self, runs: list[Cell], position: int) -> bool:
        """A row of test cells all import `verify`, and doing so again changes nothing."""
        pair = (position - 1, position)
        return position > 0 and all(
            is_test(self._cells[at]) and is_run(runs[at]) and runs[at]["source"] == _OUR_IMPORT
            for at in pair
        )

    def run_cells(self) -> None:
        """Every output is collected here, before any hidden input exists in the process."""
        steps = self._steps.copy()
        # The imports of the closing tests wait, or the first test would need a new process.
        while steps and is_test(self._cells[steps[-1].position]):
            steps.pop()
        for index, step in enumerate(steps):
            is_late = self.seconds > limits.OWN_CELLS_SECONDS or index >= limits.MOST_CELLS
            if is_late and not self._runs_when_late(step):
                step.repeated = False
                self._note(
                    "The notebook is so long or slow that its last experiments were left out."
                )
                continue
            self._wanted = index
            self._run_first_time(step, count=index + 1)

    def run_up_to(self, position: int) -> bool:
        """As in a kernel, a test sees the cells above it and not those below.

        Says whether that adds or removes a cell that is no test, and so may change an answer.
        """
        before, self._wanted = self._wanted, sum(step.position <= position for step in self._steps)
        if self._done > self._wanted:
            self.close()
        between = self._steps[min(before, self._wanted) : max(before, self._wanted)]
        return not all(is_test(self._cells[step.position]) for step in between)

    def assign(self, name: str, value: Any) -> None:
        """Sets a name for the student's code, or removes it if `value` is DELETED."""
        self._assignments[self._wanted, name] = value
        self._assigned.discard((self._wanted, name))

    def call(self, call: Call) -> Observation:
        read = partial(read_observation, args=call.args, last_line=self._last_line)
        try:
            with self.lending(call.steps) as steps:
                args = (
                    call.function,
                    call.args,
                    call.kwargs,
                    steps,
                    call.again,
                    call.after,
                    call.batch,
                )
                seen = self.ask("observe", args, call.seconds, lambda process, reply: read(reply))
        except Stopped as stopped:
            if stopped.cause is Cause.TIME:
                return Observation(timed_out=True)
            return Observation(ended_process=stopped.cause.value)
        if seen.raised and "PermissionError" in seen.raised.builtin_kinds:
            self._note(f"`{call.function}` met a PermissionError: {_NOT_ALLOWED}.")
        return seen

    @contextmanager
    def lending(self, steps: Steps) -> Iterator[Steps]:
        """Call-backs that work only meanwhile: a step may be an answer that is graded later."""
        before, self._steps_in_force = self._steps_in_force, {**self._earlier_steps, **steps}
        try:
            yield {name: self._call_back(name) for name in steps}
        finally:
            self._steps_in_force = before

    def _call_back(self, name: str) -> Function:
        def step(*args: Any, **kwargs: Any) -> Any:
            if name not in self._steps_in_force:
                raise NameError(f"{name} is not available in this check")
            return self._steps_in_force[name](*args, **kwargs)

        step.__name__ = name
        return self._call_backs.setdefault(name, step)

    def ask(
        self,
        request: str,
        args: tuple[Any, ...],
        seconds: float,
        read: Callable[[StudentProcess, Any], T],
        make_proxy: MakeProxy | None = None,
    ) -> T:
        if self.seconds > limits.NOTEBOOK_SECONDS:
            self._note("The notebook used up its time, so the last checks count as timed out.")
            self.stops.append(Cause.TIME)
            raise Stopped(Cause.TIME)
        if self.stops and self._lost > limits.LOST_SECONDS:
            seconds = min(seconds, limits.LAST_CALL_SECONDS)
        started = self.seconds
        try:
            process = self._ready_process()
            return process.ask(request, args, seconds, partial(read, process), make_proxy)
        except CannotCross:  # nothing was sent, so the process is as it was
            self.stops.append(Cause.DATA)
            raise
        except Stopped as stopped:
            self.stops.append(stopped.cause)
            self._lost += self.seconds - started
            raise
        except Exception as error:
            # A check takes any exception for the student's doing, so it has to be remembered.
            self.fault = str(error) or type(error).__name__
            raise

    def close(self) -> None:
        process, self._seconds_before = self._process, self.seconds
        self._process, self._done, self._assigned = None, 0, set()
        if process:
            process.close()

    @property
    def seconds(self) -> float:
        return self._seconds_before + (self._process.watch.seconds if self._process else 0.0)

    @cached_property
    def _last_line(self) -> int:
        return max((step.cell["source"].count("\n") + 1 for step in self._steps), default=0)

    def _ready_process(self) -> StudentProcess:
        while True:
            if self._process is None or not self._process.is_open:
                self.close()
                imported = " ".join(import_lines(self._cells)).replace(".", " ").split()
                draws = "matplotlib" in imported
                self._process = StudentProcess(self._host, self._earlier_steps, draws)
            for key in self._assignments:
                if key[0] <= self._done and key not in self._assigned:
                    self._assigned.add(key)
                    self._send(self._process, key[1], self._assignments[key])
            if self._done >= self._wanted:
                return self._process
            step = self._steps[self._done]
            self._done += 1
            if step.repeated and (self.seconds < limits.NOTEBOOK_SECONDS or step.is_essential):
                try:
                    self._run(self._process, step, self._replay_limit(step), count=0)
                except Stopped as stopped:
                    self._note(f"{step.label} {stopped.cause.value} when it was run again.")

    def _send(self, process: StudentProcess, name: str, value: Any) -> None:
        self.unsent.pop(name, None)
        args = (name,) if value is DELETED else (name, value)
        try:
            process.ask("assign", args, limits.SETUP_SECONDS, lambda reply: None, _no_proxy)
        except CannotCross as error:
            self.unsent[name] = str(error)

    def _run_first_time(self, step: _Step, count: int) -> None:
        outputs: list[Output] = []
        stop: list[Output] = []
        while step.repeated:
            process = self._ready_process()
            started = self.seconds
            try:
                reply = self._run(process, step, self._limit_for(step), count)
            except Stopped as stopped:
                self._lost += self.seconds - started
                text = f"A statement in this cell {stopped.cause.value}, and was left out."
                stop = [error_output("Stopped", text, text)]
                self._note(
                    f"{step.label} {stopped.cause.value}; grading went on without that part."
                )
                continue
            self._done += 1
            outputs = [output for output in reply.outputs if self._fits(step, output)]
            for event in filter(_EVENTS.__contains__, reply.events):
                self._note(f"{step.label} {_EVENTS[event]}.")
            left_thread = "thread" in reply.events
            if (left_thread or self.seconds - started > _SLOW_SECONDS) and not step.is_essential:
                step.repeated = step.position in self._needed
                if left_thread and not step.repeated:
                    self.close()  # the thread would use the answer's time
            break
        step.cell["outputs"] = outputs + stop
        errors = [out for out in step.cell["outputs"] if out["output_type"] == "error"]
        if errors and step is self._steps[0] and grade_id(step.cell) == "setup":
            self.fault = f"The set-up cell failed: {errors[0]['ename']}: {errors[0]['evalue']}"

    def _run(self, process: StudentProcess, step: _Step, seconds: float, count: int) -> CellReply:
        running = 0

        def note_progress(position: Any) -> None:
            nonlocal running
            running = position if type(position) is int and abs(position) < 2**31 else 0

        process.boundary.on_progress = note_progress
        args = (step.cell["source"], step.fatal)
        try:
            return process.ask("run_cell", args, seconds, partial(read_cell, count=count))
        except Stopped:
            # The rest of the cell, a `def` for instance, still counts.
            step.repeated = running not in step.fatal and len(step.fatal) < _MOST_FATAL
            step.fatal.append(running)
            raise

    def _replay_limit(self, step: _Step) -> float:
        return max(self._limit_for(step), 2 * limits.ANSWER_CELL_SECONDS)

    def _limit_for(self, step: _Step) -> float:
        if step.fatal and self._lost >= 1:
            return limits.LATER_CELL_SECONDS
        if grade_id(step.cell) == "setup":
            return limits.SETUP_SECONDS
        if step.is_essential:
            return limits.ANSWER_CELL_SECONDS
        # An import can be slow through no fault of the student's, and the answer may need it.
        if self._lost < 1 or re.search(r"\bimport\b", step.cell["source"]):
            return limits.CELL_SECONDS
        hurried = self._lost > limits.LOST_SECONDS / 2 and not is_locked(step.cell)
        return limits.LAST_CALL_SECONDS if hurried else limits.LATER_CELL_SECONDS

    @cached_property
    def _needed(self) -> set[int]:
        tests = [at for at, cell in enumerate(self._cells) if is_test(cell)]
        return {*needed_cells(self._cells), *tests}

    def _runs_when_late(self, step: _Step) -> bool:
        in_time = self.seconds < limits.NOTEBOOK_SECONDS / 2
        return (
            step.is_essential or is_locked(step.cell) or (in_time and step.position in self._needed)
        )

    def _fits(self, step: _Step, output: Output) -> bool:
        size = len(repr(output))
        # Experiments cannot crowd out the chart that a person has to grade.
        share = 1 if is_locked(step.cell) or step.is_essential else 0.5
        if size > self._output_left - (1 - share) * limits.NOTEBOOK_CHARACTERS:
            self._note(f"{step.label} {_EVENTS['long']}.")
            return False
        self._output_left -= size
        return True

    def _note(self, text: str) -> None:
        if len(self.notes) >= _MOST_NOTES:
            text = "More cells were stopped or cut short; their outputs say which."
        if text not in self.notes:
            self.notes.append(text)


def _visible_imports(test: Cell) -> Cell:
    """An answer may rely on these, since they ran in the student's own kernel."""
    lines = import_lines([test | {"source": released(test)}])
    return {"cell_type": "code", "metadata": {}, "source": "\n".join(lines)}


def _no_proxy(*description: Any) -> NoReturn:
    raise ValueError("an assignment has no result")
