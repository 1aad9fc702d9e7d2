"""Follow-up 2: the rules for finding where a judge goes wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from evalcourse.checks.forms import near_misses
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import same
from evalcourse.checks.subject import Subject, pick

from .earlier_results import expect_own_result

Groups = Mapping[str, str]  # by name, a mark per item: x where the judge was wrong, . elsewhere
GROUPS: Groups = {"long": "x..", "short": "xx"}
LOOKALIKES: Groups = {"bill": "x.", "Bill": ".xx", "bill ": "x", "billing": "..x.", "": "x...."}
CLEAN: Sequence[Groups] = ({**GROUPS, "plain": ".."}, {"plain": "."}, {"long": "..", "a": "..."})

EXERCISE = Exercise(
    "weak_spots",
    hints=(
        "Count first and sort afterwards. Keep a dict from `item[key]` to that group's row, and "
        "make the row when you meet the group's first item.",
        "Walk through `items` and ask whether each id is among the wrong ones. Then an id that "
        "is listed twice counts once, and a group without mistakes gets its row too.",
        "As in lesson 4, one tuple can hold the whole order: the share with a minus sign, so that "
        "the highest comes first, and then the name.",
    ),
)


def arguments(groups: Groups, key: str = "kind", ids: Sequence[Any] = ()) -> tuple[Any, ...]:
    """Let the groups take turns, so that no group's items stand together."""
    marked = [(n, name, mark) for name, marks in groups.items() for n, mark in enumerate(marks)]
    marked.sort(key=lambda entry: entry[0])
    named = list(zip(ids or [f"j{n:04}" for n in range(len(marked))], marked, strict=True))
    items = [{"id": item_id, "kind": "any", key: name} for item_id, (_, name, _) in named]
    return items, [item_id for item_id, (*_, mark) in named[::-1] if mark == "x"], key


def rows_for(spots: Subject, args: Sequence[Any], given: str = "sound items") -> list[Any]:
    rows = spots(*args, given=given)
    assert isinstance(rows, list), "Return a list with a dict for each group."
    return rows


def expect_order(spots: Subject, groups: Groups, message: str) -> None:
    """`groups` stand in the right order. A row that is left out is charged under rule 1 or 2."""
    for met in (dict(reversed(list(groups.items()))), groups):
        found = [pick(row, "group") for row in rows_for(spots, arguments(met))]
        names = [name for name in found if name in list(groups)]
        expected = [name for name in groups if name in names or len(names) < 2]
        spots.expect(names, expected, message, part="order")


def ranks_by_share(spots: Subject) -> bool:
    """Either direction will do. To rank by counts is charged under rule 3, not under the ties."""
    rows = rows_for(spots, arguments({"a": "xx...", "b": "x", "c": "xxx."}))
    return [pick(row, "group") for row in rows] in (list("bca"), list("acb"))


@EXERCISE.rule("counts")
def row_per_group(spots: Subject) -> None:
    """Return a list with a dict for each value of `item[key]`. It has exactly the keys `group` (the
    value), `n` (how many items have it) and `wrong` (how many of those are in `wrong_ids`)."""
    any_key = "Group by the `key` that you are given, whichever it is."
    for groups, key, ids, message in (
        (GROUPS, "kind", (), "Each group needs a row with its name, its size and its mistakes."),
        (GROUPS, "topic", (), any_key),
        ({"long": "..x"}, "n", (), any_key),
        ({"a": "x", "b": "x"}, "id", ("a", "b"), any_key),
        ({"long": ".x.", "short": "x."}, "kind", (), "Count afresh, whatever a call found before."),
        ({"long": "x"}, "group", (), "A single item makes a group too, with whole numbers."),
        (LOOKALIKES, "kind", (), "Take each value as it is, even if empty or much like another."),
        ({"long": "x.."}, "kind", ("a", "A", "a "), "Ids that look alike are different ids."),
        ({"long": ".x."}, "kind", ("a", "a-b", "a-bc"), "An id may be part of a wrong one."),
        ({"long": "x.x."}, "kind", (0, 1, 10, "10"), "Take an id as it is, also a number."),
    ):
        rows = rows_for(spots, arguments(groups, key, ids))
        by_name = sorted(rows, key=lambda row: str(pick(row, "group")))
        expected = [{"group": g, "wrong": m.count("x"), "n": len(m)} for g, m in groups.items()]
        expected.sort(key=lambda row: str(row["group"]))
        spots.expect(by_name, expected, message, part="rows, by name")
    for earlier, later in ((GROUPS, {"long": "xx"}), (GROUPS, GROUPS), ({}, {})):
        expect_own_result(spots, arguments(earlier), arguments(later))


@EXERCISE.rule("clean_groups")
def groups_without_mistakes(spots: Subject, examples: Sequence[Groups] = CLEAN) -> None:
    """A group without mistakes has a row too, also when `wrong_ids` is empty. When `items` and
    `wrong_ids` are both empty, so is the list."""
    for groups in examples:
        *_, clean = groups
        # The size that it gets with one mistake counts too: a wrong size is rule 1's slip.
        rows = rows_for(spots, arguments({**groups, clean: "x" + groups[clean][1:]}))
        sizes = [pick(row, "n") for row in rows if pick(row, "group") == clean]
        rows = rows_for(spots, arguments(groups), "a group without mistakes")
        found = [[pick(r, "wrong"), pick(r, "n")] for r in rows if pick(r, "group") == clean]
        assert found, "A group without mistakes needs its row: it shows where the judge works."
        if not same(found, [[0, *sizes]]):
            message = "The row of a group without mistakes has 0 wrong, and counts all its items."
            spots.expect(found, [[0, len(groups[clean])]], message, part="wrong and n")
    rows = rows_for(spots, arguments({}), "an empty list of items")
    spots.expect(rows, [], "Without items there are no groups, so the list is empty.")


@EXERCISE.rule("order")
def worst_first(spots: Subject) -> None:
    """The group with the highest share of mistakes, `wrong / n`, comes first, and so on down."""
    message = "Put the highest share first. A large group has more mistakes without being worse."
    expect_order(spots, {"rare": "x", "usual": "xx..", "common": "xxx......"}, message)
    message = "Rank by the share `wrong / n` alone, as a number, whatever a group's size."
    expect_order(spots, {"d": "x", "b": "x" * 9 + ".", "a": "xx" + "." * 20, "c": "."}, message)
    close = {"b": "x..", "a": "x" * 33 + "." * 67, "d": "x" + "." * 499, "c": "x" + "." * 500}
    expect_order(spots, close, "Shares that lie close together are not equal. Do not round them.")


@EXERCISE.rule("ties")
def then_by_name(spots: Subject) -> None:
    """Groups with equal shares stand in the order that `sorted` gives their names."""
    for names, marks, kind in (
        (("anna", "bram", "cleo"), "x.", "in lower case"),
        (("Zoe", "anna", "zebra", "élan"), "x.", "with capitals and accents"),
        (("10", "100", "9"), "x.", "that are digits"),
        (("", "q", "q 2", "q10", "q2", "q_1"), "x.", "that start alike"),
        (("anna", "bram", "cleo"), "x", "of groups that are all wrong"),
    ):
        message = f"Groups with equal shares stand as `sorted` puts their names, also names {kind}."
        expect_order(spots, dict.fromkeys(names, marks), message)
    for groups in ({"a": ".", "b": ".", "c": "."}, {"z": "x", "a": "..", "b": "...", "c": "."}):
        rows = spots.observe(*arguments(groups)).value
        # To leave clean groups out, or to refuse them, is charged under rule 2.
        if isinstance(rows, list) and len(rows) == len(groups) and pick(rows, -1, "group") != "z":
            expect_order(spots, groups, "Clean groups tie whatever the sizes: their names decide.")
    if ranks_by_share(spots):
        message = "Equal shares are a tie whatever the sizes, and the names decide it."
        # Some of these are equal as `wrong / n`, but not after other arithmetic with floats.
        for marks in ("x.", "xxx..", "x..", "xxx.......", "x"):
            for a, b, c, d in ((2, 1, 3, 7), (11, 3, 1, 2)):
                groups = {"a": marks * a, "b": marks * b, "c": marks * c, "d": marks * d}
                expect_order(spots, groups, message)


@EXERCISE.rule("ids")
def repeated_ids(spots: Subject, groups: Groups = GROUPS) -> None:
    """An id that occurs twice in `wrong_ids` counts once."""
    items, wrong, key = arguments(groups)
    once = rows_for(spots, (items, wrong, key))
    for listed in ([*wrong, wrong[0]], [*wrong, wrong[-1]], wrong * 3):
        rows = rows_for(spots, (items, listed, key), "an id that is listed twice")
        spots.expect(rows, once, "An item is wrong once, however often it is listed.")


@EXERCISE.rule("ids")
def known_ids(spots: Subject) -> None:
    """Raise `ValueError` if `wrong_ids` holds an id that no item has, also when `items` is
    empty."""
    spots(*arguments({"long": "x" * 9}), given="items that are all wrong")
    items, wrong, key = arguments(GROUPS)
    tip = "That mistake would vanish from the table."
    for known, listed, given in (
        (items, [*wrong, "j0099"], "an id that no item has"),
        (items, ["j0099", *wrong], "an unknown id before known ones"),
        (items, [*(item["id"] for item in items), "j0099"], "an unknown id beside all known ones"),
        (items, ["j0008"], "an id that only an item of an earlier call had"),
        *((items, [near], f"a known id {how}") for near, how in near_misses("j0001")),
        (items, ["long"], "a group's name in the place of an id"),
        (items, [99], "an unknown id that is a number"),
        (items, [""], "an empty id that no item has"),
        ([{"id": 7, key: "long"}], ["7"], "an id that is text while the item's is a number"),
        ([], ["j0001"], "an id while there are no items"),
    ):
        spots.refuses(known, listed, key, given=given, tip=tip)
