"""What a student gets to see of a run: the outputs of their cells, and notes on them."""

from autograder.results.outputs import Output
from autograder.sandbox.grader.replies import CellReply, error_output
from autograder.sandbox.grader.watch import Cause
from autograder.sandbox.protocol.limits import NOTEBOOK_CHARACTERS
from evalcourse.notebook.cells import Cell, grade_id
from evalcourse.notes import Note

_EVENTS = ("command", "exit", "input", "long", "refused")
_MOST_NOTES = 10


class Transcript:
    def __init__(self) -> None:
        self.outputs: dict[int, list[Output]] = {}  # by the position of the cell
        self.notes: list[Note] = []
        self._characters_left = NOTEBOOK_CHARACTERS

    def add(self, position: int, cell: Cell, reply: CellReply, stop: Cause | None) -> None:
        label = {"cell": position + 1, "id": grade_id(cell)}
        # A student's own cells cannot crowd out the chart that a person has to grade.
        reserved = 0 if grade_id(cell) else NOTEBOOK_CHARACTERS / 2
        outputs, events = self.outputs.setdefault(position, []), set(reply.events)
        for output in reply.outputs:
            if (size := len(repr(output))) > self._characters_left - reserved:
                events.add("long")
            else:
                self._characters_left -= size
                outputs.append(output)
        if stop:
            text = f"A statement in this cell {stop.value}, and was left out."
            outputs.append(error_output("Stopped", text, text))
            self.note(Note("cell_stopped", label | {"cause": stop.value}))
        for event in filter(events.__contains__, _EVENTS):
            self.note(Note("cell_event", label | {"event": event}))

    def note(self, note: Note) -> None:
        if len(self.notes) >= _MOST_NOTES and not note.needs_review:
            note = Note("more_cells_stopped")
        if note not in self.notes:
            self.notes.append(note)
