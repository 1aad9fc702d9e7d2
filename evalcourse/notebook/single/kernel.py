"""Keeps the lessons' variables apart, though the lessons of a single file share one kernel.

When a cell of another lesson runs, that lesson gets back the values that it gave to its names.
A name that it never bound is still that of the nearest lesson above, as in any notebook.

A new cell of the learner's own shows no lesson. What it sets goes to the lessons of the cells that
ran before and after it, and it reads the learner's variables as they were last set.
"""

import builtins
from collections import Counter
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.code import names_in
from evalcourse.notebook.regions import trimmed
from evalcourse.notebook.running import Namespace
from evalcourse.notebook.single.borrowing import answer_names
from evalcourse.notebook.single.layout import lesson_of_id


class SharedKernel:
    def __init__(
        self, assignment: str, lessons: Mapping[str, Notebook], namespace: Namespace
    ) -> None:
        self.assignment, self.namespace = assignment, namespace
        self.variables: dict[str, Namespace] = {name: {} for name in lessons}
        self._current = next(iter(lessons))
        self._answers = {name: answer_names(lesson) for name, lesson in lessons.items()}
        texts = [
            (trimmed(cell["source"]), name)
            for name, lesson in lessons.items()
            for cell in lesson["cells"]
            if cell["cell_type"] == "code"
        ]
        self._lesson_of_text = _unique(texts)
        self._lesson_of_line = _unique([(n, name) for t, name in texts for n in t.split("\n")])
        self._lesson_of_own_cell: dict[str, str] = {}
        self._has_our_ids = False
        self._unplaced_names: set[str] = set()
        self._unplaced_cells: set[str] = set()
        self._is_placed = self._is_own = False
        # By lesson, the names whose values the learner gave; by name, where that happened last.
        self._own_names: dict[str, set[str]] = {name: set() for name in lessons}
        self._last_set_in: dict[str, str] = {}
        self._covered: Namespace = {}  # the current lesson's values, while a new cell runs

    def before_cell(self, info: Any) -> None:
        cell_id = getattr(info, "cell_id", None) or ""
        lesson = self._lesson_of(info.raw_cell, cell_id)
        self._is_placed = lesson is not None
        self._is_own = cell_id in self._lesson_of_own_cell
        if lesson:
            self.enter(lesson)
            return
        if cell_id:
            self._unplaced_cells.add(cell_id)
        used = names_in(info.raw_cell).used & self._last_set_in.keys() & self.namespace.keys()
        for name in used - self._unplaced_names - self._written_in(self._current):
            self._covered[name] = value = self.namespace[name]
            self.namespace[name] = self.variables[self._last_set_in[name]].get(name, value)

    def after_cell(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        bound = names_in(result.info.raw_cell).bound
        self.namespace.update({n: value for n, value in self._covered.items() if n not in bound})
        self._covered = {}
        if not self._is_placed:
            self._unplaced_names |= bound
        elif self._is_own:
            self._keep_own(self._current, bound)
        else:
            self._keep(self._current, bound)
            self._own_names[self._current] -= bound
            self._last_set_in = {n: at for n, at in self._last_set_in.items() if n not in bound}

    def enter(self, lesson: str) -> None:
        self._keep(self._current, self.variables[self._current].keys() - self._unplaced_names)
        self._keep(self._current, self._unplaced_names - self._written_in(self._current))
        self._keep_own(lesson, self._unplaced_names)
        if lesson == self._current:
            self._lesson_of_own_cell |= dict.fromkeys(self._unplaced_cells, lesson)
        else:
            self._show(lesson, self.namespace)
        self._current, self._unplaced_names, self._unplaced_cells = lesson, set(), set()

    def place_of(self, lesson: str) -> str:
        """Return what to call a lesson, whose file name means nothing here."""
        return f"lesson {list(self.variables).index(lesson) + 1}"

    def names_of(self, lesson: str) -> Namespace:
        """Return a copy of the lesson's names, whose functions no later cell can disturb."""
        names = dict(self.namespace)
        if lesson != self._current:
            self._show(lesson, names)
        for name, value in names.items():
            if isinstance(value, FunctionType) and value.__globals__ is self.namespace:
                twin = FunctionType(value.__code__, names, None, None, value.__closure__)
                twin.__defaults__, twin.__kwdefaults__ = value.__defaults__, value.__kwdefaults__
                twin.__doc__, twin.__dict__ = value.__doc__, value.__dict__
                names[name] = twin
        return names

    def _written_in(self, lesson: str) -> set[str]:
        return self._own_names[lesson] | self._answers[lesson]

    def _keep_own(self, lesson: str, names: frozenset[str] | set[str]) -> None:
        self._keep(lesson, names)
        self._own_names[lesson] |= names
        self._last_set_in |= dict.fromkeys(names, lesson)

    def _keep(self, lesson: str, names: frozenset[str] | set[str]) -> None:
        for name in names:
            if name in self.namespace:
                self.variables[lesson][name] = self.namespace[name]
            else:
                self.variables[lesson].pop(name, None)

    def _show(self, lesson: str, namespace: Namespace) -> None:
        for name, variables in self.variables.items():
            namespace.update(variables)
            if name == lesson:
                break
        # A later lesson's stand-in must not pass for the answer, nor `max = 8` outlive its lesson.
        shadowing = {n for each in self.variables.values() for n in each if hasattr(builtins, n)}
        for name in (self._answers[lesson] | shadowing) - self.variables[lesson].keys():
            namespace.pop(name, None)

    def _lesson_of(self, source: str, cell_id: str) -> str | None:
        if lesson := lesson_of_id(cell_id, self.variables):
            self._has_our_ids = True
            return lesson
        if self._has_our_ids or cell_id in self._lesson_of_own_cell:
            return self._lesson_of_own_cell.get(cell_id)
        # This host does not say which cell runs, so its text has to.
        if lesson := self._lesson_of_text.get(trimmed(source)):
            return lesson
        defined = names_in(source).attempted | names_in(source).functions
        if asking := [name for name, answers in self._answers.items() if answers & defined]:
            return self._current if self._current in asking else asking[-1]
        lines = trimmed(source).split("\n")
        lesson, votes = Counter(map(self._lesson_of_line.get, lines)).most_common(1)[0]
        return lesson if votes > len(lines) / 2 else None


_shared: SharedKernel | None = None


def shared_kernel() -> SharedKernel | None:
    """Return the shared kernel, or None unless this kernel runs a single file."""
    return _shared


def share_kernel(shell: Any, assignment: str, lessons: Mapping[str, Notebook]) -> None:
    global _shared
    if _shared is None:
        _shared = SharedKernel(assignment, lessons, shell.user_ns)
        shell.events.register("pre_run_cell", _shared.before_cell)
        shell.events.register("post_run_cell", _shared.after_cell)


def _unique(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Return the lesson of each text that stands in only one."""
    counts = Counter(text for text, _ in set(pairs))
    return {text: lesson for text, lesson in pairs if counts[text] == 1}
