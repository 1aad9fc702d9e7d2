"""Brings the learner's functions from earlier lessons into a later one."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from evalcourse.checks import overrides
from evalcourse.checks.discovery import find_step
from evalcourse.display.notices import notice
from evalcourse.notebook.single.kernel import shared_kernel
from evalcourse.steps.saved import SavedWork
from evalcourse.steps.single import RunningWork


def earlier_step(name: str) -> Callable[..., Any]:
    """Return your own `name` from its lesson, or a stand-in while that is missing or broken."""
    function = overrides.in_force.get(name) or _load(name)

    def step(*args: Any, **kwargs: Any) -> Any:
        return overrides.in_force.get(name, function)(*args, **kwargs)

    step.__name__, step.__doc__ = name, function.__doc__
    return step


def _load(name: str) -> Callable[..., Any]:
    folder, exercise = Path.cwd(), find_step(name)
    kernel, place = shared_kernel(), exercise.notebook
    if kernel and exercise.assignment == kernel.assignment:
        work: SavedWork = RunningWork(folder, kernel)
        place = kernel.place_of(exercise.notebook)
    else:
        paths = [*folder.glob("*.ipynb"), *folder.parent.glob(f"{exercise.assignment}/*.ipynb")]
        state = ((p, p.stat().st_mtime_ns, p.stat().st_size) for p in paths if p.is_file())
        work = _saved_work(folder, frozenset(state))
    answer = work.answer(name)
    if answer.function:
        notice(f"Using your own `{name}` from {place}.", "✓")
    else:
        notice(
            f"Your `{name}` {answer.problem}. A stand-in that knows only the course's examples "
            "takes over, so you can go on. "
            f"To use your own: {work.remedy(exercise)}, and run this cell again.",
            "!",
        )
    return work.step(name)


@lru_cache(maxsize=1)
def _saved_work(folder: Path, state_of_files: frozenset[object]) -> SavedWork:
    kernel = shared_kernel()
    return RunningWork(folder, kernel) if kernel else SavedWork(folder)
