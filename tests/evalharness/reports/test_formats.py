from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from evalharness import run
from tests.evalharness.helpers import Spy, case, dataset

MARKUP = "`` | <img src=x> ]]> [a](b) *c* &amp;\n```\n# d `"
OPENINGS = {"html": "<!doctype", "markdown": "# ", "junit": "<?xml"}


@pytest.fixture(autouse=True)
def saved(own_folder_and_environment):
    odd = case(MARKUP, grader="label", value=MARKUP, category=MARKUP, input=f"in {MARKUP}")
    cases = dataset(odd, case("b"), case("c"), case("d"), version=MARKUP)
    model = Spy(f"out {MARKUP}\x00\ud800\uffff", "yes", OSError(f"error {MARKUP}"))
    run(cases, model, baseline=run(cases, Spy(), limit=3), save_report="r.json", limit=3)


@pytest.mark.parametrize(
    ("options", "name", "form"),
    [
        ("", "r.html", "html"),
        ("--out a.MD", "a.MD", "markdown"),
        ("--out a.xml", "a.xml", "junit"),
        ("--out page", "page", "html"),
        ("--format junit", "r.xml", "junit"),
        ("--format markdown --out a.txt", "a.txt", "markdown"),
    ],
)
def test_the_format_follows_the_option_or_the_ending(cli, options, name, form):
    assert [cli("report", "r.json", *options.split()).code for _ in range(2)] == [0, 0]
    text = Path(name).read_text(encoding="utf-8")
    assert text.startswith(OPENINGS[form]) and "partial" in text
    assert form == "junit" or "Confusion matrix" in text


@pytest.mark.parametrize("name", ["README.md", "index.html"])
def test_somebody_elses_file_and_an_unknown_format_are_refused(cli, name):
    Path(name).write_text("Ours", encoding="utf-8")
    assert "not be overwritten" in cli("report", "r.json", "--out", name).err
    assert Path(name).read_text(encoding="utf-8") == "Ours"
    assert "html, markdown, junit" in cli("report", "r.json", "--format", "pdf").err


def test_junit_tells_failures_from_errors_and_keeps_text_as_text(cli):
    cli("report", "r.json", "--format", "junit")
    (suite,) = ElementTree.parse("r.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    tests = suite.findall("testcase")
    assert [[part.tag for part in test] for test in tests] == [["failure"], [], ["error"]]
    assert tests[0].get("name") == MARKUP and f"out {MARKUP}" in tests[0][0].text


def test_markdown_keeps_text_as_text(cli):
    cli("report", "r.json", "--format", "markdown")
    blocks = MarkdownIt().enable("table").parse(Path("r.md").read_text(encoding="utf-8"))
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    assert not [token for token in inline if token.type == "text" and "img" in token.content]
    assert f"in {MARKUP}\n" in [block.content for block in blocks if block.type == "fence"]
    spans, line = [token.content for token in inline], MARKUP.replace("\n", " ")
    assert (spans.count(line), spans.count(f"A: {line}")) == (3, 1)
