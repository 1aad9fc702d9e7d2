"""Lesson 4: `conclude` on other rows, and what the marker of the report is shown."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from evalcourse.exercises.systems import concluding, own_cases, planning
from evalcourse.exercises.systems.handbook_bot import handbook_bot
from evalcourse.exercises.systems.own_evaluation import Record, run_split

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject, pick
from evalharness import HarnessError, wilson_interval


def _rows(rng: Random) -> list[Record]:
    """Both splits in no order, with a crash in each."""
    rows = []
    for split in ("dev", "holdout"):
        rows += concluding.rows(rng.randint(0, 150), rng.randint(0, 40), split)
        error = rng.choice(["request", "timeout", "grader"])
        rows += concluding.rows(0, 1, split, id=f"{split}-crash", error=error)
    rng.shuffle(rows)
    return rows


@generated(
    concluding.counts_the_holdout, part=lambda r: [pick(r, "passed"), pick(r, "n")], rounds=6
)
def other_counts(rng: Random) -> Iterator[Example]:
    yield valid(_rows(rng), rng.random(), given="rows of both splits, some with an error")


@hidden(concluding.wilson)
def other_intervals(f: Subject, rng: Random) -> None:
    concluding.wilson(f, _rows(rng), _rows(rng), concluding.rows(rng.randint(1, 30), 0))


@hidden(concluding.follows_the_rule)
def other_decisions(f: Subject, rng: Random) -> None:
    for passed, failed in [(1, 1), (2, 40), (rng.randint(50, 200), rng.randint(1, 30))]:
        concluding.follows_the_rule(f, passed, failed)
    for passed, failed, decision in [(30, 0, "yes"), (0, 30, "no"), (1, 0, "unclear")]:
        got = pick(f(concluding.rows(passed, failed), 0.5), "decision")
        f.expect(got, decision, "The decision is wrong when all cases pass, or none does.")


@generated(concluding.refuses_no_test, rounds=4)
def other_repeats(rng: Random) -> Iterator[Example]:
    rows = _rows(rng)
    again = rng.choice([row for row in rows if row["split"] == "holdout"])
    yield faulty([*rows, again], 0.5, given="a holdout row that occurs twice")
    yield faulty([again | {"input": "Who?"}, *rows], 0.5, given="two holdout rows with one id")


@hidden(planning.question_and_rule)
def marker_sees_the_plan(f: Subject, rng: Random) -> None:
    keys = ("question", "bar", "if_yes", "if_no", "if_unclear")
    plan = f(15)
    f.tell_marker("The student's plan", "\n".join(f"{key}: {pick(plan, key)}" for key in keys))


@hidden(own_cases.valid_suite)
def marker_sees_the_cases(f: Subject, rng: Random) -> None:
    cases = own_cases.cases_of(f)
    lines = [f"{c['split']}, {c['source']}: {c['input']} → {c['reference']}" for c in cases]
    f.tell_marker("The student's cases", "\n".join(lines))
    f.tell_marker("The first case's grader", f"`{cases[0]['grader']}`")
    with suppress(HarnessError):  # a grader that cannot run offline is another rule's concern
        rows = run_split(cases, handbook_bot, "holdout")
        failed = [f"{row['input']} → {row['output']}" for row in rows if not row["passed"]]
        low, high = wilson_interval(passed := len(rows) - len(failed), len(rows))
        figures = f"{passed} of {len(rows)} passed, {low:.0%} to {high:.0%}. These failed:"
        f.tell_marker("The supplied bot on this holdout", "\n".join([figures, *failed]))
