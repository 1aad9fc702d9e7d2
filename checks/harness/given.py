"""What the lessons hand to the learner: the tickets, a parser, a summary and two predictors."""

import json
import re
from typing import Any

from evalcourse.course import data_path
from evalcourse.errors import CourseError
from evalcourse.settings import read_toml
from evalharness.text import content_hash

from .contract_json import parse_contract_json as parse_contract_json
from .summary import summarize_eval as summarize_eval

DESK = read_toml(data_path("harness/desk.toml"))
LABELS: tuple[str, ...] = tuple(DESK["labels"])
NEGATIONS: tuple[str, ...] = tuple(DESK["negations"])


def _read(name: str) -> Any:
    return json.loads(data_path(f"harness/{name}").read_bytes())


def load_cases() -> list[dict[str, str]]:
    """A fresh copy of the tickets."""
    return list(_read("tickets.json"))


def tiny_cases() -> list[dict[str, str]]:
    """The smallest valid dataset: one ticket from each split."""
    return [case for case in load_cases() if case["id"] in DESK["tiny"]]


def load_glosses() -> dict[str, str]:
    """The English gloss of each ticket, by id."""
    return dict(_read("glosses.json"))


def _whole(phrase: str) -> re.Pattern[str]:
    """Match whole words in any letter case. A sign such as `?` matches anywhere."""
    words = r"\s+".join(map(re.escape, phrase.split()))
    start, end = (r"\b" if edge.isalnum() else "" for edge in (phrase[0], phrase[-1]))
    return re.compile(start + words + end, re.IGNORECASE)


def keyword_predictor(text: str) -> str:
    """A test double that routes a ticket by the first keyword rule that matches."""
    for label, keywords in DESK["labels"].items():
        if any(_whole(keyword).search(text) for keyword in keywords):
            return json.dumps({"label": label})
    return json.dumps({"label": LABELS[-1]})


def negation_predictor(text: str) -> str:
    """A test double that drops a few negated phrases and then applies the keyword rule."""
    for phrase in NEGATIONS:
        text = _whole(phrase).sub(" ", text)
    return keyword_predictor(text)


def require_shipped_desk(assignment: str) -> None:
    if not content_hash([[*DESK["labels"].items()], NEGATIONS]).startswith("620c0829"):
        raise CourseError(
            f"{assignment} has Dutch tickets and recordings, which fit only the shipped labels, "
            "keywords and negations. Delete the folders of that name in source/, notebooks/, "
            "checks/, hidden/ and data/, or restore data/harness/desk.toml."
        )
