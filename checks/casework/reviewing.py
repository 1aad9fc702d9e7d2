"""Casework 2: the form of a review. Whether it is right is checked only after the hand-in."""

import re
from typing import Any

from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import Subject

from .case_files import CaseFile, file_name, read_case_file
from .policy import DECISIONS, FLAWS, MOST_FLAWS

LEAST_CASE_IDS = 3
TOLERANCE = 0.005
EXERCISE = Exercise(
    "review",
    hints=(
        "Go through all six flaws, in the order of the table, also after you have found one. Try "
        "each function on `practice` first, where you know what must come out.",
        "Every file has failed calls and invalid replies: what matters is the `score` that they "
        "got. For copies, print each test case's highest similarity to an example or a dev "
        "case, sorted.",
        "Make the set of ids that the run that counts really gets right, and the same for the "
        "router in use. The accuracy, each recall, and the cases gained and lost all follow.",
    ),
)


def _quoted(words: tuple[str, ...]) -> str:
    return ", ".join(f'`"{word}"`' for word in words)


def part_of(review: Subject, key: str) -> Any:
    answer = review.once("answer", lambda: review(given="a call without arguments"))
    if not isinstance(answer, dict) or key not in answer:
        review.fail(f"Your function must return a dict with the key `{key}`.")
    return answer[key]


def own_file(review: Subject) -> CaseFile:
    try:
        name = file_name(part_of(review, "student_number"))
    except ValueError as error:
        review.fail(f"`student_number` is not filled in properly: {error}.")
    case_file: CaseFile = review.once("file", lambda: read_case_file(name))
    code = part_of(review, "file")
    if not isinstance(code, str) or not re.fullmatch(r"\d{3}-[0-9a-f]{4}", code.strip().lower()):
        review.fail("`file` must be the code that `open_case_file` shows for your student number.")
    if code.strip().lower() != case_file["code"]:
        review.refer(
            f"This student number has the file {case_file['code']}, but the review is of "
            f"{code.strip()}. One of the two is mistyped, or that file comes from another "
            "edition of the course."
        )
    return case_file


def named_flaws(review: Subject) -> dict[str, Any]:
    flaws = part_of(review, "flaws")
    if not isinstance(flaws, dict):
        review.fail("`flaws` must be a dict from a flaw's name to a list of ids, or `{}` for none.")
    if not set(flaws) <= set(FLAWS):
        review.fail(f"A key of `flaws` is not one of {_quoted(FLAWS)}.")
    if len(flaws) > MOST_FLAWS:
        review.fail(f"You name more than {MOST_FLAWS} flaws, and no file has that many.")
    return flaws


def evidence_for(review: Subject, flaw: str) -> set[str]:
    case_file, ids = own_file(review), named_flaws(review)[flaw]
    if not isinstance(ids, list | tuple | set) or not all(isinstance(each, str) for each in ids):
        review.fail(f"The evidence for `{flaw}` must be a list of ids, each in quotation marks.")
    if flaw == "chosen_on_test":
        runs = {run["id"] for run in case_file["runs"] if run["split"] == "test"}
        if len(set(ids)) != 1 or not set(ids) <= runs:
            review.fail(f"The evidence for `{flaw}` must be the id of one test run in your file.")
    elif not set(ids) <= {case["id"] for case in case_file["cases"] if case["split"] == "test"}:
        review.fail(f"An id for `{flaw}` is not that of a test case. Those look like `t007`.")
    elif len(set(ids)) < LEAST_CASE_IDS:
        review.fail(f"Give at least {LEAST_CASE_IDS} different ids for `{flaw}`.")
    return set(ids)


def stated_accuracy(review: Subject) -> float:
    accuracy = part_of(review, "accuracy")
    if type(accuracy) not in (int, float) or not 0 <= accuracy <= 1:
        review.fail("`accuracy` must be a number from 0 to 1. Write 81.5% as `0.815`.")
    return float(accuracy)


def stated_decision(review: Subject) -> str:
    decision = part_of(review, "decision")
    if not isinstance(decision, str) or decision not in DECISIONS:
        review.fail(f"`decision` must be one of {_quoted(DECISIONS)}.")
    return decision


@EXERCISE.rule("finding")
def names_own_file(review: Subject) -> None:
    """Return a dict in which `student_number` is your student number, and `file` is the code of
    the case file that belongs to it."""
    own_file(review)


@EXERCISE.rule("all_flaws")
def form_of_flaws(review: Subject) -> None:
    """`flaws` is a dict whose keys are at most {MOST_FLAWS} of the six names. It is empty for a
    sound evaluation."""
    named_flaws(review)


@EXERCISE.rule("evidence")
def form_of_evidence(review: Subject) -> None:
    """Each value in `flaws` is a list of ids from your file: one test run for `chosen_on_test`, and
    at least {LEAST_CASE_IDS} test cases for any other flaw."""
    for flaw in named_flaws(review):
        evidence_for(review, flaw)


@EXERCISE.rule("accuracy")
def form_of_accuracy(review: Subject) -> None:
    """`accuracy` is a number from 0 to 1."""
    stated_accuracy(review)


@EXERCISE.rule("decision")
def form_of_decision(review: Subject) -> None:
    """`decision` is `"ship"`, `"test more"` or `"reject"`."""
    stated_decision(review)


@EXERCISE.rule("finding", sealed=True)
def no_false_alarm(review: Subject) -> None:
    """Every flaw that you name is in your file, and you name at least one if it has any."""


@EXERCISE.rule("all_flaws", sealed=True)
def nothing_missed(review: Subject) -> None:
    """You name every flaw that your file has. If it has none, you name none."""


@EXERCISE.rule("evidence", sealed=True)
def evidence_holds(review: Subject) -> None:
    """For each real flaw that you name, every id that you give is evidence as the table describes
    it."""


@EXERCISE.rule("accuracy", sealed=True)
def corrected_accuracy(review: Subject) -> None:
    """`accuracy` is within {TOLERANCE} of the corrected accuracy."""


@EXERCISE.rule("decision", sealed=True)
def right_decision(review: Subject) -> None:
    """`decision` is what the desk's requirements give for the corrected figures."""
