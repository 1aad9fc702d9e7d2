"""Messages through Anthropic's SDK. Slow to import."""

from collections.abc import Callable
from typing import Any

import anthropic

from evalharness.conversations import Input, messages_of
from evalharness.models import Reply
from evalharness.providers.endpoint import Endpoint
from evalharness.providers.replies import finish_of, part, text_of
from evalharness.text import token_count

_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def sender(endpoint: Endpoint) -> Callable[[Input], Reply]:
    client = anthropic.Anthropic(**endpoint.client_options(anthropic))
    create = client.messages.with_streaming_response.create
    settings = endpoint.settings
    options: dict[str, Any] = {
        "model": endpoint.model,
        "max_tokens": settings["max_tokens"],
        # The SDK has no arguments for these, though some models take them.
        "extra_body": {key: settings[key] for key in ("temperature", "top_p") if key in settings},
    }
    if "json_schema" in settings:
        shape = {"type": "json_schema", "schema": settings["json_schema"]}
        options["output_config"] = {"format": shape}
    if "reasoning_effort" in settings:
        options.setdefault("output_config", {})["effort"] = settings["reasoning_effort"]

    def send(asked: Input) -> Reply:
        turns = _turns(endpoint.system_prompt, asked)
        message = endpoint.exchange(lambda: create(**turns, **options))
        if message.get("type") != "message":
            raise endpoint.unreadable_reply()
        endpoint.has_answered = True
        return _reply(message)

    return send


def _turns(system_prompt: str | None, asked: Input) -> dict[str, Any]:
    """This API takes system text only before the messages, and needs at least one of those."""
    system, messages = [system_prompt] if system_prompt else [], list(messages_of(asked))
    while len(messages) > 1 and messages[0]["role"] == "system":
        system.append(messages.pop(0)["content"])
    messages = [m | {"role": "user"} if m["role"] == "system" else m for m in messages]
    return {"messages": messages, **({"system": "\n\n".join(system)} if system else {})}


def _reply(message: dict[str, Any]) -> Reply:
    content = message.get("content")
    text = text_of(content)
    blocks = content if isinstance(content, list) else []
    tools = tuple(str(part(block, "name")) for block in blocks if part(block, "type") == "tool_use")
    read = [token_count(part(message, "usage", key)) for key in _INPUT_COUNTS]
    return Reply(
        text,
        finish_of(message.get("stop_reason"), text, tools),
        None if read[0] is None else sum(count or 0 for count in read),
        token_count(part(message, "usage", "output_tokens")),
        tools,
    )
