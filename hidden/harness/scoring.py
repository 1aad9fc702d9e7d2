"""Lesson 2: the visible kinds of reply, around another label and random words."""

from random import Random

from evalcourse.exercises.harness import scoring as rules
from evalcourse.exercises.harness.samples import reply

from autograder.hidden import hidden
from evalcourse.checks.subject import Subject

from .generate import text, token

# Not the last label: taking that for no label is charged once, under the rules on valid replies.
LABEL = rules.SECOND


@hidden(rules.right_label)
def other_layouts(score: Subject, rng: Random) -> None:
    rules.right_label(score, LABEL)


@hidden(rules.not_json)
def other_broken_json(score: Subject, rng: Random) -> None:
    rules.not_json(score, LABEL)
    rules.expect_errors(score, [(text(rng), "prose")], LABEL, "json", "Never mend a reply.")


@hidden(rules.refused_by_parser)
def other_refusals(score: Subject, rng: Random) -> None:
    rules.refused_by_parser(score, LABEL)


@hidden(rules.only_a_label)
def other_keys(score: Subject, rng: Random) -> None:
    rules.only_a_label(score, LABEL, token(rng))


@hidden(rules.exact_label)
def other_labels(score: Subject, rng: Random) -> None:
    rules.exact_label(score, LABEL)
    unknown = [(reply(token(rng)), "an unknown label")]
    rules.expect_errors(score, unknown, LABEL, "schema", "Look the label up in `LABELS`.")


@hidden(rules.bad_expected)
def other_bad_values(score: Subject, rng: Random) -> None:
    rules.bad_expected(score, LABEL)
    score.refuses(reply(LABEL), token(rng), given="a bad `expected` (an unknown label)")
