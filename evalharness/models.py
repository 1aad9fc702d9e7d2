"""One boundary for everything that answers: a provider, a judge or a plain function."""

import copy
import functools
import importlib
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalharness.conversations import Input
from evalharness.errors import HarnessError, ProviderError, RequestError, RequestTimeout
from evalharness.redaction import redactor
from evalharness.text import content_hash
from evalharness.thinking import answer_in
from evalharness.threads import finishes, within

if TYPE_CHECKING:
    import asyncio

# It gets text, or the list of messages if the case holds a conversation.
ModelFunction = Callable[[Any], str | None | Awaitable[str | None]]


@dataclass(frozen=True)
class Reply:
    text: str
    finish: str = "complete"  # or "truncated", "refused", "tool_call" or "unknown"
    input_tokens: int | None = None
    output_tokens: int | None = None
    tools: tuple[str, ...] = ()  # the names of those that it calls


@dataclass(frozen=True)
class Model:
    """A function from input to answer that also knows what a report should say about it."""

    send: Callable[[Input], Reply] = field(repr=False)
    provider: str
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    prompt_hash: str | None = None
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def __call__(self, asked: Input) -> str:
        return self.reply(asked).text

    def reply(self, asked: Input) -> Reply:
        """Ask once. Raises `RequestError` or `ProviderError`, and nothing else but Ctrl-C."""
        try:
            reply = self.send(asked)
        except (ProviderError, RequestError) as error:
            redacted = type(error)(redactor(self.secrets)(str(error)))
            vars(redacted).update(vars(error))
            raise redacted from None
        except (Exception, SystemExit) as error:
            message = f"{type(error).__name__}: {error}"
            raise RequestError(redactor(self.secrets)(message)) from error
        return replace(reply, text=answer_in(reply.text))


def as_model(function: ModelFunction, timeout: float | None = None) -> Model:
    if isinstance(function, Model):
        return function
    if not callable(function):
        raise HarnessError(
            f"A model must be a function from text to text, not a {type(function).__name__}. "
            "Use connect() to get one for a provider."
        )

    def send(asked: Input) -> Reply:
        output = function(copy.deepcopy(asked))  # Chat code tends to append to its messages.
        if isinstance(output, Coroutine):
            output = _await(output)
        if not isinstance(output, str | None):
            raise RequestError(f"The function returned a {type(output).__name__}, not text.")
        return Reply(output or "")

    def send_in_time(asked: Input) -> Reply:
        return within(timeout, lambda: send(asked), RequestTimeout) if timeout else send(asked)

    return Model(send_in_time, "python", getattr(function, "__name__", type(function).__name__))


def import_model(target: str, timeout: float | None) -> Model:
    """Import `module:function`, looking in the current folder first, as `python -m` does."""
    module_name, _, function_name = target.rpartition(":")
    folder = Path.cwd()
    if module_name.endswith(".py"):
        folder, module_name = Path(module_name).resolve().parent, Path(module_name).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
        function: Any = functools.reduce(getattr, function_name.split("."), module)
    except (Exception, SystemExit) as error:
        raise HarnessError(f"Cannot load {target}: {type(error).__name__}: {error}") from error
    if isinstance(function, Model):
        return function
    model = as_model(function, timeout)
    # With this hash, a run is never resumed across an edit of the module.
    source = Path(getattr(module, "__file__", None) or "")
    code_hash = content_hash(source.read_bytes().hex()) if source.is_file() else None
    return replace(model, name=target, settings={"code_hash": code_hash})


_LOOP_LOCK = threading.Lock()


def _await(coroutine: Coroutine[Any, Any, str | None]) -> str | None:
    import asyncio

    with _LOOP_LOCK:
        loop = _background_loop()
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    finishes(future)  # unlike `result`, this hears Ctrl-C on Windows
    return future.result()


@functools.cache
def _background_loop() -> "asyncio.AbstractEventLoop":
    """One loop of our own: a notebook's loop is busy, and async clients stay bound to theirs."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
