"""Templates for the message that a model gets."""

import re

from evalharness.conversations import Input
from evalharness.errors import HarnessError
from evalharness.text import some_of

_INPUT = re.compile(r"\{\{\s*input\s*\}\}")
_PLACEHOLDER = re.compile(r"\{\{\s*[^\W\d][\w.]*\s*\}\}")


def check_template(template: str) -> None:
    if others := _PLACEHOLDER.findall(_INPUT.sub("", template)):
        raise HarnessError(
            f"The prompt holds {some_of(others)}, but only {{{{input}}}} is filled in."
        )
    if not _INPUT.search(template):
        raise HarnessError(
            "The prompt holds no {{input}}, so every case would get the same message. Write "
            "{{input}} where the input belongs, or give the file as --system-prompt."
        )


def fill(template: str | None, asked: Input) -> Input:
    """Put the input into the template; of a conversation, only the last message."""
    if template is None:
        return asked
    around = _INPUT.split(template)
    if isinstance(asked, str):
        return asked.join(around)
    *earlier, last = asked
    return [*earlier, last | {"content": last["content"].join(around)}]
