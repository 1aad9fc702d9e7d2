"""The data of the `regression` assignment, and replays of what real models said about it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalcourse.course import data_path

FORMAT = 1
_FOLDER = data_path("regression")
RECORDINGS = _FOLDER / "recordings"


class NotRecordedError(LookupError):
    """The model was never asked this text, so there is no reply to replay."""


@dataclass(frozen=True)
class Provenance:
    """How a recording was made. `prompt` is the system prompt; an embedding model has none."""

    model: str
    revision: str
    runtime: str
    prompt: str | None
    settings: dict[str, Any]
    date: str
    command: str


def load_cases() -> list[dict[str, str]]:
    """The tickets of all three splits, each with the six keys of lesson 1."""
    return list(_read("tickets.json")["cases"])


def load_glosses() -> dict[str, str]:
    """The English gloss of every ticket, by case id."""
    return dict(_read("glosses.json")["glosses"])


def load_judge_items() -> list[dict[str, str]]:
    """Answers to judge: `id, kind, question, criteria, answer, reference` (PASS or FAIL)."""
    return list(_read("judge_items.json")["items"])


def judge_input(item: dict[str, str]) -> str:
    """The message that a judge gets for one item. It holds neither the kind nor the reference."""
    return (
        f"Question: {item['question']}\nCriteria: {item['criteria']}\nAnswer: {item['answer']}\n\n"
        "Does the answer meet the criteria? Reply PASS or FAIL."
    )


def recording_names() -> list[str]:
    """The names that `provenance` and `replay` accept."""
    return sorted(path.stem for path in RECORDINGS.glob("[!.]*.json"))


def provenance(name: str) -> Provenance:
    """The model, prompt and settings behind a recording."""
    return Provenance(**_read_recording(name)["provenance"])


def replay(name: str) -> Callable[[str], str]:
    """A `predictor(text)` that returns the recorded reply, or raises `NotRecordedError`."""
    replies: dict[str, dict[str, str]] = _read_recording(name)["replies"]

    def predictor(text: str) -> str:
        if not isinstance(text, str):
            raise TypeError(f"A predictor takes the text alone, not a {type(text).__name__}.")
        entry = replies.get(text_key(text))
        if entry is None:
            raise NotRecordedError(
                f"The recording {name!r} has no reply to {text!r}. It knows only the texts that "
                "the model was asked, letter for letter; a new or edited text needs a live model."
            )
        return entry["reply"]

    return predictor


def judge_replies(name: str) -> dict[str, str]:
    """A recorded judge's raw reply to every judge item, by item id."""
    judge = replay(name)
    return {item["id"]: judge(judge_input(item)) for item in load_judge_items()}


def text_key(text: str) -> str:
    # Keyed by content, not by id, so that an edited text never gets the old text's reply.
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _read_recording(name: str) -> dict[str, Any]:
    names = recording_names()
    if name not in names:
        raise ValueError(f"There is no recording {name!r}. Choose from: {', '.join(names)}.")
    return _read(f"recordings/{name}.json")


def _read(relative: str) -> dict[str, Any]:
    path = _FOLDER / relative
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not valid UTF-8 JSON: {error}") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f"{path} is not in format {FORMAT}, the one that this version reads.")
    return content
