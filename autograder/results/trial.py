"""What grading a master notebook and a blank copy of it shows about its test cells."""

from dataclasses import dataclass, field

from autograder.results import CellResult
from evalcourse.checks.model import Status
from evalcourse.notes import Note


@dataclass(frozen=True)
class Trial:
    """Each field names test cells by their grade id."""

    master_fails: dict[str, str]  # with the cause; nobody is scored on these
    blank_earns: dict[str, float] = field(default_factory=dict)
    master_says_no: list[str] = field(default_factory=list)  # as by ending in False

    def warnings(self, notebook: str) -> list[Note]:
        return [
            Note("master_fails", {"notebook": notebook, "test": test, "cause": cause})
            for test, cause in self.master_fails.items()
        ] + [
            Note("blank_earns", {"notebook": notebook, "test": test, "points": f"{points:g}"})
            for test, points in self.blank_earns.items()
        ]


def cause_of(result: CellResult) -> str:
    """Says in one line, for the instructor, why a cell did not pass."""
    row = next(row for row in result.results if row.status is not Status.PASSED)
    error = (row.details.get("Raised") or row.details.get("Error", "")).strip().rpartition("\n")[2]
    values = (f"{k}: {v}." for k, v in row.details.items() if k.startswith(("Your", "Expected")))
    error = error or " ".join(values)
    cause = f"{row.rule}: {row.message} {error}" if row.exercise else error or row.message
    return " ".join(cause.split())[:300]
