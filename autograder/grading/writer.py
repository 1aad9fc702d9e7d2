"""The one writer: decides who needs grading, and stores what the workers send back."""

import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.gradebook import scores
from autograder.gradebook.autograded import answer_digests, read_autograded
from autograder.gradebook.storage import Book
from autograder.grading.arrivals import Task
from autograder.grading.moves import remember_move, resubmitted
from autograder.intake import Submission
from autograder.masters.lessons import support_files
from autograder.results import StudentResult
from autograder.results.state import StudentState
from evalharness.textfiles import write_atomically

_TIMESTAMP = "timestamp.txt"
_SECRET = "submission_secret.txt"  # `nbgrader release_feedback` addresses a student by it
_OLDER = "This submission is older than the one of {}, which was graded before."


class Writer:
    def __init__(self, book: Book, origin: Path) -> None:
        self._book, self._origin = book, origin.resolve()
        self._support = support_files(book.course)

    def plan(self, submission: Submission, *, force: bool, merge: bool | None) -> Task | None:
        """None if the stored scores stand. Call it inside a transaction."""
        book, student = self._book, submission.student
        scores.enrol(book, student)
        earlier = book.state(student.id) or StudentState(student)
        row = book.submission(student.id)
        unchanged = {name for name in book.lessons if self._stands(earlier, name, row is not None)}
        reusable = frozenset(() if force else unchanged)
        is_same = submission.fingerprint in (earlier.fingerprint, *earlier.merged)
        is_settled = not (earlier.waiting or (earlier.merged and merge is False))
        if is_same and is_settled and reusable == book.lessons.keys():
            self._note_arrival(earlier, submission, is_new=False)
            return None
        book.save_state(replace(earlier, waiting=True, fault=""))
        present = frozenset(name for name in book.lessons if self._has_copy(earlier, name))
        time = book.deadlines.time_of(submission)
        is_older = bool(row and row.timestamp and time and time < row.timestamp)
        return Task(submission, earlier, reusable, merge, present, is_older)

    def store(self, task: Task, result: StudentResult) -> tuple[StudentResult, StudentResult]:
        """In one transaction. Returns what the gradebook held before, and what it holds now."""
        book, state = self._book, result.state
        before = book.transact(scores.read_result, book, result.id)
        answers_before = {name: self._answers(task.earlier, name) for name in result.notebooks}
        if not state.fault:
            self._write_notebooks(result)
            if task.present and (changed := resubmitted(task.earlier, state)):
                state.resubmissions = [*state.resubmissions, f"{book.deadlines.now()}: {changed}"]

        def change() -> StudentResult:
            if state.fault:
                book.save_state(state)
            else:
                scores.store(book, result, answers_before)
                is_new = state.fingerprint != task.earlier.fingerprint
                self._note_arrival(state, task.submission, is_new=is_new)
            after = scores.reprice(book, scores.read_result(book, result.id))
            return remember_move(book, before, after)

        return before, book.transact(change)

    def _has_copy(self, earlier: StudentState, name: str) -> bool:
        """Whether the student handed it in before, also if plain nbgrader graded it."""
        entry, path = earlier.notebooks.get(name), self._book.autograded(earlier.student.id, name)
        if entry and (entry.handed_in or earlier.waiting or entry.describes(path)):
            return bool(entry.handed_in)
        return path.exists()

    def _stands(self, earlier: StudentState, name: str, is_stored: bool) -> bool:
        entry = earlier.notebooks.get(name)
        if entry is None or entry.checks != self._book.lessons[name].checks:
            return False
        if entry.fault or entry.doubt:  # a package may have been installed since
            return False
        path = self._book.autograded(earlier.student.id, name)
        return entry.describes(path) and (is_stored or not entry.file)

    def _answers(self, earlier: StudentState, name: str) -> dict[str, str]:
        """What a manual score was given for, also if plain nbgrader graded it."""
        entry, path = earlier.notebooks.get(name), self._book.autograded(earlier.student.id, name)
        if entry and (earlier.waiting or entry.describes(path) or not path.exists()):
            return entry.answers
        lesson = self._book.lessons[name]
        return answer_digests(read_autograded(path, lesson), lesson) if path.exists() else {}

    def _note_arrival(self, state: StudentState, submission: Submission, *, is_new: bool) -> None:
        """Saves the state, with the facts of a download that do not depend on its files."""
        book, time = self._book, self._book.deadlines.time_of(submission)
        row = book.submission(state.student.id)
        if submission.fingerprint != (state.latest or state.fingerprint):
            return book.save_state(state)  # other files, merged with these, say who and when
        if state.student.lms and not submission.student.lms:
            # Work that comes another way takes neither the LMS's name nor its lateness away.
            time = time or (row.timestamp if row else None)
        else:
            state.student, state.marked_late = submission.student, bool(submission.late)
        state.private_notes, state.time_in_doubt = list(submission.notes), submission.needs_review
        if row:
            if is_new and row.timestamp and time and time < row.timestamp:
                older = _OLDER.format(book.deadlines.shown(row.timestamp))
                state.setbacks = list(dict.fromkeys([*state.setbacks, older]))
            row.timestamp = time
        book.save_state(state)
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
