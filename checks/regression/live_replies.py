"""Asking a live model, without a silent wait and without scoring a failure of its server."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import wait
from time import sleep

from evalharness.errors import RATE_LIMITED, HarnessError, RequestError, RequestTimeout
from evalharness.models import Model
from evalharness.threads import in_background

PAUSES = (1, 2, 4)  # seconds before each further try
FIRST_PATIENCE, PATIENCE = 120, 60  # seconds for a reply; the first may have to load the model

# By model and settings, then by text: a reply is paid for once, and is shown as it was scored.
_kept: defaultdict[str, dict[str, str]] = defaultdict(dict)


class LiveRunStopped(KeyboardInterrupt):
    """An interrupt, because `run_eval` would count an `Exception` against the model."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


class LiveReplies:
    """A predictor that asks `model` each text once."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._replies = _kept[repr(model)]
        self._patience = FIRST_PATIENCE

    def __call__(self, text: str) -> str:
        try:
            return self.fetch(text, say=lambda news: None)
        except (HarnessError, RequestError) as error:
            message = f"The live model stopped, so this run gets no score. The cause: {error}"
            raise LiveRunStopped(message) from None

    def fetch(self, text: str, say: Callable[[str], None]) -> str:
        """The reply to `text`. Whenever it takes a while, `say` is told why."""
        pauses = iter(PAUSES)
        while text not in self._replies:
            try:
                self._replies[text] = self._ask(text, say)
            except RequestTimeout:
                raise
            except RequestError as error:
                cause = "The server limits how much you may ask. " * (error.kind == RATE_LIMITED)
                if (seconds := next(pauses, None)) is None:
                    raise RequestError(f"{cause}{error}") from None
                say(f"Trying again in {seconds} s. {cause}{error}")
                sleep(seconds)
        return self._replies[text]

    def _ask(self, text: str, say: Callable[[str], None]) -> str:
        reply = in_background(lambda: self.model.reply(text))
        for seconds in range(1, self._patience + 1):
            if wait([reply], 1).done:
                answer = reply.result()
                self._patience = PATIENCE
                # A refusal is the model's own doing. Any other silence may be the server's.
                if answer.text or answer.finish == "refused":
                    return answer.text
                cause = " The model used up its tokens first." * (answer.finish == "truncated")
                raise RequestError(f"The reply is empty.{cause}")
            say(f"Waiting for the next one: {seconds} s of at most {self._patience}.")
        raise RequestTimeout(f"No reply within {self._patience} s.")
