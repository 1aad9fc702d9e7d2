"""Records what the reference returns on the course's own examples, for the stand-ins."""

import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.masters.reference import Reference
from autograder.sandbox.grader.splitting import without_hidden_tests
from evalcourse.checks.codec import Codec
from evalcourse.checks.discovery import all_lessons, all_steps
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.overrides import swapped
from evalcourse.checks.plain import as_arguments
from evalcourse.checks.runner import run_check
from evalcourse.checks.subject import Subject
from evalcourse.course import read_master
from evalcourse.errors import CourseError
from evalcourse.notebook.running import run_needed
from evalcourse.steps.stand_ins import fingerprint, recording_path, replies_to


class _Recorder(Reference):
    """Notes every call of the reference's steps, also those that they make of each other."""

    recordings: dict[str, dict[str, Any]]

    def function(self, name: str) -> Callable[..., Any]:
        def step(*args: Any, **kwargs: Any) -> Any:
            function = self.namespace(name)[name]
            bound = inspect.signature(function).bind(*args, **kwargs)
            self.recordings[name]["parameters"] = list(bound.arguments)
            return self._record(name, function, bound.args)

        return step

    def _record(self, name: str, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        asks: list[str] = []

        def listening(predictor: Callable[[str], Any]) -> Callable[[str], Any]:
            def listen(text: str) -> Any:
                asks.append(text)
                return predictor(text)

            return listen

        def keep(outcome: dict[str, Any]) -> None:
            if not key:
                raise CourseError(f"The arguments of a call of {name} are too large to record.")
            asked = Codec().tagged(asks)
            known = self.recordings[name]["calls"].setdefault(key, {"asks": asked, "outcomes": {}})
            known["outcomes"][fingerprint(replies_to(asks, args))] = outcome

        key = fingerprint(args)
        try:
            value = function(*(listening(arg) if callable(arg) else arg for arg in args))
        except ValueError:
            keep({"refused": True})
            raise
        keep({"returned": Codec().tagged(as_arguments(value))})
        return value


def record_stand_ins(reference: Reference) -> dict[Path, bytes]:
    """Return each assignment's recording of each earlier step that it calls, by its path."""
    assignments = {each.assignment for each in all_steps().values() if each.needs}
    return {
        recording_path(assignment, name): _as_lines(recording)
        for assignment in sorted(assignments)
        for name, recording in _recordings(reference, assignment).items()
        if recording["calls"]
    }


def _recordings(reference: Reference, assignment: str) -> dict[str, dict[str, Any]]:
    known = {name: each for name, each in all_steps().items() if name in reference.solutions}
    own = [each for each in known.values() if each.assignment == assignment]
    needed = sorted({need for each in own for need in each.needs})
    recorder = _Recorder(reference.root)
    recorder.recordings = {name: {"parameters": [], "calls": {}} for name in known}
    steps = {name: recorder.function(name) for name in known}
    for lesson in (e for e in all_lessons() if e.assignment == assignment and e.earlier_steps):
        path = reference.root / "source" / assignment / f"{lesson.notebook}.ipynb"
        with swapped({name: steps[name] for name in lesson.earlier_steps if name in steps}, {}):
            cells = without_hidden_tests(read_master(path))["cells"]
            run_needed(cells, path.parent, path, with_tests=True)
    for exercise in own:
        for rule in exercise.rules if exercise.needs else ():
            run_check(rule, Subject(exercise.name, LocalLearner(recorder.namespace(exercise.name))))
        exercise.lesson_calls(steps)
    for step in (known[name] for name in needed):
        # Its own assignment, which students then have too, may hold these calls already.
        users = {each.assignment for each in known.values() if step.name in each.needs}
        is_elsewhere = step.assignment in users - {assignment}
        for args in () if is_elsewhere else step.shipped_calls(steps):
            with suppress(ValueError):
                steps[step.name](*args)
    return {name: recorder.recordings[name] for name in needed}


def _as_lines(recording: dict[str, Any]) -> bytes:
    """Write JSON with a call per line, so that a change shows as a small diff."""
    calls = ",\n".join(
        f'"{key}":{json.dumps(call, separators=(",", ":"))}'
        for key, call in sorted(recording["calls"].items())
    )
    return (
        f'{{"parameters":{json.dumps(recording["parameters"])},"calls":{{\n{calls}\n}}}}\n'.encode()
    )
