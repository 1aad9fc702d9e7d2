"""End a run in which request after request fails in the same way."""

import threading
from dataclasses import replace

from evalharness.conversations import Input, transcript
from evalharness.errors import RATE_LIMITED, ProviderError, RequestError
from evalharness.models import Model, Reply

FAILURES_AT_THE_START = 5
RATE_LIMITS_IN_A_ROW = 20


class Streak:
    """Watches the requests that go through its `model`."""

    def __init__(self, model: Model, has_answered: bool, resumable: bool) -> None:
        self.model = replace(model, send=self._send)
        self._watched = model
        self._has_answered = has_answered
        self._resumable = resumable
        self._lock = threading.Lock()
        self._last: RequestError | None = None
        self._inputs: set[str] = set()  # The trials of one case say nothing about the others.

    def warnings(self) -> list[str]:
        """Advice for a run that was too short to be stopped."""
        if self._has_answered or self._last is None:
            return []
        return [f"No request to {self.model.name} succeeded. {self._last.advice}"]

    def _send(self, asked: Input) -> Reply:
        try:
            reply = self._watched.send(asked)
        except RequestError as error:
            if error.kind and self._is_too_many(error, transcript(asked)):
                raise ProviderError(
                    f"The requests to {self.model.name} for {len(self._inputs)} cases in a row "
                    f"failed in the same way. {error.advice}\nThe last one: {error}"
                ) from error
            raise
        with self._lock:
            self._has_answered, self._last = True, None
        return reply

    def _is_too_many(self, error: RequestError, text: str) -> bool:
        with self._lock:
            if self._last is None or self._last.kind != error.kind:
                self._inputs = set()
            self._last = error
            self._inputs.add(text)
            if not self._has_answered:
                return len(self._inputs) >= FAILURES_AT_THE_START
            # The set-up works, so only a spent quota is worth stopping for, if nothing gets lost.
            spent = error.kind == RATE_LIMITED and len(self._inputs) >= RATE_LIMITS_IN_A_ROW
            return spent and self._resumable
