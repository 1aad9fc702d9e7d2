"""The exercises: a package per assignment, and in it a module that defines `EXERCISE` for each."""

import importlib
import pkgutil
from functools import cache

from evalcourse.checks.model import Exercise


@cache
def all_exercises() -> dict[str, Exercise]:
    """By function name, in lesson order."""
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(__path__, f"{__name__}.")
    ]
    exercises = [module.EXERCISE for module in modules if hasattr(module, "EXERCISE")]
    exercises.sort(key=lambda exercise: (exercise.assignment, exercise.notebook))
    return {exercise.name: exercise for exercise in exercises}


def find_exercise(name: str) -> Exercise:
    if name not in all_exercises():
        known = ", ".join(all_exercises())
        raise LookupError(f"There is no exercise called {name!r}. The exercises are: {known}.")
    return all_exercises()[name]
