"""The handbook, the questions, and what real retrievers and models made of them."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from evalcourse.course import data_path

Question = dict[str, Any]
RECORDINGS = data_path("systems/recordings")
# Each system's retriever and answerer, by the names of their recordings.
SYSTEMS = {"A": ("bm25", "answers-large"), "B": ("minilm", "answers-small")}
STUDIED = 60  # the first so many questions were asked with every k, and the rest with USUAL_K
LARGEST_K = 3
USUAL_K = 2


def load_handbook() -> dict[str, str]:
    """The text of each passage, by id."""
    return dict(_read("handbook.json")["passages"])


def load_questions() -> list[Question]:
    """Each has `id`, `question`, the ids of the `passages` that answer it, and a `reference`."""
    return [q | {"passages": [*q["passages"]]} for q in _read("questions.json")["questions"]]


def ranking(system: str, question: Question) -> list[str]:
    """The ids of the ten passages that the system's retriever puts first."""
    return recorded(SYSTEMS[system][0], question["question"]).split()


def answerer_input(question: Question, passages: Sequence[str]) -> str:
    handbook = load_handbook()
    lines = [f"Passage: {handbook[passage]}" for passage in passages]
    return "\n".join([*lines, f"Question: {question['question']}"])


def answer(system: str, question: Question, passages: Sequence[str]) -> str:
    """What the system's answerer replied when it was given these passages."""
    return recorded(SYSTEMS[system][1], answerer_input(question, passages))


def usual_answer(system: str, question: Question) -> str:
    return answer(system, question, ranking(system, question)[:USUAL_K])


def label(question: Question, reply: str) -> str:
    """`right`, `wrong` or `abstained`: model-labelled, by the rules at the top of labels.json."""
    for entry in _read("labels.json")["labels"]:
        if (entry["question"], entry["reply"]) == (question["id"], reply):
            return str(entry["label"])
    raise LookupError(f"This reply to {question['id']} has no label:\n{reply}")


def recorded(name: str, text: str) -> str:
    # Keyed by content, so that an edited text never gets the old text's reply.
    key = hashlib.sha256(text.encode()).hexdigest()[:16]
    if not (entry := _read(f"recordings/{name}.json")["replies"].get(key)):
        raise LookupError(f"{name!r} was never asked this, so it has no reply:\n{text}")
    return str(entry["reply"])


@cache
def _read(name: str) -> Any:
    return json.loads(data_path(f"systems/{name}").read_bytes())
