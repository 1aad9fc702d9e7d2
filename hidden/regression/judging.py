"""Follow-up 2: measuring a judge."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.regression import judging as rules

from autograder.hidden import faulty, generated, hidden
from evalcourse.checks import forms
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .generate import any_case, near_miss, word


def _plan(rng: Random, replies: str, references: str = "PF") -> str:
    """Give each reply to items of each reference, in unequal numbers."""
    words = [a + b for a in references for b in replies for _ in range(rng.randint(1, 7))]
    return " ".join(rng.sample(words, len(words)))


def _examples(measure: Subject, rng: Random, references: str = "PF") -> rules.Examples:
    assert measure.solution
    plans = [_plan(rng, replies, references) for replies in ("PF", "PF?", "P?", "F?")]
    solved = {plan: measure.solution(*rules.arguments(plan)) for plan in plans}
    return [(plan, "other items", [solved[plan][key] for key in rules.SHARES]) for plan in plans]


@hidden(rules.six_keys)
def keys_for_other_items(measure: Subject, rng: Random) -> None:
    rules.six_keys(measure, _examples(measure, rng))


@hidden(rules.share_that_agrees)
def other_agreements(measure: Subject, rng: Random) -> None:
    rules.share_that_agrees(measure, _examples(measure, rng))


@hidden(rules.false_passes)
def other_false_passes(measure: Subject, rng: Random) -> None:
    rules.false_passes(measure, _examples(measure, rng))


@hidden(rules.false_fails)
def other_false_fails(measure: Subject, rng: Random) -> None:
    rules.false_fails(measure, _examples(measure, rng))


@hidden(rules.whole_verdicts)
def other_replies(measure: Subject, rng: Random) -> None:
    rules.expect_ids(measure, "unusable", _examples(measure, rng), "List each unusable reply.")
    replies = []
    for verdict in ("PASS", "FAIL"):
        spelled, padding = any_case(rng, verdict), rng.choice(forms.BLANK[1:])[0]
        replies.append(
            ("a padded verdict in mixed case", verdict[0], [padding + spelled + padding])
        )
        for shape in ("NOT {}", "{0} {0}", "{}\nPASS", "'{}'", "{}ED", "{}: " + word(rng)):
            replies.append(("a verdict with more text", "?", [shape.format(verdict)]))
    rules.whole_verdicts(measure, replies)


@hidden(rules.missing_replies)
def other_missing_replies(measure: Subject, rng: Random) -> None:
    for replies in ("PF-", "PF?-"):
        rules.missing_replies(measure, _plan(rng, replies))


@hidden(rules.rates_by_reference)
def other_rates(measure: Subject, rng: Random) -> None:
    rules.rates_by_reference(measure, _examples(measure, rng))


@hidden(rules.no_rate_without_items)
def other_items_of_one_reference(measure: Subject, rng: Random) -> None:
    for reference in "PF":
        rules.no_rate_without_items(measure, _examples(measure, rng, reference))


@generated(rules.sound_references, rounds=3)
def other_faulty_references(rng: Random) -> Iterator[Example]:
    for reference in (near_miss(rng, rng.choice(("PASS", "FAIL"))), rng.choice(forms.NOT_TEXT)[0]):
        items, replies = rules.arguments(_plan(rng, "PF?-"))
        rng.choice(items)["reference"] = reference
        yield faulty(items, replies, given="one faulty reference among sound ones")
