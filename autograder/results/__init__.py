"""The results of a rule, a cell, a notebook and a student are all plain data."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from autograder.results.state import StudentState
from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.runner import all_passed
from evalcourse.display.checklist import as_text
from evalcourse.notebook.cells import Notebook
from evalcourse.notes import Note

__all__ = ["CellResult", "NotebookResult", "RuleResult", "StudentResult"]

MIME_TYPE = "application/vnd.evalcourse.verdict.v1+json"
ERROR_NAME = "RulesNotMet"


@dataclass(frozen=True, slots=True)
class CellResult:
    """The cell is a test, an answer or a task. Autograded notebooks store the first two fields."""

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
    reason: str = ""  # for the manual score, if `autograder adjust` set it
    conflict: str = ""  # who has which mark; no score counts until a person has settled it

    @property
    def earned(self) -> float | None:
        base = self.auto if self.manual is None else self.manual
        return None if base is None or self.conflict else base + (self.extra or 0)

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
        """Read the results that a test cell of an autograded notebook shows, if any."""
        found = [out["data"][MIME_TYPE] for out in outputs if MIME_TYPE in out.get("data", {})]
        rows = (row for data in found for row in data["results"])
        return cls([RuleResult(**row | {"status": Status(row["status"])}) for row in rows])

    def bundle(self) -> dict[str, Any]:
        """Return the display data for the instructor, hidden inputs included."""
        stored = {"results": [asdict(result) for result in self.results], "credit": self.credit}
        return {"text/plain": as_text(self.results), MIME_TYPE: stored}

    def outputs(self) -> list[dict[str, Any]]:
        """Return a test cell's outputs, from which nbgrader reads the same score."""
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
    notes: list[Note] = field(default_factory=list)  # for student and instructor
    fault: str = ""  # what went wrong on our side; the cells concerned have no score
    repairs: list[Note] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why an answer could not be run or found
    doubt: str = ""  # why this computer may have cost the student points
    own_code: list[str] = field(default_factory=list)
    charts: dict[str, str] = field(default_factory=dict)  # PNG in base64, and alternative text
    file: bytes | None = None  # for autograded/, on its way there
    handed_in: bool = True
    outdated: bool = False  # graded by other tests or points than source/ has now
    penalty: float | None = None

    @property
    def open_problems(self) -> list[str]:
        """A problem is over once each test that lost points has been scored by hand."""
        lost = [c for c in self.cells.values() if c.is_test and (c.auto or 0) < (c.points or 0)]
        return [] if lost and all(cell.manual is not None for cell in lost) else self.problems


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
    claims: tuple[str, ...] = ()  # what no other student should have, such as "student number 123"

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
    def is_contested(self) -> bool:
        """The work may be about another student's data, whose key they must not see."""
        return bool(self.state.claim_notes) and not self.state.reviewed

    @property
    def blocking_doubt(self) -> Note | None:
        """Only grading again can settle this doubt; a review cannot."""
        if self.state.unfinished == Note("interrupted"):
            return self.state.unfinished
        outdated = [name for name, notebook in self.notebooks.items() if notebook.outdated]
        return Note("tests_changed", {"lessons": outdated}) if outdated else None

    @property
    def doubts(self) -> list[Note]:
        """These notes say why a person has to look, and what settles it."""
        if self.blocking_doubt:
            return [self.blocking_doubt]
        state, found = self.state, []
        if not state.reviewed:
            found += [state.unfinished] if state.unfinished else []
            found += [note for note in self._stored_notes if note.needs_review]
            found += [Note("lateness_unknown")] if self.lateness_unknown else []
        for name, notebook in self.notebooks.items():
            cells = notebook.cells.items()
            if notebook.doubt and not state.reviewed:
                found.append(Note("computer_in_doubt", {"lesson": name, "reason": notebook.doubt}))
            if undecided := [n for n, cell in cells if cell.is_test and cell.earned is None]:
                values = {"lesson": name, "cells": undecided, "reason": notebook.fault}
                found.append(Note("tests_undecided", values))
            scored = [(n, c) for n, c in cells if c.manual is not None and not c.conflict]
            if changed := [n for n, cell in scored if cell.unconfirmed]:
                found.append(Note("manual_score_outdated", {"lesson": name, "cells": changed}))
                found += [n for n in self.lower_manual_scores if n.values["lesson"] == name]
        return found

    @property
    def lower_manual_scores(self) -> list[Note]:
        return [
            Note("manual_score_lower", at | {"manual": number(c.manual), "auto": number(c.auto)})
            for at, c in self._placed_cells()
            if c.manual is not None and c.manual < (c.auto or 0)
        ]

    @property
    def earlier_export(self) -> Note | None:
        """It outlasts the next export, since that is the page which the student gets."""
        others = [(time, score) for time, score in self.state.exported if score != self.score]
        if not others:
            return None
        return Note("changed_since_export", {"time": others[-1][0], "score": number(others[-1][1])})

    @property
    def is_to_export_again(self) -> bool:
        return bool(self.state.exported) and self.state.exported[-1][1] != self.score

    @property
    def old_comments(self) -> list[Note]:
        return [Note("comment_outdated", at) for at, c in self._placed_cells() if c.comment_is_old]

    @property
    def unmarked(self) -> list[Note]:
        cells = self._placed_cells()
        return [Note("to_mark", at) for at, c in cells if c.is_unmarked and not c.conflict]

    @property
    def conflicts(self) -> list[Note]:
        cells = self._placed_cells()
        return [Note("conflict", at | {"marks": c.conflict}) for at, c in cells if c.conflict]

    @property
    def problems(self) -> list[Note]:
        return [
            Note("in_lesson", {"lesson": name, "note": problem})
            for name, notebook in self.notebooks.items()
            for problem in notebook.open_problems
        ]

    @property
    def not_found(self) -> list[Note]:
        absent = [name for name, notebook in self.notebooks.items() if not notebook.handed_in]
        return [Note("lessons_not_found", {"lessons": absent})] if absent else []

    @property
    def resubmissions(self) -> list[Note]:
        return [note for note in self.state.changes if note.kind == "resubmitted"]

    @property
    def moves(self) -> list[Note]:
        return [note for note in self.state.changes if note.kind != "resubmitted"]

    @property
    def lateness(self) -> Note | None:
        if self.seconds_late:
            values = {"duration": _duration(self.seconds_late), "penalty": number(self.penalty)}
            return Note("late", {**values, "has_extension": bool(self.extension_seconds)})
        if self.extension_seconds:
            return self.extension
        return Note("marked_late") if self.state.marked_late else None

    @property
    def extension(self) -> Note:
        return Note("extension", {"duration": _duration(self.extension_seconds)})

    @property
    def notes(self) -> list[Note]:
        """This is everything that the instructor may want to know, the urgent first."""
        notes = self.doubts + self.conflicts + self.not_found + self.problems
        notes += self.lower_manual_scores + self.old_comments
        if self.status == "missing" and not self.state.reviewed:
            notes.append(Note("nothing_handed_in"))
        notes += filter(None, [self.lateness, *self._stored_notes, *self.unmarked])
        return list(dict.fromkeys(notes))

    @property
    def _stored_notes(self) -> list[Note]:
        notes = self.state.file_notes + self.state.download_notes + self.state.claim_notes
        for name, notebook in self.notebooks.items():
            notes += [
                Note("in_lesson", {"lesson": name, "note": note}, note.needs_review)
                for note in notebook.repairs + notebook.notes
            ]
        return notes

    def _placed_cells(self) -> Iterator[tuple[dict[str, str], CellResult]]:
        for lesson, notebook in self.notebooks.items():
            for name, cell in notebook.cells.items():
                yield {"lesson": lesson, "cell": name}, cell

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
        """Return the cells that count. The zeros of a notebook that may yet turn up do not."""
        state, notebook = self.state, self.notebooks[name]
        if state.may_lack_work and not (state.reviewed or notebook.handed_in):
            return [cell for cell in notebook.cells.values() if cell.manual is not None]
        return list(notebook.cells.values())


def added_test(status: Status, message: str = "", error: str = "") -> RuleResult:
    """The result of plain code, such as an `assert`, that an instructor put in a test cell."""
    details = {"Error": error} if error else {}
    return RuleResult("", "added_test", 0, "The instructor's own test.", status, message, details)


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _total(values: Iterable[float | None]) -> float | None:
    """Add up what could be established, or return None if nothing could."""
    known = [value for value in values if value is not None]
    return round(sum(known), 6) if known else None


def _sum(scores: list[float | None]) -> float | None:
    """A zero of which a part is unknown would read as the student's own."""
    return (_total(scores) or None) if None in scores else _total(scores)


def _duration(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    parts = (minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute")
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count)
