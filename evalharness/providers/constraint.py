"""Tell a server that ignores the schema it was given from a model that answers badly."""

import json
from collections.abc import Callable
from typing import Any

from evalharness.conversations import Input
from evalharness.errors import RequestError
from evalharness.graders.schemas import first_violation
from evalharness.models import Reply
from evalharness.text import quoted
from evalharness.thinking import answer_in

_ADVICE = "Check that this server and model can enforce all of the schema."
_ADVICE_FOR_OLLAMA = (
    "Before 0.31.2, Ollama drops the schema when a thinking model's thinking is off. Upgrade it, "
    "or give --reasoning-effort low. Otherwise, simplify the schema."
)


def held_to(
    schema: dict[str, Any], send: Callable[[Input], Reply], provider: str
) -> Callable[[Input], Reply]:
    """Return `send`, raising `RequestError` for a whole reply that the schema does not allow."""
    advice = _ADVICE_FOR_OLLAMA if provider == "ollama" else _ADVICE

    def send_and_check(asked: Input) -> Reply:
        reply = send(asked)
        if reply.finish in ("complete", "unknown") and (fault := _fault(schema, reply.text)):
            raise RequestError(
                f"The server did not enforce the schema. {advice} The reply {fault}: "
                f"{quoted(reply.text, 1000)}",
                kind="schema",
                advice="That is no failure of the model.",
            )
        return reply

    return send_and_check


def _fault(schema: dict[str, Any], text: str) -> str | None:
    try:
        violation = first_violation(schema, json.loads(answer_in(text)))
    except json.JSONDecodeError:
        return "is not JSON"
    return violation and f"breaks it ({violation})"
