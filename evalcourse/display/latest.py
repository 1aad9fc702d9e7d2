"""Checks a function as its cell now stands. After a failed run, a kernel still has the old one."""

import re
from collections import defaultdict
from typing import Any

from evalcourse.checks.model import Exercise, RuleResult, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.quiet import current_shell
from evalcourse.checks.runner import run_visible
from evalcourse.display.repeats import with_each_crash_once
from evalcourse.notebook.code import names_in
from evalcourse.notebook.problems import syntax_problem
from evalcourse.notebook.single.kernel import shared_kernel

_functions: dict[str, object] = {}  # by name, as the last cell that defined it left it
_defined_by: dict[str, set[str]] = defaultdict(set)  # by cell id
_outdated: dict[str, str] = {}  # why, as the end of "The cell ..."
_endless: dict[str, object] = {}  # the functions that timed out since a cell last defined one
_in_test_cells: dict[str, list[RuleResult]] = {}  # what they have found since then, by cell


def watch_cells() -> None:
    if shell := current_shell():
        shell.events.register("post_run_cell", lambda result: _note_run(result, shell.user_ns))


def _note_run(result: Any, namespace: dict[str, Any]) -> None:
    if result is None or result.info is None:
        return
    source, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
    defined = {*names_in(source).functions, *re.findall(r"(?m)^\s{0,3}def\s+(\w+)", source)}
    # The cell is also known by its id, for when the `def` line itself is what broke.
    known = _defined_by[result.info.cell_id] if getattr(result.info, "cell_id", None) else set()
    for name in defined | known:
        _outdated.pop(name, None)
        if namespace.get(name) is not _functions.get(name):
            _functions[name] = namespace.get(name)
        elif error:
            raised = f"does not run. {type(error).__name__}: {error}"
            _outdated[name] = syntax_problem(source) or raised
        elif name not in names_in(source).bound and names_in(source).functions - known:
            _outdated[name] = "no longer defines it"
    known |= defined
    if defined:  # the loop may have been in a helper
        _endless.clear()
        _in_test_cells.clear()


def why_outdated(name: str, function: object) -> str:
    """Say why `function` is outdated, if its cell has since been run and has failed."""
    if name not in _outdated or function is not _functions.get(name):
        return ""
    return f"The cell of `{name}` {_outdated[name].rstrip('.')}."


def why_not_tried(name: str, namespace: dict[str, Any]) -> tuple[Status, str] | None:
    """Say why a cell should not call the function that the kernel has under this name."""
    if why := why_outdated(name, namespace.get(name)):
        message = f"{why} Mend it, and run it again."
        if name in namespace:
            message += " Until then, the old version is still in memory, and is not used."
        return Status.NOT_ATTEMPTED, message
    if name in _endless and _endless[name] is namespace.get(name):
        return Status.SKIPPED, (
            f"`{name}` timed out before, and was not tried again. Look for a loop that never "
            "ends. Then run its cell again, or press “Check my work”."
        )
    return None


def note_time_out(name: str, namespace: dict[str, Any]) -> None:
    """Spare the other cells of a Run All the same wait."""
    _endless[name] = namespace.get(name)


def check_latest(
    exercise: Exercise, namespace: dict[str, Any], group: str | None = None, *, retry: bool = False
) -> list[RuleResult]:
    """With `retry`, try the function even if it has timed out before."""
    name, kernel = exercise.name, shared_kernel()
    if kernel and namespace is kernel.namespace and exercise.assignment == kernel.assignment:
        kernel.enter(exercise.notebook)
    if retry:
        _endless.pop(name, None)
    if verdict := why_not_tried(name, namespace):
        return [RuleResult.of(rule, *verdict) for rule in exercise.rules_in(group)]
    results = run_visible(exercise, LocalLearner(namespace), group)
    if any(result.status is Status.TIMED_OUT for result in results):
        note_time_out(name, namespace)
    if group is None:
        return results
    _in_test_cells[f"{name} {group}"] = results
    return with_each_crash_once(_in_test_cells)[f"{name} {group}"]
