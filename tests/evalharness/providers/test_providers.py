import hashlib
import socket

import pytest

from evalharness import HarnessError, RequestError, connect, run
from tests.evalharness.helpers import Answer, case, dataset, read_json, write_json

both_sdks = pytest.mark.parametrize("provider", ["openai", "anthropic"])
ONE_CASE = dataset(case("a", grader="substring"))
KEY = "sk-made-up-for-this-test"


def first_result(server, provider, *answers, **options):
    server.answers = list(answers)
    report = run(ONE_CASE, connect(provider, "m", base_url=server.url, **options))
    return report["trials"][0]["results"][0]


@both_sdks
@pytest.mark.parametrize(
    ("answer", "passed", "output", "reason"),
    [
        (Answer(usage=False), True, "yes", "Contains"),
        (Answer(None), False, "", "The output is empty"),
        (Answer(None, thinking="yes"), False, "", "The output is empty"),
        (Answer("no", thinking="yes"), False, "no", "Does not contain"),
        (Answer("<think>it is yes"), False, "", "The output is empty"),
        (Answer("yes, but", finish="truncated"), False, "yes, but", "Truncated"),
        (Answer(None, finish="refused"), False, "", "Refused"),
    ],
)
def test_odd_replies_are_graded_and_named(server, provider, answer, passed, output, reason):
    result = first_result(server, provider, answer)
    assert (result["passed"], result["output"], result["error"]) == (passed, output, None)
    assert result["reason"].startswith(reason) and result["finish"] == answer.finish


def test_the_words_of_a_refusal_are_graded(server):
    result = first_result(server, "openai", Answer(None, message={"refusal": "Yes, I decline."}))
    assert (result["passed"], result["finish"]) == (True, "refused")


@both_sdks
def test_a_rate_limit_is_waited_out(server, provider):
    assert first_result(server, provider, Answer(status=429), Answer())["passed"]
    assert len(server.requests) == 2


@both_sdks
@pytest.mark.parametrize("status", [429, 500])
def test_a_lasting_failure_costs_three_requests_and_the_run_goes_on(
    run_on_server, server, provider, status
):
    server.answers = [*[Answer("busy", status)] * 3, Answer()]
    result = run_on_server(provider=provider)
    assert (result.code, len(server.requests)) == (1, 5)
    assert "Passed 2 of 3" in result.out and "Errors: 1 request" in result.out
    assert f"HTTP {status}" in result.out


@both_sdks
def test_a_slow_reply_is_a_timeout(server, provider):
    result = first_result(server, provider, Answer(hang=True), timeout=0.5, max_retries=0)
    assert (result["passed"], result["error"]) == (False, "timeout")


@both_sdks
def test_one_lost_connection_does_not_end_a_run(run_on_server, server, provider):
    server.answers = [Answer(), Answer(drop=True), Answer()]
    result = run_on_server("--max-retries", 0, provider=provider)
    assert result.code == 1 and "Passed 2 of 3" in result.out


@both_sdks
@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Answer("no", 401), "_API_KEY"),
        (Answer("no", 404), "does not know the model 'm'"),
        (Answer("Invalid model: m", 400), "does not know the model 'm'"),
        (Answer("Your credit balance is too low", 400), "out of credit"),
        (Answer(raw="<html>Welcome</html>"), "Check the base URL"),
    ],
)
def test_a_hopeless_run_stops_at_once(run_on_server, server, tmp_path, provider, answer, advice):
    server.answers = [answer]
    result = run_on_server("--save-report", "r.json", provider=provider)
    assert (result.code, len(server.requests)) == (2, 1)
    assert advice in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["suite.json"]


@pytest.mark.parametrize(
    ("provider", "advice"), [("ollama", "ollama serve"), ("anthropic", "is up")]
)
def test_a_dead_server_stops_the_run(cli, provider, advice):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        result = cli(
            "run", "--provider", provider, "--base-url", url, "--max-retries", 0, "--timeout", 5
        )
    assert result.code == 2 and "Cannot reach" in result.err and advice in result.err


def test_what_ollama_is_sent(run_on_server, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    (tmp_path / "prompt.txt").write_bytes("Be brief.\r\nZoë\r\n".encode("utf-16"))
    write_json(tmp_path / "shape.json", {"type": "string"})
    options = "--temperature 0 --max-tokens 9 --seed 1 --top-p 0.5 --json-schema shape.json"
    run_on_server(*options.split(), "--system-prompt", "prompt.txt", "--save-report", "r.json")
    request = server.requests[0]
    assert request["path"] == "/api/chat" and KEY not in str(request["headers"])
    assert request["body"] == {
        "model": "m",
        "messages": [
            {"role": "system", "content": "Be brief.\nZoë"},
            {"role": "user", "content": "question a"},
        ],
        "options": {"temperature": 0, "top_p": 0.5, "num_predict": 9, "seed": 1},
        "think": False,
        "format": {"type": "string"},
        "stream": False,
        "truncate": False,
        "shift": False,
    }
    report = read_json(tmp_path / "r.json")
    assert report["prompt_hash"] == hashlib.sha256("Be brief.\nZoë".encode()).hexdigest()
    assert report["settings"]["temperature"] == 0 and "Be brief" not in str(report)


def test_what_openai_is_sent(server):
    server.answers = [Answer('"yes"')]
    settings = {"temperature": 0, "top_p": 0.5, "seed": 1, "reasoning_effort": "low"}
    connect("openai", "m", base_url=server.url, json_schema={"type": "string"}, **settings)("hi")
    assert server.requests[0]["body"] == {
        "model": "m",
        "messages": [{"role": "user", "content": "hi"}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "schema": {"type": "string"}, "strict": True},
        },
        **settings,
    }


def test_what_anthropic_is_sent(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    settings = {"system_prompt": "Be brief.", "temperature": 0, "json_schema": {"type": "string"}}
    server.answers = [Answer('"yes"')]
    assert connect("anthropic", base_url=f"{server.url}/v1/", **settings)("hello") == '"yes"'
    (request,) = server.requests
    assert request["path"] == "/v1/messages" and KEY in str(request["headers"])
    assert request["body"] == {
        "model": "claude-haiku-4-5-20251001",
        "max_tokens": 4096,
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "hello"}],
        "temperature": 0,
        "output_config": {"format": {"type": "json_schema", "schema": {"type": "string"}}},
    }


def test_a_server_that_wants_the_newer_token_limit_gets_it(server):
    server.answers = [Answer("Use 'max_completion_tokens' instead.", 400), Answer()]
    model = connect("openai", "m", base_url=server.url, max_tokens=9)
    assert [model("one"), model("two")] == ["yes", "yes"]
    assert [r["body"].get("max_completion_tokens") for r in server.requests] == [None, 9, 9]


def test_a_direct_call_raises_when_its_request_fails(server):
    server.answers = [Answer("too long", 400)]
    with pytest.raises(RequestError, match="HTTP 400.*too long"):
        connect("ollama", base_url=server.url)("hello")


def test_defaults_and_environment_without_sending_anything(monkeypatch, server):
    model = connect("ollama")
    assert (model.name, model.settings["base_url"]) == ("qwen3.5:4b", "http://localhost:11434/v1")
    for provider in ("openai", "anthropic"):
        with pytest.raises(HarnessError, match=f"{provider.upper()}_API_KEY"):
            connect(provider, "m")
    monkeypatch.setenv("MODEL", "from-env")
    monkeypatch.setenv("OLLAMA_API_BASE", server.url.removeprefix("http://"))
    model = connect("ollama")
    assert (model.name, model.settings["base_url"]) == ("from-env", f"{server.url}/v1")
    assert connect("ollama", "named").name == "named"


@both_sdks
def test_tokens_and_cost(run_on_server, server, tmp_path, provider):
    server.answers = [Answer(usage=False), Answer()]
    result = run_on_server("--prices", 100, 500, "--save-report", "r.json", provider=provider)
    report = read_json(tmp_path / "r.json")
    assert (report["tokens"]["input"], report["tokens"]["output"]) == (20, 4)
    assert report["cost"]["model"] == pytest.approx(0.004)
    assert "costing 0.0040" in result.out and "1 attempt came without token use" in result.out


def test_no_secret_reaches_a_report_or_the_terminal(run_on_server, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    url = server.url.replace("//", "//me:url-password@") + "/v1?key=query-secret"
    echo = f"{KEY} url-password query-secret"
    server.answers = [Answer(echo), Answer(f"{'x' * 275} {echo}", 400), Answer(echo, 400)]
    result = run_on_server("--base-url", url, "--save-report", "r.json", provider="openai")
    assert server.requests[0]["path"] == "/v1/chat/completions?key=query-secret"
    everything = result.out + result.err + (tmp_path / "r.json").read_text(encoding="utf-8")
    assert "[redacted]" in everything
    assert not [secret for secret in echo.split() if secret[:7] in everything]


@pytest.mark.parametrize(("judge", "warned"), [("m", True), ("other", False)])
def test_the_judge_is_asked_on_the_same_server(run_on_server, server, suite, judge, warned):
    write_json(suite, dataset(case("a", grader="llm_judge", value="RUBRIC")))
    server.answers = [Answer("an answer"), Answer("PASS", finish="truncated"), Answer("PASS")]
    result = run_on_server("--judge-provider", "ollama", "--judge-model", judge)
    assert [request["body"]["model"] for request in server.requests] == ["m", judge, judge]
    assert "Passed 1 of 1" in result.out and "Judge tokens: 20 in, 4 out" in result.out
    assert ("judge is the model under test" in result.out) == warned


def test_an_error_that_echoes_a_case_does_not_end_the_run(run_on_server, server):
    server.answers = [Answer(), Answer("Cannot process: 'I get invalid API key'", 400), Answer()]
    result = run_on_server()
    assert result.code == 1 and "Passed 2 of 3" in result.out


def test_repeated_trials_under_one_seed_are_warned_of(run_on_server):
    assert "fixed seed" in run_on_server("--seed", 0, "--trials", 2).out
