"""The right review of a case file, and the words that explain it to its student."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from evalcourse.exercises.casework.case_files import case_id, code_of
from evalcourse.exercises.casework.chance import sign_test
from evalcourse.exercises.casework.policy import LEAST_RECALL

from .evaluation import SIZES, Miss, logged
from .generator import MadeFile, make_file

_COUNTING_FLAWS = ("dropped_calls", "lenient_scorer")


@dataclass(frozen=True)
class Key:
    code: str
    evidence: dict[str, set[str]]  # by flaw that the file has: every id that shows it
    best_evidence: dict[str, set[str]]  # only those from the run that the lesson's table names
    accuracy: float
    decision: str
    about_flaws: dict[str, str]  # for all six: what the file shows
    about_accuracy: str
    about_decision: str


def listed(ids: Iterable[str]) -> str:
    found = sorted(ids)
    return ", ".join(found[:5]) + (f" and {len(found) - 5} more" if len(found) > 5 else "")


@cache
def key_of(name: str) -> Key:
    made = make_file(name)
    truth = made.truth
    # Where the report took the wrong run, ids from either run are evidence.
    evidence = {
        flaw: _evidence(made, flaw, 0) | _evidence(made, flaw, truth.reported)
        for flaw in truth.flaws
    }
    right, counted = truth.corrected
    without = f", without the {len(truth.dataset.copies)} copies" * ("copies" in truth.flaws)
    about_accuracy = (
        f"The run that counts is {made.test_runs[0]}. Scored strictly{without}, it has {right} of "
        f"{counted} right, which is {right / counted:.3f}. "
        f"The report says {made.content['report']['accuracy']:.3f}."
    )
    about_decision = (
        f"The decision is `{truth.decision}`. The accuracy of {right / counted:.1%} is "
        f"{'above' if right / counted > truth.required else 'below'} the required "
        f"{truth.required:.0%}; {'a' if 'weak_label' in truth.flaws else 'no'} label is below "
        f"{LEAST_RECALL:.0%}; the gain is {'within' if 'noise' in truth.flaws else 'more than'} "
        "noise."
    )
    return Key(
        code_of(name, made.content),
        evidence,
        {flaw: _evidence(made, flaw, _variant_for(made, flaw)) for flaw in truth.flaws},
        right / counted,
        truth.decision,
        _about_flaws(made),
        about_accuracy,
        about_decision,
    )


def _variant_for(made: MadeFile, flaw: str) -> int:
    """A flaw in the counting is one of the reported run. The others go by the run that counts."""
    return made.truth.reported if flaw in _COUNTING_FLAWS else 0


def _evidence(made: MadeFile, flaw: str, variant: int) -> set[str]:
    truth = made.truth
    if flaw == "chosen_on_test":
        return {made.test_runs[0]}
    run, labels, weakest = truth.test[variant], truth.dataset.labels["test"], truth.weakest()[1]
    positions = {
        "copies": set(truth.dataset.copies),
        "dropped_calls": {at for at in run if run[at] is Miss.FAILED},
        "lenient_scorer": {at for at in run if run[at] is Miss.SLOPPY},
        "weak_label": {at for at in run if labels[at] == weakest},
        "noise": truth.changes(variant)[1],
    }
    return {case_id("test", at) for at in positions[flaw]}


def _about_flaws(made: MadeFile) -> dict[str, str]:
    truth, run, reported = made.truth, made.test_runs[0], made.test_runs[made.truth.reported]
    flaws, copies = truth.flaws, truth.dataset.copies
    failed, sloppy = (_evidence(made, flaw, truth.reported) for flaw in _COUNTING_FLAWS)
    pairs = [f"{case_id('test', at)} of {case_id(*copies[at])}" for at in sorted(copies)]
    label = truth.weakest()[1]
    right, cases = truth.recall()[label]
    gained, lost = map(len, truth.changes())
    on_dev = "{} of {}".format(*logged(truth.dev[0], "dev", ()))
    counts = f"{run}, the run that counts" + ", without the copies" * bool(copies)
    return {
        "copies": f"{len(pairs)} test cases are rewordings of earlier cases: {listed(pairs)}."
        if copies
        else "No test case rewords an example or a dev case. Rewordings within dev leak nothing.",
        "dropped_calls": f"In the reported {reported}, {len(failed)} calls failed "
        f"({listed(failed)}), and "
        + (
            f"the log counts only {SIZES['test'] - len(failed)} of the {SIZES['test']} cases."
            if "dropped_calls" in flaws
            else "the log rightly counts them as wrong."
        ),
        "lenient_scorer": f"In the reported {reported}, {len(sloppy)} replies hold the right label "
        f"but are invalid ({listed(sloppy)}), and the log "
        + ("scores them 1." if "lenient_scorer" in flaws else "rightly scores them 0."),
        "chosen_on_test": f"On dev, scored strictly, {made.variants[0]} wins with {on_dev}, "
        + (
            f"so {run} is the run to report. The team tried all three variants on test, and "
            f"reported the best there, {made.variants[1]}."
            if truth.reported
            else "and the report is about that variant. The others ran on test only afterwards."
        ),
        "weak_label": f"In {counts}, the lowest recall is that of `{label}`: {right} of {cases}, "
        f"or {right / cases:.0%}, where the desk requires {LEAST_RECALL:.0%}.",
        "noise": f"In {counts}, the new router gains {gained} cases and loses {lost} against the "
        f"one in use. The sign test gives p = {sign_test(gained, lost):.2g}, where the desk "
        "requires below 0.05.",
    }
