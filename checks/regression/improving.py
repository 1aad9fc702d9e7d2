"""Follow-up 3: what an improved rule must do. No check reads a test ticket."""

import weakref
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from evalcourse.checks.model import Exercise, Status
from evalcourse.checks.overrides import Steps
from evalcourse.checks.plain import preview
from evalcourse.checks.subject import Finding, Subject, pick, returned
from evalcourse.given import LABELS, keyword_predictor, negation_predictor, parse_contract_json

from . import recorded

CORE_STEPS = (
    "prepare_eval_cases",
    "score_response",
    "run_eval",
    "select_candidate",
    "final_evaluation",
)
BASELINE = {"direct": 24, "negation": 8, "paraphrase": 4, "typo": 7}  # negation-v1 on dev
TARGET = 56
ODD_TEXTS = {
    "Mijn modem is kapot.": "a short ticket",
    "": "an empty text",
    " \n": "a text of white space only",
    "?": "a text without letters",
    "12345": "a text of digits only",
    "Hoe": "a text of one word",
    "geen": "a text that ends in a negation",
    "De factuur klopt niet": "a text that ends in a negation",
    'Hij zei "nee" \\ {0} ([*\n%s': "a text with quotes, brackets and a line break",
    "Één café, €5 \N{THUMBS UP SIGN} 你好": "a text with accents and symbols",
    "woord " * 300 + " " * 3000 + "einde": "a long text",
}
_BATCH = 10  # enough for a quick click, and few enough for a slow rule to stay in time
Cases = Sequence[dict[str, str]]
_replies: dict[int, dict[str, Any]] = {}  # by the id of a Subject, and by text


def _lesson_calls(steps: Steps) -> None:
    cases = steps["prepare_eval_cases"](recorded.load_cases())
    registry = {name: recorded.replay(name) for name in ("embedding", "chat-schema")}
    registry |= {"keyword-v1": keyword_predictor, "negation-v1": negation_predictor}
    steps["select_candidate"]({n: steps["run_eval"](cases, registry[n], "dev") for n in registry})
    steps["run_eval"](cases, recorded.replay("chat-free"), "dev")
    for name in ("negation-v1", "embedding"):
        steps["run_eval"](cases, registry[name], "test")


EXERCISE = Exercise(
    "improved_predictor",
    assignment="regression",
    notebook="03_real_model",
    needs=CORE_STEPS,
    hints=(
        "Do not start from nothing. Lower-case the text, try a few patterns of your own, and "
        "hand whatever they do not settle to `negation_predictor(text)`.",
        "Most misses fall through to `onduidelijk`. Read their glosses: which Dutch words mean "
        "money (*kosten*, *betaal*), a fault (*werkt niet*, *valt uit*), or a request to know?",
        'A stem catches more than a word: `"kapot" in text` also finds *kapotte*, and '
        '`re.search("kosten|betaal", text)` tries several at once. Change one thing, and measure.',
    ),
    lesson_calls=_lesson_calls,
)


@cache
def dev_cases() -> Cases:
    return [case for case in recorded.load_cases() if case["split"] == "dev"]


@lru_cache(maxsize=64)
def _parsed(reply: str) -> Any:
    with suppress(ValueError):
        return parse_contract_json(reply)
    return reply


def label_in(reply: Any) -> str | None:
    parsed = _parsed(reply) if isinstance(reply, str) else None
    return next((label for label in LABELS if parsed == {"label": label}), None)


def _label_read_kindly(reply: Any) -> str | None:
    reply = _parsed(reply) if isinstance(reply, str) else reply
    label = reply if isinstance(reply, str) else pick(reply, "label")
    return label.lower() if isinstance(label, str) and label.lower() in LABELS else None


def _replies_of(predict: Subject) -> dict[str, Any]:
    """All five rules read the dev tickets. Within one click they share the replies."""
    if id(predict) not in _replies:
        _replies[id(predict)] = {}
        weakref.finalize(predict, _replies.pop, id(predict))
    return _replies[id(predict)]


def ask_each(predict: Subject, asked: Sequence[tuple[str, str]]) -> list[Any]:
    """The reply to each text. `asked` pairs a text with the words for its kind."""
    replies: list[Any] = []
    for at in range(0, len(asked), _BATCH):
        replies += predict.results((text,) for text, _ in asked[at : at + _BATCH])
        if not all(map(returned, replies)):  # single calls say which one fails, and how
            replies = [predict(text, given=given) for text, given in asked]
            break
    _replies_of(predict).update(zip((text for text, _ in asked), replies, strict=True))
    return replies


def label_meant(predict: Subject, text: str) -> str | None:
    """Also from a bare label, a dict or capitals, so that a slip in the form is charged once."""
    known = _replies_of(predict)
    if text not in known:
        known[text] = predict(text, given="a dev ticket")
    return _label_read_kindly(known[text])


def right_by_category(predict: Subject, cases: Cases) -> Counter[str]:
    # Either spelling counts, so that a slip in letter case is charged once too.
    return Counter(
        case["category"]
        for case in cases or dev_cases()
        if label_meant(predict, case["input"]) == case["expected"]
        or label_meant(predict, case["input"].lower()) == case["expected"]
    )


def _fail_score(message: str, expected: str, got: str) -> None:
    # The last ticket that happened to be sent explains nothing about a score.
    raise Finding(Status.FAILED, message, {"Your score on dev": got, "Expected": expected})


def expect_at_least(predict: Subject, cases: Cases, least: int) -> None:
    right = right_by_category(predict, cases).total()
    if right < least:
        message = "Your rule gets too few dev tickets right. Read its misses, and change one thing."
        _fail_score(message, f"at least {least}", f"{right} of 80")


def _alternating_case(text: str) -> str:
    return "".join(c.upper() if n % 2 else c.lower() for n, c in enumerate(text))


def expect_same_label(predict: Subject, cases: Cases, respell: Callable[[str], str]) -> None:
    known, given = dict(_replies_of(predict)), "a ticket in another letter case"
    pairs = [(case["input"], respell(case["input"])) for case in cases]
    asked = []
    for text, respelled in pairs:
        asked += [(text, "a dev ticket")] * (text not in known) + [(respelled, given)]
    replies = iter(ask_each(predict, asked))
    for text, respelled in pairs:
        label = _label_read_kindly(known[text] if text in known else next(replies))
        other = _label_read_kindly(next(replies))
        if other != label:
            message = "Your label changes with the letter case. Lower-case the text first."
            if any(_label_read_kindly(predict(text)) != label for _ in range(8)):
                message = "The same ticket gets another label when it is asked again."
            predict(respelled, given=given)  # the last call is the one that is shown
            predict.expect(other, label, message, part="label")


@EXERCISE.rule("improves")
def keeps_the_contract(predict: Subject, texts: Mapping[str, str] | None = None) -> None:
    """For any string, even an empty one, return a well-formed reply: JSON text such as
    `'{"label": "vraag"}'`, with one of the four `LABELS`."""
    # The dev tickets reach the branches that the learner wrote for them.
    texts = texts or ODD_TEXTS | {case["input"]: "a dev ticket" for case in dev_cases()}
    asked = list(texts.items())
    for (text, given), reply in zip(asked, ask_each(predict, asked), strict=True):
        if label_in(reply) is None:
            predict(text, given=given)  # the last call is the one that is shown
            advice = "Every `return` must give JSON text with a label. `json.dumps` makes it."
            if isinstance(reply, str) and '"label"' in reply:
                advice = 'Give only the key `"label"`, with a label spelled as in `LABELS`.'
            message = f"Your reply to {given} is not well-formed. {advice}"
            predict.fail(message, """a string such as '{"label": "vraag"}'""", got=preview(reply))


@EXERCISE.rule("improves")
def ignores_letter_case(predict: Subject) -> None:
    """A dev ticket gets the same label in capitals, in lower case or in any mix of the two."""
    # In two orders, so that a label which depends on the call before it shows too.
    expect_same_label(predict, dev_cases()[::-1], str.lower)
    expect_same_label(predict, dev_cases(), str.upper)
    expect_same_label(predict, dev_cases()[::5], _alternating_case)


@EXERCISE.rule("improves")
def beats_the_baseline(predict: Subject, cases: Cases = ()) -> None:
    """It gets more of the 80 dev tickets right than the 43 of `negation-v1`."""
    expect_at_least(predict, cases, sum(BASELINE.values()) + 1)


@EXERCISE.rule("categories")
def no_category_worse(predict: Subject, cases: Cases = ()) -> None:
    """On dev, at least two categories get better than under `negation-v1`, and none gets worse.
    That variant gets 24 `direct`, 8 `negation`, 4 `paraphrase` and 7 `typo` tickets right."""
    right = right_by_category(predict, cases)
    got, before = (", ".join(f"{n} {tally[n]}" for n in BASELINE) for tally in (right, BASELINE))
    for name, least in BASELINE.items():
        if right[name] < least:
            message = f"The category `{name}` got worse. Read its misses: a pattern is too greedy."
            _fail_score(message, f"at least {before}", got)
    if sum(right[name] > BASELINE[name] for name in BASELINE) < 2:
        message = "Fewer than two categories got better."
        _fail_score(message, f"two above {before}", got)


@EXERCISE.rule("target")
def reaches_the_target(predict: Subject, cases: Cases = ()) -> None:
    """It gets at least 56 of the 80 dev tickets right, which is 70%."""
    expect_at_least(predict, cases, TARGET)
