"""The one grader: it runs a student's notebook in a confined process, and scores its test cells."""

import os
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Self

from autograder.exam import Examiner, GraderFault, fault
from autograder.masters.handout import needed_files, with_prerequisites
from autograder.masters.reference import Reference
from autograder.results import CellResult, NotebookResult
from autograder.results.crashes import has_crash_to_show, with_crashes
from autograder.results.trial import Trial, cause_of
from autograder.sandbox.grader.imports import import_lines
from autograder.sandbox.grader.lending import lent_steps
from autograder.sandbox.grader.notebook_grader import Master, NotebookGrader
from autograder.sandbox.grader.notebook_run import Conditions, NotebookRun
from autograder.sandbox.grader.plain_tests import SAYS_NO, failed
from autograder.sandbox.grader.process import Host
from autograder.sandbox.grader.splitting import refuse_autotest, split_tests, without_hidden_tests
from autograder.sandbox.grader.transcript import Transcript
from autograder.sandbox.protocol.limits import notebook_seconds
from evalcourse.checks.model import Status
from evalcourse.checks.overrides import Steps, swapped
from evalcourse.checks.runner import FAULT_MESSAGE
from evalcourse.course import Course
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, points_of
from evalcourse.notebook.needed import is_run
from evalcourse.notebook.repair import unanswered
from evalcourse.notebook.running import inside

_MASTER_FAILS = "The instructor's own solution does not pass this test, so it has no score yet."


class Sandbox:
    """Grades notebooks one at a time. Keep it open for many: starting takes a second or two.

    `private` names paths, besides the course folder, that student code must not read. Root can
    name an `account` for that code to run as. `visible_only` leaves every hidden check out.
    """

    def __init__(
        self,
        course: Course,
        private: Sequence[Path] = (),
        *,
        account: str = "",
        visible_only: bool = False,
    ) -> None:
        self.trials: dict[str, Trial] = {}  # by notebook; `grade` adds any that is missing
        self._course, self._account, self._visible_only = course, account, visible_only
        self._private = [path.resolve() for path in (course.root, *private)]
        self._source = course.source.resolve()
        self._reference = Reference(course.root.resolve())
        self._masters = {name: self._prepare(name) for name in course.masters}
        self._host: Host | None = None

    def __enter__(self) -> Self:
        os.environ["MPLBACKEND"] = "agg"  # the reference draws in this process, without a window
        self._open()
        return self

    def __exit__(self, *error: object) -> None:
        host, self._host = self._host, None
        if host:
            host.close()

    def grade(self, name: str, notebook: Notebook) -> NotebookResult:
        """`notebook` comes from `restore(submitted, course.masters[name])`, and is not changed."""
        try:
            trial = self.trial(name)
            results, transcript = self._run(name, notebook["cells"])
            results = {test: _counted(test, results[test], trial) for test in results}
            if has_crash_to_show(results):
                results |= self._with_crashes(name, notebook["cells"], results)
            cause = _why_undecided(results)
        except GraderFault as error:
            results = dict.fromkeys(self._masters[name].tests, CellResult([fault(str(error))]))
            transcript, cause = Transcript(), str(error)
        shown = _with_outputs(notebook, transcript, results)
        return NotebookResult(shown, results, transcript.notes, cause)

    def trial(self, name: str) -> Trial:
        """Grades the master and a blank copy of it. Raises GraderFault if that is not possible."""
        if name not in self.trials:
            master = self._course.masters[name]
            points = {grade_id(cell): points_of(cell) for cell in master["cells"]}
            right = self._run(name, master["cells"])[0]
            trial = Trial(
                {test: cause_of(result) for test, result in right.items() if not result.passed},
                master_says_no=[test for test, result in right.items() if result.credit == SAYS_NO],
            )
            blank = self._run(name, unanswered(master)["cells"])[0]
            earned = {t: _counted(t, blank[t], trial).score(points[t]) for t in blank}
            self.trials[name] = replace(trial, blank_earns={t: n for t, n in earned.items() if n})
        return self.trials[name]

    def results(self, name: str, cells: list[Cell]) -> Iterator[tuple[str, CellResult]]:
        """Grades test by test and keeps no output, for a caller that may not need every result."""
        trial = self.trial(name)
        with self._grader(name, cells) as grader:
            for test, result in grader.results(self._examiner):
                yield test, _counted(test, result, trial)

    def _run(
        self, name: str, cells: list[Cell], tries: int = 2
    ) -> tuple[dict[str, CellResult], Transcript]:
        try:
            with self._grader(name, cells) as grader:
                return grader.grade(self._examiner), grader.transcript
        except Exception as error:
            self.__exit__()  # the processes may be lost, so the next try gets new ones
            if tries > 1:
                return self._run(name, cells, tries - 1)
            is_ours = isinstance(error, GraderFault)
            raise GraderFault(error if is_ours else traceback.format_exc(-3)) from error

    def _with_crashes(
        self, name: str, cells: list[Cell], graded: dict[str, CellResult]
    ) -> dict[str, CellResult]:
        """Runs the visible checks alone. That decides no score, so it may fail."""
        master = replace(self._masters[name], tests=self._masters[name].released_tests)
        try:
            with self._grader(name, cells, master) as grader:
                visible = grader.results(lambda run: Examiner(run, self._reference, True))
                return {test: with_crashes(graded[test], result) for test, result in visible}
        except Exception:
            self.__exit__()  # the processes may be lost
            return {}

    @contextmanager
    def _grader(
        self, name: str, cells: list[Cell], master: Master | None = None
    ) -> Iterator[NotebookGrader]:
        master, steps = master or self._masters[name], self._earlier_steps(name, cells)
        limits = self._course.limits(f"{self._course.assignment}/{name}")
        draws = any("matplotlib" in cell["source"] for cell in cells)
        conditions = Conditions(limits, notebook_seconds(limits, len(master.tests)), steps, draws)
        grader = NotebookGrader(self._open(), conditions, master, cells)
        # A check in a test cell may read a support file, or call an earlier step.
        with inside(self._source), swapped(steps, {}):
            yield grader

    def _examiner(self, run: NotebookRun) -> Examiner:
        return Examiner(run, self._reference, self._visible_only)

    def _prepare(self, name: str) -> Master:
        released = without_hidden_tests(self._course.masters[name])
        master = released if self._visible_only else self._course.masters[name]
        refuse_autotest(self._course.assignment, name, master)
        return Master(master["cells"], split_tests(master), split_tests(released))

    def _open(self) -> Host:
        if self._host is None:
            released = map(without_hidden_tests, self._course.masters.values())
            given = [cell for each in released for cell in each["cells"] if not is_solution(cell)]
            private = self._private + _not_handed_out(self._course)
            self._host = Host(self._source, private, import_lines(given), self._account)
        return self._host

    def _earlier_steps(self, name: str, cells: list[Cell]) -> Steps:
        steps = lent_steps(self._course, name, cells)
        for step in steps:
            self._reference.namespace(step)  # loaded now, and not in a student's time
        return {step: self._reference.function(step) for step in steps}


def _not_handed_out(course: Course) -> list[Path]:
    """An answer could print a coming exam's rules and data into its own feedback."""
    public = {*with_prerequisites(course), course.settings.default_assignment}
    needed = {*needed_files(course, public).values()}
    others = {*course.assignments} - public
    folders = [course.part(kind, name) for kind in ("checks", "data") for name in others]
    closed = []
    for folder in filter(Path.is_dir, folders):
        parts = [*folder.iterdir()] if needed & {*folder.rglob("*")} else [folder]
        closed += [part.resolve() for part in parts if not needed & {part, *part.rglob("*")}]
    return closed


def _counted(test: str, result: CellResult, trial: Trial) -> CellResult:
    """What a result is worth, given how the master did."""
    if test in trial.master_fails:
        return CellResult([fault(trial.master_fails[test], _MASTER_FAILS)])
    if result.credit != SAYS_NO:
        return result
    if test in trial.master_says_no:
        return CellResult(result.results)
    cause = "The cell wrote to stderr, or ended in False, a negative number or NumPy's zero."
    return CellResult([row for row in result.results if row.exercise] + failed(cause).results)


def _why_undecided(results: dict[str, CellResult]) -> str:
    undecided = [test for test, result in results.items() if result.undecided]
    rows = (row for test in undecided for row in results[test].results)
    reasons = {row.message for row in rows if row.status is Status.FAULT} - {FAULT_MESSAGE}
    return min(reasons, default=f"A check broke in {', '.join(undecided)}." if undecided else "")


def _with_outputs(
    notebook: Notebook, transcript: Transcript, results: dict[str, CellResult]
) -> Notebook:
    """A copy that shows this run, with its cells numbered from top to bottom."""
    notebook, count = deepcopy(notebook), 0
    for at, cell in enumerate(notebook["cells"]):
        if result := results.get(grade_id(cell) or ""):
            cell["outputs"] = result.outputs()
        elif cell["cell_type"] == "code":
            cell["outputs"] = transcript.outputs.get(at, [])
        if is_run(cell):
            count += 1
            for numbered in (cell, *(out for out in cell["outputs"] if "execution_count" in out)):
                numbered["execution_count"] = count
    return notebook
