"""Decide what the sheets' marks do to the gradebook. Nothing is overwritten unasked."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.gradebook.storage import Book
from autograder.marking.answers import Answer, Mark, save_record, store_mark
from autograder.marking.sheets import Entry
from autograder.results import number
from evalharness.text import quoted


@dataclass
class Outcome:
    stored: int = 0
    unchanged: int = 0
    replaced: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


class _Conflict(Exception):
    """The message says why a person has to decide."""


def merge(book: Book, entries: list[Entry], outcome: Outcome, *, overwrite: bool) -> None:
    by_answer = defaultdict(list)
    for entry in entries:
        by_answer[entry.answer.id].append(entry)
    for theirs in by_answer.values():
        answer = theirs[0].answer
        try:
            _store(book, theirs, overwrite, outcome)
        except _Conflict as conflict:
            outcome.conflicts.append(f"{answer.label}: {conflict}.")
        save_record(book, answer)


def described(mark: Mark) -> str:
    parts = f" ({'+'.join(map(number, mark.scores))})" if len(mark.scores) > 1 else ""
    return number(mark.total) + parts


def _agreed_mark(answer: Answer, entries: list[Entry], overwrite: bool) -> Mark:
    """Remember each marker's mark, and join the comments of all who gave these scores."""
    given, known = {entry.marker: entry.mark for entry in entries}, answer.record.marks
    if any(entry.mark != given[entry.marker] for entry in entries):
        rows = "; ".join(f"{entry.place} has {_in_full(entry.mark)}" for entry in entries)
        raise _Conflict(f"one marker's rows differ: {rows}")
    known |= given
    # Until the answer has a score, a marker whose sheet came earlier has a say too.
    deciding = known if answer.needs_mark and not overwrite else given
    scores, earned = entries[0].mark.scores, answer.cell.earned
    if any(mark.scores != scores for mark in deciding.values()):
        views = ", ".join(f"{marker} gives {described(mark)}" for marker, mark in deciding.items())
        fate = "has no score yet" if earned is None else f"keeps {number(earned)}"
        raise _Conflict(f"{views}. It {fate}")
    comments = [mark.comment for mark in known.values() if mark.scores == scores]
    return Mark(scores, "\n".join(dict.fromkeys(filter(None, comments))))


def _store(book: Book, entries: list[Entry], overwrite: bool, outcome: Outcome) -> None:
    answer = entries[0].answer
    agreed = _agreed_mark(answer, entries, overwrite)
    old, new, comment = _in_gradebook(answer), agreed, answer.cell.comment
    if comment != answer.record.comment and _contains(comment, new.comment):
        new = replace(new, comment=comment)  # what was added in Formgrader stays
    lost = offered = ""
    if old and old.scores not in (new.scores, [new.total]):
        lost, offered = described(old), described(new)
    if not _contains(new.comment, comment):
        lost, offered = _in_full(old) if old else f"the comment {quoted(comment)}", _in_full(new)
    if lost and not (overwrite or answer.has_outdated_score):
        markers = " and ".join(dict.fromkeys(entry.marker for entry in entries))
        raise _Conflict(f"the gradebook has {lost}, but the sheet of {markers} has {offered}")
    if lost:
        earlier = ", given to an earlier version," if answer.has_outdated_score else ""
        outcome.replaced.append(f"{answer.label}: {lost}{earlier} is now {offered}.")
    is_same = old == new and not answer.has_outdated_score
    outcome.unchanged += is_same
    outcome.stored += not is_same
    answer.record.comment = agreed.comment
    store_mark(book, answer, new)


def _in_gradebook(answer: Answer) -> Mark | None:
    """A score from Formgrader has no parts."""
    cell = answer.cell
    if cell.manual is None:
        return None
    return Mark([score for _, score, _ in cell.criteria] or [cell.manual], cell.comment)


def _in_full(mark: Mark) -> str:
    comment = f"the comment {quoted(mark.comment)}" if mark.comment else "no comment"
    return f"{described(mark)} with {comment}"


def _contains(text: str, part: str) -> bool:
    return " ".join(part.split()) in " ".join(text.split())
