"""Say why an answer in an executed notebook could not be run or found, so no zero is silent."""

import re
import sys
from dataclasses import dataclass, field, replace

from autograder.results import CellResult
from evalcourse.checks.model import RuleResult, Status
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.code import names_in
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.problems import is_unwritten, syntax_problem, why_not_found
from evalcourse.notes import Note

# Errors that the student's own computer may not have given. The last is the sandbox's own.
_MAY_BE_OURS = (
    "ImportError",
    "ModuleNotFoundError",
    "FileNotFoundError",
    "PermissionError",
    "Stopped",
)
_NEWER_SYNTAX = re.compile(r"""\b(?i:r?fr?|t)["']|^\s*type \w|\b(def|class) \w+\[""", re.MULTILINE)
_MOST_NOTES = 3


@dataclass
class Explanation:
    problems: list[str] = field(default_factory=list)  # what cost points; the student reads it too
    notes: list[Note] = field(default_factory=list)  # errors that grading went past
    doubt: str = ""  # for the instructor: why this computer may be the cause


def explain_problems(notebook: Notebook, blank: Notebook, python: str = "") -> Explanation:
    """This also writes the cause into the test cells. `python` is the student's version."""
    cells, found = notebook["cells"], Explanation()
    tests = [cell for cell in cells if is_test(cell) and cell["cell_type"] == "code"]
    failed = [
        rule
        for cell in tests
        for rule in CellResult.in_outputs(cell["outputs"]).results
        if rule.status not in (Status.PASSED, Status.FAULT)
    ]
    if not failed and not any(map(_errors, cells)):
        return found
    given = {cell["source"] for cell in blank["cells"]}
    own = [c["source"] for c in cells if c["cell_type"] == "code" and c["source"] not in given]
    stubs = {grade_id(cell): cell["source"] for cell in blank["cells"] if is_solution(cell)}
    unfound = {rule.exercise for rule in failed if rule.status is Status.NOT_ATTEMPTED}
    unbound = any(_raised(rule) == "NameError" for rule in failed)
    for at in needed_cells(cells):
        cell, name, errors = cells[at], grade_id(cells[at]) or "", _errors(cells[at])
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
        ours = [error for error in errors if error.partition(":")[0] in _MAY_BE_OURS]
        if ours and (problem or unbound):
            found.doubt = f"cell {at + 1} raised {ours[0]}"
        elif (
            problem
            and _is_newer(python)
            and syntax_problem(source)
            and _NEWER_SYNTAX.search(source)
        ):
            found.doubt = f"the student used Python {python[:10]}, which is newer than the grader's"
    for rule in failed:
        if _raised(rule) in _MAY_BE_OURS:
            found.doubt = f"the answer raised {_last_line(rule)[:200]}"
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
    return not grade_id(cell) and bool(_errors(cell)) and bool(names_in(cell["source"]).bound)


def _errors(cell: Cell) -> list[str]:
    outputs = [] if is_test(cell) else cell.get("outputs", [])
    return [f"{o['ename']}: {o['evalue']}"[:200] for o in outputs if o["output_type"] == "error"]


def _last_line(rule: RuleResult) -> str:
    return (rule.details.get("Raised") or rule.details.get("Error", "")).strip().rpartition("\n")[2]


def _raised(rule: RuleResult) -> str:
    """Return the name of the error's class."""
    return _last_line(rule).partition(":")[0]


def _is_newer(python: str) -> bool:
    return tuple(map(int, re.findall(r"\d{1,3}", python)[:2])) > sys.version_info[:2]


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
