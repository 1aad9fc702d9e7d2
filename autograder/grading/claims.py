"""Doubt a claim, such as a student number, that a classmate shares or the roster contradicts.

A check records a claim with `should_be_unique`. These functions run inside `Book.transact`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.storage import Book
from autograder.lms.values import comparable
from autograder.results import StudentResult
from evalcourse.notes import Note

_NUMBER = "student number "


def compare_with_classmates(book: Book, students: list[StudentResult]) -> None:
    claimants = defaultdict(list)
    for student in students:
        for claim in student.claims:
            claimants[claim].append(student.id)
    for student in students:
        rivals = {c: [each for each in claimants[c] if each != student.id] for c in student.claims}
        doubts = [{"claim": claim, "others": others} for claim, others in rivals.items() if others]
        _set_doubts(book, student, "claim_shared", doubts)


def compare_with_roster(
    book: Book, students: list[StudentResult], rows: Mapping[str, list[int]], ids: list[list[str]]
) -> bool:
    """Return whether the roster holds the kind of number that most students entered.

    `rows` are each student's rows of the roster, and `ids` the ids in each row.
    """
    keys = [{_as_key(each) for each in row} for row in ids]
    own = {student: {key for at in found for key in keys[at]} for student, found in rows.items()}
    numbers = {
        student.id: {claim: _as_key(claim) for claim in student.claims if claim.startswith(_NUMBER)}
        for student in students
        if student.id in own
    }
    fits = [key in own[student] for student, found in numbers.items() for key in found.values()]
    has_numbers = 2 * sum(fits) >= len(fits)
    for student in (each for each in students if each.id in numbers):
        doubts = [
            {"claim": claim}
            for claim, key in numbers[student.id].items()
            if key not in own[student.id] and (has_numbers or any(key in row for row in keys))
        ]
        _set_doubts(book, student, "claim_not_in_roster", doubts)
    return has_numbers


def _as_key(text: str) -> str:
    """A spreadsheet may have dropped leading zeros, and a login may be an address."""
    return comparable(text.removeprefix(_NUMBER).partition("@")[0]).lstrip("0")


def _set_doubts(
    book: Book, student: StudentResult, kind: str, doubts: Sequence[Mapping[str, object]]
) -> None:
    """Replace the doubts of this kind. An earlier review does not cover a new one."""
    state, before = student.state, student.state.claim_notes
    notes = [n for n in before if n.kind != kind and n.values["claim"] in student.claims]
    notes += [Note(kind, dict(values), needs_review=True) for values in doubts]
    if set(notes) != set(before):
        state.claim_notes, state.reviewed = notes, state.reviewed and set(notes) <= set(before)
        stored = book.state(student.id)
        book.save_state(replace(stored, claim_notes=notes, reviewed=state.reviewed))
