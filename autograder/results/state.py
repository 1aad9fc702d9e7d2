"""What grading remembers between runs. The field names are the stored format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.intake import Student
from evalcourse.digests import bytes_digest
from evalcourse.notes import Note


@dataclass
class NotebookState:
    handed_in: str  # digest of the student's notebook; empty if there was none
    checks: str  # digest of everything else that decides its scores
    tests: str  # digest of the master's graded cells alone
    file: str = ""  # digest of the autograded file; empty if there is none
    answers: dict[str, str] = field(default_factory=dict)  # digests, by solution cell
    repairs: list[Note] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)  # on running it, such as a cell that looped
    fault: str = ""  # ours
    problems: list[str] = field(default_factory=list)  # why an answer could not be run or found
    doubt: str = ""  # why this computer may have cost the student points

    def describes(self, autograded: Path) -> bool:
        """False once plain nbgrader, a person or a killed run has replaced the file."""
        return self.file == (bytes_digest(autograded.read_bytes()) if autograded.exists() else "")


@dataclass
class StudentState:
    student: Student
    fingerprint: str = ""
    notebooks: dict[str, NotebookState] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for student and instructor
    private_notes: list[str] = field(default_factory=list)
    in_doubt: bool = False  # whether some work may not have been graded; the notes say why
    time_in_doubt: bool = False  # the private notes say why
    setbacks: list[str] = field(default_factory=list)  # what an earlier submission had more
    work: str = ""  # digest of the notebooks alone, however they were named and zipped
    history: list[str] = field(default_factory=list)  # each `work` without setbacks, as it came
    reviewed: bool = False
    marked_late: bool = False  # by the LMS
    waiting: bool = False  # from the start of a run until this student's scores are stored
    fault: str = ""  # why the last run could not grade this student at all
    added: dict[str, dict[str, Any]] = field(default_factory=dict)  # each merged `HandedIn`
    merged: list[str] = field(default_factory=list)  # the fingerprints of the files they came in
    latest: str = ""  # the one of those whose time and LMS name count, if any does
    roster_name: str = ""  # for the pages only: a student is never matched by it
    resubmissions: list[str] = field(default_factory=list)  # when, and what changed
    moves: list[str] = field(default_factory=list)  # of the score: when, how and why
    # By notebook/cell: the digests of a comment, and of the replaced answer that it is about.
    old_comments: dict[str, list[str]] = field(default_factory=dict)
