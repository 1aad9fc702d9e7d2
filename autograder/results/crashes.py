"""Give students Python's own words on a crash, and never a hidden input.

The student's code chooses those words, and may put in them any input that it has seen. So they
come only from another run, in a new process, in which no hidden check takes part.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograder.results import CellResult
from autograder.results.doubts import SEEN_BY, last_error
from evalcourse.checks.model import RuleResult
from evalcourse.display.repeats import raised_in

_FRAME = re.compile(r'(?m)^  File "(<.*>)", line (\d+), in .*\n    (.*)')


def has_crash_to_show(cells: Mapping[str, CellResult]) -> bool:
    """Say whether a run of the visible checks alone may meet one of these crashes."""
    rules = (rule for cell in cells.values() for rule in cell.results)
    return any(_crash(rule) for rule in rules if SEEN_BY in rule.details or not rule.exercise)


def with_crashes(graded: CellResult, visible: CellResult) -> CellResult:
    """Add the crashes of the visible run to the rules that failed in the same way in both."""
    crashes = {(r.exercise, r.rule, r.message): _crash(r) for r in visible.results}
    results = [
        replace(rule, crash=crashes.get((rule.exercise, rule.rule, rule.message), ""))
        for rule in graded.results
    ]
    return replace(graded, results=results)


def _crash(rule: RuleResult) -> str:
    if rule.exercise:
        return raised_in(rule)
    error, frames = last_error(rule), _FRAME.findall(rule.details.get("Error", ""))
    if not frames or not error or error.startswith("AssertionError"):
        return ""
    file, number, line = frames[-1]
    where = "In the test" if file == frames[0][0] else f"Your line {number}"
    return f"{error[:500]}\n{where}: {line[:200]}"
