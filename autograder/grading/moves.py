"""Tell the instructor how a stored score moved, and why."""

from dataclasses import replace
from typing import TYPE_CHECKING

from autograder.results import StudentResult, number
from autograder.results.state import StudentState

if TYPE_CHECKING:
    from autograder.gradebook.storage import Book


def describe_move(before: StudentResult, after: StudentResult) -> str:
    """Empty if nothing moved, or if there was no score before."""
    lines = _move(before, after)
    return f"Score moved for {after.id}: " + "\n    ".join(lines) if lines else ""


def remember_move(book: "Book", before: StudentResult, after: StudentResult) -> StudentResult:
    """For the report. Call it inside a transaction."""
    if not (lines := _move(before, after)):
        return after
    moves = [*after.state.moves, f"{book.deadlines.now()}: {lines[0]} ({'; '.join(lines[1:])})"]
    book.save_state(replace(book.state_or_new(after.id), moves=moves))
    return replace(after, state=replace(after.state, moves=moves))


def resubmitted(before: StudentState, after: StudentState) -> str:
    """The notebooks that the student's new files changed."""
    is_merged = len(after.merged) > len(before.merged)
    if not is_merged and before.work in ("", after.work):
        return ""
    copies = {name: entry.handed_in for name, entry in before.notebooks.items()}
    changed = [
        name for name, new in after.notebooks.items() if new.handed_in != copies.get(name, "")
    ]
    return ", ".join(changed) + " (merged)" * (is_merged and bool(changed))


def _move(before: StudentResult, after: StudentResult) -> list[str]:
    """The change, and then its reasons."""
    if not before.notebooks:
        return []
    reasons = []
    for name, notebook in after.notebooks.items():
        old = before.notebooks[name].cells
        moved = [
            f"{cell} {_change(old[cell].earned, new.earned)}"
            for cell, new in notebook.cells.items()
            if old[cell].earned != new.earned
        ]
        if moved:
            cause = _cause(before.state, after.state, name)
            reasons.append(f"{name}, as {cause}: {', '.join(moved)}")
    if before.penalty != after.penalty:
        reasons.append(f"late penalty {_change(before.penalty, after.penalty)}")
    if before.score == after.score and not reasons:
        return []
    reasons = reasons or ["the graded cells or notebooks changed"]
    return [_change(before.score, after.score), *reasons]


def _cause(before: StudentState, after: StudentState, name: str) -> str:
    old, new = before.notebooks.get(name), after.notebooks[name]
    if old is None:
        return "it is new in source/" if before.notebooks else "plain nbgrader graded it before"
    causes = ["the submission changed"] * (old.handed_in != new.handed_in)
    causes += ["the checks changed"] * (old.checks != new.checks)
    if not causes and (old.fault or new.fault):
        return f"the grader failed {'last' if old.fault else 'this'} time"
    return " and ".join(causes) or "the same answer gave another result"


def _change(old: float | None, new: float | None) -> str:
    return f"{number(old) or 'none'} -> {number(new) or 'none'}"
