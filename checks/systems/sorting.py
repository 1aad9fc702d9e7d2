"""Lesson 1: the rules for saying where an answer went wrong."""

from evalcourse.checks import forms
from evalcourse.checks.examples import valid
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject

EXERCISE = Exercise(
    "sort_answer",
    hints=(
        "After the refusal, ask: is there an answer? Was it found? Is the label `right`?",
        "Deal with an empty `relevant` first. There, only the label matters.",
        "`any(passage in relevant for passage in given)` says whether one was found.",
    ),
)
LABELS = ("right", "wrong", "abstained")
HIT, MISS = (["tv"], ["tv"]), (["sim"], ["tv"])
# The passages that were given, the relevant ones, whether one was found, and the kind of input.
Passages = list[tuple[list[str], list[str], bool, str]]
PASSAGES: Passages = [
    (["wifi", "sim", "bill", "tv"], ["tv"], True, "a relevant passage after others"),
    (["tv", "sim"], ["wifi", "tv", "bill"], True, "one of several relevant passages"),
    (["tv", "sim"], ["sim", "tv"], True, "two relevant passages"),
    (["sim", "sim"], ["tv", "tv"], False, "an id that one list holds twice"),
    ([], ["tv", "sim"], False, "no passages at all"),
    (["tv-box", "TV", "tv ", "t"], ["tv"], False, "ids that only look like the relevant one"),
]


@EXERCISE.rule("right")
def right_answers(sort: Subject) -> None:
    """If `relevant` is not empty and the label is `right`, return `"supported"` if a passage was
    found, and otherwise `"unsupported"`."""
    sort.expect(sort("right", *HIT), "supported", "This right answer had a relevant passage.")
    sort.expect(sort("right", *MISS), "unsupported", "This right answer had no relevant passage.")


@EXERCISE.rule("failures")
def failed_answers(sort: Subject) -> None:
    """If `relevant` is not empty and the label is `wrong` or `abstained`, return `"misused"` if a
    passage was found, and otherwise `"not found"`."""
    for label in ("wrong", "abstained"):
        sort.expect(sort(label, *HIT), "misused", "This failure had a relevant passage.")
        sort.expect(sort(label, *MISS), "not found", "This failure had no relevant passage.")


@EXERCISE.rule("found")
def one_is_enough(sort: Subject, table: Passages = PASSAGES) -> None:
    """A passage was found if at least one id is in both `given` and `relevant`, at any position.
    Two ids are the same only if they are exactly equal."""
    # The function's own words are expected, so that a slip in rule 1 or 2 is not charged again.
    kinds = {label: (sort(label, *MISS), sort(label, *HIT)) for label in LABELS}
    assert any(miss != hit for miss, hit in kinds.values()), "Look at which passages were given."
    sort.tries(
        valid(label, given, relevant, given=words, expected=kinds[label][found])
        for label in LABELS
        for given, relevant, found, words in table
    )


@EXERCISE.rule("no_answer")
def handbook_is_silent(sort: Subject) -> None:
    """If `relevant` is empty, return `"rightly abstained"` for the label `abstained`, and
    `"should have abstained"` for both other labels."""
    kinds = dict.fromkeys(("wrong", "right"), "should have abstained")
    sort.tries(
        valid(label, given, [], given=f"the label `{label}` with nothing relevant", expected=kind)
        for label, kind in (kinds | {"abstained": "rightly abstained"}).items()
        for given in (["tv", "sim"], [])
    )


@EXERCISE.rule("refusals")
def known_labels(sort: Subject) -> None:
    """Raise `ValueError` if the label is not exactly `right`, `wrong` or `abstained`, whatever the
    other arguments are."""
    for label in LABELS:
        sort(label, *HIT)
        for near, words in forms.near_misses(label):
            sort.refuses(near, *HIT, given=f"a label {words}")
    for given, relevant in (HIT, MISS, (["tv"], []), ([], ["tv"])):
        sort.refuses("unsure", given, relevant, given="an unknown label")
        sort.refuses("", given, relevant, given="an empty label")
