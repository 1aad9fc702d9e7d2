"""Chat completions through OpenAI's SDK. Slow to import."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import openai

from evalharness.conversations import Input, messages_of
from evalharness.errors import ProviderError, RequestError
from evalharness.models import Reply
from evalharness.providers.endpoint import Endpoint
from evalharness.providers.replies import finish_of, part, text_of, tools_called
from evalharness.text import token_count


def sender(endpoint: Endpoint) -> Callable[[Input], Reply]:
    client = openai.OpenAI(**endpoint.client_options(openai))
    create = client.chat.completions.with_streaming_response.create
    system = endpoint.system_prompt
    opening = [{"role": "system", "content": system}] if system else []
    options = {"model": endpoint.model, **endpoint.settings}
    if (schema := options.pop("json_schema", None)) is not None:
        shape = {"name": "answer", "schema": schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    # OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores the newer name.
    newer = {key.replace("max_tokens", "max_completion_tokens"): v for key, v in options.items()}
    if urlsplit(endpoint.url).hostname == "api.openai.com":
        options = newer

    def request(messages: Any) -> dict[str, Any]:
        nonlocal options
        sent = options
        try:
            return endpoint.exchange(lambda: create(messages=messages, **sent))
        except (ProviderError, RequestError) as error:
            refusal = error.__cause__ if isinstance(error.__cause__, openai.BadRequestError) else ""
            if "max_tokens" not in sent or "max_completion_tokens" not in str(refusal):
                raise
            options = newer
            return endpoint.exchange(lambda: create(messages=messages, **newer))

    def send(asked: Input) -> Reply:
        completion = request([*opening, *messages_of(asked)])
        choices = completion.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices else None
        endpoint.check_for_error(choice)
        if not isinstance(part(choice, "message"), dict):
            advice = "Check the base URL, and that this is a chat model."
            raise RequestError("The reply holds no message.", kind="empty", advice=advice)
        endpoint.has_answered = True
        return _reply(choice, completion.get("usage"))

    return send


def _reply(choice: Any, usage: Any) -> Reply:
    message = choice["message"]
    refusal = text_of(message.get("refusal"))
    text = text_of(message.get("content")) or refusal
    tools = tools_called(message)
    finish = finish_of(choice.get("finish_reason"), text, tools)
    return Reply(
        text,
        "refused" if refusal and finish != "truncated" else finish,
        token_count(part(usage, "prompt_tokens")),
        token_count(part(usage, "completion_tokens")),
        tools,
    )
