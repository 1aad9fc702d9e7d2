"""The exercises of "Read the errors" share these ways to judge a function."""

from typing import Any

from evalcourse.checks.model import Status
from evalcourse.checks.runner import Check, run_check
from evalcourse.checks.subject import Subject


def holds(check: Check, f: Subject) -> bool:
    """Say whether another check passes, so that a slip that it finds is not charged again."""
    finding = f.once(check, lambda: run_check(check, f))
    if finding and finding.status is not Status.FAILED:
        raise finding
    return finding is None


def is_unrounded(got: Any, expected: float) -> bool:
    """Leave room for the order of a calculation, but not for `round(share, 10)`."""
    return type(got) in (int, float) and expected - 1e-13 < got < expected + 1e-13


def expect_pure(f: Subject, plain: tuple[Any, ...], *others: tuple[Any, ...]) -> None:
    """A crash on one of the `others` is left to the rule about that kind of input."""
    f(*plain)
    for args in (*others, plain):
        if not f.observe(*args).raised:
            if f.changed_its_input():
                f.fail("Your function changed one of its arguments. Work on a copy.", "no change")
            f.independent(plain, args)
            f.independent(args, args)
