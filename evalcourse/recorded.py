"""Offers the follow-up's tickets and recorded replies. The code is the course's, in `checks/`."""

from importlib import import_module
from typing import Any

HOME = "evalcourse.exercises.regression.recorded"
__all__ = [  # noqa: F822
    "NotRecordedError",
    "Provenance",
    "judge_input",
    "judge_replies",
    "load_cases",
    "load_glosses",
    "load_judge_items",
    "provenance",
    "recording_names",
    "replay",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(HOME), name)


def __dir__() -> list[str]:
    return __all__
