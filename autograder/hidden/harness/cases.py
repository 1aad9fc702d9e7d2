"""Lesson 1."""

from random import Random

from autograder.hidden import hidden
from autograder.hidden.harness.generate import dataset, token
from evalcourse.checks.subject import Subject
from evalcourse.exercises.harness import cases as rules
from evalcourse.exercises.harness.samples import edited, grown


@hidden(rules.returns_the_cases)
def other_datasets(prepare: Subject, rng: Random) -> None:
    for _ in range(3):
        rules.returns_the_cases(prepare, dataset(rng))


@hidden(rules.list_of_dicts)
def other_containers(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    faulty = [
        ({case["id"]: case for case in base}, "a dict in place of the list"),
        (token(rng), "a string in place of the list"),
        ([7, *base], "a case that is a number"),
        ([*base[:2], list(base[2].items()), *base[3:]], "a case that is a list of pairs"),
        (grown(base, 1001), "more than 1,000 cases"),
    ]
    rules.refuses_each(prepare, base, faulty)


@hidden(rules.six_keys)
def keys_of_first_and_last(prepare: Subject, rng: Random) -> None:
    for position in (0, -1):
        rules.six_keys(prepare, dataset(rng), position)


@hidden(rules.text_values)
def other_non_texts(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    rules.text_values(prepare, base, -1)
    kinds = [(None, "None as a value"), (b"abc", "bytes as a value"), ("\u2003", "a blank value")]
    faulty = [(edited(base, 0, **{key: value}), text) for value, text in kinds for key in base[0]]
    rules.refuses_each(prepare, base, faulty)
    prepare(edited(base, 2, id="0", source="x", input="?"), given="values of one character")


@hidden(rules.length_limits)
def other_scripts_and_padding(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    rules.length_limits(prepare, base, "語")
    for key, limit in (("source", 100), ("input", 2000)):
        padded = edited(base, -1, **{key: "x" * limit + " "})
        prepare.refuses(padded, given="a value that is over its limit if spaces count, as they do")


@hidden(rules.unique_ids)
def distant_and_similar_ids(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    rules.unique_ids(prepare, base)
    similar = edited(base, -1, id=base[0]["id"].upper())
    prepare(similar, given="ids that differ in letter case")


@hidden(rules.three_splits)
def near_miss_splits(prepare: Subject, rng: Random) -> None:
    for unknown in ("Dev", "test ", "example", token(rng)):
        rules.three_splits(prepare, dataset(rng), unknown)


@hidden(rules.known_labels)
def labels_in_every_split(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    for position in range(len(base)):
        rules.known_labels(prepare, base, position)
    prepare.refuses(edited(base, 0, expected="stor"), given="a part of a label")


@hidden(rules.source_in_one_split)
def leaks_between_any_two(prepare: Subject, rng: Random) -> None:
    rules.source_in_one_split(prepare, dataset(rng))


@hidden(rules.other_repeats_allowed)
def other_repeats(prepare: Subject, rng: Random) -> None:
    rules.other_repeats_allowed(prepare, dataset(rng))


@hidden(rules.new_dicts)
def copies_of_other_cases(prepare: Subject, rng: Random) -> None:
    rules.new_dicts(prepare, dataset(rng))


@hidden(rules.never_repairs)
def untidy_text_survives(prepare: Subject, rng: Random) -> None:
    base = dataset(rng)
    rules.never_repairs(prepare, base)
    unusual = edited(base, 0, input="cafe\u0301\r\n\tﬁ <b>", category="Één")
    prepare.expect(prepare(unusual), unusual, "Your function changed a text. Return it as it came.")
