"""Lesson 1: the rules of recall at k and reciprocal rank."""

from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject, pick

EXERCISE = Exercise(
    "retrieval_scores",
    hints=(
        "Refuse first. Then work out the two figures apart: only recall looks at `k`.",
        "`ranked[:k]` holds the first k ids. Count those that are `in relevant`.",
        "`enumerate(ranked, start=1)` gives each id with its position. Stop at the first hit.",
    ),
)
FOUR = ["sim", "tv", "bill", "wifi"]
LONG = [f"p{n:02}" for n in range(1, 31)]
# The arguments, the recall, the reciprocal rank, and what kind of input that is.
TABLE = [
    ((FOUR, ["sim"], 2), 1.0, 1.0, "a relevant passage in first place"),
    ((FOUR, ["bill"], 3), 1.0, 1 / 3, "a relevant passage at exactly position k"),
    ((FOUR, ["bill"], 2), 0.0, 1 / 3, "a relevant passage just after position k"),
    ((FOUR, ["wifi", "tv"], 3), 1 / 2, 1 / 2, "two relevant passages, not listed by rank"),
    ((FOUR, ["sim", "tv", "fax"], 1), 1 / 3, 1.0, "more relevant passages than k"),
    ((FOUR, ["fax", "tv", "wifi"], 9), 2 / 3, 1 / 2, "a ranking that is shorter than k"),
    ((FOUR, ["fax"], 4), 0.0, 0.0, "a ranking without a relevant passage"),
    (([], ["fax"], 1), 0.0, 0.0, "an empty ranking"),
    ((LONG, ["p23"], 25), 1.0, 1 / 23, "a long ranking"),
    ((LONG, ["p30"], 3), 0.0, 1 / 30, "a relevant passage far beyond position k"),
]


@EXERCISE.rule("form")
def two_figures(score: Subject) -> None:
    """Return a dict with exactly the keys `recall` and `reciprocal_rank`."""
    result = score(FOUR, ["sim"], 2)
    assert isinstance(result, dict), "Return a dict."
    assert set(result) == {"recall", "reciprocal_rank"}, "The dict has other keys."
    assert score(FOUR, ["fax"], 2) != result, "A miss must not score the same as a hit."


@EXERCISE.rule("recall")
def recall_at_k(score: Subject) -> None:
    """`recall` is the number of relevant ids among the first `k` of `ranked`, divided by the number
    of all relevant ids, not rounded."""
    examples = [valid(*args, given=given, expected=recall) for args, recall, _, given in TABLE]
    score.tries(examples, lambda result: pick(result, "recall"))


@EXERCISE.rule("rank")
def reciprocal_rank(score: Subject) -> None:
    """`reciprocal_rank` is 1 divided by the position (from 1) of the first relevant id in the whole
    of `ranked`, whatever `k` is, not rounded. It is 0 if `ranked` has no relevant id."""
    examples = [valid(*args, given=given, expected=rank) for args, _, rank, given in TABLE]
    score.tries(examples, lambda result: pick(result, "reciprocal_rank"))


@EXERCISE.rule("refusals")
def nothing_to_find(score: Subject) -> None:
    """Raise `ValueError` if `relevant` is empty, or if `k` is less than 1."""
    score(FOUR, ["sim"], 1, given="a k of 1")
    for ranked in (FOUR, []):
        score.refuses(ranked, [], 2, given="a question without relevant passages")
        score.refuses(ranked, ["sim"], 0, given="a k of 0")
        score.refuses(ranked, ["sim"], -1, given="a negative k")


@EXERCISE.rule("form")
def exact_ids(score: Subject) -> None:
    """Two ids are the same only if they are exactly equal: `tv` is neither `TV` nor `tv-box`."""
    plain = score(["sim", "bill", "fax", "wifi", "tv"], ["tv"], 4)
    alike = score(["tv-box", "TV", "tv ", "t", "tv"], ["tv"], 4)
    score.expect(alike, plain, "Your function takes one id for another that looks like it.")


@EXERCISE.rule("form")
def leaves_arguments(score: Subject) -> None:
    """The arguments stay as they were."""
    for k in (2, 9):
        score(FOUR, ["wifi", "sim", "tv"], k)
        assert not score.changed_its_input(), "Your function changed a list that it got."
