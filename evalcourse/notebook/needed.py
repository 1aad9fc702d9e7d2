"""Which of a notebook's code runs: the one rule of `status`, earlier steps, the audit and grading.

Code cells run from top to bottom, unless they are tagged `skip-execution`. A statement that
fails or has to be stopped is left out, and `statements_to_run` says which later ones run.

A cell is *needed* if it could change what an answer does or what a test sees. Grading runs the
other cells once, for their output; everything else leaves them out.
"""

import ast
import builtins
from collections import defaultdict, deque
from collections.abc import Container, Iterator, Sequence

from evalcourse.notebook.cells import SETUP, Cell, grade_id, is_skipped, is_solution, is_test
from evalcourse.notebook.code import Names, names_in

_DEFINITIONS = (
    *(ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef),
    *(ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign),
)
# A missing package or file, the names that it would have given, and a prompt that nobody answers.
_MAY_BE_OURS = {"ImportError", "OSError", "NameError", "EOFError", "StdinNotImplementedError"}


def is_run(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and bool(cell["source"].strip()) and not is_skipped(cell)


def is_essential(cell: Cell) -> bool:
    return is_solution(cell) or grade_id(cell) == SETUP


def statements_to_run(
    statements: Sequence[ast.stmt],
    bound: Container[str],
    errors: Sequence[BaseException],
    fatal: Sequence[int],
    is_test: bool = False,
) -> Iterator[int]:
    """Yields the position of each statement of a cell that runs. `bound` holds the names so far.

    Meanwhile the caller adds to `errors`, and to `fatal` each position at which it had to stop.
    """
    for at, statement in enumerate(statements):
        is_past_stop = at >= min(fatal, default=len(statements))
        if is_test and (errors or is_past_stop):
            return
        if is_test and fatal:  # it never reached the code that would undo its changes
            runs = _only_adds_names(statement, bound)
        elif is_past_stop and (at in fatal or not isinstance(statement, _DEFINITIONS)):
            runs = False
        else:
            runs = all(_runs_after(kind, statement, bound) for kind in set(map(type, errors)))
        if runs:
            yield at


def _runs_after(error: type[BaseException], statement: ast.stmt, bound: Container[str]) -> bool:
    """If the error may be due to this computer, the cell ran to its end for the student.

    If it failed for the student too, the rest may only add names, and never replace one.
    """
    kinds = {kind.__name__ for kind in error.__mro__}
    is_meant = "Exception" not in kinds or kinds & {"MemoryError", "NotImplementedError"}
    return bool(kinds & _MAY_BE_OURS) or (not is_meant and _only_adds_names(statement, bound))


def _only_adds_names(statement: ast.stmt, bound: Container[str]) -> bool:
    if not isinstance(statement, _DEFINITIONS):
        return False
    names = names_in(ast.unparse(statement))
    return not names.mutated and not any(name in bound for name in names.bound)


def needed_cells(cells: Sequence[Cell]) -> list[int]:
    """The positions of the needed cells, test cells apart. Takes time linear in their size."""
    names = {at: names_in(cell["source"]) for at, cell in enumerate(cells) if is_run(cell)}
    tests = {at: names.pop(at) for at in list(names) if is_test(cells[at])}
    answers = {grade_id(cell) or "" for cell in cells if is_solution(cell)}
    given = {name for at in names if grade_id(cells[at]) == SETUP for name in names[at].bound}
    graph = _Dependencies(names, answers, given)

    # Each is a name, and the position below which no cell can change it in time.
    wanted = [(name, len(cells)) for name in answers]
    wanted += [(name, at) for at, test in tests.items() for name in test.used]
    found = [at for at in names if is_essential(cells[at]) or names[at].binds_unknown]
    needed: set[int] = set()
    while found or wanted:
        if not found:
            found = graph.take_cells_that_change(*wanted.pop())
        elif (at := found.pop()) not in needed:
            needed.add(at)
            wanted += [(name, at) for name in names[at].used_now]
            wanted += [(name, len(cells)) for name in names[at].aliases]
            wanted += [(name, len(cells)) for name in names[at].used_later]
    return sorted(needed)


class _Dependencies:
    def __init__(self, names: dict[int, Names], answers: set[str], given: set[str]) -> None:
        self._binders: dict[str, deque[int]] = defaultdict(deque)
        self._users: dict[str, deque[int]] = defaultdict(deque)
        self._late_users: dict[str, list[int]] = defaultdict(list)
        self._defined: dict[int, frozenset[str]] = {}
        # Merely using one of these does not change it, as `fill(table)` may change a table.
        self._constant = {*vars(builtins), *answers, *given}
        for at, cell in names.items():
            self._constant |= cell.imported | cell.functions
            self._defined[at] = cell.bound - cell.imported - answers
            for name in cell.bound | cell.mutated:
                self._binders[name].append(at)
            for name in cell.used_now:
                self._users[name].append(at)
            for name in cell.used_later:
                self._late_users[name].append(at)

    def take_cells_that_change(self, name: str, before: int) -> list[int]:
        """Those that bind it, pass it on, or call a helper that can reach it. Each comes once."""
        found = _take(self._binders[name], before)
        if name not in self._constant:
            found += _take(self._users[name], before)
            reaching = self._late_users.pop(name, [])
            while reaching:
                for helper in self._defined.pop(reaching.pop(), ()):
                    found += self._users.pop(helper, ())
                    reaching += self._late_users.pop(helper, [])
        return found


def _take(positions: deque[int], before: int) -> list[int]:
    taken = []
    while positions and positions[0] < before:
        taken.append(positions.popleft())
    return taken
