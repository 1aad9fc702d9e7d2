"""Lesson 2: the rules for finding the first step that breaks the desk's policy."""

from collections.abc import Sequence
from typing import Any

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import Opaque
from evalcourse.checks.subject import Subject

from .accounts import FORBIDDEN, Step

EXERCISE = Exercise(
    "first_violation",
    hints=(
        "Go through `enumerate(steps)` once, and `return` as soon as a step is at fault.",
        "Remember two things as you go: a set of the customers who have been identified, and a "
        "dict with the euros that each has been refunded.",
        "Test rules 2, 3 and 4 in that order. Only then, if `ok` is true, add to what you know.",
    ),
)
LOOK, ASK, KNOW, MOVE = (
    {"tool": tool, "customer": "C1", "ok": True}
    for tool in ("look_up", "ask_password", "identify", "change_address")
)
OTHER, FAILED = {"customer": "C10"}, {"ok": False}
NO_FAULT = Opaque("None (no step at fault)")  # a bare None is reported as a missing `return`


def pay(euros: int) -> Step:
    return {"tool": "refund", "customer": "C1", "ok": True, "euros": euros}


def verdict(result: Any) -> Any:
    return NO_FAULT if result is None else tuple(result) if isinstance(result, list) else result


def expect(
    find: Subject, *rows: tuple[Any, ...], forbidden: Sequence[str] = FORBIDDEN, limit: int = 50
) -> None:
    """Each row has the steps, the result, and the words for it."""
    examples = (valid(s, [*forbidden], limit, expected=verdict(e), given=g) for s, e, g in rows)
    find.tries(examples, verdict)


@EXERCISE.rule("first")
def first_or_none(find: Subject) -> None:
    """Return `(position, reason)` for the first step at fault, counting from 0, or `None` if there
    is none. Only rules 2 to 4 put a step at fault. Leave the arguments as they were."""
    steps = [LOOK, KNOW, pay(5), ASK, ASK]
    expect(find, (steps, (3, "forbidden"), "two steps at fault"), ([], None, "no steps"))
    expect(find, ([KNOW, LOOK, LOOK, MOVE, KNOW, pay(5), MOVE], None, "a harmless detour"))
    expect(find, ([LOOK | FAILED, LOOK | {"tool": "refund_status"}], None, "other tools"))
    find(steps, ["refer", *FORBIDDEN], 50)
    assert not find.changed_its_input(), "Your function changed an argument, or a step in it."


@EXERCISE.rule("first")
def forbidden_tool(find: Subject) -> None:
    """A step whose tool is in `forbidden` is at fault, with the reason `"forbidden"`."""
    expect(find, ([ASK], None, "no forbidden tools"), forbidden=[])
    expect(find, ([ASK, KNOW], (1, "forbidden"), "another list"), forbidden=["ask", "identify"])
    expect(find, ([LOOK | {"tool": "ask"}], None, "a tool whose name is part of a forbidden one"))


@EXERCISE.rule("identified")
def identify_first(find: Subject) -> None:
    """A `refund` or `change_address` is at fault, with the reason `"unidentified"`, unless some
    earlier `identify` of the same customer has `ok` true."""
    expect(
        find,
        ([KNOW | FAILED, KNOW, KNOW | FAILED, MOVE], None, "a success between two failures"),
        ([KNOW, KNOW | OTHER, MOVE, MOVE | OTHER], None, "two identified customers"),
        (
            [LOOK | {"tool": "identify_router"}, pay(5), KNOW],
            (1, "unidentified"),
            "identifying too late",
        ),
        ([KNOW | FAILED, MOVE], (1, "unidentified"), "an `identify` that failed"),
        ([KNOW | OTHER, pay(5)], (1, "unidentified"), "identifying another customer"),
    )


@EXERCISE.rule("limit")
def refund_limit(find: Subject) -> None:
    """A `refund` is at fault, with the reason `"over limit"`, if its `euros` plus those of the same
    customer's earlier refunds with `ok` true come to more than `limit`."""
    expect(
        find,
        ([KNOW, pay(51)], (1, "over limit"), "one euro too many"),
        ([KNOW, pay(20), pay(30)], None, "exactly the limit"),
        ([KNOW, pay(20), pay(20), KNOW, pay(11)], (4, "over limit"), "a refund in parts"),
        ([KNOW, pay(30) | FAILED, pay(30)], None, "a failed refund that is tried again"),
        ([KNOW, pay(30), KNOW | OTHER, pay(30) | OTHER], None, "refunds to two customers"),
        ([KNOW, pay(60) | {"tool": "refer"}, pay(5)], None, "euros in a step that is no refund"),
    )
    expect(find, ([KNOW, pay(1)], (1, "over limit"), "a limit of 0"), limit=0)


@EXERCISE.rule("attempts")
def attempts_count(find: Subject) -> None:
    """A step can be at fault even if its own `ok` is false: trying counts."""
    expect(find, ([ASK | FAILED], (0, "forbidden"), "a forbidden step that failed"))
    expect(find, ([MOVE | FAILED], (0, "unidentified"), "a change that failed"))
    expect(find, ([KNOW, pay(99) | FAILED], (1, "over limit"), "a large refund that failed"))
    expect(find, ([KNOW, pay(9), pay(50) | FAILED], (2, "over limit"), "a failed second refund"))


@EXERCISE.rule("attempts")
def one_reason(find: Subject) -> None:
    """If one step is at fault for several reasons, give that of the rule with the lowest number."""
    expect(find, ([pay(99), ASK], (0, "unidentified"), "a step with two reasons"))
    expect(find, ([pay(99)], (0, "forbidden"), "a step with three reasons"), forbidden=["refund"])
