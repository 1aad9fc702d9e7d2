"""Results as a checklist, in plain text and in HTML."""

import textwrap

from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.runner import all_passed, not_written
from evalcourse.display.html import render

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


def as_text(results: list[RuleResult], *, details: bool = True) -> str:
    """With `details`, the first problem comes with its call: mending it often mends the rest."""
    lines = [headline(results)]
    first_problem = next((result for result in results if result.details), None)
    for result in [] if _none_tried(results) else results:
        number = f"Rule {result.number}: " if result.number else ""
        lines.append(f"{SYMBOLS[result.status]} [{result.status}] {number}{result.statement}")
        if result.message:
            lines.append(f"    {result.message}")
        for caption, text in result.details.items() if details and result is first_problem else ():
            lines.append(textwrap.indent(f"{caption}: {text}", "      "))
    return "\n".join(lines)


def as_html(results: list[RuleResult]) -> str:
    return render(
        "checklist.html",
        headline=headline(results),
        results=[] if _none_tried(results) else results,
        symbols=SYMBOLS,
    )
