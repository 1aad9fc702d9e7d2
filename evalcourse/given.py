"""The five core lessons import these names. Their code is the course's, in `checks/`."""

from importlib import import_module
from typing import Any

HOME = "evalcourse.exercises.harness.given"
__all__ = [  # noqa: F822
    "LABELS",
    "keyword_predictor",
    "load_cases",
    "load_glosses",
    "negation_predictor",
    "parse_contract_json",
    "summarize_eval",
    "tiny_cases",
]


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(HOME), name)


def __dir__() -> list[str]:
    return __all__
