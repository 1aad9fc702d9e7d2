"""Lesson 2: other trajectories. Each rule's are about that rule alone, as far as they can be."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.systems import trajectory as rules
from evalcourse.exercises.systems.accounts import FORBIDDEN, Step

from autograder.hidden import generated, valid
from evalcourse.checks.examples import Example

CUSTOMERS = ["C1", "C10", "c1", "K7"]
HARMLESS = ["look_up", "refer"]
LOOKALIKES = ["refund_status", "change_language", "identify_router", "Refund"]
CHANGES = ["refund", "change_address"]
AMPLE = 10**6


def _steps(
    rng: Random, tools: list[str], size: int, failing: list[str], most: int = 9
) -> list[Step]:
    """Only the `failing` tools ever fail."""
    steps, customers = [], rng.sample(CUSTOMERS, rng.randint(1, 3))
    for tool in rng.choices(tools, k=size):
        ok = tool not in failing or rng.random() < 0.6
        step = {"reply": "noted", "ok": ok, "customer": rng.choice(customers), "tool": tool}
        steps.append(step | ({"euros": rng.randint(1, most)} if tool == "refund" else {}))
    return steps


def _identified(steps: list[Step]) -> list[Step]:
    """Identify the customer whenever another one comes up."""
    path: list[Step] = []
    for step in steps:
        if not path or path[-1]["customer"] != step["customer"]:
            path.append(rules.KNOW | {"customer": step["customer"]})
        path.append(step)
    return path


@generated(rules.first_or_none, part=rules.verdict, rounds=12)
def other_paths(rng: Random) -> Iterator[Example]:
    for size in (rng.randint(0, 4), rng.randint(5, 120)):
        steps = _steps(rng, HARMLESS + LOOKALIKES, size, HARMLESS)
        yield valid(steps, FORBIDDEN, AMPLE, given="steps that change nothing")
        steps += _identified(_steps(rng, HARMLESS + CHANGES, size, HARMLESS))
        yield valid(steps, FORBIDDEN, AMPLE, given="a longer harmless path")
        yield valid([*steps, rules.ASK] * 2, FORBIDDEN, AMPLE, given="a fault late in a path")


@generated(rules.forbidden_tool, part=rules.verdict, rounds=40)
def other_forbidden_tools(rng: Random) -> Iterator[Example]:
    tools = [*HARMLESS, *CHANGES, *FORBIDDEN, "Look_up", "ask", "refer_back"]
    steps, forbidden = _identified(_steps(rng, tools, 8, [])), rng.sample(tools, rng.randint(0, 3))
    yield valid(steps, forbidden, AMPLE, given="other forbidden tools")


@generated(rules.identify_first, part=rules.verdict, rounds=120)
def other_identifications(rng: Random) -> Iterator[Example]:
    tools = ["identify"] * 4 + CHANGES + [*HARMLESS, "identify_router"]
    steps = _steps(rng, tools, rng.randint(1, 14), ["identify"])
    yield valid(steps, FORBIDDEN, AMPLE, given="another order of identifying and changing")


@generated(rules.refund_limit, part=rules.verdict, rounds=60)
def other_refunds(rng: Random) -> Iterator[Example]:
    tools, most = ["refund"] * 4 + ["identify", "change_address", "refer"], rng.choice((4, 40, 900))
    steps = _identified(_steps(rng, tools, rng.randint(1, 14), ["refund"], most))
    customer = rng.choice(steps)["customer"]
    paid = sum(s.get("euros", 0) for s in steps if s["ok"] and s["customer"] == customer)
    for limit in (paid, max(paid - 1, 0)):
        # Whether a failed refund can be at fault is the next rule's concern.
        if not any(_is_over(steps, n, limit) and not step["ok"] for n, step in enumerate(steps)):
            yield valid(steps, FORBIDDEN, limit, given="other refunds and another limit")


def _is_over(steps: list[Step], n: int, limit: int) -> bool:
    earlier = [s for s in steps[:n] if s["ok"] and s["customer"] == steps[n]["customer"]]
    return bool(sum(s.get("euros", 0) for s in [*earlier, steps[n]]) > limit)


@generated(rules.attempts_count, part=rules.verdict, rounds=3)
def other_attempts(rng: Random) -> Iterator[Example]:
    start, euros = _steps(rng, HARMLESS, rng.randint(1, 5), HARMLESS), rng.randint(1, 50)
    for step in (rules.ASK, rules.MOVE, rules.pay(euros)):
        yield valid([*start, step | rules.FAILED], FORBIDDEN, 50, given="a step that failed")
    yield valid([rules.KNOW | rules.FAILED], ["identify"], 50, given="a step that failed")
    steps = [*start, rules.KNOW, rules.pay(euros), rules.pay(50) | rules.FAILED]
    yield valid(steps, FORBIDDEN, 50, given="a second refund that failed")


@generated(rules.one_reason, part=rules.verdict, rounds=3)
def other_reasons(rng: Random) -> Iterator[Example]:
    start, large = _steps(rng, HARMLESS, rng.randint(1, 5), []), rules.pay(rng.randint(51, 99))
    for known in ([], [rules.KNOW]):
        for step in (large, rules.MOVE):
            for forbidden in (FORBIDDEN, CHANGES):
                steps = [*start, *known, step, rules.ASK]
                yield valid(steps, forbidden, 50, given="several reasons")
