"""Read the JSON of a reply. Compatible servers stray from the format, so no type is trusted."""

from collections.abc import Sequence
from typing import Any

from evalharness.errors import RequestError
from evalharness.text import quoted

_FINISHES = {
    **dict.fromkeys(
        ("stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"),
        "complete",
    ),
    **dict.fromkeys(
        ("length", "max_tokens", "model_length", "model_context_window_exceeded"), "truncated"
    ),
    **dict.fromkeys(
        ("content_filter", "refusal", "safety", "recitation", "sensitive", "guardrail_intervened"),
        "refused",
    ),
    **dict.fromkeys(("tool_calls", "tool_use", "function_call"), "tool_call"),
    "": "unknown",
}


def finish_of(reason: Any, text: str, tools: Sequence[str]) -> str:
    """Say how a reply ended. Any reason that is not known to be harmless fails the request."""
    word = "" if reason is None else str(reason)
    if (finish := _FINISHES.get(word.lower())) is None:
        raise RequestError(
            f"The server ended its reply with the reason {quoted(word)}, which does not mark a "
            f"finished answer. The text so far: {quoted(text)}",
            kind=f"finish {word}",
            advice="Check the model's settings and the schema, or try another model.",
        )
    return "tool_call" if tools and finish in ("complete", "unknown") else finish


def part(value: Any, *keys: str) -> Any:
    """Follow keys through objects, and give `None` where there is no such thing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def tools_called(message: dict[str, Any]) -> tuple[str, ...]:
    calls = message.get("tool_calls")
    functions = [part(call, "function") for call in calls] if isinstance(calls, list) else []
    return tuple(str(part(f, "name")) for f in (*functions, message.get("function_call")) if f)


def text_of(content: Any) -> str:
    """Content is text, or a list of blocks of which some are text."""
    if isinstance(content, list):
        return "".join(text_of(part(b, "text")) for b in content if part(b, "type") == "text")
    if not isinstance(content, str | None):
        raise RequestError(f"The reply's content is not text: {quoted(repr(content))}")
    return content or ""
