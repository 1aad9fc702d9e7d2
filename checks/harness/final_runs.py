"""Lesson 5: the inputs of the visible checks. Each is run once, and several rules look at it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalcourse.checks.observe import Observation
from evalcourse.checks.subject import Subject

from .scenarios import Scenario, Spy, make_spy, scenario

_DEV = [("dev", "short", "wrong"), ("dev", "curt", "right"), ("dev", "short", "right")]
_TEST = [
    *(("short", outcome) for outcome in ("right", "json", "right", "wrong", "right", "right")),
    ("long", "wrong"),
    ("polite", "right"),
    ("long", "wrong"),
]
# Right answers and cases. No bar is empty or full, and some are level but differ in size.
_MANY = {
    "short": (1, 2),
    "short reply": (2, 4),
    "VIP": (1, 3),
    "reply_to_a_forwarded_message_about_moving_house": (10, 11),
    "café": (2, 3),
    "2nd line": (3, 4),
    "e-mail": (1, 4),
    "Angry": (1, 2),
    "other": (2, 5),
    "typo": (1, 5),
    "chat": (1, 2),
}


@dataclass(frozen=True, eq=False)
class Trial:
    plan: Scenario
    name: str
    given: str  # the kind of input, as a message names it
    after: "Trial | None" = None  # runs just before, with the same name, predictor and ids


@dataclass(frozen=True)
class Run:
    trial: Trial
    seen: Observation
    chosen: Spy
    rival: Spy


def plan_of(test: Sequence[tuple[str, str]], opening: str = "") -> Scenario:
    """Also for more cases than `scenario` has ids for."""
    plan = scenario(*_DEV, *(("test", *case) for case in test))
    for n, entry in enumerate(plan.planned):
        entry.case["id"] += "x" * (n // 20)
        entry.case["input"] = opening + entry.case["input"]
    return plan


PLAIN = Trial(plan_of(_TEST), "rules-v2", "a valid choice")
ONE_CATEGORY = Trial(
    plan_of([("short", "right")] * len(_TEST), "Hallo. "),
    PLAIN.name,
    "one category, all of it right",
)
_INVALID = [(name, ("model", "json", "schema")[n % 3]) for n, (name, _) in enumerate(_TEST)]
NOTHING_VALID = Trial(
    plan_of(_INVALID),
    PLAIN.name,
    "a later call with the same name, in which no reply is valid",
    after=ONE_CATEGORY,
)
MANY = Trial(
    plan_of(
        [
            (category, "right" if n < right else ("wrong", "model", "schema")[n % 3])
            for category, (right, total) in _MANY.items()
            for n in range(total)
        ]
    ),
    "Rules_with-negation v2.1 (één)",
    "many categories with long and similar names, and no empty or full bar",
)


def run(final: Subject, trial: Trial) -> Run:
    def observe() -> Run:
        first = trial.after.plan if trial.after else Scenario([])
        chosen, rival = Scenario(first.planned + trial.plan.planned).predictor(), make_spy()
        registry = {"a-rival": rival, trial.name: chosen, "z-rival": rival}
        after = (first.cases, trial.name, registry) if trial.after else None
        seen = final.observe(trial.plan.cases, trial.name, registry, after=after)
        return Run(trial, seen, chosen, rival)

    return final.once(trial, observe)


def runs(final: Subject, first: Trial, *others: Trial) -> Iterator[Run]:
    """An error on one of the `others` is charged to one rule, so here it is passed over."""
    found = run(final, first)
    final.expect_no_error(given=first.given)
    yield found
    for trial in others:
        if not (found := run(final, trial)).seen.raised:
            yield found
