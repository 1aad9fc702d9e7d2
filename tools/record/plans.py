"""What each recording is made of: model, prompt, settings and the texts to ask."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checks.regression import recorded


@dataclass(frozen=True)
class Plan:
    """One recording. Without a prompt, the model is no chat model."""

    model: str
    revision: str
    prompt: str | None
    settings: dict[str, Any]
    texts: Callable[[], dict[str, str]]
    folder: Path = recorded.RECORDINGS


def ticket_texts() -> dict[str, str]:
    return {c["id"]: c["input"] for c in recorded.load_cases() if c["split"] != "examples"}


def judge_texts() -> dict[str, str]:
    return {item["id"]: recorded.judge_input(item) for item in recorded.load_judge_items()}


SMALL = ("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951")
LARGER = ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674")
EMBEDDER = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)

TICKET_PROMPT = """\
Classify the Dutch support ticket. The label is one of: storing (something is broken), \
vraag (a question), onduidelijk (unclear), factuur (invoice or payment). Reply with JSON only.

Examples:
Op mijn factuur van maart staat een verkeerd bedrag. -> {"label": "factuur"}
Sinds vanochtend is mijn modem kapot. -> {"label": "storing"}
Hoe wijzig ik mijn wachtwoord? -> {"label": "vraag"}
Het gaat over dat van vorige week. -> {"label": "onduidelijk"}"""

LABEL_SCHEMA = {
    "type": "object",
    "properties": {
        "label": {"type": "string", "enum": ["factuur", "storing", "vraag", "onduidelijk"]}
    },
    "required": ["label"],
    "additionalProperties": False,
}

SMALL_JUDGE_PROMPT = (
    "You check answers from a support desk. A wrong answer gets FAIL and a right answer gets PASS."
)

LARGE_JUDGE_PROMPT = """\
You grade answers from a support desk. If the answer meets the criteria, reply PASS. \
If it does not, reply FAIL. Reply with that one word and nothing else."""

CHAT = {"quantization": "q8_0", "temperature": 0, "seed": 0, "max_tokens": 24, "schema": None}

PLANS = {
    "chat-free": Plan(*SMALL, TICKET_PROMPT, CHAT, ticket_texts),
    "chat-schema": Plan(*SMALL, TICKET_PROMPT, CHAT | {"schema": LABEL_SCHEMA}, ticket_texts),
    "embedding": Plan(*EMBEDDER, None, {"similarity": "cosine", "neighbours": 1}, ticket_texts),
    "judge-small": Plan(*SMALL, SMALL_JUDGE_PROMPT, CHAT, judge_texts),
    "judge-large": Plan(
        *LARGER, LARGE_JUDGE_PROMPT, CHAT | {"quantization": "q4_K_M"}, judge_texts
    ),
}
