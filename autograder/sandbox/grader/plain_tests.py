"""Scores a test cell's plain code, which runs beside the student's code and can be forged there."""

import random
import re
from collections.abc import Iterable
from contextlib import suppress

from autograder.results import CellResult, added_test
from autograder.sandbox.grader.notebook_run import NotebookRun
from autograder.sandbox.grader.watch import Cause, Stopped
from evalcourse.checks.asserts import assert_at, message_of
from evalcourse.checks.model import Status
from evalcourse.notebook.cells import Cell
from evalcourse.notebook.code import names_in, statements_in
from evalcourse.notebook.running import statements_of

# The credit of a cell that raises no error, but ends in False, a negative number or NumPy's zero,
# or itself writes to stderr. Such a cell fails, unless it does the same in the master.
SAYS_NO = -1.0
_NO = re.compile(r"False|np\.False_|-\d[\d.e+-]*|np\.(float|int)\d+\((-.*|0|0\.0)\)")
_CONFINED = " (Grading allows no other programs, no network, and no files outside its folder.)"
_FRAME = re.compile(r'(?m)^  File "(<.*>)", line (\d{1,6}), in ')
_EQUALITY = re.compile(r"__eq__|\bmock\b.*\bANY\b")


def run_plain_test(run: NotebookRun, source: str) -> CellResult:
    try:
        reply = run.run_test(source)
    except Stopped as stopped:
        status = Status.TIMED_OUT if stopped.cause is Cause.TIME else Status.FAILED
        return CellResult([added_test(status, f"Your code {stopped.cause.value}.")])
    if reply.error:
        is_confined = {"command", "refused"} & {*reply.events}
        error = reply.error.rstrip() + _CONFINED * bool(is_confined)
        return failed(error, _assert_message(source, reply.error))
    credit = SAYS_NO if "complaint" in reply.events else _credit(reply.last_value)
    return CellResult([added_test(Status.PASSED)], credit)


def failed(error: str, message: str = "") -> CellResult:
    return CellResult([added_test(Status.FAILED, message or "Your answer did not pass it.", error)])


def _assert_message(source: str, error: str) -> str:
    """The student's process only points to a line. The words are those of the test's source."""
    stack, is_assert, _ = error.partition("\nAssertionError")
    frames = _FRAME.findall(stack)
    if not (is_assert and frames and frames[-1][0] == frames[0][0]):
        return ""
    with suppress(SyntaxError):
        statements = statements_of(re.sub(r"\A\s*\n", "", source))  # as IPython counts lines
        return message_of(assert_at(statements, int(frames[-1][1])))
    return ""


def _credit(last_value: str) -> float | None:
    """As in nbgrader, a cell that ends in a number earns that many points."""
    with suppress(ValueError):
        if float(last_value) >= 0:
            return float(last_value)
    return SAYS_NO if _NO.fullmatch(last_value) else None


def passes_control(run: NotebookRun, passed_test: str) -> bool:
    """Sends a real test's text below a false assert. Only a process that lies can pass that."""
    number = random.SystemRandom().randrange(10, 100)
    control = run_plain_test(run, f"assert {number} * 2 == {2 * number + 1}\n{passed_test}")
    return control.passed


def defining_equality(cells: Iterable[Cell]) -> set[str]:
    """The classes and functions that define `==`, with which a result could equal anything."""
    sources = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    return {
        name
        for source in filter(_EQUALITY.search, sources)
        for statement in filter(_EQUALITY.search, statements_in(source))
        for name in names_in(statement).bound or ["__eq__"]
    }
