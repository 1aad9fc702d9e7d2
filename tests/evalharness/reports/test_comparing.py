import math
import sys

import numpy as np
import pytest

from evalharness import HarnessError, compare, run
from tests.evalharness.helpers import Answer, Spy, dataset


def report_of(rates):
    by_id = {str(number): rate for number, rate in enumerate(rates)}
    return {"dataset_version": "1", "split": "dev", "case_ids": [*by_id], "case_pass_rates": by_id}


def compared(up, down, same):
    steady = [number % 2 for number in range(same)]
    return compare(
        report_of([0] * up + [1] * down + steady), report_of([1] * up + [0] * down + steady)
    )


@pytest.mark.parametrize(
    ("up", "down", "same", "conclusion"),
    [
        (4, 0, 4, "too few cases"),
        (1, 0, 0, "too few cases"),
        (5, 0, 195, "too few cases"),
        (0, 0, 50, "unclear"),
        (12, 10, 78, "unclear"),
        (20, 2, 78, "better"),
        (2, 20, 78, "worse"),
        (30, 0, 0, "better"),
    ],
)
def test_the_conclusion(up, down, same, conclusion):
    outcome = compared(up, down, same)
    assert outcome["conclusion"] == conclusion
    assert [len(outcome[key]) for key in ("improved", "regressed", "same")] == [up, down, same]
    assert outcome["difference"] == pytest.approx((up - down) / (up + down + same))


def test_the_interval_is_paired_and_repeatable():
    margin = 1.96 * math.sqrt((0.1 - 0.06**2) / 500)  # Unpaired, it would be over twice as wide.
    interval = compared(40, 10, 450)["interval"]
    assert interval == pytest.approx([0.06 - margin, 0.06 + margin], abs=0.003)
    assert compared(40, 10, 450)["interval"] == interval


def test_other_cases_cannot_be_compared():
    with pytest.raises(HarnessError, match="other case ids"):
        compare(report_of([1, 1]), report_of([1]))


def test_a_gain_that_comes_from_errors_is_flagged():
    outcome = compare(run(dataset(), Spy(OSError(), "yes")), run(dataset(), Spy()))
    assert outcome["improved"] == ["a"] and "baseline has 1 error" in outcome["warnings"][0]


@pytest.mark.parametrize(
    ("gate", "code"),
    [("", 0), ("--fail-on-regression", 1), ("--fail-under 0.67", 1), ("--fail-under 0.66", 0)],
)
def test_a_higher_total_can_hide_a_regression(run_on_server, server, suite, cli, gate, code):
    run(suite, Spy("no", "no", "yes"), save_report="old.json")
    server.answers = [Answer(), Answer(), Answer("no")]
    result = run_on_server("--baseline", "old.json", "--save-report", "new.json", *gate.split())
    assert result.code == code and "Regressed: c" in result.out
    comparison = cli("compare", "old.json", "new.json")
    assert comparison.code == 0 and "+33.3 points" in comparison.out
    assert "too few cases to tell" in comparison.out
    assert cli("compare", "old.json", "new.json", "--fail-on-regression").code == 1


def test_a_rate_at_the_floor_passes(cli):
    assert cli("run", "--fail-under", 0.8).code == 0


@pytest.mark.parametrize("size", [20, 333])
def test_the_interval_is_scipys_although_students_do_not_have_it(monkeypatch, size):
    from scipy.stats import bootstrap

    before, after = np.random.default_rng(size).uniform(0, 1, (2, size))
    options = {"method": "percentile", "batch": 2_000_000 // size, "rng": np.random.default_rng(0)}
    expected = bootstrap((np.sort(after - before),), np.mean, **options).confidence_interval
    monkeypatch.setitem(sys.modules, "scipy.stats", None)
    found = compare(report_of(before.tolist()), report_of(after.tolist()))["interval"]
    assert found == pytest.approx(list(expected), abs=1e-12)
