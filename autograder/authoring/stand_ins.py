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
from evalcourse.checks.discovery import all_exercises, all_lessons, all_steps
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
    """Return the recording of each function that a later lesson needs, by its path."""
    exercises = [each for each in all_steps().values() if each.name in reference.solutions]
    needed = {need for exercise in exercises for need in exercise.needs}
    recorder = _Recorder(reference.root)
    recorder.recordings = {each.name: {"parameters": [], "calls": {}} for each in exercises}
    steps = {exercise.name: recorder.function(exercise.name) for exercise in exercises}
    for lesson in (each for each in all_lessons() if each.earlier_steps):
        path = reference.root / "source" / lesson.assignment / f"{lesson.notebook}.ipynb"
        with swapped({name: steps[name] for name in lesson.earlier_steps if name in steps}, {}):
            cells = without_hidden_tests(read_master(path))["cells"]
            run_needed(cells, path.parent, path, with_tests=True)
    for exercise in (each for each in all_exercises().values() if each.name in steps):
        subject = Subject(exercise.name, LocalLearner(recorder.namespace(exercise.name)))
        for rule in exercise.rules if exercise.needs else ():
            run_check(rule, subject)
        for args in exercise.shipped_calls(steps) if exercise.name in needed else ():
            with suppress(ValueError):
                steps[exercise.name](*args)
        exercise.lesson_calls(steps)
    return {recording_path(name): _as_lines(recorder.recordings[name]) for name in sorted(needed)}


def _as_lines(recording: dict[str, Any]) -> bytes:
    """Write JSON with a call per line, so that a change shows as a small diff."""
    calls = ",\n".join(
        f'"{key}":{json.dumps(call, separators=(",", ":"))}'
        for key, call in sorted(recording["calls"].items())
    )
    return (
        f'{{"parameters":{json.dumps(recording["parameters"])},"calls":{{\n{calls}\n}}}}\n'.encode()
    )
