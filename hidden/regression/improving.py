"""Follow-up 3: the improved rule. Its accuracy on test is never graded."""

from random import Random

from evalcourse.exercises.regression import improving as rules

from autograder.hidden import hidden
from evalcourse.checks import forms
from evalcourse.checks.subject import Subject

from .generate import any_case


def _shuffled_dev(rng: Random) -> rules.Cases:
    """A rule that counts its calls and recites the labels gets no help from the order."""
    return rng.sample(list(rules.dev_cases()), len(rules.dev_cases()))


@hidden(rules.keeps_the_contract)
def odd_texts(predict: Subject, rng: Random) -> None:
    texts = dict([*forms.BLANK, *forms.AWKWARD_TEXT])
    # Pieces of tickets reach the learner's branches with nothing before or after the cue.
    for case in rng.sample(list(rules.dev_cases()), 20):
        words = case["input"].split()
        cut = rng.randint(1, len(words))
        texts[" ".join(words[:cut])] = "a ticket that is cut short"
        texts[words[cut - 1]] = "a text of one word"
    rules.keeps_the_contract(predict, texts)


@hidden(rules.ignores_letter_case)
def mixed_letter_case(predict: Subject, rng: Random) -> None:
    cases = _shuffled_dev(rng)
    spelled = {case["input"]: any_case(rng, case["input"]) for case in cases}
    rules.expect_same_label(predict, cases, spelled.__getitem__)


@hidden(rules.beats_the_baseline)
def baseline_in_another_order(predict: Subject, rng: Random) -> None:
    rules.beats_the_baseline(predict, _shuffled_dev(rng))


@hidden(rules.no_category_worse)
def categories_in_another_order(predict: Subject, rng: Random) -> None:
    rules.no_category_worse(predict, _shuffled_dev(rng))


@hidden(rules.reaches_the_target)
def target_in_another_order(predict: Subject, rng: Random) -> None:
    rules.reaches_the_target(predict, _shuffled_dev(rng))
