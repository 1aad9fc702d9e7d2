"""Finds the learner's answer to each task, wherever they wrote it."""

from collections import ChainMap
from dataclasses import replace

from evalcourse.notebook.code import as_code, names_in, without_later_stubs
from evalcourse.notebook.regions import TEXT_STUB
from evalcourse.notebook.repair.additions import added_lines
from evalcourse.notebook.repair.draft import Draft, DraftCell, LessonCell

_FEWEST_WORDS = 8  # of a text far from the question, for the marker to be shown it
_LEFT_EMPTY = "This answer cell was left empty. The marker decides whether this text answers it."


def is_begun(draft: Draft, task: LessonCell) -> bool:
    if task.kind == "code":
        return _code_answer(draft, task) is not None
    return bool(_written_answers(draft, task) or _texts_elsewhere(draft, task, far=False))


def place_answers(draft: Draft, *, for_marker: bool) -> None:
    """Put each answer in its task's cell. A cell that answers several tasks goes into each."""
    answers, taken = [], set()
    for task in draft.tasks:
        if task.kind == "code" and (chosen := _code_answer(draft, task)):
            source = _as_runnable(draft, task, chosen)
        elif task.kind != "code" and (versions := _written_answers(draft, task)):
            chosen, source = versions[-1], versions[-1].source
            if any(version.source != source for version in versions):
                draft.note("several_written_answers", task=task.name, needs_review=True)
        elif task.kind != "code" and for_marker and (chosen := _for_the_marker(draft, task)):
            source = chosen.source
        else:
            continue
        answers.append(
            replace(chosen, kind=task.kind, source=source, follows=task.index, fills=task)
        )
        twins = (c for c in draft.written if c.marked_as is task and c.source == chosen.source)
        taken |= {chosen, *twins}
    draft.written = [cell for cell in draft.written if cell not in taken] + answers


def _code_answer(draft: Draft, task: LessonCell) -> DraftCell | None:
    """Return the attempt that Run All would hand to the tests, if no stub overwrote it."""
    attempts = [cell for cell in draft.written if _is_attempt(cell, task)]
    if not attempts:
        return next((cell for cell in reversed(draft.written) if cell.marked_as is task), None)
    tests = draft.first_test_below(attempts[0].position)

    def rank(cell: DraftCell) -> tuple[int, ...]:
        is_written_here = not cell.names.imported & task.answer_names
        is_seen_by_tests = cell.position < tests or cell.marked_as is task
        return is_written_here, cell.names.parses, cell.runs, is_seen_by_tests, cell.position

    return max(attempts, key=rank)


def _is_attempt(cell: DraftCell, task: LessonCell) -> bool:
    # Another task may ask for the same name, and an example may define it.
    names = task.answer_names
    if cell.marked_as and cell.marked_as is not task:
        names -= cell.marked_as.answer_names
    if cell.fills:
        names -= names_in(cell.fills.released).attempted
    if not any(name in cell.source and name in cell.names.attempted for name in names):
        return False
    return cell.runs or cell.marked_as is task or (cell.names.parses and not cell.fills)


def _as_runnable(draft: Draft, task: LessonCell, answer: DraftCell) -> str:
    versions = {cell.source for cell in draft.written if cell.runs and _is_attempt(cell, task)}
    if len(versions) > 1:
        draft.note("several_versions", task=task.name, cell=answer.number, count=len(versions))
    elif answer.marked_as is not task:
        draft.note("answer_moved", task=task.name, cell=answer.number)
    code = source = answer.source if answer.runs else as_code(answer.source)
    for name in task.answer_names:
        source = without_later_stubs(source, name)
    if source != code:
        draft.note("stub_disabled", task=task.name)
    return source


def _written_answers(draft: Draft, task: LessonCell) -> list[DraftCell]:
    """Return the texts in the answer cell itself. Any other may be a note or a prediction."""
    if task in draft.positions:
        return [c for c in draft.written if c.marked_as is task and _says_something(c.source, task)]
    # An answer cell that lost its marks is still the only cell between its two neighbours.
    positions = {each.index: at for each, at in draft.positions.items()}
    above, below = positions.get(task.index - 1), positions.get(task.index + 1)
    if above is None or below != above + 2:
        return []
    return [c for c in draft.written if c.position == above + 1 and not c.fills and _prose(c)]


def _texts_elsewhere(draft: Draft, task: LessonCell, *, far: bool) -> list[DraftCell]:
    """Return the learner's words beside the answer cell and, if `far`, longer texts anywhere."""
    return [
        cell
        for cell in draft.written
        if 0 <= task.index - cell.follows <= 1
        or (far and len(cell.source.split()) >= _FEWEST_WORDS)
        if _says_something(_prose(cell), task)
    ]


def _for_the_marker(draft: Draft, task: LessonCell) -> DraftCell | None:
    parts = _texts_elsewhere(draft, task, far=True)
    if not parts:
        return None
    draft.note("shown_to_marker", task=task.name, cells=[str(part.number) for part in parts])
    texts = (f"From cell {part.number}:\n\n{_prose(part)}" for part in parts)
    pictures = dict(ChainMap(*(part.origin.get("attachments", {}) for part in parts)))
    source = "\n\n".join([_LEFT_EMPTY, *texts])
    return DraftCell(task.kind, source, task.index, origin={"attachments": pictures})


def _says_something(text: str, task: LessonCell) -> bool:
    lines = text.replace(TEXT_STUB, "").split("\n")
    added = added_lines(lines, task.released.replace(TEXT_STUB, ""))
    return any(lines[number].strip() for number in added)


def _prose(cell: DraftCell) -> str:
    """Return the learner's own words in a cell, and nothing if it is code or an answer."""
    if cell.marked_as or (cell.fills and cell.runs):
        return ""
    if cell.fills:
        lines = cell.source.split("\n")
        added = added_lines(lines, cell.fills.released)
        only_added_to = len(lines) - len(added) == len(cell.fills.released.split("\n"))
        return "\n".join(lines[n] for n in sorted(added)).strip() if only_added_to else ""
    if cell.names.bound or (cell.kind != "markdown" and cell.names.used):
        return ""
    is_short = len(cell.source.split()) < _FEWEST_WORDS
    is_broken_code = cell.runs and is_short and not cell.names.parses
    return "" if is_broken_code or cell.source.startswith(("%", "!")) else cell.source
