"""Runs the test cells from source/ against a student process."""

import os
import traceback
from collections.abc import Sequence
from contextlib import ExitStack, closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from autograder.course import Course
from autograder.exam import CellGrader, GraderFault
from autograder.masters.reference import Reference
from autograder.results import CellResult, NotebookResult, added_test
from autograder.sandbox.grader.imports import import_lines
from autograder.sandbox.grader.namespace import TestNamespace, Use
from autograder.sandbox.grader.notebook_run import NotebookRun
from autograder.sandbox.grader.process import Host
from autograder.sandbox.grader.replies import storable
from autograder.sandbox.grader.support_files import among_support_files
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.model import Status
from evalcourse.checks.overrides import Steps
from evalcourse.checks.runner import FAULT_MESSAGE
from evalcourse.course import use_course
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_test
from evalcourse.notebook.needed import is_run
from evalcourse.notebook.regions import released

_NOT_A_FAIR_TEST = (
    "The notebook in source/ does not pass this cell either, so it counts against nobody. "
    "docs/confinement.md says what a test can see of a student's code."
)


@dataclass
class _Tests:
    """How a notebook's test cells went, each by its grade id."""

    results: dict[str, CellResult] = field(default_factory=dict)
    uses: dict[str, set[Use]] = field(default_factory=dict)  # of the notebook's objects
    doubtful: list[str] = field(default_factory=list)  # failures that may be the sandbox's doing
    notes: list[str] = field(default_factory=list)
    fault: str = ""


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
        self._course, self._account, self._visible_only = course, account, visible_only
        self._masters = course.masters
        if visible_only:
            self._masters = {name: _visible(master) for name, master in course.masters.items()}
        self._private = [path.resolve() for path in (course.root, *private)]
        self._source = course.source.resolve()  # tests run in another folder
        self._reference = Reference(course.root.resolve())
        self._host: Host | None = None
        self._controls: dict[str, _Tests] = {}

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
        use_course(self._course.root)
        graded = self._grade(name, notebook)
        if graded.fault and self._host is None:  # the processes were lost, so try new ones
            graded = self._grade(name, notebook)
        return graded

    def _open(self) -> Host:
        if self._host is None:
            cells = [cell for master in self._masters.values() for cell in master["cells"]]
            warm_up = import_lines(cell for cell in cells if grade_id(cell) == "setup")
            self._host = Host(self._source, self._private, warm_up, self._account)
        return self._host

    def _grade(self, name: str, submitted: Notebook) -> NotebookResult:
        notebook, control = deepcopy(submitted), self._controls.get(name)
        tests = self._run(name, notebook, control.uses if control else {})
        if control is None and not tests.fault and (tests.doubtful or any(tests.uses.values())):
            # The control: what fails for the master is not a student's mistake.
            control = self._run(name, deepcopy(self._masters[name]), None)
            if not (fault := control.fault):
                self._controls[name] = control
            if not fault and any(tests.uses.values()):  # only now is it known which are allowed
                return self._grade(name, submitted)
            tests.fault = fault
        for test in {*tests.doubtful, *(test for test in tests.uses if tests.uses[test])}:
            if tests.fault or control is None:
                del tests.results[test]
            elif test in tests.doubtful and not control.results[test].passed:
                tests.results[test] = _not_counted(tests.results[test], control.results[test])
        results = {
            test: _bounded(tests.results.get(test) or _fault(tests.fault))
            for test in _tests(self._masters[name])
        }
        broken = [test for test, result in results.items() if result.undecided]
        reasons = {
            rule.message
            for test in broken
            for rule in results[test].results
            if rule.status is Status.FAULT
        }
        referral = min(reasons - {FAULT_MESSAGE}, default="")
        fault = (
            tests.fault or referral or (f"A check broke in {', '.join(broken)}." if broken else "")
        )
        _finish(notebook, results)
        return NotebookResult(notebook, results, tests.notes, fault)

    def _run(self, name: str, notebook: Notebook, allowed: dict[str, set[Use]] | None) -> _Tests:
        """Fills in the outputs of `notebook`. The master runs with `allowed` set to None."""
        master, tests = self._masters[name], _Tests()
        positions = {grade_id(cell): at for at, cell in enumerate(notebook["cells"])}
        try:
            host = self._open()
            with among_support_files(self._source, host.home, self._private), ExitStack() as stack:
                steps = self._earlier_steps(name)
                run = stack.enter_context(closing(NotebookRun(host, notebook, steps)))
                tests.notes = run.notes
                run.run_cells()
                grader = CellGrader(run, self._reference, visible_only=self._visible_only)
                names = TestNamespace(run, master["cells"], steps)
                for test, at in _tests(master).items():
                    if run.run_up_to(positions.get(test, len(notebook["cells"]))):
                        grader.shared.clear()
                    stops = len(run.stops)
                    with names.running(at, None if allowed is None else allowed.get(test, set())):
                        result = _run_test(master["cells"][at], grader, names, run.unsent)
                    if run.fault:
                        raise GraderFault(run.fault)
                    tests.results[test], tests.uses[test] = result, names.uses
                    if len(run.stops) > stops or _failed_plain_code(result):
                        tests.doubtful.append(test)
        except Exception as error:
            is_ours = isinstance(error, GraderFault)
            tests.fault = str(error) if is_ours else traceback.format_exc(-3)
            self.__exit__()
        return tests

    def _earlier_steps(self, name: str) -> Steps:
        steps = {
            need: self._reference.function(need)
            for exercise in all_exercises().values()
            if (exercise.assignment, exercise.notebook) == (self._course.assignment, name)
            for need in exercise.needs
        }
        for need in steps:
            self._reference.namespace(need)  # loaded now, and not in a student's time
        graded_here = {grade_id(cell) for cell in self._masters[name]["cells"]}
        return {need: step for need, step in steps.items() if need not in graded_here}


def _visible(master: Notebook) -> Notebook:
    cells = [
        cell | {"source": released(cell)} if is_test(cell) else cell for cell in master["cells"]
    ]
    return master | {"cells": cells}


def _tests(notebook: Notebook) -> dict[str, int]:
    """The position of each test cell."""
    cells = enumerate(notebook["cells"])
    return {grade_id(c) or "": at for at, c in cells if is_test(c) and c["cell_type"] == "code"}


def _run_test(
    cell: Cell, grader: CellGrader, names: TestNamespace, unsent: dict[str, str]
) -> CellResult:
    if not is_run(cell):
        return CellResult(
            [added_test(Status.NOT_ATTEMPTED, "The checks of this cell did not run.")]
        )
    result = grader.run_cell(cell["source"], names)
    if stop := names.stopped:
        examined = [row for row in result.results if row.exercise]
        return CellResult([*examined, added_test(stop.status, stop.message, stop.details["Error"])])
    if _failed_plain_code(result):
        result.results[-1].details.update({f"`{n}` was not sent": unsent[n] for n in unsent})
    return result


def _not_counted(result: CellResult, of_master: CellResult) -> CellResult:
    kept = [row for row in result.results if row.exercise] if _failed_plain_code(result) else []
    failure = next(row for row in of_master.results if row.status is not Status.PASSED)
    details = {"Why": _NOT_A_FAIR_TEST} | (failure.details or {"Error": failure.message})
    return CellResult([*kept, replace(added_test(Status.FAULT, FAULT_MESSAGE), details=details)])


def _failed_plain_code(result: CellResult) -> bool:
    failures = (Status.FAILED, Status.TIMED_OUT)
    return any(not row.exercise and row.status in failures for row in result.results)


def _bounded(result: CellResult) -> CellResult:
    """Details quote the student's values and errors."""
    results = [
        replace(row, details={name: storable(text, 5000) for name, text in row.details.items()})
        for row in result.results
    ]
    return replace(result, results=results)


def _fault(details: str) -> CellResult:
    return CellResult([added_test(Status.FAULT, FAULT_MESSAGE, details)])


def _finish(notebook: Notebook, results: dict[str, CellResult]) -> None:
    """Gives test cells their outputs, and numbers the cells from top to bottom."""
    for count, cell in enumerate(filter(is_run, notebook["cells"]), 1):
        cell["execution_count"] = count
        for output in cell.get("outputs", []):
            if "execution_count" in output:
                output["execution_count"] = count
    for test, at in _tests(notebook).items():
        if result := results.get(test):
            notebook["cells"][at]["outputs"] = result.outputs()
