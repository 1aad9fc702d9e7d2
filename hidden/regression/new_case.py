"""Follow-up 1: the new case."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.regression import new_case as rules

from autograder.hidden import generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject, pick

from .generate import any_case, word

# No digit stands in these, and no letter touches the period: the rules leave that open.
_BEFORE = (
    "",
    "Returns are accepted for ",
    "Sure \N{EM DASH} it's **",
    "Hello!\n\nReturns:\n- within ",
    "Period:\t(",
    "Zoë, it is not weeks but\r\n",
    "Any day you like, for ",
    "Sorry, we can't give more or less than ",
    "Thank you for asking. " * 20,
)
_AFTER = (
    "",
    " after delivery",
    "**, €-free: just ask.",
    "\n- in any box\n\nThe desk",
    "), or about a month?",
    ". Shall I send you a label?",
    ". Have a nice day" * 20,
)
_UNITS = ("months", "hours", "dollars", "years", "seconds", "working days", "Sundays", "data")


def _suite(rng: Random) -> rules.Suite:
    splits = ["dev", "holdout", *rng.choices(("dev", "holdout"), k=rng.randint(0, 12))]
    rng.shuffle(splits)
    cases = [rules.old_case(word(rng), split) for split in splits]
    rng.choice(cases)[word(rng)] = word(rng)
    rng.choice(cases)["grader"] = {"type": "regex", "value": rf"(?i)\D*{word(rng)}"}
    return {"dataset_version": f"{word(rng)}-{rng.randint(2, 7)}", "cases": cases}


def _suites(rng: Random) -> rules.Suites:
    return {"another valid suite": _suite(rng), "yet another valid suite": _suite(rng)}


def _period(rng: Random, number: object = 30, unit: str = "") -> str:
    return f"{number}{rng.choice(' -')}{any_case(rng, unit or rng.choice(('day', 'days')))}"


def _answer(rng: Random, middle: str) -> str:
    return f"{rng.choice(_BEFORE)}{middle}{rng.choice(_AFTER)}"


@hidden(rules.one_new_case)
def other_suites(add: Subject, rng: Random) -> None:
    rules.one_new_case(add, _suites(rng))


@hidden(rules.leaves_the_suite)
def other_suites_are_left(add: Subject, rng: Random) -> None:
    rules.leaves_the_suite(add, _suites(rng))


@generated(rules.next_version, part=lambda suite: pick(suite, "dataset_version"))
def other_versions(rng: Random) -> Iterator[Example]:
    for number in (0, 9, 29, 99, rng.randint(10, 98), rng.randint(1000, 9999)):
        pieces = [any_case(rng, word(rng)), str(number), f"v{number}.0", "é t", word(rng)]
        name = "-".join(rng.sample(pieces, rng.randint(1, 4)))
        suite = rules.SUITE | {"dataset_version": f"{name}-{number}"}
        yield valid(suite, given="a version with another name and number")


@hidden(rules.question_in_dev)
def dev_case_in_other_suites(add: Subject, rng: Random) -> None:
    rules.question_in_dev(add, _suites(rng))


@hidden(rules.passes_right_answers)
def other_right_answers(add: Subject, rng: Random) -> None:
    answers = {_answer(rng, _period(rng)): "in other words" for _ in range(60)}
    rules.passes_right_answers(add, answers)


@hidden(rules.fails_other_numbers)
def other_wrong_numbers(add: Subject, rng: Random) -> None:
    answers = {}
    for n in (*range(10), 13, 28, 29, 33, 90, 230, 303, 365, *rng.sample(range(31, 2000), 6)):
        period, between = _period(rng), rng.choice((", or ", ".\n", " / ", " (was "))
        answers[_answer(rng, _period(rng, n))] = "with the wrong number"
        answers[_answer(rng, f"{period}{between}{n}")] = "with a second number after the right one"
        answers[_answer(rng, f"{n}{between}{period}")] = "with a second number before the right one"
    rules.fails_other_numbers(add, answers)


@hidden(rules.fails_without_period)
def other_answers_without_period(add: Subject, rng: Random) -> None:
    answers = {}
    for unit in _UNITS:
        answers[_answer(rng, _period(rng, 30, unit))] = "with the right number of something else"
        answers[_answer(rng, _period(rng, word(rng)))] = "that names days but no number"
    rules.fails_without_period(add, answers)
