"""Makes stand-ins for earlier steps. They replay recorded calls, so they hold no answer."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from evalcourse.checks.arrays import TooLarge, is_a, take_apart
from evalcourse.checks.codec import Codec
from evalcourse.checks.discovery import find_step
from evalcourse.checks.observe import StandInLimit as StandInLimit
from evalcourse.checks.plain import as_arguments, plain
from evalcourse.course import current_course
from evalcourse.display.notices import notice


@contextmanager
def explaining_stand_ins() -> Iterator[None]:
    """Where a stand-in cannot help, the block ends with a notice and not with a traceback."""
    try:
        yield
    except StandInLimit as limit:
        notice(f"This cell needs your own function: {limit}", "!")


def fingerprint(value: object) -> str:
    """Digest data, whatever the order of its keys. All callables look alike."""

    def canonical(item: Any) -> str:
        if isinstance(item, dict):
            pairs = sorted(f"{canonical(key)}:{canonical(item[key])}" for key in item)
            return "{" + ",".join(pairs) + "}"
        if isinstance(item, list | tuple):
            return f"{type(item).__name__}[{','.join(map(canonical, item))}]"
        if isinstance(item, set):
            return "{" + ", ".join(sorted(map(canonical, item))) + "}" if item else "set()"
        if is_a(item, "numpy", "generic"):
            item = plain(item)
        if type(item) is not str and (parts := take_apart(item)):
            return f"parts{canonical(parts)}"
        return "callable" if callable(item) else ascii(item)

    try:
        return hashlib.sha256(canonical(as_arguments(value)).encode()).hexdigest()[:16]
    except TooLarge:
        return ""  # nothing this large is ever recorded


def replies_to(questions: Sequence[str], args: Sequence[Any]) -> list[Any]:
    """Return what the predictor among `args` answers, which decides the recording to use."""
    predictor = next(filter(callable, args), None)
    replies = []
    for question in questions if predictor else ():
        try:
            replies.append([predictor(question)])  # type: ignore[misc]
        except Exception:
            replies.append([])
    return replies


def recording_path(assignment: str, name: str) -> Path:
    """It lies with the assignment that makes the calls, which may be an exam that is to come."""
    return current_course().part("checks", assignment) / "stand_ins" / f"{name}.json"


@cache
def _recording(path: Path) -> dict[str, Any]:
    return dict(Codec().decode(path.read_bytes()))


def _recorded_outcome(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    paths = (recording_path(assignment, name) for assignment in current_course().assignments)
    for recording in map(_recording, filter(Path.is_file, paths)):
        given = (*args, *(kwargs.get(key) for key in recording["parameters"][len(args) :]))
        known = recording["calls"].get(fingerprint(given), {"asks": [], "outcomes": {}})
        if outcome := known["outcomes"].get(fingerprint(replies_to(known["asks"], given))):
            return outcome
    return None


def stand_in(name: str) -> Callable[..., Any]:
    def replay(*args: Any, **kwargs: Any) -> Any:
        outcome = _recorded_outcome(name, args, kwargs)
        if outcome is None:
            raise StandInLimit(
                f"the stand-in for {name} does not know these arguments. First check what you "
                f"pass to it, and in what order. For input of your own, finish {name} in "
                f"{find_step(name).notebook}, save, and run this lesson's first cell again."
            )
        if "refused" in outcome:
            raise ValueError(f"the stand-in for {name} refuses this input")
        return deepcopy(outcome["returned"])

    replay.__name__ = name
    return replay
