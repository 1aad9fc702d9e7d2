from html.parser import HTMLParser

import pytest

from evalharness import run
from tests.evalharness.helpers import Spy, case, dataset, read_json, write_json

MARKUP = '"></pre></title><script>{{ 7 * 7 }}</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_has_the_chart_and_keeps_text_as_text(cli, tmp_path):
    odd = case(MARKUP, category=MARKUP, input=f"in {MARKUP}")
    cases = dataset(odd, case("b"), case("c"), version=MARKUP)
    model = Spy(f"out {MARKUP}\ud800", "yes", OSError(f"error {MARKUP}"))
    run(cases, model, baseline=run(cases, Spy()), save_report="r.json")
    assert cli("report", "r.json").code == 0
    page = Page(tmp_path / "r.html")
    assert [found["width"] for tag, found in page.tags if tag == "rect"] == ["0.00%", "50.00%"]
    assert all(f"{part} {MARKUP}" in page.text for part in ("in", "out", "error"))
    assert not [tag for tag, found in page.tags if tag == "script" or {"src", "href"} & set(found)]


def test_a_comparison_shows_the_changed_outputs_side_by_side(cli, tmp_path):
    cases = dataset(case(MARKUP, input=f"in {MARKUP}"), case("steady"), case("mended"))
    run(cases, Spy("Yes", "yes", "wrong before"), save_report="old.json")
    run(cases, Spy(f"out {MARKUP}", "yes", "YES"), save_report="new.json")
    assert (
        cli("compare", "old.json", "new.json", "--out", "c.html", "--fail-on-regression").code == 1
    )
    page = Page(tmp_path / "c.html")
    shown = ["· regressed", f"in {MARKUP}", "Yes", f"out {MARKUP}", "mended", "wrong before", "YES"]
    places = [page.text.index(text) for text in shown]
    assert places == sorted(places) and "steady" not in page.text
    assert not [tag for tag, found in page.tags if tag == "script" or {"src", "href"} & set(found)]


def test_a_comparison_says_which_runs_it_compares(cli, run_on_server, tmp_path):
    for name, text in (("v1", "Be brief."), ("renamed", "Be brief."), ("ask", "Q: {{input}}")):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    run_on_server("--system-prompt", "v1.txt", "--seed", 1, "--save-report", "old.json")
    changes = ("--model", "larger", "--prompt", "ask.txt", "--temperature", 0.5)
    run_on_server(
        "--system-prompt", "renamed.txt", "--seed", 1, *changes, "--save-report", "new.json"
    )
    said = cli("compare", "old.json", "new.json", "--out", "c.html").out
    assert "differ in: model, prompt template, temperature\n" in said
    page = Page(tmp_path / "c.html")
    dates = [read_json(tmp_path / name)["date"] for name in ("old.json", "new.json")]
    rows = ["old.jsonnew.json", "".join(dates), "mlarger", "not set0.5", "seed11", "noneask.txt ("]
    assert [row for row in (*rows, "v1.txt (", "renamed.txt (") if row not in page.text] == []
    assert page.tags.count(("tr", {"class": "differs"})) == 3


def test_a_baseline_of_rates_alone_can_stand_on_the_page(cli, tmp_path):
    report = run(dataset(), Spy("no"), save_report="new.json")
    bare = {key: report[key] for key in ("dataset_version", "split", "case_ids")}
    write_json(tmp_path / "old.json", bare | {"case_pass_rates": dict.fromkeys("abc", 1)})
    assert cli("compare", "old.json", "new.json", "--out", "c.html").code == 0
    text = Page(tmp_path / "c.html").text
    assert "holds no outputs" in text and "not recorded" in text and "differ in" not in text
    assert "ending in .html" in cli("compare", "old.json", "new.json", "--out", "c.md").err


def test_the_page_overwrites_no_other_kind_of_file(cli, suite):
    run(suite, Spy(), save_report="r.json")
    assert [cli("report", "r.json", "--out", name).code for name in ("r.json", suite)] == [2, 2]
    assert read_json(suite) == dataset()


@pytest.mark.parametrize("key", ["categories", "failures", "tokens", "interval", "baseline"])
def test_a_damaged_report_is_refused_by_name(cli, tmp_path, key):
    write_json(tmp_path / "r.json", run(dataset(), Spy()) | {key: "damaged"})
    result = cli("report", "r.json")
    assert result.code == 2 and key in result.err
