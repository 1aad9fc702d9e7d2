"""Checks what a student process sends back. Any of it may be forged."""

from dataclasses import dataclass, field
from typing import Any

from autograder.results.outputs import Output, inert_outputs
from autograder.sandbox.grader.watch import Cause, Stopped
from autograder.sandbox.protocol import limits
from autograder.sandbox.protocol.errors import ERROR_KINDS
from evalcourse.checks.chart import CHART
from evalcourse.checks.codec import Garbled
from evalcourse.checks.observe import Observation, Raised
from evalcourse.checks.plain import plain
from evalcourse.checks.quiet import KEPT_CHARACTERS
from evalcourse.checks.state import LEAKS

_TEXT = limits.CELL_CHARACTERS


@dataclass(frozen=True)
class CellReply:
    outputs: list[Output] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    error: str = ""  # the first traceback, even if the cell went on or cleared its output
    last_value: str = ""  # as the notebook shows it


def read_cell(reply: Any) -> CellReply:
    match reply:
        case [list(outputs), list(events), str(error), str(value)] if _are_texts(events):
            if "memory" in events:
                raise Stopped(Cause.MEMORY)
            kept = inert_outputs(map(_output, outputs[: limits.CELL_OUTPUTS + 1]))
            return CellReply(kept, events[:10], storable(error, 5000), value[:100])
    raise Garbled


def _output(output: Any) -> Output:
    match output:
        case ["stdout" | "stderr" as name, str(text)]:
            return {"output_type": "stream", "name": name, "text": storable(text, _TEXT)}
        case ["display" | "result" as kind, dict(data)] if _are_texts([*data, *data.values()]):
            longest = {"text/plain": _TEXT}
            shown = {
                name: storable(text, longest.get(name, limits.IMAGE_CHARACTERS))
                for name, text in data.items()
            }
            if kind == "display":
                return {"output_type": "display_data", "data": shown}
            return {"output_type": "execute_result", "data": shown, "execution_count": None}
        case ["error", str(name), str(summary), str(text)]:
            return error_output(storable(name, 100), storable(summary, 1000), storable(text, 5000))
    raise Garbled


def error_output(name: str, summary: str, text: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": summary, "traceback": [text]}


def read_observation(reply: Any, last_line: int) -> Observation:
    """Time-outs and endings are the grader's to establish, so the reply has no say in them."""
    match reply:
        case {
            "defined": bool(defined),
            "value": value,
            "raised": raised,
            "args_after": args_after,
            "reuses_input": bool(reuses_input),
            "leak": str(leak),
            "charts": charts,
            "printed": str(printed),
        }:
            return Observation(
                defined=defined,
                value=plain(value),
                raised=None if raised is None else _raised(raised, last_line),
                args_after=plain(args_after),
                reuses_input=reuses_input,
                charts=_shaped(charts, [CHART]) if isinstance(charts, list) else [],
                leak=leak if leak in LEAKS else "",
                printed=storable(printed, KEPT_CHARACTERS),
            )
    raise Garbled


def _raised(raised: Any, last_line: int) -> Raised:
    # The kind and the line number go into messages that the student reads.
    match raised:
        case {
            "builtin_kinds": tuple(kinds),
            "text": str(text),
            "line_number": int() | None as number,
            "line": str(line),
        } if 0 < len(kinds) < len(ERROR_KINDS) and _are_texts(kinds):
            if not all(kind in ERROR_KINDS for kind in kinds):
                raise Garbled
            if "MemoryError" in kinds:
                raise Stopped(Cause.MEMORY)
            number = int(number) if number and 0 < number <= last_line else None
            return Raised(kinds, storable(text, 500), number, storable(line, 200))
    raise Garbled


def _shaped(value: Any, shape: Any) -> Any:
    """`value`, if it has the types that `shape` gives."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return {key: _shaped(value.get(key), inner) for key, inner in shape.items()}
    if isinstance(shape, list) and isinstance(value, list):
        return [_shaped(item, shape[0]) for item in value]
    if type(value) is shape:
        return value
    raise Garbled


def _are_texts(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def storable(text: str, longest: int) -> str:
    """A lone surrogate cannot be written to a file or a database."""
    return text[:longest].encode("utf-8", "replace").decode("utf-8")
