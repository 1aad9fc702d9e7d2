"""Lesson 4: the rules for a plan. What it asks and where its bar lies are the student's choice."""

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick
from evalharness import wilson_interval

from .own_evaluation import PILOT

EXERCISE = Exercise(
    "my_plan",
    hints=(
        "Think of one person who has to decide something. What would they do after each result?",
        "For `needed`, try 0 passes, then 1, and so on up to and including `n`.",
        "Stop at the first count whose `wilson_interval(count, n)[0]` is at least your bar.",
    ),
)


@EXERCISE.rule("plan")
def question_and_rule(f: Subject) -> None:
    """`question`, `if_yes`, `if_no` and `if_unclear` are four different texts with words in them,
    and the question is not the pilot's. `bar` is a number from 0.1 to 0.95, the same for every
    `n`."""
    plan, bar = f(1), pick(f(300), "bar")
    texts = [pick(plan, key) for key in ("question", "if_yes", "if_no", "if_unclear")]
    assert all(type(t) is str and any(map(str.isalpha, t)) for t in texts), "Write all four texts."
    assert len({*texts, PILOT["question"]}) == 5, "Write four different texts of your own."
    assert isinstance(bar, float) and 0.1 <= bar <= 0.95, "The bar is a share from 0.1 to 0.95."
    assert pick(plan, "bar") == bar, "The bar must not move with `n`."


@EXERCISE.rule("plan")
def passes_needed(f: Subject) -> None:
    """`needed` is the smallest number of passes out of `n` that gives a `"yes"` at your bar, or
    `None` if not even `n` passes do."""
    for n in [*range(1, 80), 300]:
        bar, k = pick(plan := f(n), "bar"), pick(plan, "needed")
        assert isinstance(bar, float), "This needs a bar, such as 0.7."
        assert k is None or (type(k) is int and 0 < k <= n), "`needed` is 1 to `n`, or `None`."
        assert k is None or wilson_interval(k, n)[0] >= bar, "So many passes give no yes."
        assert wilson_interval(k - 1 if k else n, n)[0] < bar, "You missed a count that gives yes."
