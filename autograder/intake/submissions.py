"""A submission lists one student's files, and reads them on request."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from autograder.intake.reader import Upload
from autograder.intake.students import Student
from autograder.intake.work import Work, load_work
from evalcourse.notebook.cells import Notebook
from evalcourse.notes import Note


@dataclass
class Submission:
    student: Student
    uploads: list[Upload] = field(repr=False)
    time: datetime | None = None  # of the latest attempt; without a zone, on the LMS's clock
    late: bool = False  # whether the download marks it so
    notes: list[Note] = field(default_factory=list)  # on attempts and times, for the instructor
    zone: str = ""  # the name that follows the time in timestamp.txt
    fingerprint: str = field(init=False)  # of the files' names and content, but not of their time

    def __post_init__(self) -> None:
        uploads = sorted(self.uploads, key=lambda upload: (upload.order, upload.file.label))
        described = sorted((u.attempt, u.file.label, u.file.checksum()) for u in uploads)
        order = [upload.file.label for upload in uploads]
        self.fingerprint = hashlib.sha256(ascii((described, order)).encode("ascii")).hexdigest()

    def load(self, masters: Mapping[str, Notebook]) -> Work:
        """Read this student's notebooks. Bad files give notes, never an exception."""
        return load_work(self.uploads, masters)
