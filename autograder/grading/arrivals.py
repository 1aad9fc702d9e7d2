"""Decide whether a student's new files replace the earlier ones or are merged with them."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.gradebook.autograded import read_autograded, shown_in
from autograder.intake import HandedIn, Submission, Work
from autograder.masters.lessons import Lesson
from autograder.results import StudentResult
from autograder.results.state import Merged, NotebookState, StudentState
from evalcourse.digests import digest
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.repair import restore
from evalcourse.notes import Note


@dataclass(frozen=True)
class Task:
    submission: Submission
    earlier: StudentState
    reusable: frozenset[str]  # notebooks whose scores stand unless the student changed them
    merge: bool | None = None  # as --merge, --no-merge or neither
    is_older: bool = False  # than what they handed in before, by its time
    autograded: Path = Path()  # the folder of the notebooks that `earlier` describes

    @property
    def handed_in_before(self) -> set[str]:
        return {name for name, entry in self.earlier.notebooks.items() if entry.handed_in}

    def failed(self, reason: str) -> StudentResult:
        """The earlier scores stay, and the next run tries again."""
        failure = Note("grader_failed", {"reason": reason})
        return StudentResult(replace(self.earlier, unfinished=failure, reviewed=False))


def take_in(task: Task, lessons: dict[str, Lesson]) -> tuple[StudentState, dict[str, HandedIn]]:
    """Return the new state and the notebooks to grade.

    After a merge, the state still has its earlier notebooks: those not at hand keep their scores.
    """
    submission, earlier = task.submission, task.earlier
    work = submission.load({name: lesson.master for name, lesson in lessons.items()})
    version = digest({name: found.notebook for name, found in work.notebooks.items()})
    is_same = submission.fingerprint == earlier.fingerprint or (
        version == earlier.version and not work.needs_review
    )
    before = task.handed_in_before & lessons.keys()
    state = replace(earlier, notebooks={}, unfinished=None)
    kept = {name: earlier.notebooks[name] for name in before}
    if earlier.merged.fingerprints and task.merge is not False:
        if is_same:
            state.fingerprint = submission.fingerprint
            return state, work.notebooks | state.merged.notebooks
        if submission.fingerprint in earlier.merged.fingerprints:
            return replace(state, notebooks=kept), state.merged.notebooks
    if task.merge and before and not is_same:
        _merge(state, task, work, lessons, is_older=task.is_older or version in earlier.history)
        return replace(state, notebooks=kept), state.merged.notebooks

    worse = earlier.worse_than_before
    if not is_same:
        state.reviewed, gone = False, sorted(before - work.notebooks.keys())
        worse = [Note("lesson_gone", {"lessons": [name]}, needs_review=True) for name in gone]
        # Without a time, this is the only sign that an old download was graded after a new one.
        if submission.time is None and version in earlier.history[:-1]:
            worse.append(Note("graded_before", needs_review=True))
    state.fingerprint, state.version, state.merged = submission.fingerprint, version, Merged()
    state.file_notes = work.notes + worse
    return state, work.notebooks


def answered(entry: NotebookState | None, lesson: Lesson) -> set[str]:
    """Return the solution cells that were not blank when the notebook was graded."""
    stubs = {digest(stub.strip()) for stub in ("", *lesson.stubs.values())}
    answers = entry.answers if entry else {}
    return {name for name in lesson.stubs if name in answers and answers[name] not in stubs}


def _combined(found: HandedIn, task: Task, lesson: Lesson, *, is_older: bool) -> HandedIn | None:
    """Put the graded answers that stay into the new notebook. Return None if it adds no answer."""
    graded = read_autograded(task.autograded / f"{lesson.name}.ipynb", lesson)
    new = shown_in(restore(found.notebook, lesson.master)[0], lesson)
    marked = shown_in(restore(found.notebook, lesson.master, for_marker=True)[0], lesson)
    before = answered(task.earlier.notebooks[lesson.name], lesson)
    kept = [name for name in sorted(before) if is_older or new.cells[name].unanswered]
    if all(name in kept or marked.cells[name].unanswered for name in lesson.stubs):
        return None
    cells, notes = found.notebook["cells"], []
    for name in kept:
        answer = graded.cells[name]
        if answer.unanswered:  # autograded/ no longer has it
            continue
        cell = next(cell for cell in lesson.blank["cells"] if grade_id(cell) == name)
        source = answer.answer + "".join(f"\n\n![]({picture})" for picture in answer.pictures)
        cell = cell | {"source": source}
        is_there = name in map(grade_id, cells)
        cells = [cell if grade_id(c) == name else c for c in cells] if is_there else [*cells, cell]
        # Only the cell is taken over: code may miss a helper, and a new text may stand elsewhere.
        if answer.is_code:
            is_in_doubt = not set(graded.own_code) <= set(new.own_code)
        else:
            is_in_doubt = marked.cells[name] != new.cells[name] and not is_older
        notes.append(Note("answer_kept", {"task": name, "in_doubt": is_in_doubt}, is_in_doubt))
    return HandedIn(found.notebook | {"cells": cells}, found.repairs + notes)


def _merge(
    state: StudentState, task: Task, work: Work, lessons: dict[str, Lesson], *, is_older: bool
) -> None:
    """Neither a blank answer nor an older one takes the place of an answer."""
    submission, merged = task.submission, state.merged
    new = {}
    for name, found in work.notebooks.items():
        if name not in task.handed_in_before:
            new[name] = found
        elif combined := _combined(found, task, lessons[name], is_older=is_older):
            new[name] = combined
    others = lessons.keys() - new.keys()

    def is_settled(note: Note) -> bool:
        about = set(note.values.get("lessons", ()))
        if note in state.worse_than_before:
            return bool(about & new.keys())
        # A doubt about a file is over once no lesson is missing, and those that it names are new.
        return bool(new) and others <= task.handed_in_before and not about & others

    is_latest = not is_older and (submission.student.lms or submission.time)
    state.merged = Merged(
        merged.notebooks | new,
        (*merged.fingerprints, submission.fingerprint),
        submission.fingerprint if is_latest else merged.latest,
    )
    unsettled = [note for note in state.file_notes if not is_settled(note)]
    state.file_notes = list(dict.fromkeys(unsettled + work.notes))
    state.reviewed &= not (new or work.needs_review)
