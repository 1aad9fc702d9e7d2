"""The rules and hints of `my_exercise`. Students get this file, so it must hold no solution."""

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject

EXERCISE = Exercise(
    "my_exercise",
    hints=(
        "Deal with the empty list first, and then count.",
        "Python counts `True` as 1 and `False` as 0.",
    ),
)


# A rule's docstring is its sentence in the lesson, word for word.
@EXERCISE.rule("result")
def share_correct(function: Subject) -> None:
    """Return the share of the flags that are `True`."""
    assert function([True, False, True, True]) == 0.75, "Three of four is a share of 0.75."
    assert function([False]) == 0, "Without a `True`, the share is 0."


@EXERCISE.rule("refusals")
def refuses_empty(function: Subject) -> None:
    """Raise `ValueError` if the list is empty."""
    function([True])  # or refusing everything would earn these points
    function.refuses([], given="an empty list")
