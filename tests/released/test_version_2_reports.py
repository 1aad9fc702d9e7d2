"""What `evalharness` wrote at commit 5a0c961 opens whole. `v2_reports.zip` is never made again."""

import json
import zipfile
from pathlib import Path

import pytest

from evalharness import compare, regrade, run
from evalharness.commands import reports


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("v2_reports.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_report_replaces_its_old_page():
    reports.report(Path("before.json"))
    page = Path("before.html").read_text(encoding="utf-8")
    assert "1 of 6 passed" in page and "F: technical_support" in page


def test_two_reports_are_compared_on_a_page():
    outcome = compare("before.json", "after.json")
    assert (len(outcome["improved"]), outcome["differs_in"]) == (5, ["model", "prompt template"])
    reports.compare(Path("before.json"), Path("after.json"), out=Path("both.html"))
    after = json.loads(Path("after.json").read_bytes())
    page = Path("both.html").read_text(encoding="utf-8")
    assert after["date"] in page and after["template_hash"][:12] in page


def test_a_report_is_graded_again_and_outlives_another_run():
    assert regrade("after.json")["passed"] == 6
    paid = Path("after.json").read_bytes()
    report = run("suite.json", str, baseline="before.json", save_report="after.json")
    assert report["regressed"] == ["t0"] and Path(report["earlier_report"]).read_bytes() == paid
