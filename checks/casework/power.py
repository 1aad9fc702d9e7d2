"""Casework 1: the rules of the simulation of power.

No check knows how an answer draws its random numbers. Each uses rates of 0 and 1, which leave
nothing to chance, or a margin that a right answer oversteps less than once in a billion times.
"""

from dataclasses import replace
from math import lgamma, log
from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import same
from evalcourse.checks.subject import Subject

from .judging import holds, is_unrounded

Plan = tuple[int, float, float]  # n, gain and loss
LEVEL = 0.05
_SECONDS = 8.0  # enough for an answer that asks NumPy for one case at a time
_DRAW = "One draw decides whether a case is gained, lost or unchanged, at the given rates."
_COMPARE = f"Compare `sign_test` with {LEVEL} as it is, without rounding."
_COUNTS = "Judge each round by its own counts, and never by `gain` and `loss`."
# Rates that add up to 1 are exact as floats, so that `1 - gain - loss` is never below zero.
# A plan, its rounds, its exact power, what kind of plan that is, and a tip.
DRAWS: list[tuple[Plan, int, float, str, str]] = [
    ((12, 0.5, 0.0), 1000, 0.6128, "gains without a loss", _DRAW),
    ((20, 0.75, 0.25), 1000, 0.6172, "a test in which every case changes", _DRAW),
    ((6, 0.875, 0.125), 1500, 0.4488, "very few cases", _DRAW),
    ((40, 0.35, 0.1), 600, 0.6052, "gains, losses and unchanged cases", _DRAW),
    ((3000, 0.002, 0.0), 42, 0.5545, "many cases of which few change", _DRAW),
]
VERDICTS: list[tuple[Plan, int, float, str, str]] = [
    ((17, 0.75, 0.25), 600, 0.5739, "p-values just below the limit", _COMPARE),
    ((32, 0.6875, 0.3125), 1000, 0.4338, "p-values just above the limit", _COMPARE),
    ((200, 0.578125, 0.421875), 80, 0.5654, "hundreds of changed cases", _COMPARE),
    ((9, 0.5, 0.5), 1500, 0.0195, "as much loss as gain", _COUNTS),
    ((9, 0.484375, 0.515625), 1800, 0.0155, "a little more loss than gain", _COUNTS),
    ((10, 0.25, 0.0), 1500, 0.0197, "rounds without a change", "Such a round shows no gain."),
]
# There are several, so that one still depends on chance when the answer has a slip elsewhere.
UNCERTAIN = [(6, 0.875, 0.125), (20, 0.75, 0.25), (12, 0.5, 0.0), (20, 0.5, 0.125), (9, 0.5, 0.5)]
# Among them are the usual defaults, as in `seed or 42`.
SEEDS = [*range(11), 42, 99, 123, 999, 1000, 1234, 1337, 2024, 2025, 12345, 2**16, 4 * 10**9]

EXERCISE = Exercise(
    "simulate_power",
    hints=(
        "Make a generator from `seed` once, inside the function and above the loop. "
        "Then simulate one test per round, and count the tests that show the gain.",
        "One round is the cell above the task: `multinomial` shares `n` cases out over "
        "gained, lost and unchanged. The three chances add up to 1.",
        "`sign_test` is also small when most changed cases were lost, so ask two things of a "
        "round. At the end, divide the count by `rounds`.",
    ),
)


def likely_shares(power: float, rounds: int) -> tuple[float, float]:
    """Return the lowest and the highest share whose binomial probability is above 1e-10."""

    def log_chance(shown: int) -> float:
        ways = lgamma(rounds + 1) - lgamma(shown + 1) - lgamma(rounds - shown + 1)
        return ways + shown * log(power) + (rounds - shown) * log(1 - power)

    likely = [shown for shown in range(rounds + 1) if log_chance(shown) > log(1e-10)]
    return likely[0] / rounds, likely[-1] / rounds


def share_of(simulate: Subject, plan: Plan, rounds: int, seed: int, given: str) -> Any:
    """A count or a percentage is read as a share: the first rule charges for that."""
    certain = simulate.once("certain", lambda: simulate(20, 1.0, 0.0, 4, 1, given="a sure gain"))
    result = simulate.once((plan, rounds, seed), lambda: simulate(*plan, rounds, seed, given=given))
    assert isinstance(result, int | float), "Return a number: the share from 0 to 1."
    return result / (rounds if same(certain, 4.0) else 100 if same(certain, 100.0) else 1)


def expect_whole_rounds(simulate: Subject, plan: Plan, rounds: int, seed: int) -> None:
    result = simulate(*plan, rounds, seed, given="a share between 0 and 1")
    if not any(is_unrounded(result, shown / rounds) for shown in range(rounds + 1)):
        message = "That is no share of `rounds` tests. Simulate exactly so many, count them all, "
        simulate.fail(f"{message}and do not round.", f"a whole number divided by {rounds}")


def expect_power(
    simulate: Subject,
    seed: int,
    plan: Plan,
    rounds: int,
    power: float,
    given: str,
    tip: str = _DRAW,
) -> None:
    simulate = replace(simulate, seconds=_SECONDS)
    share, (low, high) = share_of(simulate, plan, rounds, seed, given), likely_shares(power, rounds)
    if not low - 1e-9 < share < high + 1e-9:
        if share in (0, 1) and power > 0.1 and rounds > 100:
            tip = "All your rounds came out alike. Draw anew in each, from one generator."
        message = f"For {given}, your share is further from the truth than chance explains. {tip}"
        simulate.fail(message, f"from {low:.4f} to {high:.4f}")


def sure_verdicts(simulate: Subject, many: int = 1200) -> None:
    limit = f"Each test has exactly `n` cases, and needs a `sign_test` below {LEVEL}."
    for plan, share, given, tip in (
        ((6, 1.0, 0.0), 1.0, "six gains without a loss", limit),
        ((5, 1.0, 0.0), 0.0, "five gains without a loss", limit),
        ((1, 1.0, 0.0), 0.0, "a single case", limit),
        ((many, 1.0, 0.0), 1.0, "more than a thousand gains", limit),
        ((many // 40, 0.0, 1.0), 0.0, "losses without a gain", "A clear loss is no gain."),
    ):
        message = f"For {given}, the share is {share:g}. {tip}"
        simulate.expect(share_of(simulate, plan, 4, 1, given), share, message)


def expect_repeatable(simulate: Subject, seed: int) -> None:
    message = "The same arguments gave two different results. Make one generator from `seed` in "
    message += "every call, and draw only from that." + " A seed may be 0." * (seed == 0)
    for plan in UNCERTAIN:
        first = simulate(*plan, 100, seed, given="a small or a very large seed")
        simulate.expect(simulate(*plan, 100, seed), first, message)


def twins_among(simulate: Subject, seeds: list[int]) -> list[int]:
    """Return the seeds that give the very results of another seed, in call after call."""
    results = dict.fromkeys(seeds, "")
    for rounds, plan in enumerate(UNCERTAIN * 10, 1):
        calls = [(*plan, rounds, seed) for seed in results]
        for seed, result in zip(results, simulate.results(calls) if calls else [], strict=True):
            results[seed] += f" {result}"
        results = {seed: r for seed, r in results.items() if [*results.values()].count(r) > 1}
    return list(results)


@EXERCISE.rule("share")
def share_of_rounds(simulate: Subject) -> None:
    """Simulate `rounds` tests, and return the share of them that show the gain: a number from 0 to
    1, not rounded."""
    for plan, rounds, share, given in (
        ((20, 1.0, 0.0), 8, 1.0, "a variant that gains every case"),
        ((20, 1.0, 0.0), 1, 1.0, "a single round"),
        ((20, 0.0, 0.0), 8, 0.0, "a variant that changes no case"),
    ):
        message = f"For {given}, the share is {share:g}. Divide the count by `rounds`."
        simulate.expect(simulate(*plan, rounds, 1, given=given), share, message)
    for seed, rounds in enumerate((7, 13, 17, 23)):
        expect_whole_rounds(simulate, UNCERTAIN[1], rounds, seed)
    # These have rounds without a change, and rounds that end in a tie or a clear loss.
    expect_whole_rounds(simulate, (10, 0.25, 0.0), 1009, 1)
    expect_whole_rounds(simulate, (6, 0.5, 0.5), 2003, 1)
    # An answer that draws again until some case changes never finishes this one.
    expect_whole_rounds(simulate, (20, 1e-15, 0.0), 8, 1)


@EXERCISE.rule("tests")
def independent_cases(simulate: Subject) -> None:
    """A test has `n` cases. Each case, independently of all others, is gained with probability
    `gain`, lost with probability `loss`, and otherwise unchanged. It is never both gained and
    lost."""
    share_of(simulate, (6, 1.0, 0.0), 4, 1, "a sure gain")
    if holds(sure_verdicts, simulate):  # else the next rule says why, in the same test cell
        for seed, row in enumerate(DRAWS):
            expect_power(simulate, seed, *row)


@EXERCISE.rule("tests")
def shows_the_gain(simulate: Subject) -> None:
    """A test shows the gain when more cases are gained than lost, and `sign_test(gained, lost)` is
    below {LEVEL}."""
    sure_verdicts(simulate)
    if holds(independent_cases, simulate):
        for seed, row in enumerate(VERDICTS):
            expect_power(simulate, seed, *row)


@EXERCISE.rule("seed")
def follows_the_seed(simulate: Subject) -> None:
    """All chance comes from `seed`, so the same arguments always give the same result. No two
    seeds, 0 included, give the same draws from start to end, although their shares may happen to
    be equal."""
    for seed in (1, max(SEEDS), 0):
        expect_repeatable(simulate, seed)
    twins = twins_among(simulate, SEEDS)
    assert twins != SEEDS, "Every seed gives the same result. Draw from `seed`."
    if twins and holds(independent_cases, simulate) and holds(share_of_rounds, simulate):
        message = "Two different seeds always give the same result. Use `seed` as it is, also 0."
        simulate.fail(message, got=str(twins), part="seeds that have a twin")
