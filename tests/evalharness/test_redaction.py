from pathlib import Path

import pytest

from evalharness import connect, run
from tests.evalharness.helpers import Answer, Spy, case, dataset

KEY = "made-up-0123456789-abcdefghij"


def saved_outputs(*replies, cases=None):
    report = run(cases or dataset(case("a")), Spy(*replies), save_report="r.json")
    return [result["output"] for result in report["trials"][0]["results"]]


def saved_text():
    return Path("r.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("OPENAI_API_KEY_PROD", KEY, KEY),
        ("AZURE_OPENAI_KEY1", KEY, KEY),
        ("HF_TOKEN_2", KEY, KEY),
        ("my_apikey", KEY, KEY),
        ("PGPASSWORD", "made-up-pw", "made-up-pw"),
        ("DB_PASS", "made-up-\\pw", "made-up-\\pw"),
        ("DATABASE_URL", f"postgres://me:{KEY}@db/app", KEY),
    ],
)
def test_a_secret_is_in_no_error_output_or_input(monkeypatch, name, value, secret):
    monkeypatch.setenv(name, value)
    cases = dataset(case("a", input=f"is it {secret}?"), case("b"), case("c"))
    errors = (OSError(f"bad key {secret}"), KeyError(secret))
    assert saved_outputs(f"it is {secret}", *errors, cases=cases)[0] == "it is [redacted]"
    assert "made-up" not in saved_text() and "bad key [redacted]" in saved_text()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PARTITION_KEY", "customer_id"),
        ("PARTITION_KEY", "3f2b8c1e-7a44-4c1d-9e0a-5b6d7f8a9c01"),
        ("LOOKUP_KEY", "order_number"),
        ("EOS_TOKEN", "<|endoftext|>"),
        ("SECRET_NAME", "production"),
        ("DATABASE_URL", "postgres://postgres:postgres@db/app"),
    ],
)
def test_an_ordinary_output_is_saved_as_it_is(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert saved_outputs(value) == [value] and "[redacted]" not in saved_text()


def test_a_doubtful_value_still_goes_from_an_error(monkeypatch):
    monkeypatch.setenv("SERVICE_KEY2", "made-up-key")
    saved_outputs(OSError("bad key made-up-key"))
    assert "made-up" not in saved_text()


def test_a_shortened_quote_leaves_no_part_of_a_secret(monkeypatch, server):
    monkeypatch.setenv("SOME_API_KEY", KEY)
    text = "x" * 60 + KEY
    saved_outputs(text)
    assert "made-up" not in saved_text()
    choice = {"message": {"content": text}, "finish_reason": "error"}
    server.answers = [Answer(body={"choices": [choice]})]
    run(dataset(), connect("openai", "m", base_url=server.url), save_report="r.json")
    assert "made-up" not in saved_text()


def test_the_version_in_a_base_url_is_no_secret(server):
    server.answers = [Answer("2024-10-21")]
    model = connect("openai", "m", base_url=f"{server.url}?api-version=2024-10-21")
    assert run(dataset(), model)["failures"][0]["output"] == "2024-10-21"
