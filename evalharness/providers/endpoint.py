"""A model on a server, and which of that server's failures should end a run."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from evalharness.errors import RATE_LIMITED, ProviderError, RequestError, RequestTimeout
from evalharness.providers.replies import part
from evalharness.providers.retrying import LONGEST_PAUSE, asked_pause, fetch
from evalharness.redaction import redactor, split_secrets
from evalharness.text import shorten

# Compatible servers report these under various status codes.
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(is.)?(not.valid|invalid)", re.I)
_NO_MODEL = re.compile(
    r"model.not.found|(invalid|unknown).model|not a valid model|model \S+ does not exist", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low", re.I)
_USAGE_LIMIT = re.compile(r"reached your (specified )?(workspace )?API usage limit", re.I)
_BAD_SETTING = re.compile(
    r"unsupported|not support|cannot both|deprecated|input should be|invalid think", re.I
)
_WORDS_FOR_SETTINGS = {
    "temperature": "temperature",
    "top_p": "top_p",
    "max_tokens": "max_(completion_)?tokens",
    "seed": "seed",
    "reasoning_effort": "effort|think",
    "json_schema": "json_schema|response_format|output.(config.)?format",
}
_ABOUT_THE_INPUT = re.compile(
    r"moderation|flagged|guardrail|content.(filter|policy|management)"
    r"|context.(length|window|size)|too.long",
    re.I,
)


@dataclass
class Endpoint:
    provider: str
    model: str
    url: str = field(repr=False)
    key: str = field(repr=False)
    system_prompt: str | None
    settings: dict[str, Any]
    timeout: float
    max_retries: int
    has_answered: bool = False

    def client_options(self, sdk: ModuleType) -> dict[str, Any]:
        parts = urlsplit(self.url)
        return {
            "base_url": parts._replace(query="").geturl(),
            "default_query": dict(parse_qsl(parts.query)),
            "api_key": self.key,
            # Connecting gives up first, which tells an absent server from a slow model.
            "timeout": sdk.Timeout(self.timeout, connect=self.timeout * 0.8),
            "max_retries": 0,
        }

    def exchange(self, request: Callable[[], Any]) -> dict[str, Any]:
        """Make a request through either SDK, and return the JSON object that answers it."""
        try:
            data = fetch(request, self.timeout, self.max_retries)
        except (ValueError, TypeError):  # The request never left, so the server is not to blame.
            raise
        except Exception as error:
            raise self._failure(error) from error
        try:
            body = json.loads(data.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise self.unreadable_reply()
        self.check_for_error(body)
        return body

    def check_for_error(self, holder: Any) -> None:
        """Gateways report a failure inside an HTTP 200, with the real status as its code."""
        if error := part(holder, "error"):
            code = part(error, "code")
            raise self._rejection(code if isinstance(code, int) else 200, error)

    def unreadable_reply(self) -> Exception:
        message = f"The server at {self._place} did not answer in the {self.provider} format."
        if self.has_answered:
            return RequestError(message)
        return ProviderError(f"{message} Check the base URL.")

    @property
    def _place(self) -> str:
        return split_secrets(self.url)[0]

    @property
    def _access(self) -> str:
        return "the base URL" if self.provider == "ollama" else f"{self.provider}_API_KEY".upper()

    def _failure(self, error: Any) -> Exception:
        if status := getattr(error, "status_code", None):
            asked = asked_pause(error.response.headers) or 0
            note = f" It asks for a pause of {asked:,.0f} s." if asked > LONGEST_PAUSE else ""
            return self._rejection(status, error.body or str(error), note)
        cause = error.__cause__ or error
        names = {type(error).__name__, type(cause).__name__}
        if names & {"ConnectError", "ConnectTimeout"}:
            start = (
                "Start it with `ollama serve`" if self.provider == "ollama" else "See that it is up"
            )
            return ProviderError(
                f"Cannot reach the server at {self._place} ({cause}). {start}, and check the "
                "base URL."
            )
        if any("Timeout" in name for name in names):
            advice = "Raise --timeout, or lower --max-tokens or --concurrency."
            return RequestTimeout(
                f"No reply within {self.timeout:g} s.", kind="slow", advice=advice
            )
        advice = "Check the base URL, and look in the server's log."
        return RequestError(f"The connection was lost: {cause}", kind="lost", advice=advice)

    def _rejection(self, status: int, body: Any, note: str = "") -> Exception:
        # Redact before shortening, or half a key could remain.
        redact = redactor(split_secrets(self.url)[1])
        text = redact(str(body))
        said = f"HTTP {status}: {shorten(text, 300)}{note}"
        if status not in (401, 402, 404, 429) and _ABOUT_THE_INPUT.search(text):
            if self.provider == "ollama" and "context" in text:
                remedy = "Shorten the input, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH."
                return RequestError(f"The prompt does not fit. {remedy} {said}")
            return RequestError(said)
        if advice := self._hopeless(status, text):
            return ProviderError(f"{advice}\nThe server said: {said}")
        if status == 429:
            advice = "Lower --concurrency, raise --max-retries, or wait for the quota to return."
            return RequestError(said, kind=RATE_LIMITED, advice=advice)
        if status == 403:
            advice = f"Check {self._access}, and that you may use the model {self.model!r}."
        elif status >= 500:
            advice = "The server is in trouble. Look in its log, or try again later."
        else:
            advice = "Check that this is a chat model, and that it takes your settings and schema."
        message = redact(str(part(body, "message") or part(body, "error", "message") or body))
        # Words with digits are request ids and times, which differ while the failure is the same.
        words = [word for word in message[:300].split() if not re.search(r"\d", word)]
        return RequestError(said, kind=f"{status} {' '.join(words)}", advice=advice)

    def _hopeless(self, status: int, text: str) -> str | None:
        # Once a request has worked, such words are more likely an echo of the case's input.
        untried = not self.has_answered
        if status == 401 or (untried and _BAD_KEY.search(text)):
            return f"The server at {self._place} refused access. Check {self._access}."
        if status == 404 or (untried and _NO_MODEL.search(text)):
            pull = f", or run `ollama pull {self.model}`" if self.provider == "ollama" else ""
            return (
                f"The server at {self._place} does not know the model {self.model!r}. "
                f"Check the name and the base URL{pull}."
            )
        if status == 402 or _NO_CREDIT.search(text):
            return "The account is out of credit. Add some, then run the same command again."
        if _USAGE_LIMIT.search(text):
            return (
                "The account has reached its usage limit. Raise that or wait, then run the same "
                "command again."
            )
        flags = [
            f"--{key.replace('_', '-')}"
            for key, words in _WORDS_FOR_SETTINGS.items()
            if key in self.settings and re.search(words, text, re.I)
        ]
        if untried and flags and _BAD_SETTING.search(text):
            remedy = "Leave one out" if len(flags) > 1 else "Change it or leave it out"
            return f"The model {self.model!r} refuses {' with '.join(flags)}. {remedy}."
        return None
