r"""Starts a real Ollama on a loopback port. It is collected only with EVALHARNESS_TEST_OLLAMA.

pip install huggingface_hub
hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir ../smollm \
    config.json generation_config.json model.safetensors merges.txt vocab.json \
    tokenizer.json tokenizer_config.json special_tokens_map.json
EVALHARNESS_TEST_OLLAMA=$(which ollama) EVALHARNESS_TEST_WEIGHTS=../smollm \
    pytest tests/evalharness/providers/test_real_ollama.py
"""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from evalharness import connect, run, summarize
from tests.evalharness.helpers import case, dataset, read_json

SCHEMA = {
    "type": "object",
    "properties": {"colour": {"enum": ["red", "blue"]}},
    "required": ["colour"],
    "additionalProperties": False,
}
PROVIDERS = ["ollama", "openai", "anthropic"]
OLLAMA = Path(os.environ["EVALHARNESS_TEST_OLLAMA"]).resolve()
WEIGHTS = Path(os.environ["EVALHARNESS_TEST_WEIGHTS"]).resolve()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    home = tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    host = f"127.0.0.1:{address[1]}"
    scratch = {"HOME": str(home), "OLLAMA_MODELS": str(home / "models")}
    environment = os.environ | scratch | {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    template = (
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n"
    )
    # One thread is slower on an idle machine, but does not crawl on a busy one.
    recipe = f'FROM {WEIGHTS}\nTEMPLATE """{template}"""\nPARAMETER num_thread 1\n'
    recipe += 'PARAMETER stop "."\n'  # Left alone, so small a model rambles to the token limit.
    recipes = {
        "small": recipe,
        "narrow": "FROM small\nPARAMETER num_ctx 256\n",
        "thinker": "FROM small\nPARSER qwen3.5\n",  # Ollama takes this for a thinking model.
    }
    server = psutil.Popen([OLLAMA, "serve"], env=environment)
    try:
        wait_for(address)
        for name, text in recipes.items():
            (home / "Modelfile").write_text(text, encoding="utf-8")
            subprocess.run([OLLAMA, "create", name], cwd=home, env=environment, check=True)
        yield f"http://{host}/v1"
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()
        server.wait()


def wait_for(address):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(address) == 0:
                return
        time.sleep(0.1)
    pytest.fail("Ollama did not start")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_real_answer_is_graded(url, provider):
    question = "What is the capital of France?"
    cases = dataset(case("capital", grader="substring", value="Paris", input=question))
    report = run(cases, connect(provider, "small", base_url=url, temperature=0, max_tokens=200))
    assert report["passed"] == 1, summarize(report)
    assert report["tokens"]["input"] > 0 and report["tokens"]["output"] > 0


@pytest.mark.parametrize("provider", PROVIDERS)
def test_truncation_is_named(url, provider):
    cases = dataset(case("story", input="Tell a long story about a lighthouse."))
    report = run(cases, connect(provider, "small", base_url=url, temperature=0, max_tokens=3))
    assert (report["truncated"], report["tokens"]["output"]) == (1, 3)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_unknown_model_stops_the_run(cli, url, provider):
    result = cli("run", "--provider", provider, "--base-url", url, "--model", "absent")
    assert result.code == 2 and "does not know the model 'absent'" in result.err


def test_a_schema_constrains_the_output(url):
    model = connect("ollama", "small", base_url=url, json_schema=SCHEMA, temperature=0)
    assert json.loads(model("Which colour is the sky?")) in ({"colour": "red"}, {"colour": "blue"})


def test_a_dropped_schema_is_never_graded(url):
    """An Ollama before 0.31.2 gives the error, and a later one the JSON."""
    model = connect("ollama", "thinker", base_url=url, json_schema=SCHEMA, max_tokens=200, seed=1)
    cases = dataset(case("sky", grader="json_schema", value=SCHEMA, input="Is the sky blue?"))
    (result,) = run(cases, model)["trials"][0]["results"]
    assert result["passed"] or (result["error"] and "0.31.2" in result["reason"]), result


def test_a_prompt_that_does_not_fit_is_an_error_of_that_attempt(url):
    question = "What is the capital of France?"
    cases = dataset(
        case("long", grader="substring", value="Paris", input="Some padding. " * 200 + question),
        case("short", grader="substring", value="Paris", input=question),
    )
    report = run(cases, connect("ollama", "narrow", base_url=url, temperature=0, max_tokens=60))
    long, short = report["trials"][0]["results"]
    assert (long["error"], short["passed"]) == ("request", True), summarize(report)
    assert "OLLAMA_CONTEXT_LENGTH" in long["reason"]


def test_the_sample_suite_runs_to_a_page(cli, url, tmp_path):
    where = ("--provider", "ollama", "--base-url", url, "--model", "small")
    result = cli("run", *where, "--temperature", 0, "--max-tokens", 60, "--save-report", "r.json")
    report = read_json(tmp_path / "r.json")
    assert result.code == 0 and all(entry["output"] for entry in report["trials"][0]["results"])
    assert cli("report", "r.json").code == 0
