"""A case's input, which is one text or a conversation."""

from collections.abc import Mapping, Sequence
from typing import Any

Message = dict[str, str]  # its role and its content
Input = str | list[Message]

_ROLES = ("system", "user", "assistant")


def messages_of(asked: Input) -> list[Message]:
    return [{"role": "user", "content": asked}] if isinstance(asked, str) else asked


def transcript(asked: Input) -> str:
    """Return the input as a reader or a judge gets to see it."""
    if isinstance(asked, str):
        return asked
    return "\n\n".join(f"{message['role']}: {message['content']}" for message in asked)


def conversation_problem(messages: Sequence[Any]) -> str | None:
    for number, message in enumerate(messages, 1):
        if not isinstance(message, Mapping) or message.keys() != {"role", "content"}:
            return f"message {number} must be an object with just the keys role and content"
        if message["role"] not in _ROLES:
            return f"the role of message {number} must be one of {', '.join(_ROLES)}"
        if not isinstance(message["content"], str) or not message["content"].strip():
            return f"the content of message {number} must be text that is not blank"
    # Some servers would continue the assistant's message, and others would start a new one.
    if not messages or messages[-1]["role"] == "assistant":
        return "must end with a user or system message for the model to answer"
    return None
