"""The live setting, against a loopback server. Three dev tickets stand for the eighty."""

import pytest
from evalcourse.exercises.regression import live_replies, recorded
from evalcourse.exercises.regression.given import chat_predictors

from evalcourse.checks.mode import grading
from evalcourse.display.changing_notice import ChangingNotice
from tests.checks.regression.helpers import REFERENCE
from tests.evalharness.helpers import Answer

CASES = recorded.load_cases()
DEV = [case for case in CASES if case["split"] == "dev"][:3]
TICKET = DEV[0]["input"]
GOOD = Answer('{"label": "vraag"}')


@pytest.fixture(autouse=True)
def progress(monkeypatch):
    """What a notebook would have shown meanwhile."""
    shown = []
    live_replies._kept.clear()
    monkeypatch.setattr(recorded, "load_cases", lambda: DEV)
    monkeypatch.setattr(live_replies, "sleep", lambda seconds: None)
    monkeypatch.setattr(ChangingNotice, "update", lambda self, text: shown.append(text))
    return shown


def replays(predictors):
    expected = [recorded.replay(name)(TICKET) for name in ("chat-free", "chat-schema")]
    return [predictor(TICKET) for predictor in predictors] == expected


@pytest.mark.parametrize("provider", ["ollama", "openai", "anthropic"])
def test_a_live_model_gets_the_recorded_prompt_and_only_one_the_schema(provider, server):
    free, constrained = chat_predictors(f"{provider}:tiny")
    assert free(TICKET) == constrained(TICKET) == '{"label": "vraag"}'
    chat_predictors(f"{provider}:tiny")
    bodies = [str(request["body"]) for request in server.requests]
    assert ["additionalProperties" in body for body in bodies] == [False] * 3 + [True] * 3
    assert all("Classify the Dutch support ticket" in body for body in bodies)


def test_grading_never_calls_the_live_model(server):
    with grading():
        assert replays(chat_predictors("ollama:tiny"))
    assert not server.requests


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("ollama:tiny", "does not know the model 'tiny'"),
        ("tiny", "a provider and a name"),
        (None, "a provider and a name"),
        ("olama:tiny", "Unknown provider"),
    ],
)
def test_a_setting_that_cannot_work_says_why_and_leaves_the_recording(
    setting, cause, server, capsys
):
    server.answers = [Answer("no such model", status=404)]
    assert replays(chat_predictors(setting))
    said = capsys.readouterr().out
    assert cause in said and "Replaying" in said


def test_a_live_model_shows_its_progress_and_its_own_settings(server, progress, capsys):
    free, _ = chat_predictors("ollama:tiny")
    assert progress == [f"Asking `ollama:tiny`: {n} of 6 replies." for n in range(7)]
    assert free.source == "Live replies of ollama:tiny"
    sent = server.requests[0]["body"]["options"]
    assert free.settings["max_tokens"] == sent["num_predict"] == 200
    assert "quantization" not in free.settings
    assert "max_tokens 200" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("failure", "cause", "tries"),
    [
        (Answer("slow down", status=429, headers={"retry-after": "60"}), "limits how much", 4),
        (Answer("out of memory", status=500), "out of memory", 4),
        (Answer(drop=True), "connection was lost", 4),
        (Answer(raw="<html>Log in</html>"), "did not answer in the ollama format", 4),
        (Answer(""), "reply is empty", 4),
        (Answer(" \n"), "reply is empty", 4),
        (Answer(None, finish="truncated"), "used up its tokens", 4),
        (Answer("insufficient_quota", status=429), "out of credit", 1),
    ],
)
def test_a_server_that_fails_after_one_reply_gives_no_score_and_can_go_on(
    failure, cause, tries, server, capsys
):
    server.answers = [GOOD, failure]
    predictors = chat_predictors("ollama:tiny")
    said = capsys.readouterr().out
    assert "stopped after 1 of 6 replies" in said and cause in said and "Live" not in said
    assert replays(predictors) and predictors[0].source.startswith("Recorded replies of Hugging")
    assert len(server.requests) == 1 + tries

    server.answers = [GOOD]
    assert chat_predictors("ollama:tiny")[1].source.startswith("Live")
    assert len(server.requests) == 6 + tries


def test_a_passing_failure_is_shown_and_tried_again(server, progress):
    server.answers = [GOOD, Answer("slow down", status=429), GOOD]
    assert chat_predictors("ollama:tiny")[0](DEV[1]["input"]) == GOOD.text
    assert any("1 of 6 replies. Trying again in 1 s" in text for text in progress)


def test_a_refusal_without_words_is_the_models_own_reply(server):
    server.answers = [Answer("", finish="refused")]
    assert chat_predictors("openai:tiny")[0](TICKET) == ""


def test_a_wait_is_counted_aloud_and_ends(server, progress, monkeypatch, capsys):
    monkeypatch.setattr(live_replies, "PATIENCE", 1)
    server.answers = [GOOD, Answer(hang=True)]
    try:
        assert replays(chat_predictors("ollama:tiny"))
    finally:
        server.closing.set()
    assert progress[-1].endswith("1 of 6 replies. Waiting for the next one: 1 s of at most 1.")
    assert "No reply within 1 s" in capsys.readouterr().out


def test_a_later_failure_ends_run_eval_and_is_not_scored(server):
    _, constrained = chat_predictors("ollama:tiny")
    server.answers = [Answer("out of memory", status=500)]
    with pytest.raises(live_replies.LiveRunStopped, match="no score.*out of memory"):
        REFERENCE.function("run_eval")(CASES, constrained, "test")


def test_an_interrupt_ends_the_cell_and_says_how_far_it_got(server, monkeypatch, capsys):
    def press_stop(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(live_replies, "sleep", press_stop)
    server.answers = [GOOD, Answer("busy", status=503)]
    with pytest.raises(KeyboardInterrupt):
        chat_predictors("ollama:tiny")
    assert "stopped after 1 of 6 replies" in capsys.readouterr().out
