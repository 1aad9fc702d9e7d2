"""Runs checks and turns whatever happens into one result per rule."""

import ast
import linecache
import traceback
from collections.abc import Callable, Iterable
from typing import NoReturn

from evalcourse.checks.asserts import assert_at, message_of
from evalcourse.checks.model import Exercise, Rule, RuleResult, Status
from evalcourse.checks.observe import Learner, Raised
from evalcourse.checks.subject import Finding, Subject

Check = Callable[[Subject], None]
FAULT_MESSAGE = "The check itself broke. That is not your mistake: please tell your instructor."
WRONG_MESSAGE = "Your result is not what this rule describes."
OTHER_FORM = "Your result lacks a part that this rule needs. Check its type, keys and length."


def run_check(check: Check, subject: Subject, otherwise: str = "") -> Finding | None:
    """Return what the check found, or None. `otherwise` speaks for an assert without a message."""
    try:
        try:
            check(subject)
        except AssertionError as error:
            _fail_by_assert(subject, error, otherwise or WRONG_MESSAGE)
        except (LookupError, TypeError, AttributeError) as error:
            if not subject.has_called:  # it has no result to trip over yet
                raise
            # `build` has seen the check work on the reference, so this result has another form.
            subject.fail(otherwise or OTHER_FORM, f"a result that does not lead to {error!r}")
    except Finding as finding:
        return finding
    except Exception:
        return Finding(Status.FAULT, FAULT_MESSAGE, {"Error": traceback.format_exc(limit=-2)})
    return None


def _fail_by_assert(subject: Subject, error: AssertionError, otherwise: str) -> NoReturn:
    place = traceback.extract_tb(error.__traceback__)[-1]
    source = "".join(linecache.getlines(place.filename))
    statement = assert_at([ast.parse(source)], place.lineno or 0)
    message = message_of(statement) or otherwise
    try:
        subject.fail(message, ast.unparse(statement.test) if statement else "")
    except Finding as finding:
        if str(error).strip() not in ("", message):
            finding.details["In full"] = str(error).strip()
        raise


def run_rules(rules: Iterable[Rule], examine: Callable[[Rule], Finding | None]) -> list[RuleResult]:
    """Return a result for each rule. An endless loop or a crash is reported only once."""
    results: list[RuleResult] = []
    crashes: dict[Raised, int] = {}
    looped = False
    for rule in rules:
        if looped:
            results.append(RuleResult.of(rule, Status.SKIPPED, "Not tried after the time-out."))
        elif (finding := examine(rule)) is None:
            results.append(RuleResult.of(rule, Status.PASSED))
        elif finding.crash and crashes.setdefault(finding.crash, rule.number) != rule.number:
            results.append(RuleResult.of(rule, Status.SKIPPED, same_error(crashes[finding.crash])))
        else:
            results.append(RuleResult.of(rule, finding.status, finding.message, finding.details))
            looped = finding.status is Status.TIMED_OUT
    return results


def same_error(number: int) -> str:
    """A plain test has the number 0."""
    return f"Stopped by the same error as {f'rule {number}' if number else 'an earlier test'}."


def run_visible(exercise: Exercise, learner: Learner, group: str | None = None) -> list[RuleResult]:
    subject = Subject(exercise.name, learner)
    rules = [rule for rule in exercise.rules_in(group) if not rule.sealed]
    return run_rules(rules, lambda rule: run_check(rule, subject))


def all_passed(results: list[RuleResult]) -> bool:
    return bool(results) and all(result.status is Status.PASSED for result in results)


def not_written(results: list[RuleResult]) -> bool:
    return all(result.status is Status.NOT_ATTEMPTED for result in results)
