"""Takes one student's notebook from top to bottom, and scores each test cell on the way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from autograder.exam import Examiner, GraderFault, fault
from autograder.results import CellResult, added_test
from autograder.sandbox.grader.notebook_run import Code, Conditions, NotebookRun
from autograder.sandbox.grader.plain_tests import defining_equality, passes_control, run_plain_test
from autograder.sandbox.grader.process import Host
from autograder.sandbox.grader.replies import storable
from autograder.sandbox.grader.splitting import SplitTest
from autograder.sandbox.grader.transcript import Transcript
from autograder.sandbox.grader.watch import Stopped
from evalcourse.checks.model import Status
from evalcourse.notebook.cells import Cell, grade_id
from evalcourse.notebook.needed import is_run, needed_cells
from evalcourse.notes import Note

OUT_OF_TIME = "The notebook used up its time before this cell could be decided."
FORGED = "The notebook's code also made a test pass that cannot pass, so no plain test counts."


@dataclass(frozen=True)
class Master:
    """A master notebook, prepared once for all the copies that are graded by it."""

    cells: list[Cell]
    tests: dict[str, SplitTest]
    released_tests: dict[str, SplitTest]  # without their hidden parts


class NotebookGrader:
    def __init__(
        self, host: Host, conditions: Conditions, master: Master, cells: list[Cell]
    ) -> None:
        self.transcript = Transcript()
        self._host, self._conditions, self._master, self._cells = host, conditions, master, cells
        self._tests = {at: n for at, c in enumerate(cells) if (n := grade_id(c)) in master.tests}
        given = {cell["source"] for cell in master.cells}
        added = {at for at, c in enumerate(cells) if not grade_id(c) and c["source"] not in given}
        experiments = added and added - set(needed_cells(cells))
        self._code = {
            at: Code(cell["source"], is_experiment=at in experiments)
            for at, cell in enumerate(cells)
            if is_run(cell) and at not in self._tests
        }

    def grade(self, examiner_for: Callable[[NotebookRun], Examiner]) -> dict[str, CellResult]:
        """Also fills the transcript, and never from a process that has held a hidden test."""
        master = self._master
        secret = [
            at
            for at, name in self._tests.items()
            if master.tests[name].rules or master.tests[name] != master.released_tests[name]
        ]
        is_shown_apart = bool(secret) and secret[0] < max(self._code, default=0)
        if is_shown_apart:
            self._run_as_released()
        return dict(self.results(examiner_for, is_shown=not is_shown_apart))

    def results(
        self, examiner_for: Callable[[NotebookRun], Examiner], *, is_shown: bool = False
    ) -> Iterator[tuple[str, CellResult]]:
        """Yields each test's result, and a second one for any that turns out to be forged."""
        passed: list[SplitTest] = []
        end = len(self._cells) if is_shown else max(self._tests, default=-1) + 1
        with closing(NotebookRun(self._host, self._conditions)) as run:
            examiner = examiner_for(run)
            for at in range(end):
                if at in self._code:
                    self._run_cell(run, at, is_shown)
                    examiner.shared.clear()
                elif at in self._tests:
                    test = self._master.tests[self._tests[at]]
                    result = self._run_test(run, test, examiner)
                    yield test.name, result
                    if test.is_plain_test and result.passed:
                        passed.append(test)
                        if passes_control(run, test.plain):
                            yield from ((t.name, CellResult([fault("", FORGED)])) for t in passed)
        self._note_trespass(run)
        for function in run.refused:
            self.transcript.note(Note("call_refused", {"function": function}))
        if passed and (
            own := defining_equality(self._cells) - defining_equality(self._master.cells)
        ):
            names = sorted(name[:100] for name in own)[:5]
            self.transcript.note(Note("defines_equality", {"names": names}, needs_review=True))

    def _run_as_released(self) -> None:
        """Runs the notebook as the student's own kernel did, only for what its cells show."""
        with closing(NotebookRun(self._host, self._conditions)) as run:
            for at in range(max(self._code) + 1):
                if at in self._code:
                    self._run_cell(run, at, is_shown=True)
                elif at in self._tests and (
                    plain := self._master.released_tests[self._tests[at]].plain
                ):
                    with suppress(Stopped):
                        run.run_test(plain)
        self._note_trespass(run)

    def _note_trespass(self, run: NotebookRun) -> None:
        if run.has_trespassed:
            self.transcript.note(Note("trespassed", needs_review=True))

    def _run_cell(self, run: NotebookRun, at: int, is_shown: bool) -> None:
        is_left_out = run.leaves_out(self._code[at]) or run.is_out_of_time
        reply, stop = run.run_cell(self._code[at])
        if is_shown:
            self.transcript.add(at, self._cells[at], reply, stop)
            if is_left_out:
                self.transcript.note(Note("cells_left_out"))

    def _run_test(self, run: NotebookRun, test: SplitTest, examiner: Examiner) -> CellResult:
        plain = run_plain_test(run, test.plain) if test.plain else CellResult()
        if test.is_plain_test:
            examiner.shared.clear()
        rows = examiner.run(test.rules) if test.rules else []
        if run.fault:
            raise GraderFault(run.fault)
        if not rows and not test.is_plain_test:
            rows = [added_test(Status.NOT_ATTEMPTED, "The checks of this cell did not run.")]
        if test.is_plain_test or not plain.passed:
            rows = rows + plain.results
        if run.is_out_of_time and not CellResult(rows).passed:
            return CellResult([fault("", OUT_OF_TIME)])
        rows = [
            replace(
                row,
                details=dict(_bounded(row.details.items())),
                for_marker=_bounded(row.for_marker),
            )
            for row in rows
        ]
        return CellResult(rows, plain.credit)


def _bounded(texts: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """These texts quote the student's values and errors."""
    return [(caption, storable(text, 5000)) for caption, text in texts]
