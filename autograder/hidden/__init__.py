"""Offers `hidden/<assignment>/<module>.py` as `autograder.hidden.<assignment>.<module>`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from autograder.course import answers_root
from autograder.masters.secret import secret_random
from evalcourse.checks.discovery import find_exercise, import_folder
from evalcourse.checks.examples import Example, faulty, valid
from evalcourse.checks.model import Rule
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import Check
from evalcourse.checks.subject import Subject

__all__ = ["faulty", "generated", "hidden", "secret_random", "valid"]

SEED = 1729
HiddenCheck = Callable[[Subject, Random], None]
Generator = Callable[[Random], Iterable[Example]]

__path__ = [str(answers_root() / "hidden")]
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


def generated(
    rule: Rule, *, part: Callable[[Any], Any] = lambda result: result, rounds: int = 1
) -> Callable[[Generator], Check]:
    """Adds a check of `rule` on the examples that a generator yields in so many rounds.

    A faulty example must be refused. For a valid one, `part` of the result must equal that part
    of the reference's result.
    """

    def register(generate: Generator) -> Check:
        known: dict[object, list[Example]] = {}

        def compare(subject: Subject, rng: Random) -> None:
            if subject.solution not in known:
                examples = [example for _ in range(rounds) for example in generate(rng)]
                known[subject.solution] = [_solved(subject, each, part) for each in examples]
            subject.tries(known[subject.solution], part)

        compare.__name__ = generate.__name__
        return hidden(rule)(compare)

    return register


def _solved(subject: Subject, example: Example, part: Callable[[Any], Any]) -> Example:
    if not example.is_valid:
        return example
    reference = Subject(subject.name, LocalLearner({subject.name: subject.solution}))
    return replace(example, expected=part(reference(*example.args, given=example.given)))


def hidden_checks(rule: Rule) -> list[Check]:
    _load(find_exercise(rule.exercise).assignment)
    return _by_rule[rule]


@cache
def _load(assignment: str) -> None:
    import_folder(__name__, Path(__path__[0], assignment))
