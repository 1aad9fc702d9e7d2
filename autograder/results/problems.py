"""Say why an answer in an executed notebook could not be run or found, so no zero is silent."""

from dataclasses import dataclass, field, replace

from autograder.results import CellResult
from autograder.results.doubts import SavedRun, doubt_about, errors_of, failures_in, last_error
from evalcourse.checks.model import Status
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.code import names_in
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.problems import is_unwritten, syntax_problem, why_not_found
from evalcourse.notes import Note

_MOST_NOTES = 3


@dataclass
class Explanation:
    problems: list[str] = field(default_factory=list)  # what cost points; the student reads it too
    notes: list[Note] = field(default_factory=list)  # errors that grading went past
    doubt: str = ""  # for the instructor: why this computer may be the cause


def explain_problems(notebook: Notebook, saved: SavedRun, blank: Notebook) -> Explanation:
    """This also writes the cause into the test cells."""
    cells, found = notebook["cells"], Explanation()
    tests = [cell for cell in cells if is_test(cell) and cell["cell_type"] == "code"]
    failed = [rule for cell in tests for rule in failures_in(cell)]
    if not failed and not any(map(errors_of, cells)):
        return found
    given = {cell["source"] for cell in blank["cells"]}
    own = [c["source"] for c in cells if c["cell_type"] == "code" and c["source"] not in given]
    found.doubt = doubt_about(cells, own, saved)
    stubs = {grade_id(cell): cell["source"] for cell in blank["cells"] if is_solution(cell)}
    unfound = {rule.exercise for rule in failed if rule.status is Status.NOT_ATTEMPTED}
    unbound = any(last_error(rule).startswith("NameError") for rule in failed)
    for at in needed_cells(cells):
        cell, name, errors = cells[at], grade_id(cells[at]) or "", errors_of(cells[at])
        source, problem = cell["source"], ""
        if name in unfound and name in stubs:
            problem = why_not_found(name, source, stubs[name], "".join(errors[:1]), own)
        elif name in stubs and not is_unwritten(source, stubs[name]):
            problem = _of_plain_answer(name, source, stubs[name], errors) if unbound else ""
        if problem:
            found.problems.append(problem)
            for test in tests:
                _give_cause(test, name, problem)
        elif errors and source not in given and not errors[0].startswith("Stopped"):
            found.notes.append(Note("cell_left_out", {"number": at + 1, "error": errors[0]}))
    if unbound:
        broken = ((n, syntax_problem(c["source"])) for n, c in enumerate(cells) if _is_helper(c))
        found.problems += [f"Cell {n + 1} {problem}." for n, problem in broken if problem][:1]
    del found.notes[_MOST_NOTES:]
    return found


def _of_plain_answer(name: str, source: str, stub: str, errors: list[str]) -> str:
    """Explain an answer whose plain asserts met an unknown name."""
    missing = sorted(names_in(stub).functions - names_in(source).functions)
    if missing or syntax_problem(source):
        return why_not_found(missing[0] if missing else name, source, stub, "".join(errors[:1]), [])
    return f"The cell of `{name}` raised {errors[0].rstrip('.')}." if errors else ""


def _is_helper(cell: Cell) -> bool:
    return not grade_id(cell) and bool(errors_of(cell)) and bool(names_in(cell["source"]).bound)


def _give_cause(test: Cell, name: str, problem: str) -> None:
    results = CellResult.in_outputs(test["outputs"]).results
    explained = [
        replace(rule, status=Status.SKIPPED, message=problem)
        if (rule.exercise, rule.status) == (name, Status.NOT_ATTEMPTED)
        else rule
        for rule in results
    ]
    if explained != results:
        test["outputs"] = CellResult(explained).outputs()
