"""Find the lessons among one student's files, and choose between copies."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.intake.reader import Copy, Reader, Upload
from evalcourse.notebook.cells import Notebook, grade_id, is_solution
from evalcourse.notebook.repair import has_answers, recognise_each
from evalcourse.notebook.single.splitting import split
from evalcourse.notes import Note, as_notes
from evalharness.text import some_of

_SUSPICIOUSLY_MANY_COPIES = 4
# Why a copy wins, for each part of its rank in turn.
_REASONS = (
    "it is usable",
    "it is from the latest attempt",
    "it holds an answer",
    "it is whole",
    "it was uploaded last",
    "it has the lesson's own file name",
    "it lies in the fewest folders",
    "its name sorts last",
)


@dataclass
class HandedIn:
    """One lesson as the student handed it in: readable, but not yet passed through `restore`."""

    notebook: Notebook
    """Without its outputs."""
    file: str
    repairs: list[Note]


@dataclass
class Work:
    notebooks: dict[str, HandedIn] = field(default_factory=dict)
    """By the master's name. A lesson that is missing or unreadable is left out."""
    notes: list[str] = field(default_factory=list)
    """For student and instructor: files that were refused, unreadable or not recognised."""
    needs_review: bool = False
    """Whether the student may have done work that is not in `notebooks`."""
    unused: list[str] = field(default_factory=list)
    """Every other file that was handed in, litter apart."""


def load_work(uploads: Iterable[Upload], masters: Mapping[str, Notebook]) -> Work:
    reader = Reader()
    copies = [part for copy in reader.notebooks(uploads) for part in _parts(copy, masters)]
    lessons = recognise_each((copy.notebook for copy in copies), masters)
    work = Work(notes=reader.refusals + reader.unreadable, needs_review=bool(reader.refusals))
    chosen = []
    for name, master in masters.items():
        found = [copy for copy, lesson in zip(copies, lessons, strict=True) if lesson == name]
        if not found:
            pairs = zip(copies, lessons, strict=True)
            found = [copy for copy, lesson in pairs if _also_answers(copy, lesson, name, masters)]
        if found:
            found = [replace(c, answered=has_answers(c.notebook, master)) for c in found]
            best = max(found, key=partial(_rank, name))
            chosen.append(best)
            repairs = as_notes([*best.repairs, *_explain_choice(name, best, found)])
            work.notebooks[name] = HandedIn(best.notebook, best.upload.file.label, repairs)
            doubts = _doubts(name, master, best, found)
            work.notes += doubts
            work.needs_review |= bool(doubts)

    used = {handed_in.file for handed_in in work.notebooks.values()}
    labels = dict.fromkeys(copy.upload.file.label for copy in copies if not copy.is_checkpoint)
    work.unused = [label for label in labels if label not in used] + reader.others
    strangers = [
        copy.upload.file.label
        for copy, lesson in zip(copies, lessons, strict=True)
        if lesson is None and not copy.is_checkpoint and copy.upload.file.label not in used
    ]
    # With a lesson missing, any of these files may be the student's try at handing it in.
    if len(work.notebooks) < len(masters):
        exports = [label for label in reader.others if any(name in label for name in masters)]
        suspects = strangers + (exports if work.notebooks else reader.others)
        if suspects:
            work.notes.append(
                f"Not recognised as a notebook of this assignment: {some_of(suspects, 5)}."
            )
        work.needs_review |= bool(suspects or reader.unreadable)
    if reader.unreadable:
        # The copy that counts may be an older or an empty one, beside the file that broke.
        work.needs_review |= any(copy.upload.attempt < 0 or not copy.answered for copy in chosen)
    return work


def _parts(copy: Copy, masters: Mapping[str, Notebook]) -> list[Copy]:
    """The lessons of a single file, or else the notebook as it is."""
    # Colab saves every notebook in an older format, and that is no damage.
    repairs = [note for note in copy.repairs if "older format" not in str(note)]
    parts = split(copy.notebook, masters).values()
    return [Copy(copy.upload, part, repairs + notes, is_part=True) for part, notes in parts] or [
        copy
    ]


def _also_answers(
    copy: Copy, lesson: str | None, name: str, masters: Mapping[str, Notebook]
) -> bool:
    """Whether a notebook that holds several lessons' answers holds this one's."""
    master = masters[name]
    answer_cells = {grade_id(cell) for cell in master["cells"] if is_solution(cell)}
    if lesson:  # two lessons may use one id, and then the cell belongs to the file's own lesson
        answer_cells -= {grade_id(cell) for cell in masters[lesson]["cells"]}
    is_merged = any(grade_id(cell) in answer_cells for cell in copy.notebook["cells"])
    is_home_made = "evalcourse" not in copy.notebook["metadata"] and lesson is None
    return (is_merged or is_home_made) and has_answers(copy.notebook, master)


def _rank(name: str, copy: Copy) -> tuple[int | str, ...]:
    file = copy.upload.file
    return (
        not copy.is_checkpoint and (copy.answered or not copy.is_salvaged),
        copy.upload.attempt,
        copy.answered,
        not copy.is_salvaged,
        copy.upload.order,
        file.name == f"{name}.ipynb",
        -len(file.parts),
        file.label,
    )


def _rivals(chosen: Copy, copies: list[Copy]) -> list[Copy]:
    """The other versions in the same attempt."""
    versions = {
        copy.sources: copy
        for copy in copies
        if not copy.is_checkpoint and copy.upload.attempt == chosen.upload.attempt
    }
    return [copy for sources, copy in versions.items() if sources != chosen.sources]


def _explain_choice(name: str, chosen: Copy, copies: list[Copy]) -> list[str]:
    file = chosen.upload.file
    notes = []
    if chosen.is_checkpoint:
        notes.append(f"There was no usable notebook but Jupyter's checkpoint {file.label}.")
    elif not chosen.is_part and not re.fullmatch(rf"{re.escape(name)}(-\d+)?\.ipynb", file.name):
        notes.append(f"The file {file.label} was recognised as {name} by its content.")
    if chosen.upload.attempt < 0:
        notes.append(f"The latest attempt had no usable {name}, so an earlier attempt's counts.")
    if rivals := _rivals(chosen, copies):
        runner_up = max(_rank(name, copy) for copy in rivals)
        parts = zip(_REASONS, _rank(name, chosen), runner_up, strict=True)
        reason = next((why for why, won, lost in parts if won != lost), "it comes first")
        others = some_of([copy.upload.file.label for copy in rivals], 5)
        notes.append(f"Of several copies, {file.label} counts, as {reason}. Not used: {others}.")
    return notes


def _doubts(name: str, master: Notebook, chosen: Copy, copies: list[Copy]) -> list[str]:
    doubts = []
    if not chosen.answered and any(copy.answered for copy in copies):
        doubts.append(f"{name} holds no answer, but an earlier attempt or a checkpoint of it does.")
    # `evalcourse repair` leaves its copies in backups/.
    rivals = [copy for copy in _rivals(chosen, copies) if "backups" not in copy.upload.file.parts]
    if sum(copy.answered for copy in rivals) + 1 >= _SUSPICIOUSLY_MANY_COPIES:
        doubts.append(f"{name} has many different copies. Are they all this student's?")
    present = {grade_id(cell) for cell in chosen.notebook["cells"]}
    lost = any(is_solution(cell) and grade_id(cell) not in present for cell in master["cells"])
    if (chosen.is_salvaged and lost) or chosen.is_checkpoint:
        doubts.append(f"Some of the work in {name} may be lost.")
    return doubts
