"""Lesson 4: random fields of reports, and the visible kinds of fault under other names."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from evalcourse.exercises.harness import selection as rules

from autograder.hidden import generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .generate import names

_SIZE = 9
_MOST = 4  # reports in a field, as in the visible races


def _field(rng: Random, counts: Iterable[tuple[int, int]]) -> dict[str, Any]:
    """A report for each number of right and of invalid replies, in no order of name."""
    marks = [("+" * right + "x" * invalid).ljust(_SIZE, "-") for right, invalid in counts]
    reports = [rules.report("".join(rng.sample(each, _SIZE))) for each in marks]
    return dict(zip(rng.sample(names(rng, len(marks)), len(marks)), reports, strict=True))


# In each field one criterion decides, and the others cannot mislead a slip of another rule.
@generated(rules.highest_accuracy, rounds=6)
def other_accuracies(rng: Random) -> Iterator[Example]:
    scores = rng.sample(range(_SIZE + 1), rng.randint(2, _MOST))
    field = _field(rng, [(right, 0) for right in scores])
    yield valid(field, given="several reports that differ in accuracy")


@generated(rules.then_validity, rounds=6)
def other_validities(rng: Random) -> Iterator[Example]:
    right = rng.randint(0, 4)
    invalid = rng.sample(range(_SIZE - right), rng.randint(2, _MOST))
    field = _field(rng, [(right, n) for n in invalid])
    yield valid(field, given="several reports that differ only in validity")


@generated(rules.then_name, rounds=6)
def other_ties(rng: Random) -> Iterator[Example]:
    field = _field(
        rng, [(rng.randint(1, 5), rng.randint(0, 4))] * rng.randint(2, rules.MAX_REPORTS - 1)
    )
    yield valid(field, given="several reports that tie", tip="The first name must win.")


@hidden(rules.ignores_summary)
def other_distractions(select: Subject, rng: Random) -> None:
    rules.ignores_summary(select, *names(rng, 2))


@hidden(rules.dict_of_reports)
def other_containers(select: Subject, rng: Random) -> None:
    rules.dict_of_reports(select, *names(rng, 2))


@hidden(rules.dev_reports_only)
def other_splits(select: Subject, rng: Random) -> None:
    rules.dev_reports_only(select, *names(rng, 2))


@hidden(rules.well_formed_rows)
def other_rows(select: Subject, rng: Random) -> None:
    rules.well_formed_rows(select, *names(rng, 2), at=rng.choice([0, 2]))


@hidden(rules.same_case_ids)
def other_cases(select: Subject, rng: Random) -> None:
    rules.same_case_ids(select, *names(rng))
