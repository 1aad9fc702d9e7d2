import csv
import json
from pathlib import Path

import pytest

from evalharness import grade, load_dataset
from tests.evalharness.helpers import Answer, Spy


@pytest.fixture
def promptfoo(cli):
    def invoke(cells, *options):
        with Path("tests.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [["text", *cells], ["Hello", *cells.values()], ["Bye", "Dag"]]
            csv.writer(file).writerows(rows)
        columns = ("--input", "text", "--expected", "__expected")
        return cli("import", "tests.csv", *columns, "--out", "out.json", *options)

    return invoke


def passes(*outputs, judge=None):
    first = load_dataset("out.json").cases[0]
    return [grade(first, output, judge=judge).passed for output in outputs]


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("Hallo", "Hallo", "hallo"),
        ("Note: 10:30", "Note: 10:30", "10:30"),
        ("equals: python", "python", "python 3"),
        ("not-equals:Hallo", "hallo", "Hallo"),
        ("contains:Hallo", "Hallo!", "hallo!"),
        ("icontains:hallo", "HALLO!", "Hoi"),
        ("not-contains: merci", "dank", "oh, merci"),
        ("contains-any: a, b", "b", "A"),
        ('icontains-any: "a, b",c', "A, B", "a"),
        ("not-icontains-any:a,b", "c", "B"),
        ("contains-all:a,b", "b a", "a"),
        ("starts-with:1.", "1.\n2.", "12"),
        (r"regex:\d{4}|^no$", "In\n1999,\nyes", "no 99"),
        ("not-regex:a.b", "a\nb", "a-b"),
        ("is-json", "[]", "[,]"),
        ('is-json:{"required": ["a"]}', '{"a": 1}', "{}"),
        ("contains:{{ text }}", "Hello!", "{{ text }}"),
    ],
)
def test_an_assertion_keeps_its_meaning(promptfoo, cell, right, wrong):
    assert promptfoo({"__expected": cell}).code == 0
    assert passes(right, wrong) == [True, False]


def test_all_assertions_of_a_row_must_hold(promptfoo):
    cells = {"__expected1": "icontains:hallo", "__expected2": "", "__Expected3": "not-contains:!"}
    result = promptfoo(cells | {"__expected4": "llm-rubric: Is polite", "__description": "d"})
    assert "expects not '!'" in result.out and "not used: __description." in result.out
    judge = Spy("PASS", "FAIL")
    assert passes("Hallo", "Hallo!", "Hoi", "hallo", judge=judge) == [True, False, False, False]
    assert "Is polite" in judge.calls[0] and "icontains" not in judge.calls[0]


def test_a_named_grader_is_for_the_plain_cells(promptfoo):
    promptfoo({"__expected1": "hallo", "__expected2": "not-contains:!"}, "--grader", "substring")
    assert passes("Hallo daar", "Hallo!") == [True, False]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("__expected2", "similar(0.8):Hallo", "assertion similar"),
        ("__expected2", "javascript:output.length < 9", "assertion javascript"),
        ("__expected2", "file://check.py", "assertion file"),
        ("__expected2", "contains-json", "assertion contains-json"),
        ("__expected2", "is-refusal", "assertion is-refusal"),
        ("__expected2", "word-count:3", "assertion word-count"),
        ("__expected2", "not-contains-all:a,b", "assertion not-contains-all"),
        ("__expected2", "equals:file://a.txt", "names a file"),
        ("__expected2", "contains:{{ text | upper }}", "holds a template"),
        ("__expected2", "contains:", "is blank"),
        ("__expected2", "regex:a)(b", "not a valid regular expression"),
        ("__prefix", "Be rude.", "changes the test"),
        ("__threshold", "0.5", "changes the test"),
    ],
)
def test_what_has_no_counterpart_is_refused_by_name(promptfoo, column, cell, cause):
    result = promptfoo({"__expected1": "Hallo", column: cell})
    assert result.code == 2 and f"row 2, {column}: " in result.err and cause in result.err
    assert not Path("out.json").exists()


def test_any_other_sheet_needs_a_grader(promptfoo):
    assert "Give --grader" in promptfoo({"expected": "contains:a"}).err


def test_the_samples_of_openai_evals_run(cli, server, run_on_server):
    example = {"role": "system", "name": "example_user", "content": "Sweden?"}
    question = {"role": "user", "content": "Norway?"}
    samples = [
        {"input": [example, question], "ideal": ["Oslo", "Christiania"]},
        {"input": [question], "ideal": "Oslo"},
        {"input": "Norway in 1900?", "ideal": ["Christiania"]},
    ]
    Path("samples.jsonl").write_text("\n".join(map(json.dumps, samples)), encoding="utf-8")
    options = ("--input", "input", "--expected", "ideal", "--out", "out.json")
    result = cli("import", "samples.jsonl", *options, "--grader", "exact")
    assert "expects one of 'Oslo', 'Christiania'" in result.out
    server.answers = [Answer("Christiania")]
    assert "Passed 2 of 3" in run_on_server("--dataset", "out.json", "--split", "all").out
    sent = [request["body"]["messages"] for request in server.requests]
    assert sent[:2] == [[{"role": "user", "content": "Sweden?"}, question], [question]]
    refused = cli("import", "samples.jsonl", *options, "--grader", "label")
    assert "line 1, ideal: can be a list of answers only for" in refused.err
