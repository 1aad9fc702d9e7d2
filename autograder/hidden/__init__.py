"""The hidden checks: a package per assignment, a module per exercise."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from random import Random

from evalcourse.checks.model import Rule
from evalcourse.checks.runner import Check
from evalcourse.checks.subject import Subject

SEED = 1729
HiddenCheck = Callable[[Subject, Random], None]

_by_rule: dict[Rule, list[Check]] = defaultdict(list)


def hidden(rule: Rule) -> Callable[[HiddenCheck], Check]:
    """Adds a check of `rule`. Its random numbers are the same for every student and every run."""

    def register(check: HiddenCheck) -> Check:
        def seeded(subject: Subject) -> None:
            check(subject, Random(f"{SEED} {rule.exercise} {check.__name__}"))

        seeded.__name__ = check.__name__
        _by_rule[rule].append(seeded)
        return seeded

    return register


@cache
def hidden_checks() -> dict[Rule, list[Check]]:
    for found in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(found.name)
    return dict(_by_rule)
