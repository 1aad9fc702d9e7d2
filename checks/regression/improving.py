"""Follow-up 3: what an improved rule must do. No check reads a test ticket."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import Any, NoReturn

from evalcourse.checks.model import Exercise, Status
from evalcourse.checks.overrides import Steps
from evalcourse.checks.plain import preview
from evalcourse.checks.subject import Finding, Subject, pick, returned
from evalcourse.given import LABELS, keyword_predictor, negation_predictor, parse_contract_json

from . import recorded

Cases = Sequence[dict[str, str]]
DEV_SIZE, TARGET, BETTER_CATEGORIES = 80, 56, 2
BASELINE = {"direct": 24, "negation": 8, "paraphrase": 4, "typo": 7}  # negation-v1 on dev
BASELINE_TOTAL, TARGET_SHARE = sum(BASELINE.values()), f"{TARGET / DEV_SIZE:.0%}"
BASELINE_IN_WORDS = ", ".join(f"{right} `{category}`" for category, right in BASELINE.items())
BATCH = 10  # enough for a quick click, and few enough for a slow rule to stay in time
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
def parsed(reply: str) -> Any:
    with suppress(ValueError):
        return parse_contract_json(reply)
    return reply


def label_meant(reply: Any) -> str | None:
    """A bare label, a dict or capitals will do, since the form is charged under rule 1."""
    reply = parsed(reply) if isinstance(reply, str) else reply
    label = reply if isinstance(reply, str) else pick(reply, "label")
    return label.lower() if isinstance(label, str) else None


def replies_to(predict: Subject, texts: Sequence[str], given: str) -> list[Any]:
    def ask(batch: Sequence[str]) -> list[Any]:
        replies = predict.results((text,) for text in batch)
        # Single calls say which one fails, and how.
        return replies if all(map(returned, replies)) else [predict(t, given=given) for t in batch]

    batches = [tuple(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)]
    return [reply for batch in batches for reply in predict.once(batch, partial(ask, batch))]


def labels_of(predict: Subject, cases: Cases, spell: Callable[[str], str] = str) -> list[Any]:
    texts = [spell(case["input"]) for case in cases]
    given = "a dev ticket" if spell is str else "a ticket in another letter case"
    return [label_meant(reply) for reply in replies_to(predict, texts, given)]


def right_by_category(predict: Subject, cases: Cases) -> Counter[str]:
    """Either spelling counts, since a slip in letter case is charged under rule 2."""
    lower = labels_of(predict, cases[::-1], str.lower)[::-1]  # as rule 2 has asked them already
    both = zip(cases, labels_of(predict, cases), lower, strict=True)
    return Counter(case["category"] for case, *labels in both if case["expected"] in labels)


def fail_score(message: str, expected: str, got: str) -> NoReturn:
    # The last ticket that happened to be sent explains nothing about a score.
    raise Finding(Status.FAILED, message, {"Your score on dev": got, "Expected": expected})


def expect_at_least(predict: Subject, cases: Cases, least: int) -> None:
    if (right := right_by_category(predict, cases).total()) < least:
        message = "Your rule gets too few dev tickets right. Read its misses, and change one thing."
        fail_score(message, f"at least {least}", f"{right} of {DEV_SIZE}")


def expect_same_label(predict: Subject, cases: Cases, spell: Callable[[str], str]) -> None:
    labels = labels_of(predict, cases)
    # Backwards, so that a label which depends on the call before it shows too.
    others = labels_of(predict, cases[::-1], spell)[::-1]
    for case, label, other in zip(cases, labels, others, strict=True):
        if other != label:
            is_steady = all(label_meant(predict(case["input"])) == label for _ in range(8))
            assert is_steady, "The same ticket gets another label when it is asked again."
            predict(spell(case["input"]))  # the last call is the one that is shown
            message = "Your label changes with the letter case. Lower-case the text first."
            predict.expect(other, label, message, part="label")


def alternating_case(text: str) -> str:
    return "".join(c.upper() if n % 2 else c.lower() for n, c in enumerate(text))


@EXERCISE.rule("improves")
def keeps_the_contract(predict: Subject, texts: Mapping[str, str] = ODD_TEXTS) -> None:
    """For any string, even an empty one, return a well-formed reply: JSON text such as
    `'{"label": "vraag"}'`, with one of the four `LABELS`."""
    answered = [(text, given, predict(text, given=given)) for text, given in texts.items()]
    # The dev tickets reach the branches that the learner wrote for them.
    tickets = [case["input"] for case in dev_cases()]
    replies = replies_to(predict, tickets, "a dev ticket")
    answered += zip(tickets, repeat("a dev ticket"), replies)
    for text, given, reply in answered:
        if not isinstance(reply, str) or parsed(reply) not in [{"label": each} for each in LABELS]:
            predict(text, given=given)  # the last call is the one that is shown
            advice = "Every `return` must give JSON text with a label. `json.dumps` makes it."
            if isinstance(reply, str) and '"label"' in reply:
                advice = 'Give only the key `"label"`, with a label spelled as in `LABELS`.'
            message = f"Your reply to {given} is not well-formed. {advice}"
            predict.fail(message, """a string such as '{"label": "vraag"}'""", got=preview(reply))


@EXERCISE.rule("improves")
def ignores_letter_case(predict: Subject) -> None:
    """A dev ticket gets the same label in capitals, in lower case or in any mix of the two."""
    for spell in (str.lower, str.upper, alternating_case):
        expect_same_label(predict, dev_cases(), spell)


@EXERCISE.rule("improves")
def beats_the_baseline(predict: Subject, cases: Cases = ()) -> None:
    """It gets more of the {DEV_SIZE} dev tickets right than the {BASELINE_TOTAL} of
    `negation-v1`."""
    expect_at_least(predict, cases or dev_cases(), BASELINE_TOTAL + 1)


@EXERCISE.rule("categories")
def no_category_worse(predict: Subject, cases: Cases = ()) -> None:
    """On dev, at least {BETTER_CATEGORIES} categories get better than under `negation-v1`, and none
    gets worse. That variant gets these tickets right: {BASELINE_IN_WORDS}."""
    right = right_by_category(predict, cases or dev_cases())
    got, before = (", ".join(f"{n} {tally[n]}" for n in BASELINE) for tally in (right, BASELINE))
    for name, least in BASELINE.items():
        if right[name] < least:
            message = f"The category `{name}` got worse. Read its misses: a pattern is too greedy."
            fail_score(message, f"at least {before}", got)
    if sum(right[name] > BASELINE[name] for name in BASELINE) < BETTER_CATEGORIES:
        fail_score("Too few categories got better.", f"{BETTER_CATEGORIES} above {before}", got)


@EXERCISE.rule("target")
def reaches_the_target(predict: Subject, cases: Cases = ()) -> None:
    """It gets at least {TARGET} of the {DEV_SIZE} dev tickets right, which is {TARGET_SHARE}."""
    expect_at_least(predict, cases or dev_cases(), TARGET)
