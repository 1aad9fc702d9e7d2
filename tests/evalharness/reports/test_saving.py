import subprocess
import sys

import pytest

from evalharness import HarnessError, regrade, run
from tests.evalharness.helpers import Answer, Spy, case, dataset, read_json, write_json

JUDGED = dataset(case("a", grader="llm_judge"), case("b", grader="llm_judge"))


def interrupt(source, *replies, **options):
    with pytest.raises(KeyboardInterrupt):
        run(source, Spy(*replies, KeyboardInterrupt()), save_report="r.json", **options)


def test_the_saved_report_is_the_returned_one_and_nothing_else_remains(tmp_path):
    report = run(dataset(), Spy("yes", "één \ud800"), save_report="r.json", prices=(1, 2))
    assert read_json(tmp_path / "r.json") == report
    assert [path.name for path in tmp_path.iterdir()] == ["r.json"]


def test_the_report_of_a_different_run_is_kept(run_on_server, server, tmp_path):
    def save(*options):
        result = run_on_server("--save-report", "r.json", *options)
        assert result.code == 0
        return result.out, (tmp_path / "r.json").read_bytes()

    save()
    _, first = save()
    assert not list(tmp_path.glob("*earlier*"))
    said, second = save("--temperature", 0)
    assert "is now r.earlier-1.json" in said
    server.answers = [Answer("no")]
    save("--temperature", 0)
    kept = [path.read_bytes() for path in sorted(tmp_path.glob("*earlier*"))]
    assert kept == [first, second] and read_json(tmp_path / "r.json")["passed"] == 0


def test_a_stopped_run_and_a_regrading_lose_no_report(tmp_path):
    paid = run(dataset(), Spy("no"), save_report="r.json")
    interrupt(dataset())
    assert read_json(tmp_path / "r.json") == paid
    regraded = regrade(run(dataset(), Spy()), dataset(), save_report="r.json")
    assert read_json(tmp_path / regraded["earlier_report"]) == paid


def test_a_killed_run_resumes_without_paying_again(run_on_server, server, suite, tmp_path):
    server.answers = [Answer("no"), Answer(), Answer(hang=True), Answer()]
    options = f"--provider ollama --model m --base-url {server.url} --save-report r.json".split()
    command = [sys.executable, "-m", "evalharness", "run", "--dataset", suite, *options]
    with subprocess.Popen(command) as process:
        reached = server.hanging.wait(120)
        process.kill()
    assert reached and not (tmp_path / "r.json").exists()
    result = run_on_server("--save-report", "r.json")
    assert "Keeping 2 of 3" in result.err
    assert server.inputs() == ["question a", "question b", "question c", "question c"]
    assert read_json(tmp_path / "r.json")["case_pass_rates"] == {"a": 0, "b": 1, "c": 1}


def test_ctrl_c_exits_130_and_says_how_to_go_on(cli, suite, tmp_path):
    code = "def f(text):\n    if text.endswith('b'):\n        raise KeyboardInterrupt\n"
    (tmp_path / "stopper.py").write_text(code, encoding="utf-8")
    command = ("run", "--dataset", suite, "--provider", "stopper.py:f", "--save-report", "r.json")
    result = cli(*command)
    assert result.code == 130 and "same command resumes" in result.err
    (tmp_path / "stopper.py").write_text(code + "# edited\n", encoding="utf-8")
    assert "differs in settings" in cli(*command).err


def test_a_line_cut_off_by_a_crash_is_asked_again(tmp_path):
    interrupt(dataset(), "yes", "yes")
    journal = tmp_path / "r.json.partial"
    journal.write_bytes(journal.read_bytes()[:-20])
    interrupt(dataset(), "no")
    model = Spy()
    assert run(dataset(), model, save_report="r.json")["passed"] == 2
    assert model.calls == ["question c"]


def test_another_set_up_neither_uses_nor_destroys_an_unfinished_run(tmp_path):
    interrupt(dataset(), "yes")
    before, model = (tmp_path / "r.json.partial").read_bytes(), Spy()
    with pytest.raises(HarnessError, match="differs in dataset_hash"):
        run(dataset(case("a", input="edited")), model, save_report="r.json")
    assert ((tmp_path / "r.json.partial").read_bytes(), model.calls) == (before, [])


def test_an_interruption_while_judging_keeps_the_reply():
    interrupt(JUDGED, "first", judge=Spy(KeyboardInterrupt()))
    model, judge = Spy(), Spy("PASS")
    assert run(JUDGED, model, judge=judge, save_report="r.json")["passed"] == 2
    assert model.calls == ["question b"] and "\nfirst\n" in judge.calls[0]


def test_errored_attempts_are_retried_alone(run_on_server, server, tmp_path):
    server.answers = [Answer("no"), Answer("oops", 400), Answer()]
    first = run_on_server("--save-report", "r.json")
    assert first.code == 1 and "--retry-errors" in first.err
    other = run_on_server("--save-report", "r.json", "--retry-errors", "--temperature", 1)
    assert other.code == 2 and "differs from it in settings" in other.err
    assert run_on_server("--save-report", "r.json", "--retry-errors").code == 0
    assert server.inputs()[3:] == ["question b"]
    assert read_json(tmp_path / "r.json")["case_pass_rates"] == {"a": 0, "b": 1, "c": 1}


def test_retrying_a_judge_error_asks_only_the_judge():
    first = run(JUDGED, Spy(), judge=Spy("FAIL", "hmm"), save_report="r.json")
    model, judge = Spy(), Spy("PASS")
    second = run(JUDGED, model, judge=judge, save_report="r.json", retry_errors=True)
    assert (first["errors"]["judge"], second["errors"]["judge"], second["passed"]) == (1, 0, 1)
    assert (len(model.calls), len(judge.calls)) == (0, 1)


def test_saved_holdout_runs_are_counted_per_version(suite):
    def look(**options):
        report = run(suite, Spy(), **{"split": "holdout"} | options)
        return report["holdout_runs"], "no longer an independent test" in str(report["warnings"])

    assert look(split="dev", save_report="dev.json") == (None, False)
    assert look() == (None, False)
    interrupt(suite, "yes", split="all")
    assert look(split="all", save_report="r.json") == (1, False)
    assert look(split="all", save_report="r.json", retry_errors=True) == (1, False)
    assert look(save_report="elsewhere/r.json") == (2, True)
    assert look() == (None, True)
    write_json(suite, dataset(version="same-holdout"))
    assert look(save_report="r.json") == (1, True)
    fresh = {"dataset_version": "fresh", "cases": [case("a"), case("new", "holdout")]}
    write_json(suite, fresh)
    assert look(save_report="r.json") == (1, False)
