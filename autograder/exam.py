"""What the hidden part of a test cell calls, and how a grader runs such a cell."""

import ast
import sys
import traceback
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from autograder.hidden import hidden_checks
from autograder.masters.reference import Reference
from autograder.results import CellResult, added_test
from evalcourse.checks.discovery import all_exercises, find_exercise
from evalcourse.checks.mode import grading
from evalcourse.checks.model import Rule, RuleResult, Status
from evalcourse.checks.observe import Learner, LocalLearner
from evalcourse.checks.quiet import quietly
from evalcourse.checks.runner import FAULT_MESSAGE, Check, run_check, run_rules
from evalcourse.checks.subject import Finding, Remarks, Subject
from evalcourse.display.self_check import RulesNotMet
from evalcourse.notebook.code import parse
from evalcourse.notebook.running import execute, notebook_names, statements_of

__all__ = ["cites", "examine"]

# Processor seconds for one call. An endless loop is met once in every test cell, so after the
# first time-out the limit drops: a notebook of eight cells then costs ten seconds in all.
FIRST_LIMIT = 3.0
LATER_LIMIT = 1.0


@dataclass(frozen=True)
class CitedCheck:
    rule: str
    check: Check


def cites(rule: str) -> Callable[[Check], CitedCheck]:
    """Marks a check in a test cell as a check of the named rule.

    It may use `assert`. Its docstring, if any, is what a student who fails it is told.
    """
    return lambda check: CitedCheck(rule, check)


@dataclass
class CellGrader:
    """Runs the test cells of one student's notebook."""

    learner: Learner
    reference: Reference
    seconds: float = FIRST_LIMIT
    results: list[RuleResult] = field(default_factory=list)  # of the test cell that is running
    shared: dict[Hashable, Any] = field(default_factory=dict)  # clear it when other code has run
    visible_only: bool = False

    def examine(self, name: str, group: str, cited: tuple[CitedCheck, ...]) -> list[RuleResult]:
        rules = find_exercise(name).rules_in(group)
        if stray := {extra.rule for extra in cited} - {rule.name for rule in rules}:
            raise LookupError(f"{name} has no rule {min(stray)!r} in the group {group!r}")

        if self.visible_only:
            rules = [rule for rule in rules if not rule.sealed]
        remarks = {rule.name: Remarks() for rule in rules}

        def first_finding(rule: Rule) -> Finding | None:
            in_cell = [extra.check for extra in cited if extra.rule == rule.name]
            hidden = [] if self.visible_only else hidden_checks(rule)
            checks: list[Check] = [rule, *hidden, *in_cell]
            if rule.sealed and len(checks) == 1:  # it would pass any answer
                return Finding(Status.FAULT, FAULT_MESSAGE, {"Error": "It has no hidden check."})
            findings = (self._run(name, check, remarks[rule.name]) for check in checks)
            return next(filter(None, findings), None)

        return [_with_remarks(each, remarks[each.rule]) for each in run_rules(rules, first_finding)]

    def _run(self, name: str, check: Check, remarks: Remarks) -> Finding | None:
        steps, solution = self.reference.steps_for(name), _solution(self.reference, name)
        subject = Subject(name, self.learner, steps, self.seconds, solution, shared=self.shared)
        subject.remarks = remarks
        finding = run_check(check, subject)
        if finding is None or finding.status is Status.NOT_ATTEMPTED:
            return finding
        if finding.status is Status.FAULT and finding.message != FAULT_MESSAGE:
            return finding  # the check referred it to a person
        if finding.status is Status.TIMED_OUT:
            self.seconds = LATER_LIMIT
        # Only a check that the reference passes may count against a student.
        if objection := _reference_finding(self.reference, name, check):
            details = {"On the reference": objection.message} | objection.details
            return Finding(Status.FAULT, FAULT_MESSAGE, details)
        if finding.status is Status.FAULT:  # an assert, or a result of a shape it cannot read
            message = " ".join((check.__doc__ or "").split()) if _is_in_cell(check) else ""
            try:
                subject.fail(message or "Your result is not what this rule describes.")
            except Finding as failure:
                failure.details |= finding.details
                return failure
        return finding

    def run_cell(self, source: str, namespace: dict[str, Any]) -> CellResult:
        """Run a test cell. Plain code in it finds the learner's names in `namespace`."""
        global _current
        self.results, _current = [], self
        try:
            with grading(), quietly():
                last_value = _execute(source, namespace)
        except RulesNotMet:
            return CellResult(self.results)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not error.args:
                raise
            return CellResult([*self.results, _stopped_by(error)])
        finally:
            _current = None
        is_credit = type(last_value) in (int, float) and last_value >= 0
        credit = float(last_value) if is_credit else None
        return CellResult(self.results or [added_test(Status.PASSED)], credit)


class GraderFault(Exception):
    """The grader broke, not the student's code."""


_current: CellGrader | None = None
_passed_by_reference: set[Hashable] = set()


def examine(name: str, group: str, *cited: CitedCheck) -> None:
    """Run the visible and the hidden checks of one group of rules. Raises unless all pass."""
    grader = _current or _kernel_grader()
    if _current is None:
        grader.learner = LocalLearner(sys._getframe(1).f_globals)
        grader.shared.clear()
    try:
        result = CellResult(grader.examine(name, group, cited))
    except Exception:
        fault = added_test(Status.FAULT, FAULT_MESSAGE, traceback.format_exc(limit=-2))
        result = CellResult([fault])
    if _current is None:
        from IPython.display import display

        display(result.bundle(), raw=True)
    grader.results += result.results
    if not result.passed:
        raise RulesNotMet("Not every rule of this cell passed.")


@lru_cache(maxsize=512)
def groups_in(source: str, function: str) -> list[tuple[str, str]]:
    """The exercise and the group in each of a cell's calls of `verify` or `examine`."""
    found = []
    for node in ast.walk(parse(source) or ast.Module([], [])):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == function:
            match [*node.args, *(keyword.value for keyword in node.keywords)]:
                case [ast.Constant(str(name)), ast.Constant(str(group)), *_]:
                    found.append((name, group))
    return found


def with_hidden_checks(source: str) -> str:
    """`verify` does nothing when grading, so a cell that only verifies would pass any answer."""
    examined = groups_in(source, "examine")
    missing = [pair for pair in groups_in(source, "verify") if pair not in examined]
    call = "\n__import__('autograder.exam').exam.examine{!r}"
    return source + "".join(call.format(pair) for pair in missing if pair[0] in all_exercises())


@cache
def _kernel_grader() -> CellGrader:
    return CellGrader(LocalLearner({}), Reference.nearest())


@cache
def _solution(reference: Reference, name: str) -> Callable[..., Any]:
    """The same function every time, since generated checks remember its results."""
    return reference.function(name)


def _with_remarks(result: RuleResult, remarks: Remarks) -> RuleResult:
    """The verdict stays on the first line, by which the class report counts mistakes."""
    message = "\n".join([result.message, *remarks.explanations]).strip()
    return replace(result, message=message, unique=remarks.unique)


def _is_in_cell(check: Check) -> bool:
    return not isinstance(check, Rule) and check.__module__ != hidden_checks.__module__


def _reference_finding(reference: Reference, name: str, check: Check) -> Finding | None:
    # A check in a test cell is a new function each time the cell runs, but its code is equal.
    key = (reference, name, check.__code__ if _is_in_cell(check) else check)
    if key in _passed_by_reference:
        return None
    learner = LocalLearner(reference.namespace(name))
    subject = Subject(name, learner, {}, FIRST_LIMIT, _solution(reference, name))
    finding = run_check(check, subject)
    if finding is None:
        _passed_by_reference.add(key)
    return finding


def _execute(source: str, namespace: dict[str, Any]) -> Any:
    complete = _as_graded(source)
    namespace.update(notebook_names(namespace))
    return execute(complete, namespace)


@lru_cache(maxsize=512)
def _as_graded(source: str) -> str:
    try:
        statements_of(source)
    except SyntaxError as error:
        raise GraderFault(f"The test cell is not Python: {error}") from error
    return with_hidden_checks(source)


def _stopped_by(error: BaseException) -> RuleResult:
    text = "".join(traceback.format_exception(error, limit=-2))
    if isinstance(error, GraderFault):
        return added_test(Status.FAULT, FAULT_MESSAGE, text)
    if isinstance(error, Finding):
        return added_test(error.status, error.message, text)
    return added_test(Status.FAILED, "Your answer did not pass it.", text)
