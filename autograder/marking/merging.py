"""Decide what the sheets' marks do to the gradebook. Nothing is overwritten unasked."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.gradebook.storage import Book
from autograder.marking.answers import Answer, Mark, joined, save_record, store_mark
from autograder.marking.sheets import Entry
from evalharness.text import quoted


@dataclass
class Outcome:
    stored: int = 0
    unchanged: int = 0
    replaced: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def merge(book: Book, entries: list[Entry], outcome: Outcome, *, overwrite: bool) -> None:
    """A sheet repeats all earlier marks of its marker, so only its new ones can ask for a change.

    If it has no new mark and one open conflict, `overwrite` can mean only that conflict.
    """
    by_answer = defaultdict(list)
    for entry in entries:
        by_answer[entry.answer.id].append(entry)
    conflicts = {entry.answer.id for entry in entries if entry.answer.in_conflict}
    means_the_conflict = len(conflicts) == 1 and not any(map(_is_new, entries))
    for theirs in by_answer.values():
        answer, given = theirs[0].answer, {entry.marker: entry.mark for entry in theirs}
        new = {entry.marker: entry.mark for entry in theirs if _is_new(entry)}
        if any(entry.mark != given[entry.marker] for entry in theirs):
            rows = "; ".join(f"{entry.place} has {entry.mark.in_full()}" for entry in theirs)
            outcome.refusals.append(f"{answer.label}: one marker's rows differ: {rows}.")
        elif new or answer.needs_mark or answer.in_conflict:
            is_meant = bool(new) or (means_the_conflict and answer.in_conflict)
            _take(answer, new or given, overwrite and is_meant, outcome)
            save_record(book, answer)
        else:
            outcome.unchanged += 1
            if (mark := answer.mark) and not all(m.has_scores_of(mark) for m in given.values()):
                outcome.kept.append(f"{answer.label}: {mark}")


def _is_new(entry: Entry) -> bool:
    return entry.answer.record.marks.get(entry.marker) != entry.mark


def _take(answer: Answer, given: dict[str, Mark], overwrite: bool, outcome: Outcome) -> None:
    """Remember each marker's mark, and store the one they agree on, with all their comments."""
    is_open, known = answer.needs_mark or answer.in_conflict, answer.record.marks
    known |= given
    # Until the answer has a score, a marker whose sheet came earlier has a say too.
    first, *others = (known if is_open and not overwrite else given).values()
    if any(mark.scores != first.scores for mark in others):
        return _open_conflict(answer, outcome)
    agreed = Mark(
        first.scores, joined(m.comment for m in known.values() if m.scores == first.scores)
    )
    old, new, comment = answer.mark, agreed, answer.cell.comment
    if comment != answer.record.comment and _contains(comment, new.comment):
        new = replace(new, comment=comment)  # what was added in Formgrader stays
    lost = offered = ""
    if old and not new.has_scores_of(old):
        lost, offered = str(old), str(new)
    if (old or comment != answer.record.comment) and not _contains(new.comment, comment):
        lost, offered = old.in_full() if old else f"the comment {quoted(comment)}", new.in_full()
    if lost and not (overwrite or answer.has_outdated_score):
        return _open_conflict(answer, outcome)
    if lost or answer.in_conflict:
        earlier = ", given to an earlier version," if answer.has_outdated_score else ""
        before = f"{lost or 'the conflict'}{earlier}"
        outcome.replaced.append(f"{answer.label}: {before} is now {offered or new}.")
    is_same = old == new and not is_open
    outcome.unchanged += is_same
    outcome.stored += not is_same
    answer.record.comment = agreed.comment
    store_mark(answer, new)


def _open_conflict(answer: Answer, outcome: Outcome) -> None:
    """No marker's score stands for having come first, and Formgrader shows all their comments."""
    record, old, comment = answer.record, answer.mark, answer.cell.comment
    marks = record.marks.values()
    if old and answer.has_outdated_score:
        outcome.replaced.append(
            f"{answer.label}: {old.in_full()}, given to an earlier version, is withdrawn."
        )
        old, comment = None, ""
    elif old and answer.markers_differ and old.scores in [mark.scores for mark in marks]:
        is_imported = old.scores == [score for _, score, _ in record.criteria]
        old = None if is_imported and not answer.cell.reason else old
    if old is None and answer.markers_differ:
        theirs = joined(mark.comment for mark in marks)
        is_theirs = comment == record.comment
        comment, record.comment = theirs if is_theirs else joined([comment, theirs]), theirs
        answer.grade.manual_score, record.criteria = None, []
        answer.comment_row.manual_comment = comment or None
    views = record.marks | ({"the gradebook": old} if old else {})
    record.conflict = ", ".join(f"{who} has {mark}" for who, mark in views.items())
    if not answer.markers_differ and (old is None or all(m.has_scores_of(old) for m in marks)):
        record.conflict += f", and the comment would replace {quoted(comment)}"
    answer.grade.needs_manual_grade = True  # A score given in Formgrader clears this, and settles.


def _contains(text: str, part: str) -> bool:
    return " ".join(part.split()) in " ".join(text.split())
