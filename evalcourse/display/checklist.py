"""Results as a checklist, in plain text and in HTML."""

import textwrap

from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.runner import all_passed, not_written
from evalcourse.display.html import render
from evalcourse.display.repeats import raised_in, with_each_message_once

SYMBOLS = {
    Status.PASSED: "✓",
    Status.FAILED: "✗",
    Status.NOT_ATTEMPTED: "○",
    Status.TIMED_OUT: "◷",
    Status.SKIPPED: "–",
    Status.FAULT: "!",
}


def _none_tried(results: list[RuleResult]) -> bool:
    return not_written(results) or all(result.status is Status.SKIPPED for result in results)


def headline(results: list[RuleResult]) -> str:
    if _none_tried(results):
        return f"{SYMBOLS[results[0].status]} {results[0].message}"
    passed = sum(result.status is Status.PASSED for result in results)
    symbol = SYMBOLS[Status.PASSED if all_passed(results) else Status.FAILED]
    return f"{symbol} {passed} of {len(results)} rule{'s' * (len(results) != 1)} passed."


def _listed(results: list[RuleResult]) -> list[tuple[RuleResult, bool]]:
    """Say for each rule whether its call is in view: that of the first problem, and of a crash."""
    shown = [] if _none_tried(results) else with_each_message_once(results)
    first_problem = next((result for result in shown if result.details), None)
    return [(result, result is first_problem or bool(raised_in(result))) for result in shown]


def as_text(results: list[RuleResult], *, details: bool = True) -> str:
    """Without `details`, a student may read it whatever the checks' inputs were."""
    lines = [headline(results)]
    for result, shows_call in _listed(results):
        number = f"Rule {result.number}: " if result.number else ""
        lines.append(f"{SYMBOLS[result.status]} [{result.status}] {number}{result.statement}")
        if result.message:
            lines.append(f"    {result.message}")
        if result.crash and not details:
            lines.append(textwrap.indent(result.crash, "      "))
        for caption, text in result.details.items() if details and shows_call else ():
            lines.append(textwrap.indent(f"{caption}: {text}", "      "))
    return "\n".join(lines)


def as_html(results: list[RuleResult]) -> str:
    return render(
        "checklist.html", headline=headline(results), results=_listed(results), symbols=SYMBOLS
    )
