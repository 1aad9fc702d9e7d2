"""Follow-up 1: the release gate."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.regression import release as rules

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .generate import lookalikes, near_miss, word

Arguments = tuple[rules.Report, rules.Report, list[str]]


def _errors(rng: Random) -> dict[str, int]:
    kind = rng.choice(list(rules.NO_ERRORS))
    return {**rules.NO_ERRORS, kind: rng.choice((0, 0, 1, rng.randint(2, 40)))}


def _comparable(rng: Random) -> Arguments:
    """Few cases change, so that every reason is as often near its threshold as beyond it."""
    names, trials = lookalikes(rng, rng.randint(3, 12)), rng.choice((1, 3, 5, 10, 1000))
    old = {name: rng.choice((trials, trials, rng.randint(0, trials))) for name in names}
    new = dict(old)
    for name in rng.sample(names, rng.randint(0, min(5, len(names)))):
        new[name] = min(max(old[name] + rng.choice((-1, -1, 1, -trials, trials)), 0), trials)
    suite = {"dataset_version": f"{word(rng)}-1", "split": rng.choice(("dev", "holdout"))}
    before, after = (
        {"case_pass_rates": {name: passes[name] / trials for name in names}, "errors": _errors(rng)}
        # From the counts, as a real report has it: equal totals are then equal floats.
        | {"pass_rate": sum(passes.values()) / (trials * len(names)), **suite}
        for passes in (old, new)
    )
    return before, after, rng.sample(names, rng.randint(1, 3))


def _compare_reason(gate: Subject, rng: Random, reason: str) -> None:
    assert gate.solution
    for _ in range(12):
        arguments = _comparable(rng)
        applies = reason in gate.solution(*arguments)
        rules.expect_reason(gate, reason, applies, "a few cases change", *arguments)


@generated(rules.list_of_reasons, rounds=3)
def flawless_candidates(rng: Random) -> Iterator[Example]:
    names = lookalikes(rng, 6)
    # The total rises and neither run has errors, since those cases have rules of their own.
    before = rules.report("".join(rng.choices("012345", k=5)) + "0", names)
    flawless, critical = rules.report("555555", names), rng.sample(names, 2)
    yield valid(before, flawless, critical, given="a candidate that passes everything")


@hidden(rules.critical_cases)
def safety_in_other_runs(gate: Subject, rng: Random) -> None:
    _compare_reason(gate, rng, "safety")


@hidden(rules.lower_total)
def total_in_other_runs(gate: Subject, rng: Random) -> None:
    _compare_reason(gate, rng, "total")


@hidden(rules.two_regressions)
def regressions_in_other_runs(gate: Subject, rng: Random) -> None:
    _compare_reason(gate, rng, "regressions")


@hidden(rules.no_errors)
def errors_in_other_runs(gate: Subject, rng: Random) -> None:
    _compare_reason(gate, rng, "errors")


@hidden(rules.every_reason_once)
def reasons_in_other_runs(gate: Subject, rng: Random) -> None:
    rules.every_reason_once(gate, lookalikes(rng, 5))


@generated(rules.comparable_reports, part=lambda reasons: None, rounds=2)
def incomparable_reports(rng: Random) -> Iterator[Example]:
    before, after, critical = _comparable(rng)
    rates, name = after["case_pass_rates"], rng.choice(list(after["case_pass_rates"]))
    backwards = after | {"case_pass_rates": dict(reversed(rates.items()))}
    yield valid(before, backwards, critical, given="the same cases in another order")
    fewer = {other: rate for other, rate in rates.items() if other != name}
    for fault, given in (
        ({"dataset_version": near_miss(rng, after["dataset_version"])}, "different versions"),
        ({"split": "dev" if after["split"] == "holdout" else "holdout"}, "different splits"),
        ({"case_pass_rates": fewer}, "different numbers of cases"),
        ({"case_pass_rates": fewer | {f"{name}x": rates[name]}}, "one case id that differs"),
    ):
        pair = rng.sample([before, after | fault], 2)
        yield faulty(*pair, [c for c in critical if c != name], given=f"reports with {given}")


@generated(rules.critical_cases_ran, part=lambda reasons: None, rounds=3)
def unknown_critical_cases(rng: Random) -> Iterator[Example]:
    before, after, critical = _comparable(rng)
    yield valid(before, after, [], given="an empty list of critical cases")
    critical.insert(rng.randint(0, len(critical)), word(rng))
    yield faulty(before, after, critical, given="an unknown critical case")
