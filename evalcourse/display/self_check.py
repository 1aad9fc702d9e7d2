"""The checks as a notebook cell calls them."""

import inspect
import os
import re
from typing import Any, cast

from evalcourse.checks.discovery import all_lessons, find_exercise
from evalcourse.checks.mode import MODE, in_nbgrader
from evalcourse.checks.model import Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import all_passed, run_check
from evalcourse.checks.subject import Subject
from evalcourse.console import say
from evalcourse.display.checklist import as_html, as_text
from evalcourse.display.latest import check_latest, note_time_out, watch_cells, why_not_tried
from evalcourse.display.notices import notice, show

WAKE_UP = "No buttons, or nothing happens? After a restart, run the cells up to this one again."
_hints_given: dict[str, int] = {}
if os.environ.get(MODE) != "autograde":
    watch_cells()


class RulesNotMet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the runner."""
        return str(self).splitlines()


def callers_names() -> dict[str, Any]:
    """Return the globals of the cell that called the function that calls this."""
    frame: Any = inspect.currentframe()
    return cast(dict[str, Any], frame.f_back.f_back.f_globals)


def self_check(name: str) -> None:
    """Show the "Check my work" and "Hint" buttons for one of your functions."""
    exercise, namespace = find_exercise(name), callers_names()
    plain_form = f'Without buttons: `check("{name}")` and `hint("{name}")`.'
    if in_nbgrader():
        return
    try:  # ipywidgets loads only when a widget is shown, which grading never does
        from evalcourse.display.buttons import SelfCheck
    except ImportError:
        notice(f"ipywidgets is not installed. {plain_form}")
        return
    SelfCheck(exercise, namespace).show(f"{WAKE_UP} {plain_form}")


def check(name: str) -> None:
    """Print the checklist for one of your functions, without widgets."""
    say(as_text(check_latest(find_exercise(name), callers_names(), retry=True)))


def hint(name: str) -> None:
    """Print the hints for one of your functions: one more on every call."""
    hints = find_exercise(name).hints
    _hints_given[name] = min(_hints_given.get(name, 0) + 1, len(hints))
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        say(f"Hint {number} of {len(hints)}: {text}")


def verify(name: str, group: str) -> None:
    """Run the visible part of a test cell. It stops the notebook only in `nbgrader validate`."""
    mode = os.environ.get(MODE)
    if mode == "autograde":
        return  # the hidden part repeats these checks, with the reference for earlier steps
    results = check_latest(find_exercise(name), callers_names(), group, retry=mode == "validate")
    if mode == "validate" and not all_passed(results):
        raise RulesNotMet(as_text(results))
    heading = _heading(name, group)
    show(f"{heading}\n{as_text(results)}", f"<div>{heading}</div>{as_html(results)}")


def _heading(name: str, group: str) -> str:
    """Say which rules a test cell grades, and for how many points."""
    numbers = [str(rule.number) for rule in find_exercise(name).rules_in(group)]
    call = re.compile(rf"""\bverify\(\s*["']{name}["'],\s*["']{re.escape(group)}["']""")
    tests = (test for lesson in all_lessons() for test in lesson.tests)
    points = [points for source, points in tests if call.search(source)]
    worth = f": {points[0]:g} point{'s' * (points[0] != 1)}" if len(points) == 1 else ""
    return f"Rule{'s' * (len(numbers) > 1)} {', '.join(numbers)}{worth}"


def ready(name: str) -> bool:
    """Say whether your function passes its first rule, so that a cell can go on to use it."""
    first_rule, namespace = find_exercise(name).rules[0], callers_names()
    if verdict := why_not_tried(name, namespace):
        notice(verdict[1])
        return False
    finding = run_check(first_rule, Subject(name, LocalLearner(namespace), thorough=False))
    if finding is None or finding.status is Status.FAULT:
        return True
    if finding.status is Status.TIMED_OUT:
        note_time_out(name, namespace)
        notice(f"`{name}` did not finish in time. Look for a loop that never ends.", "◷")
    elif finding.status is Status.NOT_ATTEMPTED:
        notice(f"`{name}` is not written yet. Write it, run its cell, then run this one again.")
    else:
        notice(f"This cell waits until `{name}` passes rule 1. Press “Check my work” to see why.")
    return False
