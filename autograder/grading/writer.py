"""The one writer decides who needs grading, and stores what the workers send back."""

import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.gradebook import scores
from autograder.gradebook.storage import Book
from autograder.grading.arrivals import Task
from autograder.grading.extensions import Extensions
from autograder.grading.moves import move_between, resubmission
from autograder.intake import Submission
from autograder.masters.lessons import support_files
from autograder.results import StudentResult
from autograder.results.state import StudentState
from evalcourse.notes import Note
from evalharness.textfiles import write_atomically

_TIMESTAMP = "timestamp.txt"
_SECRET = "submission_secret.txt"  # `nbgrader release_feedback` addresses a student by it


class Writer:
    def __init__(self, book: Book, origin: Path, extensions: Extensions) -> None:
        self._book, self._origin, self._extensions = book, origin.resolve(), extensions
        self._support = support_files(book.course)

    def plan(self, submission: Submission, *, force: bool, merge: bool | None) -> Task | None:
        """Return None if the stored scores stand. Call it inside a transaction."""
        book, student = self._book, submission.student
        scores.enrol(book, student)
        earlier, row = scores.read_state(book, student.id), book.submission(student.id)
        if not book.load(student.id):
            earlier.student = student
        unchanged = {
            name for name in book.lessons if self._scores_stand(earlier, name, row is not None)
        }
        reusable = frozenset(() if force else unchanged)
        is_same = submission.fingerprint in earlier.all_fingerprints
        is_settled = not (earlier.unfinished or (earlier.merged.fingerprints and merge is False))
        if is_same and is_settled and reusable == book.lessons.keys():
            self._note_arrival(earlier, submission)
            book.save_state(earlier)
            return None
        book.save_state(replace(earlier, unfinished=Note("interrupted")))
        time = book.deadlines.time_of(submission)
        is_older = bool(row and row.timestamp and time and time < row.timestamp)
        folder = book.folder("autograded", student.id).absolute()
        return Task(submission, earlier, reusable, merge, is_older, folder)

    def store(self, task: Task, result: StudentResult) -> tuple[StudentResult, list[Note]]:
        """Store it in one transaction. Return what the gradebook holds now, and how that moved."""
        book, state, now = self._book, result.state, self._book.deadlines.now()
        before = book.transact(scores.read_result, book, result.id)
        if not state.unfinished:
            self._write_notebooks(result)

        def change() -> tuple[StudentResult, list[Note]]:
            if not state.unfinished:
                scores.store(book, result, task.earlier)
                is_replaced = state.fingerprint != task.earlier.fingerprint
                if task.is_older and is_replaced and not state.merged.latest:
                    older = Note("older_submission", {"time": before.handed_in_at}, True)
                    state.file_notes = list(dict.fromkeys([*state.file_notes, older]))
                self._note_arrival(state, task.submission)
            book.save_state(state)
            self._extensions.apply(result.id)
            after = scores.apply_late_penalty(book, scores.read_result(book, result.id))
            move = move_between(before, after, now)
            scores.log_changes(book, after, resubmission(task.earlier, state, now) + move)
            return after, move

        return book.transact(change)

    def _scores_stand(self, earlier: StudentState, name: str, is_stored: bool) -> bool:
        entry = earlier.notebooks.get(name)
        if entry is None or entry.checks != self._book.lessons[name].checks:
            return False
        if entry.fault or entry.doubt:  # a package may have been installed since
            return False
        path = self._book.autograded(earlier.student.id, name)
        return entry.describes(path) and (is_stored or not entry.file)

    def _note_arrival(self, state: StudentState, submission: Submission) -> None:
        """Take over the facts of a download that do not depend on its files."""
        if submission.fingerprint != (state.merged.latest or state.fingerprint):
            return  # other files, merged with these, say who and when
        row = self._book.submission(state.student.id)
        time = self._book.deadlines.time_of(submission)
        if state.student.lms and not submission.student.lms:
            # Work that comes another way takes neither the LMS's name nor its lateness away.
            time = time or (row.timestamp if row else None)
        else:
            state.student, state.marked_late = submission.student, submission.late
        state.download_notes = submission.notes
        if row:
            row.timestamp = time
        self._write_time(state.student.id, time)

    def _write_time(self, student: str, time: datetime | None) -> None:
        book = self._book
        folder, collected = book.folder("autograded", student), book.folder("submitted", student)
        if not folder.is_dir():
            return
        files = {_TIMESTAMP: f"{time} UTC".encode("ascii")} if time else {}
        if collected.resolve().is_relative_to(self._origin):
            for path in (collected / _TIMESTAMP, collected / _SECRET):
                if path.is_file() and not path.is_symlink() and path.stat().st_size < 1000:
                    files[path.name] = path.read_bytes()
        if not time:  # nbgrader stops at a timestamp that it cannot read
            files.pop(_TIMESTAMP, None)
            (folder / _TIMESTAMP).unlink(missing_ok=True)
        for name, data in files.items():
            if not (folder / name).exists() or (folder / name).read_bytes() != data:
                write_atomically(folder / name, data)

    def _write_notebooks(self, result: StudentResult) -> None:
        book, student = self._book, result.id
        folder = book.folder("autograded", student)
        for name, notebook in result.notebooks.items():
            if notebook.file is None:
                book.autograded(student, name).unlink(missing_ok=True)
            else:
                folder.mkdir(parents=True, exist_ok=True)
                write_atomically(book.autograded(student, name), notebook.file)
        if not folder.is_dir():
            return
        for path in folder.iterdir():  # what a kill left, and notebooks that source/ has dropped
            if path.suffix == ".tmp" or (path.suffix == ".ipynb" and path.stem not in book.lessons):
                path.unlink()
        for path in self._support:
            copy = folder / path.relative_to(book.course.source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with suppress(PermissionError):  # a read-only copy from plain nbgrader
                shutil.copyfile(path, copy)
