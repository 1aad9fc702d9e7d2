"""Makes the case files. `autograder build` writes them to data/casework/generated/."""

import json
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import combinations
from random import Random
from typing import Any

from evalcourse.exercises.casework.case_files import (
    PRACTICE,
    REPLY_SYMBOLS,
    RIGHT,
    SCORES,
    right_rows,
)
from evalcourse.exercises.casework.policy import FLAWS

from autograder.hidden import secret_random
from evalcourse.given import LABELS

from . import desk  # noqa: F401  (it refuses another desk before any file is made)
from .evaluation import Evaluation, Miss, Misses, invent, logged, logged_score
from .ticket_pool import make_pool

# One file in eight is sound. With many more, "sound" would be a guess that pays.
DECK: list[tuple[str, ...]] = [
    *[()] * 45,
    *[(flaw,) for flaw in FLAWS] * 25,
    *list(combinations(FLAWS, 2)) * 11,
]
NOTE = "Synthetic: a program made up these tickets, runs and replies, and this report."
_PRACTICE_FLAWS = ("copies", "dropped_calls")
_PRACTICE_SEED = "practice 3"  # one with which only the second flaw changes the decision
_VARIANTS = ("alder", "birch", "cedar", "elm", "hazel", "larch", "maple", "rowan", "willow")
_VALID = '{"label": "%s"}'
_SLOPPY = (
    'Sure! {"label": "%s"}',
    '{"label": "%s"',
    '{"label": "%s", "confidence": 0.9}',
    "{'label': '%s'}",
    '{"category": "%s"}',
    '{"label": ["%s"]}',
)
_GARBLED = ('{"label": "other"}', "I am sorry, I cannot help with that.", '{"label": ')
_ERRORS = ("timed out after 30 s", "HTTP 503: overloaded", "connection reset")
_REPLIES: list[tuple[str | None, str | None]] = [
    *((form % label, None) for form in (_VALID, *_SLOPPY) for label in LABELS),
    *((reply, None) for reply in _GARBLED),
    *((None, error) for error in _ERRORS),
]
_REPLY_SYMBOL = dict(zip(_REPLIES, REPLY_SYMBOLS, strict=False))
_SCORE_SYMBOL = {score: symbol for symbol, score in SCORES.items()}
_pool = cache(make_pool)


@dataclass(frozen=True)
class MadeFile:
    content: dict[str, Any]  # what the student gets
    truth: Evaluation
    # The name and the ids of the runs of each variant, in the order of `truth`.
    variants: list[str]
    dev_runs: list[str]
    test_runs: list[str]


def generate() -> dict[str, bytes]:
    texts = {
        "note": NOTE,
        "files": len(DECK),
        "replies": [{"reply": reply, "error": error} for reply, error in _REPLIES],
        "tickets": _pool().tickets,
    }
    names = [PRACTICE, *(f"{number:03}" for number in range(len(DECK)))]
    files = {name: _shortened(make_file(name).content) for name in names}
    return {"texts.json": _line_by_line(texts), "case_files.json": _line_by_line(files)}


def _shortened(content: dict[str, Any]) -> dict[str, Any]:
    """`content_of` undoes this."""
    runs = []
    for run in map(dict, content["runs"]):
        rights = right_rows(content["cases"][run["split"]], _pool().tickets)
        rows = map("".join, zip(run.pop("replies"), run.pop("scores"), strict=True))
        written = (RIGHT if row == right else row for row, right in zip(rows, rights, strict=True))
        runs.append(run | {"rows": "".join(written)})
    return content | {"runs": runs}


def _line_by_line(content: dict[str, Any]) -> bytes:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


@cache
def _dealt() -> list[tuple[str, ...]]:
    return secret_random("deck").sample(DECK, len(DECK))


def make_file(name: str) -> MadeFile:
    """The practice file is the same in every course, since the lesson quotes its figures."""
    if name == PRACTICE:
        rng, flaws = Random(_PRACTICE_SEED), _PRACTICE_FLAWS
        return _written_up(rng, invent(rng, _pool(), flaws))
    rng = secret_random(f"case file {name}")
    return _written_up(rng, invent(rng, _pool(), _dealt()[int(name)]))


def _written_up(rng: Random, truth: Evaluation) -> MadeFile:
    variants = rng.sample(_VARIANTS, 3)
    baseline_run, *ids = (f"run-{number}" for number in rng.sample(range(100, 1000), 7))
    dev_runs, test_runs = ids[:3], ids[3:]
    # In an honest evaluation the other variants meet the test set only after the report.
    order = rng.sample(range(3), 3) if truth.reported else [0, *rng.sample((1, 2), 2)]
    log = [(dev_runs[n], variants[n], "dev", truth.dev[n]) for n in rng.sample(range(3), 3)]
    log += [(baseline_run, "in-use", "test", truth.baseline)]
    log += [(test_runs[n], variants[n], "test", truth.test[n]) for n in order]
    start = date(2026, 1, 5) + timedelta(rng.randrange(200))
    days = [str(start + timedelta(n)) for n in sorted(rng.sample(range(21), len(log) + 1))]
    reported_on = days.pop(7 if truth.reported else 5)

    right, counted = logged(truth.test[truth.reported], "test", truth.flaws)
    before = logged(truth.baseline, "test", truth.flaws)
    variant = variants[truth.reported]
    report = {
        "date": reported_on,
        "claim": f"{variant} is ready to ship. It routes {right / counted:.0%} of the test "
        f"tickets correctly, up from {before[0] / before[1]:.0%} for the router in use.",
        "variant": variant,
        "run": test_runs[truth.reported],
        "baseline_run": baseline_run,
        "accuracy": round(right / counted, 3),
        "required_accuracy": truth.required,
    }
    content = {
        "note": NOTE,
        "report": report,
        "cases": {
            split: " ".join(f"{ticket:03}" for ticket in tickets)
            for split, tickets in truth.dataset.tickets.items()
        },
        "runs": [
            {"id": run, "date": day, "variant": name, "split": split}
            | _rows(rng, truth, split, misses)
            for day, (run, name, split, misses) in zip(days, log, strict=True)
        ],
    }
    return MadeFile(content, truth, variants, dev_runs, test_runs)


def _rows(rng: Random, truth: Evaluation, split: str, misses: Misses) -> dict[str, str]:
    labels = truth.dataset.labels[split]
    right = {label: _REPLY_SYMBOL[_VALID % label, None] for label in LABELS}
    replies, scores = [right[label] for label in labels], ["1"] * len(labels)
    for at, miss in misses.items():
        replies[at] = _REPLY_SYMBOL[_reply(rng, miss, labels[at])]
        scores[at] = _SCORE_SYMBOL[logged_score(miss, truth.flaws)]
    return {"replies": "".join(replies), "scores": "".join(scores)}


def _reply(rng: Random, miss: Miss, label: str) -> tuple[str | None, str | None]:
    if miss is Miss.FAILED:
        return None, rng.choice(_ERRORS)
    if miss is Miss.GARBLED:
        return rng.choice(_GARBLED), None
    if miss is Miss.SLOPPY:
        return rng.choice(_SLOPPY) % label, None
    return _VALID % rng.choice([other for other in LABELS if other != label]), None
