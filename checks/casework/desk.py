"""The desk's example and dev tickets, and what three real models replied to the dev tickets."""

import json
from collections.abc import Callable
from typing import Any

from evalcourse.course import data_path


def _tickets() -> Any:
    return json.loads(data_path("casework/desk.json").read_bytes())["tickets"]


def load_cases() -> list[dict[str, str]]:
    """Return the tickets, each with the six keys of lesson 1."""
    return [{key: t[key] for key in t if key not in ("gloss", "replies")} for t in _tickets()]


def load_glosses() -> dict[str, str]:
    """Return the English gloss of every ticket, by id."""
    return {ticket["id"]: ticket["gloss"] for ticket in _tickets()}


def replay(name: str) -> Callable[[str], str]:
    """Return a predictor that gives this model's reply to the text of a dev ticket."""
    return {t["input"]: t["replies"][name] for t in _tickets() if "replies" in t}.__getitem__
