"""Casework 2: compares a review with the key of the student's own file, and explains that file."""

from contextlib import suppress
from random import Random

from evalcourse.exercises.casework import reviewing as rules
from evalcourse.exercises.casework.case_files import file_name, plain_number

from autograder.hidden import hidden
from evalcourse.checks.subject import Finding, Subject

from .key import Key, key_of, listed


def _key(review: Subject) -> Key:
    code = rules.own_file(review)["code"]
    number = rules.part_of(review, "student_number")
    review.should_be_unique(f"student number {plain_number(number)}")
    key = key_of(file_name(number))
    if key.code != code:
        review.refer(
            f"The course's secret or generator has changed since the file {code} was made, so "
            "its key is not known. The instructor has to put the earlier one back."
        )
    return key


def _expect_a_finding(review: Subject, key: Key) -> None:
    """Otherwise a guess would earn these points."""
    named = rules.named_flaws(review).keys()
    if not (named & key.evidence.keys() if key.evidence else not named):
        review.fail("This counts only if you name a real flaw, or rightly name none.")


@hidden(rules.names_own_file)
def own_number(review: Subject, rng: Random) -> None:
    number = plain_number(rules.part_of(review, "student_number"))
    review.explain(f"You entered the student number {number}, which has file {_key(review).code}.")


@hidden(rules.no_false_alarm)
def marker_is_told(review: Subject, rng: Random) -> None:
    """The advice is marked against the student's findings, whatever their form, and blind."""
    rules.part_of(review, "student_number")  # so that a crash or a loop happens only once
    findings = []
    for part in ("flaws", "accuracy", "decision"):
        with suppress(Finding):
            findings.append(f"{part}: `{rules.part_of(review, part)!r}`")
    review.tell_marker("The student's findings", "\n".join(findings))
    key = _key(review)
    flaws = [f"`{flaw}`: {key.about_flaws[flaw]}" for flaw in key.evidence] or ["It is sound."]
    review.tell_marker(
        "The file's key", "\n".join([*flaws, key.about_accuracy, key.about_decision])
    )
    in_order = (text for flaw, text in key.about_flaws.items() if flaw not in key.evidence)
    review.tell_marker("In order in that file", "\n".join(in_order))


@hidden(rules.no_false_alarm)
def named_flaws_are_real(review: Subject, rng: Random) -> None:
    key = _key(review)
    named = rules.named_flaws(review)
    if false := [flaw for flaw in named if flaw not in key.evidence]:
        review.explain(" ".join(key.about_flaws[flaw] for flaw in false))
        review.fail(f"Your file does not have {' or '.join(f'`{flaw}`' for flaw in false)}.")
    if key.evidence and not named:
        review.fail("You call the evaluation sound, but it is not.")


@hidden(rules.nothing_missed)
def real_flaws_are_named(review: Subject, rng: Random) -> None:
    key = _key(review)
    for flaw in key.evidence:
        review.explain(f"Your file has the flaw `{flaw}`. {key.about_flaws[flaw]}")
    if not key.evidence:
        about = key.about_flaws
        review.explain(f"Your file is sound. {about['weak_label']} {about['noise']}")
    named = rules.named_flaws(review)
    if missed := [f"`{flaw}`" for flaw in key.evidence if flaw not in named]:
        review.fail(f"You missed {' and '.join(missed)}.")
    if named and not key.evidence:
        review.fail("There was no flaw to name.")


@hidden(rules.evidence_holds)
def ids_show_the_flaw(review: Subject, rng: Random) -> None:
    key = _key(review)
    _expect_a_finding(review, key)
    for flaw in sorted(rules.named_flaws(review).keys() & key.evidence.keys()):
        if wrong := rules.evidence_for(review, flaw) - key.evidence[flaw]:
            right = listed(key.best_evidence[flaw])
            review.explain(f"Not evidence: {listed(wrong)}. Evidence would be: {right}.")
            review.fail(f"Not every id shows `{flaw}`.")


@hidden(rules.corrected_accuracy)
def accuracy_is_close(review: Subject, rng: Random) -> None:
    key = _key(review)
    review.explain(key.about_accuracy)
    if abs(rules.stated_accuracy(review) - key.accuracy) > rules.TOLERANCE + 1e-9:
        review.fail("That is not the corrected accuracy.")


@hidden(rules.right_decision)
def decision_follows(review: Subject, rng: Random) -> None:
    key = _key(review)
    review.explain(key.about_decision)
    if (stated := rules.stated_decision(review)) != key.decision:
        review.fail(f"You advise `{stated}`.")
    _expect_a_finding(review, key)
