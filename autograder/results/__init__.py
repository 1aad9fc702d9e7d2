"""Results by level: of a rule, a cell, a notebook and a student. All are plain data."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from autograder.results.state import StudentState
from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.runner import all_passed
from evalcourse.display.checklist import as_text
from evalcourse.notebook.cells import Notebook
from evalcourse.notes import Note, as_notes

__all__ = ["CellResult", "NotebookResult", "RuleResult", "StudentResult"]

MIME_TYPE = "application/vnd.evalcourse.verdict.v1+json"
ERROR_NAME = "RulesNotMet"


@dataclass(frozen=True, slots=True)
class CellResult:
    """A test, an answer or a task. An autograded notebook stores the first two fields."""

    results: list[RuleResult] = field(default_factory=list)
    credit: float | None = None  # nbgrader's partial credit: the number that a cell ends in
    points: float | None = None  # None for an answer that test cells score
    is_test: bool = True
    is_code: bool = True
    answer: str = ""
    pictures: list[str] = field(default_factory=list)  # pasted into the answer, as data URLs
    unanswered: bool = False
    error: str = ""  # that the answer's own cell raised
    auto: float | None = None  # this and the rest are the gradebook's columns
    manual: float | None = None
    extra: float | None = None
    unconfirmed: bool = False  # nbgrader's "needs manual grade"
    comment: str = ""
    comment_is_old: bool = False  # written on an answer that the student has since replaced
    criteria: list[tuple[str, float, float]] = field(default_factory=list)  # text, score, points

    @property
    def earned(self) -> float | None:
        base = self.auto if self.manual is None else self.manual
        return None if base is None else base + (self.extra or 0)

    @property
    def is_unmarked(self) -> bool:
        return self.points is not None and not self.is_test and self.earned is None

    @property
    def passed(self) -> bool:
        return all_passed(self.results)

    @property
    def undecided(self) -> bool:
        """A check broke, and nothing else speaks against the answer."""
        return {result.status for result in self.results} - {Status.PASSED} == {Status.FAULT}

    def score(self, points: float) -> float | None:
        """None means that a person has to look: a fault of ours is never a student's zero."""
        if self.undecided:
            return None
        if not self.passed:
            return 0.0
        return points if self.credit is None else min(self.credit, points)

    @classmethod
    def in_outputs(cls, outputs: list[dict[str, Any]]) -> "CellResult":
        """What a test cell of an autograded notebook shows; no results if it shows nothing."""
        found = [out["data"][MIME_TYPE] for out in outputs if MIME_TYPE in out.get("data", {})]
        rows = (row for data in found for row in data["results"])
        return cls([RuleResult(**row | {"status": Status(row["status"])}) for row in rows])

    def bundle(self) -> dict[str, Any]:
        """For the instructor, hidden inputs included."""
        stored = {"results": [asdict(result) for result in self.results], "credit": self.credit}
        return {"text/plain": as_text(self.results), MIME_TYPE: stored}

    def outputs(self) -> list[dict[str, Any]]:
        """A test cell's outputs, from which nbgrader reads the same score."""
        shown = [{"output_type": "display_data", "metadata": {}, "data": self.bundle()}]
        if self.passed or self.undecided:
            return shown
        summary = "This cell earns no points."
        error = {"ename": ERROR_NAME, "evalue": summary, "traceback": [summary]}
        return [*shown, {"output_type": "error", **error}]


@dataclass(frozen=True)
class NotebookResult:
    notebook: Notebook  # from the sandbox, with bounded, inert outputs; empty in later steps
    cells: dict[str, CellResult]  # by grade id; the sandbox gives the test cells only
    notes: Sequence[Note | str] = field(default_factory=list)  # for student and instructor
    fault: str = ""  # what went wrong on our side; the cells concerned have no score
    repairs: list[Note] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why an answer could not be run or found
    doubt: str = ""  # why this computer may have cost the student points
    own_code: list[str] = field(default_factory=list)
    charts: list[str] = field(default_factory=list)  # PNG in base64
    file: bytes | None = None  # for autograded/, on its way there
    handed_in: bool = True
    outdated: bool = False  # graded by other tests or points than source/ has now
    penalty: float | None = None

    def scores_only(self) -> "NotebookResult":
        """Without the student's work, which is most of its size."""
        cells = {
            name: replace(cell, results=[], answer="", pictures=[])
            for name, cell in self.cells.items()
        }
        return replace(self, cells=cells, own_code=[], charts=[])


@dataclass(frozen=True)
class StudentResult:
    state: StudentState
    name: str = ""
    # Empty without a submission. From a worker: only those that it graded anew.
    notebooks: dict[str, NotebookResult] = field(default_factory=dict)
    handed_in_at: str = ""
    seconds_late: float = 0.0
    extension_seconds: float = 0.0
    lateness_unknown: bool = False  # a penalty is due, but the download gives no time

    @property
    def id(self) -> str:
        return self.state.student.id

    @property
    def status(self) -> str:
        if self.doubts:
            return "needs_review"
        if not self.notebooks:
            return "missing"
        return "repaired" if any(each.repairs for each in self.notebooks.values()) else "graded"

    @property
    def has_feedback(self) -> bool:
        return bool(self.notebooks or self.state.fingerprint)

    @property
    def unfinished(self) -> str:
        """The doubt that only grading again can settle, if there is one."""
        if self.state.waiting and not self.state.fault:
            return "Grading was interrupted before this student. Run `autograder grade` again."
        if outdated := [name for name, notebook in self.notebooks.items() if notebook.outdated]:
            return (
                f"The tests or points of {', '.join(outdated)} changed after grading. "
                "Run `autograder grade` on this student's files again."
            )
        return ""

    @property
    def doubts(self) -> list[str]:
        """Why a person has to look, and what settles it."""
        if self.unfinished:
            return [self.unfinished]
        state, found = self.state, []
        if not state.reviewed:
            if state.fault:
                found.append(f"The grader failed, through no fault of the student: {state.fault}")
            if state.in_doubt:
                found += state.notes
            if state.time_in_doubt:
                found += state.private_notes
            found += state.setbacks
            if self.lateness_unknown:
                found.append("The LMS marks this as late but gives no time, so no penalty is set.")
        for name, notebook in self.notebooks.items():
            cells = notebook.cells.items()
            if not state.reviewed:
                notes = [*notebook.repairs, *as_notes(notebook.notes)]
                found += [f"{name}: {note}" for note in notes if note.needs_review]
            if notebook.doubt and not state.reviewed:
                found.append(
                    f"{name}: points may have been lost because of this computer: "
                    f"{notebook.doubt.rstrip('.')}. "
                    "If a package is missing, install it and grade again."
                )
            if undecided := [n for n, cell in cells if cell.is_test and cell.earned is None]:
                which = ", ".join(undecided) if len(undecided) < 4 else f"{len(undecided)} tests"
                found.append(
                    f"{name}: the grader could not decide {which} "
                    f"({notebook.fault.rstrip('.') or 'a check broke'}). "
                    "If you edited that cell, `autograder audit` shows what is wrong with it. "
                    "Grade again, or give a score in Formgrader."
                )
            if changed := [n for n, cell in cells if cell.manual is not None and cell.unconfirmed]:
                found.append(
                    f"{name}: the answer or its result changed after your manual score for "
                    f"{', '.join(changed)}. The score was kept; mark it again, or confirm it in "
                    "Formgrader."
                )
                found += self.held_down(name)
        return found

    def held_down(self, *notebooks: str) -> list[str]:
        """Where a manual score is below the automatic one; by default in every notebook."""
        return [
            f"{name}: your manual score of {number(cell.manual)} for {test} is below the automatic "
            f"{number(cell.auto)}. Clear it in Formgrader if the automatic score should count."
            for name in notebooks or self.notebooks
            for test, cell in self.notebooks[name].cells.items()
            if cell.manual is not None and cell.manual < (cell.auto or 0)
        ]

    @property
    def old_comments(self) -> list[str]:
        return [
            f"{name}: your comment on {answer} was written on an earlier version."
            for name, notebook in self.notebooks.items()
            for answer, cell in notebook.cells.items()
            if cell.comment_is_old
        ]

    @property
    def problems(self) -> list[str]:
        return [
            f"{name}: {text}" for name, each in self.notebooks.items() for text in each.problems
        ]

    @property
    def unmarked(self) -> list[str]:
        """The answers that wait for a person's score."""
        return [
            f"{name} ({answer})"
            for name, notebook in self.notebooks.items()
            for answer, cell in notebook.cells.items()
            if cell.is_unmarked
        ]

    @property
    def not_found(self) -> str:
        absent = [name for name, notebook in self.notebooks.items() if not notebook.handed_in]
        return f"No notebook was found for {', '.join(absent)}." if absent else ""

    @property
    def lateness(self) -> str:
        if self.seconds_late:
            cost = f": {number(self.penalty)} points off" if self.penalty else ", at no cost"
            beyond = " beyond the extension" if self.extension_seconds else ""
            return f"Late by {_duration(self.seconds_late)}{beyond}{cost}."
        if self.extension_seconds:
            return f"An extension of {_duration(self.extension_seconds)} applies."
        return "The LMS marks this as late." if self.state.marked_late else ""

    @property
    def notes(self) -> list[str]:
        """Everything that the instructor may want to know, the urgent first."""
        state, notebooks = self.state, self.notebooks.items()
        notes = [*self.doubts, self.not_found, *self.problems]
        notes += [*self.held_down(), *self.old_comments]
        if self.status == "missing" and not state.reviewed:
            notes.append("Nothing was handed in.")
        notes += [self.lateness, *state.notes, *state.private_notes]
        notes += [f"{name}: {repair}" for name, each in notebooks for repair in each.repairs]
        notes += [f"{name}: {note}" for name, each in notebooks for note in each.notes]
        notes += [f"To mark: {answer}." for answer in self.unmarked]
        return list(dict.fromkeys(filter(None, notes)))

    def notebook_score(self, name: str) -> float | None:
        cells = self._counted(name) if name in self.notebooks else []
        earned = _total(cell.earned for cell in cells)
        is_undecided = {cell.earned for cell in cells if cell.is_test} == {None}
        return (earned or None) if is_undecided else earned

    @property
    def auto_score(self) -> float | None:
        return _sum([c.auto for name in self.notebooks for c in self._counted(name) if c.is_test])

    @property
    def penalty(self) -> float:
        return _total(notebook.penalty for notebook in self.notebooks.values()) or 0.0

    @property
    def score(self) -> float | None:
        earned = _sum([self.notebook_score(name) for name in self.notebooks])
        return None if earned is None else max(0.0, round(earned - self.penalty, 6))

    def _counted(self, name: str) -> list[CellResult]:
        """Without the zeros of a notebook that may yet turn up."""
        state, notebook = self.state, self.notebooks[name]
        if (state.in_doubt or state.setbacks) and not (state.reviewed or notebook.handed_in):
            return [cell for cell in notebook.cells.values() if cell.manual is not None]
        return list(notebook.cells.values())


def added_test(status: Status, message: str = "", error: str = "") -> RuleResult:
    """The result of plain code, such as an `assert`, that an instructor put in a test cell."""
    details = {"Error": error} if error else {}
    return RuleResult("", "added_test", 0, "The instructor's own test.", status, message, details)


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _total(values: Iterable[float | None]) -> float | None:
    """Of what could be established; None if nothing could."""
    known = [value for value in values if value is not None]
    return round(sum(known), 6) if known else None


def _sum(scores: list[float | None]) -> float | None:
    """A zero of which a part is unknown would read as the student's own."""
    return (_total(scores) or None) if None in scores else _total(scores)


def _duration(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    parts = (minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute")
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count)
