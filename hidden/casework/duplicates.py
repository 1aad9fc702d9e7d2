"""Casework 1: near-duplicates among other cases."""

from itertools import combinations
from random import Random

from evalcourse.exercises.casework import duplicates as rules
from evalcourse.exercises.casework.judging import expect_pure, holds

from autograder.hidden import hidden
from evalcourse.checks.subject import Subject

from .names import words

Cases = list[dict[str, str]]


def _text(rng: Random, length: int = 6) -> str:
    return " ".join(words(rng, length))


def _with_copies(rng: Random, size: int, splits: list[str]) -> Cases:
    texts = [_text(rng) for _ in range(size // 2)]
    return [rules.case(name, rng.choice(splits), rng.choice(texts)) for name in words(rng, size)]


def _copies_in(cases: Cases) -> list[tuple[str, str]]:
    return [
        (min(a["id"], b["id"]), max(a["id"], b["id"]))
        for a, b in combinations(cases, 2)
        if a["input"] == b["input"] and a["split"] != b["split"]
    ]


def _reworded(rng: Random, text: str) -> str:
    kept = text.split()
    kept[rng.randrange(len(kept))] = _text(rng, rng.randint(1, 2))
    kept.append(rng.choice(kept))
    return " ".join(rng.choice((word, word.upper(), f"{word}, ")) for word in kept)


@hidden(rules.one_tuple_per_pair)
def other_copies(find: Subject, rng: Random) -> None:
    for size in (8, 20, 50):
        cases = _with_copies(rng, size, ["dev", "test"])
        rules.expect_list(find, cases, _copies_in(cases), "tickets with several copies")


@hidden(rules.jaccard)
def other_texts(find: Subject, rng: Random) -> None:
    assert find.solution
    for length in (2, 4, 9, 25, 120):
        text = _text(rng, length)
        cases = rules.two(*rng.sample([text, _reworded(rng, text)], 2))
        ((*_, similarity),) = find.solution(cases, rules.ANY_OVERLAP)
        rules.expect_similarity(find, cases, similarity, "a reworded text")


@hidden(rules.at_least_threshold)
def other_thresholds(find: Subject, rng: Random) -> None:
    for _ in range(8 * holds(rules.jaccard, find)):
        shared, either = sorted(rng.sample(range(1, 200), 2))
        cases = rules.two(*rng.sample([rules.ABC[: shared + 2], rules.ABC[: either + 2]], 2))
        rules.expect_threshold(find, cases, shared / either, "other texts")


@hidden(rules.across_splits)
def other_splits(find: Subject, rng: Random) -> None:
    for splits in (["examples", "dev", "test"], words(rng, 4)):
        cases = _with_copies(rng, 24, splits)
        for each in cases:
            each |= {key: rng.choice("ab") for key in ("source", "category", "expected")}
        rules.expect_splits(find, cases, _copies_in(cases), "copies within and across splits")


@hidden(rules.without_trigrams)
def other_short_texts(find: Subject, rng: Random) -> None:
    short, marks = _text(rng)[:2], "".join(rng.choices(".!?- ", k=8))
    for first, second in ((short, short), (marks, marks), (short + marks, _text(rng))):
        rules.expect_no_match(find, first, second)


@hidden(rules.most_similar_first)
def other_orders(find: Subject, rng: Random) -> None:
    cases = []
    for number in range(8):
        text = _text(rng, rng.randint(8, 16))
        cases += [rules.case(f"d{number}", "dev", text)]
        cases += [rules.case(f"t{number}", "test", _reworded(rng, text))]
    rules.expect_order(find, rng.sample(cases, len(cases)))


@hidden(rules.leaves_arguments)
def other_calls(find: Subject, rng: Random) -> None:
    expect_pure(find, *((_with_copies(rng, 10, ["dev", "test"]), 0.8) for _ in range(2)))
