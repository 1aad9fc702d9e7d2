"""Follow-up 3: the paired comparison."""

from collections.abc import Iterator
from random import Random

from evalcourse.exercises.regression import pairing as rules

from autograder.hidden import faulty, generated, hidden, valid
from evalcourse.checks.examples import Example
from evalcourse.checks.subject import Subject

from .generate import word


def _marks(rng: Random) -> list[str]:
    """Before and after, with every kind of change, and with unequal gains and losses."""
    pairs = ["-+", "x+", "+-", "+x", "++", "--", "x-", "-x", "xx"]
    pairs += rng.choices(pairs, k=rng.randint(0, 30))
    if sum((new == "+") - (old == "+") for old, new in map(tuple, pairs)) == 0:
        pairs.append("-+")
    rng.shuffle(pairs)
    return ["".join(side) for side in zip(*pairs, strict=True)]


def _splits(rng: Random) -> Iterator[tuple[int, int]]:
    """Gained and lost, never equal, and close enough for a p-value that is not tiny."""
    for size in (2, 6, 12, 20, 35, 60, 140):
        smaller = rng.randint(size // 2, size)
        larger = smaller + rng.randint(1, 4 * round(size**0.5))
        yield rng.choice(((smaller, larger), (larger, smaller)))


@hidden(rules.four_keys)
def keys_for_other_counts(compare: Subject, rng: Random) -> None:
    rules.four_keys(compare, [(rng.randint(1, 3), rng.randint(15, 20))])


@generated(rules.gained_and_lost, part=rules.counts_in, rounds=4)
def other_counts(rng: Random) -> Iterator[Example]:
    yield valid(*map(rules.report, _marks(rng)), given="reports with every kind of change")


@hidden(rules.paired_by_id)
def other_orders(compare: Subject, rng: Random) -> None:
    for _ in range(2):
        rules.paired_by_id(compare, *_marks(rng))


@hidden(rules.exact_sign_test)
def other_p_values(compare: Subject, rng: Random) -> None:
    assert compare.solution
    for gained, lost in _splits(rng):
        p_value = compare.solution(*rules.reports(gained, lost))["p_value"]
        given = "other numbers of changed cases"
        rules.exact_sign_test(compare, [(gained, lost, p_value, given, rules.TOSS)])


@hidden(rules.at_most_one)
def other_ties(compare: Subject, rng: Random) -> None:
    rules.at_most_one(compare, (rng.randint(3, 9), rng.randint(10, 30)))


@hidden(rules.verdict_by_p_value)
def other_verdicts(compare: Subject, rng: Random) -> None:
    rules.verdict_by_p_value(compare, list(_splits(rng)))


@generated(rules.same_cases, part=lambda result: None, rounds=2)
def incomparable_reports(rng: Random) -> Iterator[Example]:
    split, other_split = rng.sample(("dev", "test"), 2)
    before, after = (rules.report(side) | {"split": split} for side in _marks(rng))
    yield valid(before, after, given="comparable reports")
    rows = list(after["rows"])
    taken = rows.pop(rng.randrange(len(rows)))
    for fault, given in (
        ({"split": other_split}, "reports of different splits"),
        ({"rows": rows}, "a report that lacks a case"),
        ({"rows": [*rows, taken | {"id": word(rng)}]}, "reports that differ in one case"),
    ):
        yield faulty(*rng.sample([before, after | fault], 2), given=given)
