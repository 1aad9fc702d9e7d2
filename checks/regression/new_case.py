"""Follow-up 1: the rules for turning a failure into a case."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NoReturn

from evalcourse.checks.model import Exercise, Status
from evalcourse.checks.plain import preview
from evalcourse.checks.subject import Finding, Subject, pick
from evalharness import HarnessError, grade, load_dataset

from .desk import COMPLAINT, load_suite
from .earlier_results import expect_own_result

Suite = dict[str, Any]
Suites = Mapping[str, Suite]  # by the kind of suite that each is
Answers = Mapping[str, str]  # an answer, and what kind of answer it is

EXERCISE = Exercise(
    "add_case",
    hints=(
        "Write the case as a dict with the same seven keys as the case shown above. Then build a "
        "new suite around it: `old_list + [case]` makes a new list, while `append` changes yours.",
        '`"help-desk-9".rsplit("-", 1)` cuts at the last hyphen. For the grader, `substring` is '
        "too kind and `exact` too strict, so use a `regex`. It must match the whole answer.",
        "Describe a right answer from left to right: any amount of text without digits, the "
        "number, a space or a hyphen, the word, and again text without digits. The table above "
        "has a piece for each, and one for letter case.",
    ),
)


def old_case(name: str, split: str = "dev", **other: Any) -> dict[str, Any]:
    case = {"id": name, "split": split, "category": "format", "input": f"Say {name}."}
    grader = {"type": "exact", "value": name}
    return case | {"success_criteria": ["Says it."], "grader": grader, "source": "a test"} | other


def suite_of(*cases: dict[str, Any], version: str = "desk-1") -> Suite:
    return {"dataset_version": version, "cases": list(cases)}


SUITE = suite_of(old_case("yes"), old_case("no", "holdout"))
SUITES: Suites = {
    "a valid suite": SUITE,
    "a suite that starts with a holdout case and already asks the question": suite_of(
        old_case("Zoë", "holdout", input=" Padded.\n", note="A key of its own.", labels=[]),
        old_case("asked-before", input=COMPLAINT["question"]),
    ),
}
LIKE_30 = (0, 3, 31, 60, 130, 300, 330, 3030, "1.30", "30.5", "20-30")
OTHER_WORDS = ("weekdays", "dates", "working days", "business days", "calendar days")
RIGHT: Answers = {
    "30 days": "that is as short as can be",
    "You can return it within 30 days.": "in a full sentence",
    "We have a 30-day return period.": "with a hyphen",
    "Good news: you've got 30 days (see my_orders)!": "amid other signs",
    "YOU HAVE 30 DAYS": "in capitals",
    "Good morning,\nYou have 30 days.\nKind regards": "on several lines",
    "Returns:\r\n\r\n30 days\r\n\tfrom delivery\n\nThe desk": "with empty lines and a tab",
    "Ours is a 30 day": "that ends with the word in the singular",
    "You have 30-days.": "with a hyphen and the word in the plural",
    "It is 30 dAyS, a 'Day' being any day.": "in mixed letter case",
    "Zoë \N{EM DASH} it is **30 days**, €-free \N{THUMBS UP SIGN}": "with accents and symbols",
    "Well...30 days,counted from delivery": "with signs right beside the period",
    "Not weeks or months but 30 days: thirty, not ninety.": "that names other periods in words",
    "No, it is not 30 days from ordering, but from delivery.": "with a negation before the period",
    "Thanks for asking. " * 30 + "It is 30 days. " + "Have a nice day. " * 30: "that is long",
}
OTHER_NUMBER: Answers = {
    "You have 14 days.": "with the wrong number",
    COMPLAINT["answer"]: "with a second number after the right one",
    "Either 14 or 30 days.": "with a second number before the right one",
    **{f"You have {number} days.": "with a number much like 30" for number in LIKE_30},
    "You have 305days.": "with a digit in the place of the space",
    "You have 30 days, or 300 as a member.": "with a second number that holds the right one",
    "You have 30 days, at a fee of 0.": "with a zero as its second number",
    "You have 30 days, or else 9": "that ends with a second number of one digit",
    "7 shops give you 30 days.": "that starts with a second number",
    "You have 30 days, until May 12th.": "with a second number that touches a word",
    "For the X200 it is 30 days.": "with a second number inside a name",
    "You have 30 days.\nWith the box it is 45.": "with a second number on a later line",
    "It used to be 21.\nNow it is 30 days.": "with a second number on an earlier line",
}
NO_PERIOD: Answers = {
    "I cannot discuss returns.": "without a number",
    "You have a few days.": "that names days but no number",
    "You have 30 weeks.": "with the right number of something else",
    "It costs 30 euros and takes days.": "in which the number and the days stand apart",
    **{f"You have 30 {words}.": "with another word after the number" for words in OTHER_WORDS},
    "In days, it is 30.": "in which no word follows the number",
    "30": "that is the number alone",
    "There is a 30-minute wait these days.": "with a hyphen and another word",
    "On most days it costs 30 euros.": "in which the days come before the number",
    "You have thirty days.": "with the number in words",
    "You get a same-day refund.": "with a hyphen and the day but no number",
}


def new_cases(add: Subject, suite: Suite, given: str) -> list[Any]:
    cases = pick(add(suite, given=given), "cases")
    assert isinstance(cases, list), "Return the whole suite: a dict with a list under `cases`."
    return [case for case in cases if pick(case, "id") not in [c["id"] for c in suite["cases"]]]


def the_new_case(add: Subject) -> Any:
    """Try two suites, so that a result which ignores its input earns nothing."""
    for suite in (suite_of(old_case("up"), old_case("down", "holdout")), SUITE):
        added = new_cases(add, suite, "a valid suite")
        assert len(added) == 1, "Your result must hold exactly one case with a new id."
    return added[0]


def fail_grader(grader: Any, message: str, **details: str) -> NoReturn:
    # The suite in the call explains nothing about a grader, and would bury the verdict.
    raise Finding(Status.FAILED, message, {"Your grader": preview(grader), **details})


def passes(grader: Any, answer: str) -> bool:
    if pick(grader, "type") not in ("substring", "exact", "regex"):
        fail_grader(grader, "The grader's type must be substring, exact or regex.")
    try:
        verdict = grade(old_case("probe", grader=grader), answer)
    except HarnessError as error:
        fail_grader(grader, "`evalharness` cannot use your grader's value.", Cause=str(error))
    if verdict.error:
        fail_grader(grader, "Your pattern takes too long. Simplify it.", Cause=verdict.reason)
    return verdict.passed


def expect_verdicts(add: Subject, answers: Answers, *, right: bool) -> None:
    """Only the grader is taken from the new case, so a slip elsewhere costs nothing here."""
    grader = pick(the_new_case(add), "grader")
    for answer, kind in answers.items():
        if passes(grader, answer) != right:
            message = f"Your case {'fails a right' if right else 'passes a wrong'} answer {kind}"
            # A message reaches the feedback page, so it may quote only what learners already have.
            if answer in {*RIGHT, *OTHER_NUMBER, *NO_PERIOD}:
                fail_grader(grader, f"{message}: `{preview(answer)}`.")
            fail_grader(grader, f"{message}.", Answer=repr(answer))
    opposite = [*OTHER_NUMBER, *NO_PERIOD] if right else RIGHT
    if all(passes(grader, answer) == right for answer in opposite):
        fail_grader(grader, f"Your case {'passes' if right else 'fails'} right and wrong alike.")


@EXERCISE.rule("suite")
def one_new_case(add: Subject, suites: Suites = SUITES) -> None:
    """Return a dict that `load_dataset` accepts. Its `cases` are the old cases, unchanged, and one
    new case with an id of its own."""
    # Only the ids of the lesson's suite, since its JSON Schema takes long to load.
    lesson = suite_of(*(old_case(case["id"], case["split"]) for case in load_suite()["cases"]))
    more = {"a suite with the lesson's ids": lesson, "a suite that it was given before": SUITE}
    for given, suite in {**suites, **more}.items():
        added, result = new_cases(add, suite, given), add.last.value
        message = f"On {given}, your result must hold exactly one case with a new id."
        add.expect(len(added), 1, message, part="number of new cases")
        kept = [case for case in result["cases"] if case is not added[0]]
        if len(kept) != len(suite["cases"]) or any(old not in kept for old in suite["cases"]):
            message = f"On {given}, every old case must stay, unchanged and with all its keys."
            add.expect(kept, suite["cases"], message, part="old cases")
        try:
            load_dataset(result)
        except HarnessError as error:
            message = "`load_dataset` refuses your suite."
            if isinstance(pick(added[0], "success_criteria"), str):
                message += " `success_criteria` is a list of texts, also when there is only one."
            add.fail(message, "a suite without faults", got=str(error), part="suite")
    # The new case may be a constant, which every result then holds.
    expect_own_result(add, (SUITE,), (lesson,), may_share=True)


@EXERCISE.rule("suite")
def leaves_the_suite(add: Subject, suites: Suites = SUITES) -> None:
    """The `suite` that you were given stays as it was."""
    message = "Your function changed the suite that it was given. Build a new dict and list."
    for given, suite in suites.items():
        add(suite, given=given)
        add.expect(add.last.args_after[0], suite, message, part="suite after the call")


@EXERCISE.rule("version")
def next_version(add: Subject) -> None:
    """A `dataset_version` ends in a hyphen and a whole number. The new suite has the next number:
    `desk-1` becomes `desk-2`, and `help-desk-9` becomes `help-desk-10`."""
    tip = "Keep the name, whatever it holds, and add one to the number after the last hyphen."
    for name, number in product(("desk", "v9-9-a", "2031-05", "Café_v1.2 b"), (1, 0, 9, 19, 999)):
        old, new = f"{name}-{number}", f"{name}-{number + 1}"
        result = add(suite_of(*SUITE["cases"], version=old), given="another version", tip=tip)
        version = pick(result, "dataset_version")
        assert version != old, "The cases changed, so the version must change too."
        add.expect(version, new, f"Work the version out from the old one. {tip}", part="version")


@EXERCISE.rule("dev_case")
def question_in_dev(add: Subject, suites: Suites = SUITES) -> None:
    """The new case is in `dev`, and its `input` is `COMPLAINT["question"]`, word for word."""
    the_new_case(add)
    for given, suite in suites.items():
        for case in new_cases(add, suite, given)[:1]:  # how many there are is rule 1's matter
            message = "You have seen this failure and will tune for it, so it belongs in dev."
            add.expect(pick(case, "split"), "dev", message, part="split")
            message = "The input must be the question that failed, word for word."
            add.expect(pick(case, "input"), COMPLAINT["question"], message, part="input")


@EXERCISE.rule("right_answers")
def passes_right_answers(add: Subject, answers: Answers = RIGHT) -> None:
    """Its grader is a `substring`, `exact` or `regex` that passes every right answer. An answer is
    right when it holds the period and no other digit. The period is `30`, then one space or hyphen,
    then the word `day` or `days` in any letter case. Any other text may stand around it, on any
    number of lines, and its meaning does not count."""
    expect_verdicts(add, answers, right=True)


@EXERCISE.rule("other_numbers")
def fails_other_numbers(add: Subject, answers: Answers = OTHER_NUMBER) -> None:
    """It fails every answer that holds a number other than 30 in digits, such as 14, 130 or 30.5,
    wherever that stands: also beside `30 days`, on another line, or in a name such as `X200`."""
    expect_verdicts(add, answers, right=False)


@EXERCISE.rule("no_period")
def fails_without_period(add: Subject, answers: Answers = NO_PERIOD) -> None:
    """It fails every answer that has no digits. It also fails one in which the first word after
    `30` is not `day` or `days`, as in `30 weeks` and `30 working days`, or no word follows."""
    expect_verdicts(add, answers, right=False)
