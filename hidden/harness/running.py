"""Lesson 3: the visible kinds of run, on random datasets."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.harness import running as rules
from evalcourse.exercises.harness.samples import edited

from autograder.hidden import faulty, generated, hidden
from evalcourse.checks import forms
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject
from evalcourse.given import keyword_predictor

from . import generate, scenarios


@hidden(rules.one_call_per_case)
def calls_in_a_shuffled_dataset(run: Subject, rng: Random) -> None:
    rules.one_call_per_case(run, [scenarios.run(rng)])


@hidden(rules.one_row_per_case)
def rows_of_another_run(run: Subject, rng: Random) -> None:
    rules.one_row_per_case(run, [scenarios.run(rng)])


@hidden(rules.summary_of_rows)
def summary_with_invalid_replies(run: Subject, rng: Random) -> None:
    rules.summary_of_rows(run, [scenarios.run(rng, json=3, schema=1)])


@hidden(rules.three_counts)
def unequal_counts(run: Subject, rng: Random) -> None:
    message = "Add 1 to its kind for every invalid reply, and nothing for a wrong label."
    rules.three_counts(run, [(scenarios.run(rng, json=2, schema=5), message)])


@hidden(rules.predictor_raises)
def crashes_in_another_run(run: Subject, rng: Random) -> None:
    rules.predictor_raises(run, [(scenarios.run(rng, wrong=0, model=3), "an exception")])


@generated(rules.cases_validated_first, rounds=2)
def other_faulty_datasets(rng: Random) -> Iterator[Example]:
    cases, split = generate.dataset(rng), rng.choice(["dev", "test"])
    for change, given in (
        ({"expected": generate.token(rng)}, "a dataset with an unknown label"),
        ({generate.token(rng): "x"}, "a case with an extra key"),
        ({"input": "x" * (rules.MAX_INPUT + 1)}, "a value that is too long"),
    ):
        yield faulty(
            edited(cases, rng.randrange(3), **change), keyword_predictor, split, given=given
        )


@generated(rules.dev_or_test)
def other_splits(rng: Random) -> Iterator[Example]:
    cases = generate.dataset(rng)
    for split, words in [(generate.token(rng), "of an unknown name"), *forms.near_misses("test")]:
        yield faulty(cases, keyword_predictor, split, given=f"a split {words}")


@generated(rules.callable_predictor)
def other_non_callables(rng: Random) -> Iterator[Example]:
    cases = generate.dataset(rng)
    for value, _ in generate.some(rng, forms.NOT_TEXT, 4):
        yield faulty(cases, value, "test", given="a predictor that is not callable")
