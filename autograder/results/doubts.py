"""One rule: an answer that may fail only on this computer needs review, and is no silent zero."""

import builtins
import re
import sys
from collections.abc import Iterator
from typing import TypedDict

from autograder.intake.reader import RAN_WELL
from autograder.results import CellResult
from evalcourse.checks.model import RuleResult, Status
from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.needed import needed_cells
from evalcourse.notebook.regions import released

SEEN_BY = "Seen by"  # a detail of a rule that fails its visible check

# A missing package or file, a refusal, a prompt, a stand-in's limit, and the sandbox's own stop.
_MAY_BE_OURS = re.compile(
    r"(\w+\.)*(ImportError|ModuleNotFoundError|FileNotFoundError|PermissionError|URLError|gaierror"
    r"|EOFError|BdbQuit|StandInLimit|Stopped|OSError: \[Errno|AttributeError: module)\b"
)
# If the name is a library's, then another version of that library may have what was asked for.
_LACKS_SOMETHING = re.compile(
    r"AttributeError: (?:type object )?[`'](?P<owner>[\w.]+)[`'] (object )?(has no|was removed)"
    r"|TypeError: (?P<function>[\w.]+)\(\) got an unexpected keyword"
)
# Python's own types, and the forms in which a check passes a function.
_IN_NO_LIBRARY = ("NoneType", "function", "method", "functools", "_Model", "_EmptyModel")
_NEWER_SYNTAX = re.compile(r"""\b(?i:r?fr?|t)["']|^\s*type \w|\b(def|class) \w+\[""", re.MULTILINE)


class SavedRun(TypedDict):
    """What a student's file claims about its last run. That can lead to review, never to points."""

    python: str  # Colab records no version
    ran_well: list[str]  # grade ids


def saved_run(handed_in: Notebook) -> SavedRun:
    python = str(handed_in["metadata"].get("language_info", {}).get("version", ""))
    names = (grade_id(cell) for cell in handed_in["cells"] if cell["metadata"].get(RAN_WELL))
    return {"python": python, "ran_well": [*filter(None, names)]}


def doubt_about(cells: list[Cell], own: list[str], saved: SavedRun) -> str:
    """Say why this computer may have cost points. `own` is the code that the student wrote."""
    return next(_doubts(cells, "\n".join(own), saved), "") if own else ""


def _doubts(cells: list[Cell], code: str, saved: SavedRun) -> Iterator[str]:
    failed = [(cell, rule) for cell in filter(is_test, cells) for rule in failures_in(cell)]
    for _, rule in failed:
        if _may_be_ours(last_error(rule), code):
            yield f"the answer raised {last_error(rule)[:500]}"
    lacks_a_name = any(
        rule.status in (Status.NOT_ATTEMPTED, Status.SKIPPED) or "NameError" in last_error(rule)
        for _, rule in failed
    )
    has_plain_failure = any(not rule.exercise for _, rule in failed)
    for at in needed_cells(cells) if lacks_a_name or has_plain_failure else ():
        cell, errors = cells[at], errors_of(cells[at])
        for error in errors if lacks_a_name or is_solution(cell) else ():
            if _may_be_ours(error, code):
                yield f"cell {at + 1} raised {error}"
            elif error.startswith("SyntaxError") and _may_be_newer_syntax(cell, saved["python"]):
                yield f"cell {at + 1} raised {error}, which a newer Python may accept"
            elif is_solution(cell) and grade_id(cell) in saved["ran_well"]:
                yield f"cell {at + 1} ran for the student, but here it raised {error}"
    for cell, rule in failed:
        is_visible = SEEN_BY in rule.details if rule.exercise else released(cell) == cell["source"]
        if is_visible and grade_id(cell) in saved["ran_well"]:
            cause = last_error(rule)[:500] or rule.message
            yield f"{grade_id(cell)} passed for the student, but the same test fails here: {cause}"


def failures_in(test: Cell) -> list[RuleResult]:
    results = CellResult.in_outputs(test.get("outputs", [])).results
    return [rule for rule in results if rule.status not in (Status.PASSED, Status.FAULT)]


def errors_of(cell: Cell) -> list[str]:
    outputs = [] if is_test(cell) else cell.get("outputs", [])
    return [f"{o['ename']}: {o['evalue']}"[:500] for o in outputs if o["output_type"] == "error"]


def last_error(rule: RuleResult) -> str:
    """Return the line of the traceback that names the error, if there is one."""
    text = rule.details.get("Raised") or rule.details.get("Error", "")
    named = re.findall(r"(?m)^(?:\w+\.)*[A-Z]\w*(?::.*| \(.*|$)|^socket\.\w+:.*", text)
    return named[-1] if named else ""


def _may_be_ours(error: str, code: str) -> bool:
    if lack := _LACKS_SOMETHING.match(error):
        name = (lack["owner"] or lack["function"]).partition(".")[0]
        is_own = re.search(rf"\b(def|class) {name}\b", code)
        return not (is_own or hasattr(builtins, name) or name in _IN_NO_LIBRARY)
    return bool(_MAY_BE_OURS.match(error))


def _may_be_newer_syntax(cell: Cell, version: str) -> bool:
    numbers = tuple(map(int, re.findall(r"\d{1,3}", version)[:2]))
    is_newer = not numbers or numbers > sys.version_info[:2]
    return is_newer and bool(_NEWER_SYNTAX.search(cell["source"]))
