"""Replies that look like answers and are not, and failures that should or should not end a run."""

import json
import threading

import pytest

from evalharness import ProviderError, RequestError, connect, run, summarize
from evalharness.providers import retrying
from evalharness.threads import pause
from tests.evalharness.helpers import Answer, Spy, case, dataset, read_json, write_json

both_sdks = pytest.mark.parametrize("provider", ["openai", "anthropic"])
every_provider = pytest.mark.parametrize("provider", ["ollama", "openai", "anthropic"])
ONE_CASE = dataset(case("a"))
MANY = dataset(*(case(f"c{number}") for number in range(30)))
MODERATED = Answer("Your input was flagged by moderation: 'my invalid API key'", 403)


def ending(provider, reason, **choice):
    if provider == "anthropic":
        content = [{"type": "text", "text": "yes"}, *choice.get("blocks", ())]
        return Answer(body={"type": "message", "content": content, "stop_reason": reason})
    whole = {"message": {"content": "yes"}, "finish_reason": reason} | choice
    return Answer(body={"choices": [whole]})


def outcome(server, provider, *answers, cases=ONE_CASE, **options):
    server.answers = list(answers)
    report = run(cases, connect(provider, "m", base_url=server.url, **options))
    return report, report["trials"][0]["results"][0]


@pytest.mark.parametrize(
    ("provider", "reason"),
    [
        ("openai", "error"),
        ("openai", "insufficient_system_resource"),
        ("openai", "newly_invented"),
        ("anthropic", "schema_enforcement_failed"),
        ("anthropic", "pause_turn"),
    ],
)
def test_a_reply_that_did_not_finish_is_a_request_error(server, provider, reason):
    _, result = outcome(server, provider, ending(provider, reason))
    assert (result["passed"], result["error"]) == (False, "request")
    assert reason in result["reason"]


def test_an_error_inside_a_200_is_a_request_error(server):
    error = {"code": 502, "message": "upstream fell over"}
    beside = Answer(body=Answer().as_openai() | {"error": error})
    for answer in (ending("openai", "stop", error=error), beside):
        _, result = outcome(server, "openai", answer)
        assert result["error"] == "request" and "upstream fell over" in result["reason"]


@both_sdks
@pytest.mark.parametrize("reason", ["model_length", "model_context_window_exceeded", "MAX_TOKENS"])
def test_every_token_limit_is_truncation(server, provider, reason):
    _, result = outcome(server, provider, ending(provider, reason))
    assert (result["passed"], result["finish"], result["error"]) == (False, "truncated", None)


@both_sdks
def test_a_reply_without_a_reason_is_graded_with_a_warning(server, provider):
    report, result = outcome(server, provider, ending(provider, None))
    assert (result["passed"], result["finish"]) == (True, "unknown")
    assert "did not say why the reply ended" in summarize(report)


CALLING = {"content": "yes", "tool_calls": [{"function": {"name": "look_up"}}]}


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("openai", ending("openai", "tool_calls", message=CALLING | {"content": None})),
        ("openai", ending("openai", "stop", message=CALLING)),
        (
            "anthropic",
            ending("anthropic", "tool_use", blocks=[{"type": "tool_use", "name": "look_up"}]),
        ),
    ],
)
def test_a_tool_call_is_named(server, provider, answer):
    _, result = outcome(server, provider, answer)
    assert (result["passed"], result["finish"], result["error"]) == (False, "tool_call", None)
    assert "look_up" in result["reason"]


@both_sdks
@pytest.mark.parametrize(
    ("sent", "counted"), [("3", 3), (3.0, 3), ("many", None), (-1, None), (True, None), ({}, None)]
)
def test_odd_token_counts_give_a_report(
    run_on_server, server, cli, tmp_path, provider, sent, counted
):
    usage = dict.fromkeys(
        ("prompt_tokens", "completion_tokens", "input_tokens", "output_tokens"), sent
    )
    server.answers = [Answer(body=ending(provider, "stop").body | {"usage": usage})]
    assert run_on_server("--save-report", "r.json", "--prices", 1, 1, provider=provider).code == 0
    tokens = read_json(tmp_path / "r.json")["tokens"]
    assert tokens["input"] == tokens["output"] == (counted and 3 * counted)
    assert cli("report", "r.json").code == 0


def test_a_journal_with_counts_as_text_resumes(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(dataset(), Spy("yes", KeyboardInterrupt()), save_report="r.json")
    journal = tmp_path / "r.json.partial"
    header, line = journal.read_text("utf-8").splitlines()
    journal.write_text(
        f"{header}\n{json.dumps(json.loads(line) | {'input_tokens': '3'})}\n", "utf-8"
    )
    assert run(dataset(), Spy(), save_report="r.json")["tokens"]["input"] == 3


@both_sdks
@pytest.mark.parametrize("trouble", [MODERATED, Answer("Blocked", 403), Answer(drop=True)])
def test_trouble_with_the_first_case_is_that_cases_error(run_on_server, server, provider, trouble):
    options = ("--max-retries", 0, "--save-report", "r.json")
    server.answers = [trouble, Answer(), Answer(), trouble]
    for again in ((), ("--retry-errors",)):
        result = run_on_server(*options, *again, provider=provider)
        assert result.code == 1 and "Passed 2 of 3" in result.out
        assert "API_KEY" not in result.out + result.err


def test_a_suite_that_opens_with_moderated_cases_is_run_to_its_end(server):
    report, _ = outcome(server, "openai", *[MODERATED] * 25, Answer(), cases=MANY)
    assert (report["passed"], report["errors"]["request"]) == (5, 25)


@both_sdks
@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ([Answer(f'"m" does not support chat (req_{n}a)', 400) for n in range(9)], "chat model"),
        ([Answer("Invalid schema for response_format", 400)], "settings and schema"),
        ([Answer("slow down", 429)], "Lower --concurrency"),
        ([Answer("Forbidden", 403)], "_API_KEY"),
        ([Answer("down", 503)], "in trouble"),
        ([Answer(drop=True)], "server's log"),
    ],
)
def test_one_failure_on_every_case_stops_early(
    run_on_server, server, suite, provider, answers, advice
):
    write_json(suite, MANY)
    server.answers = list(answers)
    result = run_on_server("--max-retries", 0, provider=provider)
    assert (result.code, len(server.requests)) == (2, 5)
    assert advice in result.err


def test_a_run_too_short_to_stop_gets_the_advice(server):
    report, _ = outcome(server, "openai", Answer("no chat", 400))
    assert "chat model" in report["warnings"][0]


def test_a_judge_that_always_fails_stops_the_run_and_the_replies_are_kept(server, tmp_path):
    server.answers = [Answer("no chat", 400)]
    cases = dataset(*(case(f"c{n}", grader="llm_judge") for n in range(9)))
    judge, model = connect("openai", "j", base_url=server.url), Spy()
    with pytest.raises(ProviderError, match="requests to j"):
        run(cases, model, judge=judge, save_report="r.json")
    server.answers = [Answer("PASS")]
    assert run(cases, model, judge=judge, save_report="r.json")["passed"] == len(model.calls) == 9


def test_a_spent_quota_stops_only_a_run_that_can_resume(server):
    spent = (Answer(), Answer("quota", 429))
    assert outcome(server, "openai", *spent, cases=MANY, max_retries=0)[0]["passed"] == 1
    server.answers, server.requests = list(spent), []
    with pytest.raises(ProviderError, match="quota"):
        run(MANY, connect("openai", "m", base_url=server.url, max_retries=0), save_report="r.json")
    assert len(server.requests) == 21


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(retrying, "pause", lambda seconds: not taken.append(seconds))
    return taken


@every_provider
def test_a_trickling_server_times_out_on_each_try_and_is_hung_up_on(server, provider, pauses):
    _, result = outcome(server, provider, Answer(trickle=True), timeout=1, max_retries=1)
    assert (result["error"], result["reason"]) == ("timeout", "No reply within 1 s.")
    assert len(pauses) == 1 and server.hung_up.acquire(timeout=120)


@both_sdks
def test_retry_after_is_waited_out_in_full_up_to_a_limit(server, provider, pauses):
    def busy(value):
        return Answer("busy", 429, headers={"Retry-After": value})

    assert outcome(server, provider, busy("75"), Answer(), timeout=60)[1]["passed"]
    _, result = outcome(server, provider, busy("3600"), Answer())
    assert "pause of 3,600 s" in result["reason"]
    assert outcome(server, provider, busy("Fri, 01 Jan 2021 00:00:00 GMT"), Answer())[1]["passed"]
    assert pauses == [75, 0]


def test_a_stopped_run_sends_no_retry(server, monkeypatch):
    server.answers = [Answer("busy", 429, headers={"Retry-After": "119"}), Answer()]
    ask = connect("openai", "m", base_url=server.url)
    pausing, ended = threading.Event(), threading.Event()
    monkeypatch.setattr(retrying, "pause", lambda seconds: pausing.set() or pause(seconds))

    def model(text):
        if text != "question a":
            pausing.wait(120)
            raise ProviderError("stop")
        try:
            return ask(text)
        finally:
            ended.set()

    with pytest.raises(ProviderError):
        run(dataset(), model, concurrency=2)
    assert ended.wait(240) and len(server.requests) == 1


def test_direct_calls_keep_raising_request_errors(server):
    server.answers = [Answer("no", 400)]
    model = connect("openai", "m", base_url=server.url)
    for number in range(7):
        with pytest.raises(RequestError):
            model(str(number))


def test_a_repeated_option_is_named_and_the_last_counts(run_on_server, server):
    assert "Note" not in run_on_server().err
    result = run_on_server("--provider=anthropic")
    assert "--provider is given 2 times" in result.err
    assert server.requests[-1]["path"] == "/v1/messages"


@pytest.mark.parametrize(
    "words",
    [
        "the input length exceeds the context length",
        "request (2622 tokens) exceeds the available context size (512 tokens)",
    ],
)
def test_a_prompt_too_long_for_ollama_is_an_error_of_that_attempt(server, words):
    report, result = outcome(server, "ollama", *[Answer(words, 400)] * 6, Answer(), cases=MANY)
    assert (report["passed"], report["errors"]["request"]) == (24, 6)
    assert "OLLAMA_CONTEXT_LENGTH" in result["reason"]


def test_a_reply_that_ollama_gave_up_on_is_an_error(server):
    _, result = outcome(
        server, "ollama", Answer(body={"message": {"content": "yes"}, "done": False})
    )
    assert (result["passed"], result["error"]) == (False, "request")


SHAPE = {"type": "object", "required": ["answer"]}


@every_provider
@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Answer("yes"), "request"),
        (Answer('{"other": "yes"}'), "request"),
        (Answer('{"answer": "no"}'), None),
        (Answer('<think>hmm</think>{"answer": "no"}'), None),
        (Answer('{"answ', finish="truncated"), None),
    ],
)
def test_a_schema_that_was_not_enforced_is_no_failure_of_the_model(server, provider, answer, error):
    _, result = outcome(server, provider, answer, json_schema=SHAPE)
    assert (result["passed"], result["error"]) == (False, error)
    assert ("did not enforce the schema" in result["reason"]) == bool(error)


def test_an_ollama_that_drops_the_schema_stops_the_run(server):
    with pytest.raises(ProviderError, match="Before 0.31.2"):
        outcome(server, "ollama", Answer("Sure! yes"), cases=MANY, json_schema=SHAPE)
    assert len(server.requests) == 5


@pytest.mark.parametrize("whose", ["specified", "specified workspace"])
def test_a_reached_usage_limit_stops_the_run_and_it_resumes(run_on_server, server, whose):
    words = f"You have reached your {whose} API usage limits. You will regain access on 2027-01-01."
    server.answers = [Answer(), Answer(words, 400), Answer()]
    stopped = run_on_server("--save-report", "r.json", provider="anthropic")
    assert (stopped.code, len(server.requests)) == (2, 2)
    assert "usage limit. Raise" in stopped.err and "2027-01-01" in stopped.err
    assert run_on_server("--save-report", "r.json", provider="anthropic").code == 0
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("provider", "words", "named"),
    [
        ("anthropic", "This model does not support the effort parameter.", "--reasoning-effort."),
        (
            "anthropic",
            "`temperature` and `top_p` cannot both be specified for this model.",
            "--temperature with --top-p.",
        ),
        ("anthropic", "`temperature` is deprecated for this model.", "--temperature."),
        ("openai", "Unsupported parameter: 'top_p' is not supported with this model.", "--top-p."),
        ("ollama", '"m" does not support thinking', "--reasoning-effort."),
    ],
)
def test_a_refused_setting_is_named_at_once(run_on_server, server, provider, words, named):
    server.answers = [Answer(words, 400)]
    options = ["--temperature", "0", "--top-p", "0.5", "--reasoning-effort", "low"]
    result = run_on_server(*options, provider=provider)
    assert (result.code, len(server.requests)) == (2, 1)
    assert f"refuses {named}" in result.err
