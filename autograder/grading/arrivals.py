"""What a student's new files do to the earlier ones: replace them, or be merged with them."""

from dataclasses import asdict, dataclass, replace

from autograder.intake import HandedIn, Submission, Work
from autograder.masters.lessons import Lesson
from autograder.results import StudentResult
from autograder.results.state import NotebookState, StudentState
from evalcourse.digests import digest
from evalcourse.notebook.repair import has_answers
from evalcourse.notes import Note, as_notes


@dataclass(frozen=True)
class Task:
    submission: Submission
    earlier: StudentState
    reusable: frozenset[str]  # notebooks whose scores stand unless the student changed them
    merge: bool | None = None  # as --merge, --no-merge or neither
    present: frozenset[str] = frozenset()  # notebooks that the student handed in before
    is_older: bool = False  # than what they handed in before, by its time

    def failed(self, reason: str) -> StudentResult:
        """The earlier scores stay, and the next run tries again."""
        return StudentResult(replace(self.earlier, waiting=True, fault=reason, reviewed=False))


@dataclass(frozen=True)
class Arrival:
    state: StudentState  # as yet without its notebooks
    notebooks: dict[str, HandedIn]
    is_new: bool = False  # whether these files replace others
    kept: frozenset[str] = frozenset()  # notebooks that are not at hand, and keep their scores


def take_in(task: Task, lessons: dict[str, Lesson]) -> Arrival:
    submission, earlier = task.submission, task.earlier
    work = submission.load({name: lesson.master for name, lesson in lessons.items()})
    version = digest({name: found.notebook for name, found in work.notebooks.items()})
    is_same = submission.fingerprint == earlier.fingerprint or (
        version == earlier.work and not work.needs_review
    )
    state = replace(earlier, notebooks={}, waiting=False, fault="")
    if earlier.merged and task.merge is not False:
        if is_same:
            state.fingerprint = submission.fingerprint
            return Arrival(state, work.notebooks | _added(state))
        if submission.fingerprint in earlier.merged:
            return Arrival(state, _added(state), kept=task.present)
    if task.merge and task.present and not is_same:
        is_older = task.is_older or version in earlier.history
        _merge(state, task, work, lessons, is_older=is_older)
        return Arrival(state, _added(state), kept=task.present)

    state.fingerprint, state.work = submission.fingerprint, version
    state.notes, state.in_doubt = work.notes, work.needs_review
    state.added, state.merged, state.latest = {}, [], ""
    if not is_same:
        state.reviewed = False
        state.setbacks = [
            f"An earlier submission had {name}, and this one does not."
            for name, entry in earlier.notebooks.items()
            if entry.handed_in and name in lessons and name not in work.notebooks
        ]
        # Without a time, this is the only sign that an old download was graded after a new one.
        if submission.time is None and version in earlier.history[:-1]:
            state.setbacks.append("These files were graded before, and newer ones after them.")
    return Arrival(state, work.notebooks, is_new=not is_same)


def is_answered(entry: NotebookState | None, lesson: Lesson) -> bool:
    stubs = {digest(stub.strip()) for stub in ("", *lesson.stubs.values())}
    return entry is not None and not stubs.issuperset(entry.answers.values())


def _added(state: StudentState) -> dict[str, HandedIn]:
    return {
        name: HandedIn(
            stored["notebook"],
            stored["file"],
            as_notes(n if isinstance(n, str) else Note(**n) for n in stored["repairs"]),
        )
        for name, stored in state.added.items()
    }


def _merge(
    state: StudentState, task: Task, work: Work, lessons: dict[str, Lesson], *, is_older: bool
) -> None:
    """Neither a blank notebook nor an older one takes the place of an answer."""

    def counts(name: str, found: HandedIn) -> bool:
        if name not in task.present:
            return True
        is_better = not (is_older and is_answered(task.earlier.notebooks.get(name), lessons[name]))
        return is_better and has_answers(found.notebook, lessons[name].master)

    submission = task.submission
    new = {name: asdict(found) for name, found in work.notebooks.items() if counts(name, found)}
    state.added, state.merged = state.added | new, [*state.merged, submission.fingerprint]
    if not is_older and (submission.student.lms or submission.time):
        state.latest = submission.fingerprint
    state.setbacks = [text for text in state.setbacks if not any(name in text for name in new)]
    # A doubt about the earlier files is over once no lesson is missing or named in it.
    others = lessons.keys() - new.keys()
    if new and others <= task.present and not any(n in t for n in others for t in state.notes):
        state.notes, state.in_doubt = [], False
    state.notes = list(dict.fromkeys([*state.notes, *work.notes]))
    state.in_doubt |= work.needs_review
    state.reviewed &= not (new or work.needs_review)
