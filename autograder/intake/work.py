"""Find the lessons among one student's files, and choose between copies."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from autograder.intake.reader import Copy, Reader, Upload
from evalcourse.notebook.cells import Notebook, grade_id, is_solution
from evalcourse.notebook.code import names_in
from evalcourse.notebook.repair import has_answers, recognise_each
from evalcourse.notebook.single.borrowing import answer_names
from evalcourse.notebook.single.splitting import split
from evalcourse.notes import Note

_SUSPICIOUSLY_MANY_COPIES = 4


@dataclass
class HandedIn:
    """This is one lesson as the student handed it in. It is readable, but not yet restored."""

    notebook: Notebook  # without its outputs
    repairs: list[Note]


@dataclass
class Work:
    notebooks: dict[str, HandedIn]  # by lesson; one that is missing or unreadable is left out
    notes: list[Note]  # for student and instructor

    @property
    def needs_review(self) -> bool:
        """The student may have done work that is not in `notebooks`."""
        return any(note.needs_review for note in self.notes)


class _Rank(NamedTuple):
    """The copy with the highest rank counts. A note names the first field that decided it."""

    is_usable: bool
    attempt: int
    is_answered: bool
    is_whole: bool
    upload: int
    has_lessons_name: bool
    height: int  # the fewer folders, the higher
    label: str


def load_work(uploads: Iterable[Upload], masters: Mapping[str, Notebook]) -> Work:
    reader = Reader()
    files = list(reader.notebooks(uploads))
    copies = [part for copy in files for part in _parts(copy, masters)]
    lessons = recognise_each((copy.notebook for copy in copies), masters)
    recognised = list(zip(copies, lessons, strict=True))
    notebooks, chosen = {}, []
    doubts: list[Note] = []
    for name, master in masters.items():
        found = [copy for copy, lesson in recognised if lesson == name] or [
            copy for copy, lesson in recognised if _also_answers(copy, lesson, name, masters)
        ]
        if found:
            found = [replace(c, answered=has_answers(c.notebook, master)) for c in found]
            chosen.append(best := max(found, key=partial(_rank, name)))
            repairs = [*best.repairs, *_explain_choice(name, best, found)]
            notebooks[name] = HandedIn(best.notebook, repairs)
            doubts += _doubts(name, master, best, found)
    doubts += _stray_answers(files, masters, notebooks.keys())

    def named_in(*labels: str) -> list[str]:
        return [name for name in masters if any(name in label for label in labels)]

    # With a lesson missing, any other file may be the student's try at handing it in.
    is_short = len(notebooks) < len(masters)
    used = {copy.upload.file.label for copy in chosen}
    strangers = [c.upload.file.label for c, of in recognised if not (of or c.is_checkpoint)]
    suspects = [label for label in strangers if label not in used]
    suspects += [label for label in reader.others if named_in(label) or not notebooks]
    if is_short and suspects:
        values = {"files": suspects, "lessons": named_in(*suspects)}
        doubts.append(Note("files_not_recognised", values, needs_review=True))
    # The copy that counts may be an older or an empty one, beside the file that broke.
    in_doubt = is_short or any(copy.upload.attempt < 0 or not copy.answered for copy in chosen)
    notes = reader.refusals + [replace(note, needs_review=in_doubt) for note in reader.unreadable]
    for note in notes:
        note.values["lessons"] = named_in(note.values["file"])
    return Work(notebooks, notes + doubts)


def _parts(copy: Copy, masters: Mapping[str, Notebook]) -> list[Copy]:
    """Return the lessons of a single file, or else the notebook as it is."""
    parts = split(copy.notebook, masters).values()
    lessons = [Copy(copy.upload, part, copy.repairs + notes, is_part=True) for part, notes in parts]
    return lessons or [copy]


def _stray_answers(
    files: list[Copy], masters: Mapping[str, Notebook], found: Set[str]
) -> Iterator[Note]:
    """Name each lesson that was not found, though a file defines what only it asks for."""
    for name in (name for name in masters if name not in found):
        asked = answer_names(masters[name]).difference(*(answer_names(masters[n]) for n in found))
        for copy in files:
            if any(asked & names_in(cell["source"]).attempted for cell in copy.notebook["cells"]):
                values = {"file": copy.upload.file.label, "lessons": [name]}
                yield Note("answer_in_other_lesson", values, needs_review=True)
                break


def _also_answers(
    copy: Copy, lesson: str | None, name: str, masters: Mapping[str, Notebook]
) -> bool:
    """Say whether a notebook that holds several lessons' answers holds this one's."""
    master = masters[name]
    answer_cells = {grade_id(cell) for cell in master["cells"] if is_solution(cell)}
    if lesson:  # two lessons may use one id, and then the cell belongs to the file's own lesson
        answer_cells -= {grade_id(cell) for cell in masters[lesson]["cells"]}
    is_merged = any(grade_id(cell) in answer_cells for cell in copy.notebook["cells"])
    is_home_made = "evalcourse" not in copy.notebook["metadata"] and lesson is None
    return (is_merged or is_home_made) and has_answers(copy.notebook, master)


def _rank(name: str, copy: Copy) -> _Rank:
    file = copy.upload.file
    return _Rank(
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
    """Return the other versions in the same attempt."""
    versions = {
        copy.sources: copy
        for copy in copies
        if not copy.is_checkpoint and copy.upload.attempt == chosen.upload.attempt
    }
    return [copy for sources, copy in versions.items() if sources != chosen.sources]


def _explain_choice(name: str, chosen: Copy, copies: list[Copy]) -> Iterator[Note]:
    file = chosen.upload.file
    if chosen.is_checkpoint:
        yield Note("checkpoint_counts", {"file": file.label})
    elif not chosen.is_part and not re.fullmatch(rf"{re.escape(name)}(-\d+)?\.ipynb", file.name):
        yield Note("recognised_by_content", {"file": file.label, "lesson": name})
    if chosen.upload.attempt < 0:
        yield Note("earlier_attempt_counts", {"lesson": name})
    if rivals := _rivals(chosen, copies):
        runner_up = max(_rank(name, copy) for copy in rivals)
        parts = zip(_Rank._fields, _rank(name, chosen), runner_up, strict=True)
        reason = next((part for part, won, lost in parts if won != lost), "")
        others = [copy.upload.file.label for copy in rivals]
        yield Note("copy_chosen", {"file": file.label, "reason": reason, "others": others})


def _doubts(name: str, master: Notebook, chosen: Copy, copies: list[Copy]) -> Iterator[Note]:
    about = {"lessons": [name]}
    if not chosen.answered and any(copy.answered for copy in copies):
        yield Note("answer_in_other_copy", about, needs_review=True)
    # `evalcourse repair` leaves its copies in backups/.
    rivals = [copy for copy in _rivals(chosen, copies) if "backups" not in copy.upload.file.parts]
    if sum(copy.answered for copy in rivals) + 1 >= _SUSPICIOUSLY_MANY_COPIES:
        yield Note("many_copies", about, needs_review=True)
    present = {grade_id(cell) for cell in chosen.notebook["cells"]}
    lost = any(is_solution(cell) and grade_id(cell) not in present for cell in master["cells"])
    if (chosen.is_salvaged and lost) or chosen.is_checkpoint:
        yield Note("work_may_be_lost", about, needs_review=True)
