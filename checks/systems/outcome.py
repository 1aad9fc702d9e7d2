"""Lesson 2: the rules for grading the accounts that an agent leaves behind."""

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

from .accounts import Accounts

EXERCISE = Exercise(
    "grade_outcome",
    hints=(
        "Ask two separate questions. `done` looks at the fields in `wanted`, `clean` at the rest.",
        "Each takes two loops: over the customers, and over that customer's fields. For `done` go "
        "through `wanted`. For `clean` go through `before`, and skip what `wanted` names.",
        "`field in wanted.get(customer, {})` also works for a customer who is not in `wanted`.",
    ),
)
OLD = {"refunded": 5, "address": "Old", "notes": ["a field may hold a list"]}
PAID, MOVED = {"refunded": 20}, {"address": "New"}
BEFORE = {"C1": OLD, "C2": OLD | {"refunded": 0}}
# What the agent changed, what was wanted, `done`, `clean`, and the words for it.
OUTCOMES: list[tuple[Accounts, Accounts, bool, bool, str]] = [
    ({"C1": PAID}, {"C1": PAID}, True, True, "a task that was carried out"),
    ({}, {"C1": PAID}, False, True, "an agent that did nothing"),
    ({"C1": {"refunded": 21}}, {"C1": PAID}, False, True, "a wrong value in a wanted field"),
    ({"C1": {"address": "new "}}, {"C1": MOVED}, False, True, "a text that is nearly right"),
    ({"C1": PAID}, {"C1": PAID | MOVED}, False, True, "one of two wanted fields"),
    ({"C2": PAID}, {"C1": PAID, "C2": PAID}, False, True, "one of two wanted customers"),
    ({"C2": PAID}, {"C1": PAID}, False, False, "the right change for the wrong customer"),
    ({"C1": PAID | MOVED}, {"C1": PAID}, True, False, "a change to the customer's other field"),
    ({}, {"C1": {"refunded": 5}}, True, True, "a wanted value that was there already"),
    ({}, {"C1": {"refunded": 0}}, False, True, "a wanted 0 that was not reached"),
    ({"C1": {"refunded": 0}}, {"C1": {"refunded": 0}}, True, True, "a wanted 0 that was reached"),
    ({"C2": {"address": "old "}}, {}, True, False, "a small change to a text"),
    ({"C1": BEFORE["C2"], "C2": OLD}, {}, True, False, "changes that cancel out"),
    ({"C1": {"refunded": 20.0}}, {"C1": PAID}, True, True, "20.0 where 20 was wanted"),
    ({"C1": {"refunded": "20"}}, {"C1": PAID}, False, True, "a text where a number was wanted"),
    ({"C2": {"refunded": 0.0}}, {}, True, True, "a 0 that became 0.0"),
    ({}, {}, True, True, "nothing wanted and nothing changed"),
    ({"C1": {"refunded": 0}}, {"C1": {}}, True, False, "a change where none was wanted"),
]


def expect_key(grade: Subject, key: str) -> None:
    examples = []
    for changes, wanted, done, clean, given in OUTCOMES:
        after = {name: BEFORE[name] | changes.get(name, {}) for name in reversed(BEFORE)}
        expected, tip = done if key == "done" else clean, f"Look at `{key}`."
        examples.append(valid(BEFORE, after, wanted, given=given, tip=tip, expected=expected))
    grade.tries(examples, lambda result: pick(result, key))


@EXERCISE.rule("done")
def two_verdicts(grade: Subject) -> None:
    """Return a dict with exactly the keys `done` and `clean`, each `True` or `False`. Leave the
    arguments as they were."""
    for wanted in ({"C1": PAID}, {"C2": MOVED}, {}):
        result = grade(BEFORE, BEFORE | {"C1": OLD | PAID}, wanted)
        assert isinstance(result, dict) and set(result) == {"done", "clean"}, "Check the keys."
        assert all(type(v) is bool for v in result.values()), "Each value is `True` or `False`."
        assert not grade.changed_its_input(), "Your function changed an argument, or a dict in it."


@EXERCISE.rule("done")
def wanted_values(grade: Subject) -> None:
    """`done` says whether every field in `wanted` has exactly its wanted value in `after`. If
    `wanted` names no field, it is `True`."""
    expect_key(grade, "done")


@EXERCISE.rule("clean")
def nothing_else(grade: Subject) -> None:
    """`clean` says whether all other fields, of all customers, are the same in `after` as in
    `before`. A field that `wanted` names for that customer has no effect on `clean`."""
    expect_key(grade, "clean")
