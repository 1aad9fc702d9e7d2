"""Chat through Ollama's own API: unlike its `/v1`, that can be told not to cut a prompt.

OpenAI's SDK makes the request, so that all providers fail in the same way. Slow to import.
"""

from collections.abc import Callable
from contextlib import closing
from typing import Any

import openai

from evalharness.conversations import Input, messages_of
from evalharness.models import Reply
from evalharness.providers.endpoint import Endpoint
from evalharness.providers.replies import finish_of, part, text_of, tools_called
from evalharness.text import token_count

_OPTIONS = {
    "temperature": "temperature",
    "top_p": "top_p",
    "seed": "seed",
    "max_tokens": "num_predict",
}


def sender(endpoint: Endpoint) -> Callable[[Input], Reply]:
    access = endpoint.client_options(openai)
    client = openai.OpenAI(**access | {"base_url": access["base_url"].removesuffix("/v1")})
    # These are the defaults of `/v1`, so a run samples alike through `ollama` and `openai`.
    settings = {"temperature": 1, "top_p": 1} | endpoint.settings
    effort = settings["reasoning_effort"]
    options = {
        "model": endpoint.model,
        "options": {name: settings[key] for key, name in _OPTIONS.items() if key in settings},
        "think": False if effort == "none" else effort,
        "stream": False,
        "truncate": False,
        "shift": False,  # Otherwise a long reply pushes the prompt out of the context.
    }
    if "json_schema" in settings:
        options["format"] = settings["json_schema"]
    system = endpoint.system_prompt
    opening = [{"role": "system", "content": system}] if system else []

    def post(body: dict[str, Any]) -> Any:
        # As a stream, the response is left unread, so that a try can be timed and hung up on.
        stream = client.post(
            "/api/chat", cast_to=object, body=body, stream=True, stream_cls=openai.Stream[object]
        )
        return closing(stream.response)

    def send(asked: Input) -> Reply:
        messages = [*opening, *messages_of(asked)]
        answer = endpoint.exchange(lambda: post({"messages": messages, **options}))
        if not isinstance(answer.get("message"), dict):
            raise endpoint.unreadable_reply()
        endpoint.has_answered = True
        return _reply(answer)

    return send


def _reply(answer: dict[str, Any]) -> Reply:
    text, tools = text_of(part(answer, "message", "content")), tools_called(answer["message"])
    # Ollama gives up on a model that repeats itself, with no reason but `done` left false.
    reason = "unfinished" if answer.get("done") is False else answer.get("done_reason")
    return Reply(
        text,
        finish_of(reason, text, tools),
        token_count(answer.get("prompt_eval_count")),
        token_count(answer.get("eval_count")),
        tools,
    )
