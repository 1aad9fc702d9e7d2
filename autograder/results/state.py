"""Grading remembers this state between runs. The field names are the stored format."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.intake import HandedIn, Student
from evalcourse.digests import bytes_digest
from evalcourse.notes import Note

_WORSE_THAN_BEFORE = {"lesson_gone", "answers_gone", "graded_before", "older_submission"}


@dataclass
class NotebookState:
    handed_in: str = ""  # digest of the student's notebook; empty if there was none
    checks: str = ""  # digest of all else that decides its scores; empty if nbgrader graded it
    tests: str = ""  # the same for the master's graded cells alone
    file: str = ""  # digest of the autograded file; empty if there is none
    answers: dict[str, str] = field(default_factory=dict)  # digests, by solution cell
    # By cell: the digests of a comment, and of the replaced answer that it was written on.
    old_comments: dict[str, tuple[str, str]] = field(default_factory=dict)
    repairs: list[Note] = field(default_factory=list)  # this and the rest are NotebookResult's
    notes: list[Note] = field(default_factory=list)
    fault: str = ""
    problems: list[str] = field(default_factory=list)
    doubt: str = ""

    def describes(self, autograded: Path) -> bool:
        """This is false once plain nbgrader, a person or a killed run has replaced the file."""
        return self.file == (bytes_digest(autograded.read_bytes()) if autograded.exists() else "")


@dataclass(frozen=True)
class Merged:
    """The work that `--merge` added is kept whole, because no later download holds it."""

    notebooks: dict[str, HandedIn] = field(default_factory=dict)
    fingerprints: tuple[str, ...] = ()  # of the files that they came in
    latest: str = ""  # the one of those whose time and LMS name count, if any does


@dataclass(frozen=True)
class ListedExtension:
    """extensions.csv put this in nbgrader's column, and it goes when its line does."""

    seconds: float
    in_place_of: float  # the seconds that `--extension` or nbgrader had given
    is_general: bool  # for every assignment


@dataclass(frozen=True)
class Adjustment:
    """This is one use of `autograder adjust`."""

    lesson: str
    cell: str
    who: str
    time: str
    reason: str
    auto: float | None  # the cell's automatic score at that time
    old: float | None  # its manual score before
    new: float | None  # and after
    basis: str  # digest of what `old` was given for; empty if it was already in doubt
    is_undo: bool = False


@dataclass
class StudentState:
    student: Student
    roster_name: str = ""  # for the pages only: a student is never matched by it
    fingerprint: str = ""  # of the files as they came
    version: str = ""  # digest of the notebooks alone, however they were named and zipped
    history: list[str] = field(default_factory=list)  # each version that lost nothing, in order
    merged: Merged = field(default_factory=Merged)
    notebooks: dict[str, NotebookState] = field(default_factory=dict)
    file_notes: list[Note] = field(default_factory=list)  # for student and instructor
    download_notes: list[Note] = field(default_factory=list)  # on attempts and times; private
    claim_notes: list[Note] = field(default_factory=list)  # private: they name classmates
    marked_late: bool = False  # by the LMS
    unfinished: Note | None = None  # from the start of a run until this student's scores are in
    reviewed: bool = False
    changes: list[Note] = field(default_factory=list)  # resubmissions and moved scores, in order
    listed_extension: ListedExtension | None = None
    adjustments: list[Adjustment] = field(default_factory=list)  # in order; none is ever removed
    exported: list[tuple[str, float]] = field(default_factory=list)  # each time with a new score

    def standing_adjustments(self, lesson: str, cell: str) -> list[Adjustment]:
        """Return those that were not undone, the latest last."""
        standing: list[Adjustment] = []
        for each in self.adjustments:
            if (each.lesson, each.cell) == (lesson, cell):
                standing = standing[:-1] if each.is_undo else [*standing, each]
        return standing

    @property
    def all_fingerprints(self) -> tuple[str, ...]:
        return self.fingerprint, *self.merged.fingerprints

    @property
    def may_lack_work(self) -> bool:
        return any(note.needs_review for note in self.file_notes)

    @property
    def worse_than_before(self) -> list[Note]:
        """These notes say that the files replaced newer or fuller ones."""
        return [note for note in self.file_notes if note.kind in _WORSE_THAN_BEFORE]
