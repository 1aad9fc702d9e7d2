"""Follow-up 1: the rules of the release gate."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from evalcourse.checks.forms import near_misses
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import REFUSED, Subject

from .earlier_results import expect_own_result

Report = dict[str, Any]
Names = Sequence[str]
# The marks before and after, whether the reason applies, when that is, and other critical cases.
Examples = Sequence[tuple[Any, ...]]
REASONS = ("safety", "total", "regressions", "errors")
# Some ids are part of another, or differ from it only in letter case.
NAMES = ("privacy", "fire-alarm", "price", "fire", "Privacy", *(f"case-{n}" for n in range(60)))
CRITICAL = ["privacy", "fire-alarm"]
NO_ERRORS = {"request": 0, "timeout": 0, "judge": 0, "grader": 0}
ONE_ERROR = NO_ERRORS | {"request": 1}
# A case's mark is how many of five trials it passes. The letters stand for tiny slips.
PASSES = {str(n): n for n in range(6)} | {"a": 4.9999999, "b": 4.9999998}

EXERCISE = Exercise(
    "release_gate",
    hints=(
        "First refuse what cannot be compared. Then start with an empty list, and give each "
        "reason an `if` of its own: no `elif`, and no `return` before the end.",
        "`case_pass_rates` is a dict from id to a rate between 0 and 1. `set(...)` of it gives "
        "the ids, and `a <= b` tells whether set `a` lies within set `b`.",
        "Look a case up by its id in both reports, and count those whose rate went down. `errors` "
        "may be empty, or hold counts that are all zero, so look at its values.",
    ),
)


def report(marks: str, names: Names = NAMES, **other: Any) -> Report:
    return {
        # Equal in two reports but never the same object, as when they are read from files.
        "dataset_version": "DESK-1".lower(),
        "split": "DEV".lower(),
        "pass_rate": sum(PASSES[mark] for mark in marks) / (5 * len(marks)),
        "case_pass_rates": {n: PASSES[mark] / 5 for n, mark in zip(names, marks, strict=False)},
        "errors": dict(NO_ERRORS),
    } | other


def with_faults(*faults: str, names: Names = NAMES) -> tuple[Report, Report, Names]:
    """Return arguments to which exactly these reasons apply."""
    critical = "45" if "safety" in faults else "55"
    others = ("44" if "regressions" in faults else "55") + ("0" if "total" in faults else "5")
    after = report(critical + others, names, errors=ONE_ERROR if "errors" in faults else NO_ERRORS)
    return report(critical + "551", names), after, list(names[:2])


def reasons_for(gate: Subject, *args: Any, given: str = "comparable reports") -> list[Any]:
    """A set, a tuple or None will do, since the form is charged under rule 1."""
    reasons = gate(*args, given=given)
    assert isinstance(reasons, list | tuple | set | None), "Return a list of reasons."
    return list(reasons or [])


def expect_reason(gate: Subject, reason: str, applies: bool, when: str, *args: Any) -> None:
    reasons = reasons_for(gate, *args, given=f"reports in which {when}")
    if (reason in reasons) == applies:
        return
    alone, beside = gate.results([with_faults(reason), with_faults(reason, *reasons)])
    are_lists = isinstance(alone, list) and isinstance(beside, list)
    if applies and are_lists and reason in alone and reason not in beside:
        return  # to drop a reason beside others is charged under rule 6
    message = f"Your gate {'does not give' if applies else 'gives'} `{reason}` when {when}."
    expected = f"a list {'with' if applies else 'without'} {reason!r}"
    gate.fail(message, expected, got="None" if gate.last.value is None else "")


def try_marks(gate: Subject, reason: str, examples: Examples) -> None:
    for before, after, applies, when, *critical in examples:
        args = report(before), report(after), critical[0] if critical else CRITICAL
        if not critical or gate.results([args]) != [REFUSED]:  # a refusal is rule 8's slip
            expect_reason(gate, reason, applies, when, *args)
    others = with_faults(*set(REASONS) - {reason})
    expect_reason(gate, reason, False, "only the other three reasons apply", *others)


@EXERCISE.rule("all_reasons")
def list_of_reasons(gate: Subject) -> None:
    """Return a list of the reasons to block the candidate. It is empty when none applies, and the
    candidate may be released."""
    blocked, flawless = with_faults(*REASONS), with_faults()
    assert isinstance(gate(*blocked, given="a bad candidate"), list), "Return a list of reasons."
    message = "A flawless candidate has no reason against it. Start each call with a new list."
    gate.expect(gate(*flawless, given="a flawless candidate"), [], message)
    for earlier, later in ((blocked, flawless), (flawless, flawless), (blocked, blocked)):
        expect_own_result(gate, earlier, later)


@EXERCISE.rule("safety")
def critical_cases(gate: Subject) -> None:
    """The reason `"safety"` applies when a case in `critical` has a pass rate below 1 in the
    candidate, whatever its rate was in the baseline."""
    examples: Examples = (
        ("55000", "50555", True, "a critical case fails while the total rises"),
        ("55000", "45555", True, "a critical case fails in only one of its trials"),
        ("52555", "52555", True, "a critical case fails in the baseline too"),
        ("00555", "54555", True, "a critical case improves but still fails"),
        ("55000", "5a555", True, "a critical case fails once in many trials"),
        ("55555", "00000", True, "every case fails"),
        ("55000", "55055", False, "only cases that are not critical fail"),
        ("55000", "55500", False, "only cases with an id much like a critical one fail"),
        ("00555", "55555", False, "the critical cases failed in the baseline only"),
        ("0000", "5545", True, "the last of three critical cases fails", list(NAMES[:3])),
        ("0000", "5545", True, "the only critical case fails", ["price"]),
        ("0000", "5545", False, "the failing case was critical in an earlier call only", ["fire"]),
        ("0000", "5545", False, "no case is critical", []),
        ("0000", "5545", False, "a critical case that passes is listed twice", ["fire"] * 2),
    )
    try_marks(gate, "safety", examples)


@EXERCISE.rule("total")
def lower_total(gate: Subject) -> None:
    """The reason `"total"` applies when the candidate's `pass_rate` is lower than the
    baseline's."""
    examples: Examples = (
        ("555555", "555554", True, "the pass rate falls"),
        ("555502", "555502", False, "the pass rate stays the same"),
        ("555500", "555530", False, "the pass rate rises"),
        ("551230", "553300", False, "gains and losses cancel out"),
        ("555500", "550011", True, "the pass rate falls while some cases improve"),
        ("555500", "554455", False, "the pass rate rises while some cases get worse"),
        ("555a33", "555b33", True, "the pass rate falls only a little"),
        ("555b33", "555a33", False, "the pass rate rises only a little"),
        ("555555", "000000", True, "the pass rate falls to zero"),
        ("000000", "000000", False, "both pass rates are zero"),
    )
    try_marks(gate, "total", examples)
    when = "`pass_rate` falls while the mean of the cases' rates does not"
    expect_reason(gate, "total", True, when, report("554"), report("554", pass_rate=0.7), CRITICAL)


@EXERCISE.rule("regressions")
def two_regressions(gate: Subject) -> None:
    """The reason `"regressions"` applies when two or more cases, critical or not, have a lower pass
    rate than in the baseline, however many others improve. Cases are matched by id, in any
    order."""
    examples: Examples = (
        ("555500", "550055", True, "two cases break and two others are mended"),
        ("555400", "554355", True, "two cases lose one trial each"),
        ("555500", "550555", False, "only one case gets worse"),
        ("551300", "551355", False, "cases fail just as they did in the baseline"),
        ("5520200", "5515155", True, "two failing cases get worse, and more get better"),
        ("5555500", "5544455", True, "three cases get worse"),
        ("555500", "454555", True, "one of the two worse cases is critical"),
        ("555500", "445555", True, "both of the worse cases are critical"),
        ("50", "45", False, "the only case that gets worse is critical, and one of two"),
        ("555555", "555550", False, "the pass rate falls through a single case"),
        ("555555", "000000", True, "every case breaks"),
        ("5" * 60 + "aa", "5" * 60 + "bb", True, "two of many cases get only a little worse"),
        ("5500", "4555", False, "the one worse case is listed twice as critical", ["privacy"] * 2),
    )
    try_marks(gate, "regressions", examples)
    for marks, applies in (("555500", False), ("550055", True)):
        args = report("555500"), report(marks[::-1], NAMES[5::-1]), CRITICAL
        if gate.results([args]) != [REFUSED]:  # a refusal is rule 7's slip
            expect_reason(gate, "regressions", applies, "the cases' order differs", *args)


@EXERCISE.rule("errors")
def no_errors(gate: Subject) -> None:
    """The reason `"errors"` applies when any count in the candidate's `errors` is above zero. That
    dict may be empty, and then the reason does not apply."""
    for before, after, applies, when in (
        *((NO_ERRORS, NO_ERRORS | {k: 1}, True, f"there is one `{k}` error") for k in NO_ERRORS),
        (NO_ERRORS, NO_ERRORS, False, "every count of errors is zero"),
        (NO_ERRORS | {"timeout": 1}, NO_ERRORS, False, "only the baseline had an error"),
        ({"judge": 2}, {"judge": 2}, True, "both runs had the same errors"),
        ({"request": 5}, {"request": 3}, True, "the candidate had fewer errors than the baseline"),
        (NO_ERRORS, dict.fromkeys(NO_ERRORS, 1), True, "there are errors of every kind"),
        (NO_ERRORS, {"quota": 1}, True, "there is a kind of error that the baseline lacks"),
        ({}, {"timeout": 1}, True, "the baseline's `errors` is empty, and the candidate had one"),
        ({"timeout": 1}, {}, False, "the candidate's `errors` is empty"),
    ):
        reports = report("5552", errors=before), report("5552", errors=after)
        expect_reason(gate, "errors", applies, when, *reports, CRITICAL)
    try_marks(gate, "errors", ())


@EXERCISE.rule("all_reasons")
def every_reason_once(gate: Subject, names: Names = NAMES) -> None:
    """The list holds every reason that applies, each once, in any order, and nothing else."""
    # Only the reasons that the gate gives by themselves count, so that no slip is charged again.
    known = [r for r in REASONS if r in reasons_for(gate, *with_faults(r, names=names))]
    assert len(known) >= 2, "Your gate gives hardly any of the four reasons."
    several = [each for size in (4, 3, 2) for each in combinations(known, size)]
    worst = report("55555"), report("00000", errors=dict.fromkeys(NO_ERRORS, 2)), CRITICAL
    for faults, args in [*((f, with_faults(*f, names=names)) for f in several), ((), worst)]:
        reasons = reasons_for(gate, *args)
        if any(reason not in reasons for reason in faults):
            gate.fail("Several reasons apply at once. Give them all.", repr(list(faults)))
        each_once = len(reasons) == sum(reason in reasons for reason in REASONS)
        assert each_once, "Give each reason once, spelled as in the rules, and nothing else."


@EXERCISE.rule("refusals")
def comparable_reports(gate: Subject) -> None:
    """Raise `ValueError` if the reports differ in `dataset_version`, in `split`, or in their set of
    case ids."""
    sound, holdout = report("5552"), report("5552", dataset_version="shop-7", split="holdout")
    gate(sound, report("2555", NAMES[3::-1]), CRITICAL, given="the same cases in another order")
    gate(holdout, holdout, CRITICAL, given="two holdout reports of another suite")
    for other, given in (
        (report("5552", dataset_version="desk-2"), "reports of different versions"),
        (report("5552", dataset_version="shop-1"), "versions that differ in their name"),
        *((sound | {"dataset_version": v}, f"a version {how}") for v, how in near_misses("desk-1")),
        (report("5552", split="holdout"), "reports of different splits"),
        (holdout, "reports that differ in both version and split"),
        (report("555"), "a report that lacks a case"),
        (report("552", NAMES[1:]), "a report that lacks a critical case"),
        (report("5552", [*NAMES[:3], "other"]), "reports on different cases"),
        (report("5552", [*NAMES[:3], "Fire"]), "case ids that differ in letter case"),
        (report("000", errors=ONE_ERROR), "a bad report that also lacks a case"),
    ):
        for args in ((sound, other, CRITICAL), (other, sound, CRITICAL), (sound, other, [])):
            gate.refuses(*args, given=given)


@EXERCISE.rule("refusals")
def critical_cases_ran(gate: Subject) -> None:
    """Raise `ValueError` if `critical` names a case that is not in the reports. It may be empty."""
    sound, failing = report("5552"), report("0555", errors=ONE_ERROR)
    before, bad, critical = with_faults("total", "regressions", "errors")
    expected = [reason for reason in reasons_for(gate, before, bad, critical) if reason != "safety"]
    got = reasons_for(gate, before, bad, [], given="an empty list of critical cases")
    assert all(r in got for r in expected), "The other reasons apply also if no case is critical."
    gate(sound, failing, list(NAMES[:4]), given="a list in which every case is critical")
    gate(sound, sound, ["privacy", "privacy"], given="a critical case that is listed twice")
    tip = "A safety case that did not run has not passed."
    for after, critical, given in (
        (sound, ["privacy", "absent"], "an unknown critical case"),
        (sound, ["absent", "privacy"], "an unknown critical case before a known one"),
        (failing, ["privacy", "absent"], "an unknown critical case after one that fails"),
        *((sound, [name], f"a known id {how} as critical") for name, how in near_misses("price")),
        (sound, [""], "an empty critical id"),
    ):
        gate.refuses(sound, after, critical, given=given, tip=tip)
