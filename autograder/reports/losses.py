"""Say why a student lost a whole lesson, and which of their failures have one cause."""

from autograder.results import NotebookResult
from evalcourse.checks.model import RuleResult, Status


def why_lost(notebook: NotebookResult) -> str:
    """The reason is empty unless the lesson has test cells, and the student has 0 for them all."""
    tests = [cell for cell in notebook.cells.values() if cell.is_test and cell.points]
    if {cell.earned for cell in tests} != {0}:
        return ""
    if not notebook.handed_in:
        return "No notebook was found."
    if notebook.problems:
        return notebook.problems[0]
    if any(cell.auto for cell in tests):
        return "Its scores were set to 0 by hand."
    unmet = [rule for cell in tests for rule in cell.results if rule.status is not Status.PASSED]
    if unmet and all(rule.status is Status.NOT_ATTEMPTED for rule in unmet):
        return "Not attempted."
    first = next((rule.message for rule in unmet if rule.message), "")
    return f"Every test failed. {first}".strip()


def shared_cause(rule: RuleResult) -> tuple[str, ...]:
    """Return a key that the failures from one loop or crash share. Other failures have none."""
    if rule.status is Status.TIMED_OUT:
        return rule.exercise, "loop"
    if rule.status is not Status.FAILED:
        return ()
    if raised := rule.details.get("Raised"):  # its text may quote the input, so take its place
        line = next((caption for caption in rule.details if caption.startswith("Your line")), "")
        return rule.exercise, raised.partition(":")[0], line
    error = rule.details.get("Error", "").strip().rpartition("\n")[2]
    is_crash = error and not rule.number and not error.startswith("AssertionError")
    return (error,) if is_crash else ()
