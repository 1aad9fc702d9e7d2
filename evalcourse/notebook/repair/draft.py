"""Holds the notebook under repair: the lesson's cells, and what the learner wrote where."""

from dataclasses import dataclass, field
from functools import cached_property

from evalcourse.notebook.cells import Cell, Notebook, grade_id, is_solution, is_test
from evalcourse.notebook.code import Names, as_code, names_in
from evalcourse.notebook.regions import released, trimmed
from evalcourse.notes import Note


@dataclass(eq=False)
class LessonCell:
    """Describes one cell of the fresh notebook."""

    index: int
    cell: Cell

    @cached_property
    def released(self) -> str:
        return released(self.cell)

    @cached_property
    def trimmed(self) -> str:
        return trimmed(self.released)

    @property
    def kind(self) -> str:
        return str(self.cell["cell_type"])

    @property
    def name(self) -> str:
        return grade_id(self.cell) or str(self.cell.get("id", self.index + 1))

    @cached_property
    def answer_names(self) -> frozenset[str]:
        """A code answer has to define the cell's own name, or else all that its stub does."""
        if not is_solution(self.cell) or self.kind != "code":
            return frozenset()
        stub = names_in(self.released)
        name = grade_id(self.cell) or ""
        if name in stub.bound | names_in(self.cell["source"]).bound or not stub.bound:
            return frozenset({name})
        return stub.bound - stub.attempted


def lesson_cells(fresh: Notebook) -> list[LessonCell]:
    return [LessonCell(index, cell) for index, cell in enumerate(fresh["cells"])]


@dataclass(eq=False)
class DraftCell:
    """Describes one cell of the repaired notebook."""

    kind: str
    source: str
    follows: int  # the index of the lesson cell that it goes below, or takes the place of
    position: int = -1  # where it stood in the submitted notebook
    origin: Cell = field(default_factory=dict)  # the submitted cell, for its id, tags and pictures
    fills: LessonCell | None = None  # None for a cell of the learner's own
    marked_as: LessonCell | None = None  # the solution cell of which it is a copy
    is_helper: bool = False  # whether an answer needs it

    @cached_property
    def names(self) -> Names:
        return names_in(self.source if self.runs else as_code(self.source))

    @property
    def changes(self) -> frozenset[str]:
        return self.names.bound | self.names.mutated

    @property
    def runs(self) -> bool:
        return self.kind == "code"

    @property
    def is_answer(self) -> bool:
        return self.fills is not None and is_solution(self.fills.cell)

    @property
    def number(self) -> int:
        return self.position + 1


@dataclass
class Draft:
    lesson: list[LessonCell]
    positions: dict[LessonCell, int]  # where the submitted notebook had the lesson's cells
    written: list[DraftCell] = field(default_factory=list)  # all that the learner wrote
    notes: list[Note] = field(default_factory=list)

    @property
    def tasks(self) -> list[LessonCell]:
        return [each for each in self.lesson if is_solution(each.cell)]

    def first_test_below(self, position: int, *, start: int = 0) -> float:
        """Find where the submitted notebook next had a test, of the lesson's from `start` on."""
        tests = (self.positions.get(each, -1) for each in self.lesson[start:] if is_test(each.cell))
        return min((at for at in tests if at > position), default=float("inf"))

    def note(self, kind: str, *, needs_review: bool = False, **values: object) -> None:
        self.notes.append(Note(kind, values, needs_review))
