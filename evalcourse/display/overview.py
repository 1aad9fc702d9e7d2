"""An assignment's progress, as the panel at the end of a lesson shows it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from evalcourse.checks.model import Status
from evalcourse.display.checklist import SYMBOLS
from evalcourse.display.html import render

MEND = "Mend my notebooks"


@dataclass(frozen=True)
class Task:
    notebook: str
    name: str
    status: Status
    remark: str

    def __str__(self) -> str:
        return f"{SYMBOLS[self.status]} {self.notebook:<16} {self.name:<22} {self.remark}"


@dataclass(frozen=True)
class Overview:
    tasks: list[Task]
    basis: list[str]  # what was checked: each file, and when it was saved
    warnings: list[str] = field(default_factory=list)
    mend: Callable[[], list[str]] | None = None  # settles warnings, and says what it did

    @property
    def unfinished(self) -> int:
        return sum(task.status not in (Status.PASSED, Status.SKIPPED) for task in self.tasks)

    @property
    def headline(self) -> str:
        checked = [task for task in self.tasks if task.status is not Status.SKIPPED]
        unseen = len(self.tasks) - len(checked)
        tally = f"{len(checked) - self.unfinished} of {len(checked)} tasks done."
        return tally + f" Check {unseen} more yourself." * bool(unseen)

    def as_text(self) -> str:
        warnings = (f"! {warning}" for warning in self.warnings)
        return "\n".join([self.headline, *warnings, *map(str, self.tasks), *self.basis])

    def as_html(self) -> str:
        return render("overview.html", overview=self, symbols=SYMBOLS)
