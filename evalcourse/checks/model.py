"""Exercises, their rules, and the result of checking a rule."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from evalcourse.checks.overrides import Steps

_CONSTANT = re.compile(r"\{([A-Z][A-Z0-9_]*)\}")


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not attempted"
    TIMED_OUT = "timed out"
    SKIPPED = "skipped"  # an earlier problem has to go first
    FAULT = "fault in the check"  # never charged to the learner


@dataclass(frozen=True)
class Rule:
    """A rule has a visible check, whose docstring states the rule."""

    exercise: str
    number: int
    group: str  # the test cell that grades it
    check: Callable[..., None]
    sealed: bool = False  # only its hidden checks try it, so the self-check gives nothing away

    @property
    def name(self) -> str:
        return self.check.__name__

    @cached_property
    def statement(self) -> str:
        """`{LIMIT}` stands for that constant of the check's module, so that it is written once."""
        constants = inspect.unwrap(self.check).__globals__

        def stated(name: re.Match[str]) -> str:
            value = constants.get(name[1], name[0])
            return f"{value:,}" if type(value) is int else str(value)

        return _CONSTANT.sub(stated, " ".join((inspect.getdoc(self.check) or "").split()))

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        """Hidden checks call a rule to try it on inputs of their own."""
        self.check(*args, **kwargs)


@dataclass(frozen=True)
class RuleResult:
    exercise: str
    rule: str
    number: int
    statement: str
    status: Status
    # In the course's own words: it never quotes an input or anything the learner's code said.
    message: str = ""
    # Caption and text: the call, the result, the expectation. Never for a student's feedback.
    details: dict[str, str] = field(default_factory=dict)
    unique: str = ""  # what no other student should have, such as "student number 123"
    # Python's message and the line, for feedback. Only from a run that has met no hidden check.
    crash: str = ""
    # Captions and texts, never for a student. A notebook file would sort a dict's keys.
    for_marker: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def of(
        cls, rule: Rule, status: Status, message: str = "", details: dict[str, str] | None = None
    ) -> "RuleResult":
        return cls(
            rule.exercise, rule.name, rule.number, rule.statement, status, message, details or {}
        )


@dataclass(frozen=True)
class Exercise:
    name: str  # the function, and the grade id of its solution cell
    # Where no notebook is named, discovery works out the assignment, the notebook and `needs`.
    assignment: str = ""
    notebook: str = ""
    hints: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # the earlier steps that an answer may call
    # Arguments that its stand-in must know, besides those that the visible checks lead to.
    shipped_calls: Callable[[Steps], Iterable[tuple[Any, ...]]] = lambda steps: ()
    # Makes the calls of earlier steps that its notebook's cells make, for their stand-ins.
    lesson_calls: Callable[[Steps], None] = lambda steps: None
    rules: list[Rule] = field(default_factory=list)

    def rule(self, group: str, *, sealed: bool = False) -> Callable[[Callable[..., None]], Rule]:
        def register(check: Callable[..., None]) -> Rule:
            self.rules.append(Rule(self.name, len(self.rules) + 1, group, check, sealed))
            return self.rules[-1]

        return register

    @property
    def sealed_rules(self) -> list[str]:
        return [rule.name for rule in self.rules if rule.sealed]

    def rules_in(self, group: str | None) -> list[Rule]:
        found = [rule for rule in self.rules if group in (None, rule.group)]
        if not found:
            raise LookupError(f"{self.name} has no rules in a group called {group!r}")
        return found
