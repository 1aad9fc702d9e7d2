"""Say one cause once, however many rules it breaks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.runner import same_error


def raised_in(result: RuleResult) -> str:
    """Return Python's message and the learner's line. In grading they may quote a hidden input."""
    details = result.details
    lines = [f"{name}: {text}" for name, text in details.items() if name.startswith("Your line")]
    return "\n".join([details["Raised"], *lines]) if "Raised" in details else ""


def with_each_crash_once(cells: Mapping[str, list[RuleResult]]) -> dict[str, list[RuleResult]]:
    """Point to the first test cell that has a crash, in the cells that have it again."""
    first: dict[tuple[str, str], RuleResult] = {}
    pointers: dict[tuple[str, str], str] = {}  # for the rules that point to one that now does too

    def shown(result: RuleResult) -> RuleResult:
        crash = raised_in(result) or result.crash
        earlier = first.get((result.exercise, crash))
        if crash and earlier and (earlier.crash or not result.crash):
            message = same_error(earlier.number)
            pointers[result.exercise, same_error(result.number)] = message
            return replace(result, status=Status.SKIPPED, message=message, details={}, crash="")
        first[result.exercise, crash] = result
        message = pointers.get((result.exercise, result.message), result.message)
        return replace(result, message=message)

    return {name: [*map(shown, results)] for name, results in cells.items()}


def with_each_message_once(results: Iterable[RuleResult]) -> list[RuleResult]:
    """For one list that is read as a whole. The first rule with a message names the others."""
    shown = list(results)
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, result in enumerate(shown):
        is_own_verdict = result.status is Status.FAILED and not result.number
        if result.message and result.status is not Status.PASSED and not is_own_verdict:
            places[result.exercise, result.message].append(at)
    for (_, message), (first, *others) in places.items():
        if numbers := sorted(filter(None, (shown[at].number for at in others))):
            also = f"rule{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
            shown[first] = replace(shown[first], message=f"{message} The same goes for {also}.")
        for at in others:
            shown[at] = replace(shown[at], message="")
    return shown
