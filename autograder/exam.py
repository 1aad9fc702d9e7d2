"""What the hidden part of a test cell calls, and how a grader runs those rule checks."""

import ast
import traceback
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from autograder.course import answers_root
from autograder.hidden import hidden_checks
from autograder.masters.reference import Reference
from autograder.results import CellResult, added_test
from autograder.results.doubts import SEEN_BY
from evalcourse.checks.discovery import all_exercises, find_exercise
from evalcourse.checks.mode import grading
from evalcourse.checks.model import Rule, RuleResult, Status
from evalcourse.checks.observe import Learner, LocalLearner
from evalcourse.checks.quiet import quietly
from evalcourse.checks.runner import FAULT_MESSAGE, WRONG_MESSAGE, Check, run_check, run_rules
from evalcourse.checks.subject import Finding, Remarks, Subject
from evalcourse.display.self_check import RulesNotMet, callers_names
from evalcourse.notebook.code import parse
from evalcourse.notebook.running import execute, new_namespace

__all__ = ["cites", "examine"]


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
class Examiner:
    """Runs rule checks on one student's functions."""

    learner: Learner
    reference: Reference
    visible_only: bool = False
    shared: dict[Hashable, Any] = field(default_factory=dict)  # clear it when other code has run
    results: list[RuleResult] = field(default_factory=list)  # of the code that is running

    def run(self, code: str) -> list[RuleResult]:
        """Runs the rule checks of a test cell, and returns what its calls of `examine` found."""
        self.results, before = [], _examiner.set(self)
        try:
            with grading(), quietly():
                execute(code, new_namespace())
        except RulesNotMet:
            pass
        except Exception:
            self.results.append(fault(traceback.format_exc(limit=-2)))
        finally:
            _examiner.reset(before)
        return self.results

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
            findings = (self._try(name, c, remarks[rule.name], c in in_cell) for c in checks)
            return next(filter(None, findings), None)

        return [_with_remarks(each, remarks[each.rule]) for each in run_rules(rules, first_finding)]

    def _try(self, name: str, check: Check, remarks: Remarks, is_cited: bool) -> Finding | None:
        steps, solution = self.reference.steps_for(name), _solution(self.reference, name)
        subject = Subject(name, self.learner, steps, solution=solution, shared=self.shared)
        subject.remarks = remarks
        message = " ".join((check.__doc__ or "").split()) if is_cited else ""
        finding = run_check(check, subject, message)
        if finding and isinstance(check, Rule) and finding.status is not Status.NOT_ATTEMPTED:
            finding.details |= {SEEN_BY: "the self-check too"}
        if finding and (finding.status, finding.message) == (Status.FAULT, FAULT_MESSAGE):
            # The result has a shape that the check cannot read. If the check itself is broken,
            # the master fails it too, and then the cell counts for nobody.
            try:
                subject.fail(message or WRONG_MESSAGE)
            except Finding as failure:
                failure.details |= finding.details
                return failure
        return finding


class GraderFault(Exception):
    """The grader broke, not the student's code."""


_examiner: ContextVar[Examiner | None] = ContextVar("examiner", default=None)


def examine(name: str, group: str, *cited: CitedCheck) -> None:
    """Run the visible and the hidden checks of one group of rules. Raises unless all pass."""
    if examiner := _examiner.get():
        result = CellResult(examiner.examine(name, group, cited))
        examiner.results += result.results
    else:  # in a kernel: the instructor's own, or that of an nbgrader without our steps
        from IPython.display import display

        examiner = Examiner(LocalLearner(callers_names()), _nearest_reference())
        result = CellResult(examiner.examine(name, group, cited))
        display(result.bundle(), raw=True)
    if not result.passed:
        raise RulesNotMet("Not every rule of this cell passed.")


def fault(details: str, message: str = FAULT_MESSAGE) -> RuleResult:
    """A result that gives no score, so that a person has to decide."""
    return added_test(Status.FAULT, message, details)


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
    call = "\nfrom autograder.exam import examine\nexamine{!r}"
    return source + "".join(call.format(pair) for pair in missing if pair[0] in all_exercises())


@cache
def _nearest_reference() -> Reference:
    return Reference(answers_root())


@cache
def _solution(reference: Reference, name: str) -> Callable[..., Any]:
    """The same function every time, since generated checks remember its results."""
    return reference.function(name)


def _with_remarks(result: RuleResult, remarks: Remarks) -> RuleResult:
    """The verdict stays on the first line, by which the class report counts mistakes."""
    message = "\n".join([result.message, *remarks.explanations]).strip()
    return replace(result, message=message, unique=remarks.unique, for_marker=remarks.for_marker)
