"""A note on somebody's work is data, and `notes.toml` has the words for each kind."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from evalharness.text import some_of

WORDING = Path(__file__).with_suffix(".toml")


@dataclass(frozen=True)
class Note:
    """Code decides by `kind` and `values`. `str(note)` is the sentence for people, as plain text.

    The gradebook stores notes, so the values must be what JSON can hold.
    """

    kind: str
    values: dict[str, Any] = field(default_factory=dict, hash=False)
    needs_review: bool = False  # whether an instructor has to look before the grade counts

    def __str__(self) -> str:
        return _template(self.kind).render(self.values)


def sentences(notes: Iterable[Note]) -> str:
    return " ".join(map(str, notes))


def said_once(notes: Mapping[str, Iterable[Note]]) -> list[tuple[tuple[str, ...], str]]:
    """Turn each student's notes into pairs of students and the sentences that they share."""
    holders: dict[str, list[str]] = defaultdict(list)
    for student, own in notes.items():
        for text in dict.fromkeys(map(str, own)):
            holders[text].append(student)
    texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for text, students in holders.items():
        texts[tuple(students)].append(text)
    return [(students, " ".join(shared)) for students, shared in texts.items()]


@cache
def _wordings() -> dict[str, str]:
    return tomllib.loads(WORDING.read_text(encoding="utf-8"))


@cache
def _template(kind: str) -> Template:
    environment = Environment(undefined=StrictUndefined)
    environment.filters["some_of"] = some_of
    return environment.from_string(_wordings()[kind])
