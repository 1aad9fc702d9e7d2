"""Casework 1: simulations of other plans, against their exact power."""

from functools import cache
from math import comb
from random import Random

from evalcourse.exercises.casework import power as rules
from evalcourse.exercises.casework.chance import sign_test
from evalcourse.exercises.casework.judging import holds

from autograder.hidden import hidden
from evalcourse.checks.subject import Subject


@cache
def exact_power(n: int, gain: float, loss: float) -> float:
    """Adds up the chance of every outcome that shows the gain."""
    return sum(
        comb(n, gained)
        * comb(n - gained, lost)
        * gain**gained
        * loss**lost
        * (1 - gain - loss) ** (n - gained - lost)
        for gained in range(n + 1)
        for lost in range(min(gained, n - gained + 1))
        if sign_test(gained, lost) < rules.LEVEL
    )


def _seed(rng: Random) -> int:
    return rng.randrange(2**31)


@hidden(rules.share_of_rounds)
def other_rounds(simulate: Subject, rng: Random) -> None:
    for rounds in rng.sample((11, 19, 29, 31, 37), 2):
        rules.expect_whole_rounds(simulate, rules.UNCERTAIN[1], rounds, _seed(rng))


@hidden(rules.independent_cases)
def other_plans(simulate: Subject, rng: Random) -> None:
    if not holds(rules.sure_verdicts, simulate):
        return  # the next rule says why
    for plan, given in (
        ((rng.randint(13, 17), rng.randint(35, 45) / 100, 0.0), "gains without a loss"),
        ((rng.randint(12, 16), 0.8125, 0.1875), "a test in which every case changes"),
        (
            (rng.randint(24, 34), rng.randint(45, 55) / 100, 0.2),
            "gains, losses and unchanged cases",
        ),
    ):
        rules.expect_power(simulate, _seed(rng), plan, 800, exact_power(*plan), given)


@hidden(rules.shows_the_gain)
def other_sizes(simulate: Subject, rng: Random) -> None:
    rules.sure_verdicts(simulate, rng.randint(1300, 2000))


@hidden(rules.follows_the_seed)
def other_seeds(simulate: Subject, rng: Random) -> None:
    rules.expect_repeatable(simulate, _seed(rng))
