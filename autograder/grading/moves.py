"""Tell the instructor how a stored score moved, and why."""

from autograder.results import StudentResult, number
from autograder.results.state import StudentState
from evalcourse.notes import Note


def move_between(before: StudentResult, after: StudentResult, time: str) -> list[Note]:
    """Return the change of the score and then its reasons, or nothing if no score moved."""
    if not before.notebooks:
        return []
    reasons = []
    for name, notebook in after.notebooks.items():
        old = before.notebooks[name].cells
        cells = {
            cell: _change(old[cell].earned, new.earned)
            for cell, new in notebook.cells.items()
            if old[cell].earned != new.earned
        }
        if cells:
            causes = _causes(before.state, after.state, name)
            reasons.append(Note("cells_moved", {"lesson": name, "cells": cells, "causes": causes}))
    if before.penalty != after.penalty:
        reasons.append(Note("penalty_moved", _change(before.penalty, after.penalty)))
    if before.score == after.score and not reasons:
        return []
    head = Note("score_moved", {"time": time, **_change(before.score, after.score)})
    return [head, *(reasons or [Note("cells_changed")])]


def describe_move(student: str, move: list[Note]) -> str:
    return f"Score moved for {student}: " + "\n    ".join(map(str, move))


def resubmission(before: StudentState, after: StudentState, time: str) -> list[Note]:
    """Return a note on the notebooks that the student's new files changed, if there are any."""
    is_merged = len(after.merged.fingerprints) > len(before.merged.fingerprints)
    if not is_merged and before.version in ("", after.version):
        return []
    copies = {name: entry.handed_in for name, entry in before.notebooks.items()}
    changed = [n for n, new in after.notebooks.items() if new.handed_in != copies.get(n, "")]
    if not (changed and any(copies.values())) or before.all_fingerprints == after.all_fingerprints:
        return []
    return [Note("resubmitted", {"time": time, "lessons": changed, "merged": is_merged})]


def _causes(before: StudentState, after: StudentState, name: str) -> list[str]:
    old, new = before.notebooks.get(name), after.notebooks.get(name)
    if old is None or new is None:
        return ["new_lesson"]
    if not old.checks:
        return ["nbgrader"]
    # Another version of the grader may read the same file into another notebook.
    has_other_files = before.all_fingerprints != after.all_fingerprints
    holds = {
        "submission": has_other_files and old.handed_in != new.handed_in,
        "checks": old.checks != new.checks,
    }
    if causes := [cause for cause in holds if holds[cause]]:
        return causes
    return ["failed_before" if old.fault else "failed_now" if new.fault else "unknown"]


def _change(old: float | None, new: float | None) -> dict[str, str]:
    return {"old": number(old) or "none", "new": number(new) or "none"}
