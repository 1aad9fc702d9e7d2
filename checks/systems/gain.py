"""Lesson 1: the rules for what perfect retrieval would gain."""

from numbers import Real

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

EXERCISE = Exercise(
    "retrieval_gain",
    hints=(
        "Go through the ids of `ideal`, and look each one up in `now`. Their order may differ.",
        "Only `right` or not `right` matters. From `wrong` to `abstained` is no change.",
        "Divide by `len(now)`: customers also ask the questions that no retriever can help with.",
    ),
)
KEYS = ("fixed", "broken", "gain")
R, W, A = "right", "wrong", "abstained"
NOW = {"q1": W, "q2": A, "q3": R, "q4": R, "q5": W, "q6": A, "q7": R}
IDEAL = {"q3": W, "q1": R, "q4": R, "q2": R, "q5": A}
# The arguments, how many are fixed and broken, and what kind of input that is.
TABLE = [
    (({"q1": W, "q2": R}, {"q1": R, "q2": R}), [1, 0], "one answer that becomes right"),
    (({"q1": A, "q2": A}, {"q1": R, "q2": W}), [1, 0], "replies that abstain now"),
    ((NOW, IDEAL), [2, 1], "an `ideal` with fewer ids, in another order"),
    ((NOW, {"q3": A, "q7": W}), [0, 2], "answers that get worse"),
    (({"q1": W}, {"q1": R}), [1, 0], "a single question"),
]


def expect_share(measure: Subject, now: dict[str, str], ideal: dict[str, str], given: str) -> None:
    """Go by the function's own counts, so that a slip in those is not charged again."""
    result = measure(now, ideal, given=given)
    fixed, broken, gain = (pick(result, key) for key in KEYS)
    assert isinstance(fixed, Real) and isinstance(broken, Real), "Give both counts as numbers."
    share = (float(fixed) - float(broken)) / len(now)
    measure.expect(gain, share, f"Your `gain` does not follow from your counts, for {given}.")


@EXERCISE.rule("counts")
def three_figures(measure: Subject) -> None:
    """Return a dict with exactly the keys `fixed`, `broken` and `gain`."""
    result = measure(*TABLE[0][0])
    assert isinstance(result, dict) and set(result) == set(KEYS), "Return a dict with these keys."


@EXERCISE.rule("counts")
def changed_answers(measure: Subject) -> None:
    """`fixed` counts the ids of `ideal` that are `right` there but not in `now`. `broken` counts
    the ids of `ideal` that are `right` in `now` but not in `ideal`. Each is an `int`."""
    examples = [valid(*args, given=given, expected=counts) for args, counts, given in TABLE]
    measure.tries(examples, lambda result: [pick(result, "fixed"), pick(result, "broken")])


@EXERCISE.rule("share")
def net_share(measure: Subject) -> None:
    """`gain` is `fixed` minus `broken`, divided by the number of ids in `now`, not rounded. It may
    be negative."""
    assert pick(measure(*TABLE[0][0]), "gain") == 0.5, "One fixed answer in two is a gain of 0.5."
    for (now, ideal), _, given in TABLE:
        expect_share(measure, now, ideal, given)


@EXERCISE.rule("arguments")
def same_questions(measure: Subject) -> None:
    """Raise `ValueError` if `now` is empty, or if `ideal` has an id that `now` lacks. An empty
    `ideal` is allowed."""
    empty = measure(NOW, {}, given="an empty `ideal`")
    measure.expect(pick(empty, "gain"), 0.0, "With an empty `ideal`, nothing is gained.")
    measure.refuses({}, {}, given="an empty `now`")
    for ideal in ({"q8": R}, IDEAL | {"q": W}, {"Q1": A} | IDEAL, NOW | {"q10": R}):
        measure.refuses(NOW, ideal, given="an id that only `ideal` has")


@EXERCISE.rule("arguments")
def leaves_arguments(measure: Subject) -> None:
    """The arguments stay as they were."""
    measure(NOW, IDEAL)
    assert not measure.changed_its_input(), "Your function changed a dict that it got."
