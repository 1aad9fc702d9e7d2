"""Checks a function as its cell now stands. After a failed run, a kernel still has the old one."""

import re
from collections import defaultdict
from typing import Any

from evalcourse.checks.model import Exercise, RuleResult, Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.quiet import current_shell
from evalcourse.checks.runner import run_visible
from evalcourse.notebook.code import names_in
from evalcourse.notebook.problems import syntax_problem
from evalcourse.notebook.single.kernel import shared_kernel

_functions: dict[str, object] = {}  # by name, as the last cell that defined it left it
_defined_by: dict[str, set[str]] = defaultdict(set)  # by cell id
_outdated: dict[str, str] = {}  # why, as the end of "The cell ..."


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


def why_outdated(name: str, function: object) -> str:
    """Say why `function` is outdated, if its cell has since been run and has failed."""
    if name not in _outdated or function is not _functions.get(name):
        return ""
    return f"The cell of `{name}` {_outdated[name].rstrip('.')}."


def check_latest(
    exercise: Exercise, namespace: dict[str, Any], group: str | None = None
) -> list[RuleResult]:
    name, kernel = exercise.name, shared_kernel()
    if kernel and namespace is kernel.namespace and exercise.assignment == kernel.assignment:
        kernel.enter(exercise.notebook)
    if why := why_outdated(name, namespace.get(name)):
        message = f"{why} Mend it, and run it again."
        if name in namespace:
            message += " Until then, the old version is still in memory, and is not checked."
        return [
            RuleResult.of(rule, Status.NOT_ATTEMPTED, message) for rule in exercise.rules_in(group)
        ]
    return run_visible(exercise, LocalLearner(namespace), group)
