"""Orders the cells so that running them from top to bottom tests the learner's real answer."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Set

from evalcourse.notebook.cells import SETUP, grade_id, is_test
from evalcourse.notebook.code import as_code, names_in
from evalcourse.notebook.regions import without_answers
from evalcourse.notebook.repair.draft import Draft, DraftCell, LessonCell

_BUILT_IN = frozenset(dir(builtins)) | {"display"}
_RESET = re.compile(r"^%reset\b|^globals\(\)\.clear\(\)", re.M)

Reach = dict[DraftCell, set[str]]
"""A code answer reaches the names that it defines or depends on, also through its helpers."""


def in_running_order(draft: Draft) -> list[DraftCell]:
    """Return every cell of the result: the lesson's in its order, and the learner's between."""
    filled = {cell.fills for cell in draft.written}
    given = [
        DraftCell(each.kind, without_answers(each.cell), each.index, fills=each)
        for each in draft.lesson
        if each not in filled
    ]
    others = [cell for cell in draft.written if not cell.is_answer]
    answers = [cell for cell in draft.written if cell.is_answer and cell.runs]
    reach = {answer: _mark_helpers(draft, answer, given, others) for answer in answers}
    setup = next((each for each in draft.lesson if grade_id(each.cell) == SETUP), None)
    last_task = max((task.index for task in draft.tasks), default=0)
    last_tests = next((e.index for e in draft.lesson[last_task:] if is_test(e.cell)), None)

    _disable_spoilers(draft, reach, given, setup, last_task)
    for cell in others:
        follows = cell.follows
        if cell.runs:
            _keep_on_its_side(cell, reach)
        if setup and cell.runs and not cell.fills:
            cell.follows = max(cell.follows, setup.index)
        if last_tests is not None and not cell.fills:
            cell.follows = min(cell.follows, last_tests - 1)
        if cell.is_helper and cell.follows != follows:
            draft.note("helper_moved", cell=cell.number)
    return _with_helpers_in_time(draft, sorted([*given, *draft.written], key=_place), reach)


def _place(cell: DraftCell) -> tuple[int, int]:
    is_in_its_place = cell.fills and cell.fills.index == cell.follows
    return cell.follows, -1 if is_in_its_place else cell.position


def _defined_by(cells: Iterable[DraftCell]) -> frozenset[str]:
    return _BUILT_IN.union(*(cell.names.bound for cell in cells if cell.runs))


def _by_name(cells: Iterable[DraftCell]) -> dict[str, list[DraftCell]]:
    """Return, for each name, the code cells that bind or change it."""
    found = defaultdict(list)
    for cell in cells:
        for name in cell.changes if cell.runs else ():
            found[name].append(cell)
    return found


def _mark_helpers(
    draft: Draft, answer: DraftCell, given: list[DraftCell], others: list[DraftCell]
) -> set[str]:
    """Mark the cells that the answer draws on, and return its reach.

    A cell below the tests, or a text cell, helps only with a name that is defined nowhere else.
    """
    tests = draft.first_test_below(answer.position)
    defined = _defined_by(c for c in given if c.follows < answer.follows or c.is_answer)
    defined |= _defined_by(c for c in draft.written if c.position < tests or c.is_answer)
    changers, texts = _by_name(others), [c for c in others if not (c.runs or c.fills)]
    reached, waiting = set(_asked_of(answer)), sorted(answer.names.used | answer.names.bound)
    while waiting:
        if (name := waiting.pop()) in reached:
            continue
        reached.add(name)
        helpers = [cell for cell in changers[name] if (cell.position < tests) == (name in defined)]
        if not helpers and name not in defined:
            helpers = [cell for cell in texts if name in cell.names.bound and cell.names.parses][
                -1:
            ]
        for cell in helpers if name not in answer.names.bound else ():
            if not cell.runs:
                cell.kind, cell.source = "code", as_code(cell.source)
                draft.note("helper_turned_into_code", cell=cell.number)
            cell.is_helper = True
            waiting += cell.names.used
    return reached


def _asked_of(answer: DraftCell) -> frozenset[str]:
    return answer.fills.answer_names if answer.fills else frozenset()


def _disable_spoilers(
    draft: Draft, reach: Reach, given: list[DraftCell], setup: LessonCell | None, last_task: int
) -> None:
    """Keep a cell that stood above the set-up or below the last tests from gaining an effect."""
    start = draft.positions.get(setup, -1) if setup else -1
    end = draft.first_test_below(max((a.position for a in reach), default=-1), start=last_task)
    tests = [cell.names for cell in given if cell.fills and is_test(cell.fills.cell)]
    watched = set[str]().union(*reach.values(), *(test.used - test.bound for test in tests))
    at_start = names_in(setup.released).bound if setup else frozenset()
    at_end = _defined_by([*given, *(cell for cell in draft.written if cell.position < end)])
    for cell in draft.written:
        if cell.fills or not cell.runs or start <= cell.position < end:
            continue
        settled = at_start if cell.position < start else at_end
        spoiled = min((cell.changes - cell.names.imported) & watched & settled, default=None)
        if not (spoiled or _RESET.search(cell.source)):
            continue
        if (cell.changes & watched) - settled:  # the answer can do neither with it nor without it
            draft.note("helper_may_spoil", cell=cell.number, name=spoiled, needs_review=True)
        else:
            cell.kind, cell.is_helper = "raw", False
            draft.note("not_run", cell=cell.number, name=spoiled)


def _keep_on_its_side(cell: DraftCell, reach: Reach) -> None:
    """Keep a cell above or below each answer that it bears on. Other versions go above."""
    names = cell.names
    for answer, reached in reach.items():
        overwritten = (
            names.bound if cell.marked_as is answer.fills else names.bound - names.used_now
        )
        if (overwritten | names.attempted) & _asked_of(answer) or cell.position <= answer.position:
            if cell.changes & reached:
                cell.follows = min(cell.follows, answer.follows - 1)
        elif not cell.fills and (cell.changes & reached or names.used_now & _asked_of(answer)):
            cell.follows = max(cell.follows, answer.follows)


def _with_helpers_in_time(draft: Draft, cells: list[DraftCell], reach: Reach) -> list[DraftCell]:
    """Go down the cells, and bring a helper forward where one would fail for want of it."""
    helpers = _by_name(cell for cell in cells if cell.is_helper)
    rank = {cell: at for at, cell in enumerate(cells)}
    ordered, begun, defined = [], set(), set(_BUILT_IN)

    def add(cell: DraftCell, called_for: Set[str] = frozenset()) -> None:
        begun.add(cell)
        looked_up = cell.names.used_now if cell.is_helper or cell in reach else frozenset()
        early = {each for name in called_for - defined for each in helpers[name] if not each.fills}
        early |= {each for name in looked_up - defined - cell.names.bound for each in helpers[name]}
        for helper in sorted(early, key=rank.__getitem__):
            if helper not in begun:
                draft.note("helper_moved", cell=helper.number)
                add(helper)
        ordered.append(cell)
        defined.update(cell.names.bound)

    for cell in cells:
        if not cell.runs:
            ordered.append(cell)
        elif cell not in begun:
            add(
                cell, set[str]().union(*(reach[a] for a in reach if a in begun and _calls(cell, a)))
            )
    return ordered


def _calls(cell: DraftCell, answer: DraftCell) -> bool:
    """Tell whether a cell of the lesson may call the answer. A test can do so by name."""
    if not cell.fills:
        return False
    return is_test(cell.fills.cell) or bool(cell.names.used_now & _asked_of(answer))
