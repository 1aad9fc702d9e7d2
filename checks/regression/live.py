"""The one setting that puts a live model in the place of the recording."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from evalcourse.checks.mode import in_nbgrader
from evalcourse.display.changing_notice import ChangingNotice
from evalcourse.display.notices import notice
from evalharness import HarnessError, RequestError, connect

from . import recorded
from .live_replies import LiveReplies

RECORDED = "recorded"
_RECORDINGS = ("chat-free", "chat-schema")
# Hosted reasoning models refuse a temperature, and would spend a low limit on thinking alone.
_SETTINGS: dict[str, dict[str, Any]] = {"ollama": {"temperature": 0, "max_tokens": 200}}


@dataclass(eq=False)
class ChatPredictor:
    """A predictor that knows whose replies it gives, and under which prompt and settings."""

    reply_to: Callable[[str], str]
    source: str
    settings: Mapping[str, Any]
    prompt: str | None

    def __call__(self, text: str) -> str:
        return self.reply_to(text)


def chat_predictors(model: str) -> tuple[ChatPredictor, ChatPredictor]:
    """A chat model as two predictors: writing freely, and held to the schema.

    `model` is `"recorded"` or `"provider:name"`. Grading always gets the recording.
    """
    if model != RECORDED and not in_nbgrader() and (live := _live(str(model).strip())):
        return live
    notice(f"Replaying the recorded replies of `{recorded.provenance('chat-free').model}`.", "✓")
    free, constrained = map(_replaying, _RECORDINGS)
    return free, constrained


def _replaying(recording: str) -> ChatPredictor:
    made = recorded.provenance(recording)
    source = f"Recorded replies of {made.model}, revision {made.revision[:7]}, in {made.runtime}"
    return ChatPredictor(recorded.replay(recording), source, made.settings, made.prompt)


def _live(model: str) -> tuple[ChatPredictor, ChatPredictor] | None:
    """Asks every dev ticket now: `run_eval` would take a dead server for failures of the model."""
    tickets = [case["input"] for case in recorded.load_cases() if case["split"] == "dev"]
    total, done, progress = len(_RECORDINGS) * len(tickets), 0, ChangingNotice()

    def say(news: str = "") -> None:
        progress.update(f"Asking `{model}`: {done} of {total} replies. {news}".strip())

    def stopped() -> str:
        return (
            f"`{model}` stopped after {done} of {total} replies, so it gets no score. "
            "Those replies are kept: run this cell again to go on."
        )

    say()
    predictors = []
    try:
        for made in map(recorded.provenance, _RECORDINGS):
            replies = _connected(model, made)
            for ticket in tickets:
                replies.fetch(ticket, say)
                done += 1
                say()
            source = f"Live replies of {model}"
            predictors.append(ChatPredictor(replies, source, replies.model.settings, made.prompt))
    except KeyboardInterrupt:
        progress.finish(stopped(), "!")
        raise
    except (HarnessError, RequestError) as error:
        what = stopped() if done else "The live model cannot be used."
        progress.finish(f"{what} For now the recording takes over. The cause: {error}", "!")
        return None
    free, constrained = predictors
    settings = ", ".join(f"{name} {value}" for name, value in free.settings.items())
    progress.finish(
        f"Live: `{model}` gave all {total} replies, with {settings}. "
        "The figures in the text are those of the recording.",
        "✓",
    )
    return free, constrained


def _connected(model: str, made: recorded.Provenance) -> LiveReplies:
    provider, colon, name = model.partition(":")
    if not colon or not name.strip():
        raise HarnessError(
            f'MODEL must be "{RECORDED}", or a provider and a name such as "ollama:qwen3.5:4b".'
        )
    options = {"system_prompt": made.prompt, "json_schema": made.settings["schema"]}
    # `LiveReplies` does the retrying, since a pause inside the request would be a silent one.
    return LiveReplies(
        connect(provider, name.strip(), max_retries=0, **options, **_SETTINGS.get(provider, {}))
    )
