"""Finds a course's exercises: each module in `checks/<assignment>/` that defines `EXERCISE`."""

import importlib
import math
import traceback
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType

from evalcourse.checks import limits
from evalcourse.checks.lessons import Lesson, read_lessons
from evalcourse.checks.model import Exercise
from evalcourse.course import HOW_TO_GET_CHECKS, current_course
from evalcourse.errors import CourseError
from evalcourse.settings import WHOLE_COURSE

closed: set[Path] = set()  # folders and modules that a student's process must not load


def import_folder(package: str, folder: Path) -> list[ModuleType]:
    modules = []
    for path in sorted(folder.glob("[!._]*.py")):
        if closed & {folder.resolve(), path.resolve()}:
            continue
        try:
            modules.append(importlib.import_module(f"{package}.{folder.name}.{path.stem}"))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f" (line {frame.lineno})" for frame in frames if frame.filename == str(path)]
            raise CourseError(
                f"{path} cannot be loaded{''.join(lines[-1:])}. {type(error).__name__}: {error}"
            ) from error
    return modules


@cache
def all_exercises() -> dict[str, Exercise]:
    """Return the course's exercises by function name, in lesson order."""
    course = current_course()
    found: dict[str, Exercise] = {}
    homes: dict[str, str] = {}
    for assignment in course.assignments:
        for module in import_folder("evalcourse.exercises", course.part("checks", assignment)):
            exercise = getattr(module, "EXERCISE", None)
            if exercise and found.setdefault(exercise.name, exercise) is not exercise:
                raise CourseError(
                    f"{module.__file__} defines a second exercise called {exercise.name}. "
                    "Each needs a name of its own in the whole course."
                )
            if exercise:
                homes.setdefault(exercise.name, exercise.assignment or assignment)
    placed = [_placed(each, homes[name], found) for name, each in found.items()]
    return {each.name: each for each in sorted(placed, key=lambda e: (e.assignment, e.notebook))}


@cache
def all_lessons() -> list[Lesson]:
    # The confined process runs no check that needs them, and must never read a master.
    return [] if limits.enforced_from_outside else read_lessons(current_course())


def _placed(exercise: Exercise, assignment: str, exercises: dict[str, Exercise]) -> Exercise:
    exercise = replace(exercise, assignment=assignment)
    for lesson in () if exercise.notebook else all_lessons():
        if lesson.assignment == assignment and exercise.name in lesson.solutions:
            # The reference of a sealed exercise is a key, which no answer may call.
            above = [n for n in lesson.called_by(exercise.name) if n in exercises]
            above = [n for n in above if not exercises[n].sealed_rules]
            needs = dict.fromkeys([*exercise.needs, *loaded_by(lesson), *above])
            return replace(exercise, notebook=lesson.notebook, needs=tuple(needs))
    return exercise


def loaded_by(lesson: Lesson) -> list[str]:
    """Name the earlier steps that it loads, and before them those that their lessons load."""
    steps = list(lesson.earlier_steps)
    for step in steps:  # the list grows
        for earlier in (each for each in all_lessons() if step in each.solutions):
            steps += [name for name in earlier.earlier_steps if name not in steps]
    return steps[::-1]


@cache
def all_steps() -> dict[str, Exercise]:
    """Return the exercises, and one without rules for each function that plain tests grade."""
    plain = {
        name: Exercise(name, lesson.assignment, lesson.notebook, needs=(*loaded_by(lesson),))
        for lesson in reversed(all_lessons())
        for name in lesson.solutions
    }
    return plain | all_exercises()


def find_step(name: str) -> Exercise:
    return all_steps().get(name) or find_exercise(name)


def exercise_in(notebook: Path, name: str) -> Exercise | None:
    """Return the exercise of a solution cell, or None if plain asserts or a person grade it."""
    found = all_exercises().get(name)
    is_here = found and (found.assignment, found.notebook) == (notebook.parent.name, notebook.stem)
    return found if is_here else None


def find_exercise(name: str) -> Exercise:
    if name not in all_exercises():
        known = ", ".join(all_exercises())
        advice = f"The exercises are: {known}." if known else HOW_TO_GET_CHECKS
        raise LookupError(f"There is no exercise called {name!r}. {advice}")
    return all_exercises()[name]


@cache
def seconds_for(function: str) -> float:
    """Return the course's time limit for one call of this function."""
    if limits.enforced_from_outside:  # there the course's settings are out of reach
        return math.inf
    exercise = all_exercises().get(function)
    notebook = f"{exercise.assignment}/{exercise.notebook}" if exercise else WHOLE_COURSE
    return current_course().limits(notebook).seconds
