"""What stops `build` and `bundle` when `data/harness/` no longer fits the lessons."""

import json
import re
from collections.abc import Callable, Iterator

from evalcourse.exercises.harness.given import DESK, require_shipped_desk

from autograder.masters.reference import Reference
from evalcourse import given
from evalcourse.course import Course
from evalcourse.errors import CourseError

# The prose of the shipped lessons quotes these words of the shipped tickets.
QUOTED = ("factuur", "storing", "vraag", "onduidelijk", "kapot", "kapotte", "rekening")
NUMBERS = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
COUNT = rf"\b(\d+|{'|'.join(NUMBERS)})"


def slips(course: Course) -> list[str]:
    found = list(_unfit_desk()) or list(_unfit_tickets(course))
    if not found and (stale := list(_stale_prose(course))):
        found = [*stale, "Rewrite these cells whole. hidden/harness/slips.py lists the phrases."]
    # The stand-ins of this assignment are recorded on the calls of those two as well.
    for name in sorted({"regression", "casework"} & {*course.assignments}):
        try:
            require_shipped_desk(name)
        except CourseError as error:
            found.append(str(error))
    return found


def _unfit_desk() -> Iterator[str]:
    if len(given.LABELS) < 3:
        yield "desk.toml needs three or more labels."
    for label in given.LABELS:
        if not re.fullmatch(r"[^\W\d_][\w -]{0,98}\w", label):
            yield f"desk.toml: {label!r} must be a letter, then letters, digits, spaces, - or _."
    for name, phrases in [*DESK["labels"].items(), ("negations", DESK["negations"])]:
        if not isinstance(phrases, list) or not all(map(str.strip, phrases)):
            yield f'desk.toml: {name} needs a list of words or phrases, such as ["late"] or [].'


def _unfit_tickets(course: Course) -> Iterator[str]:
    try:
        if "01_cases" in course.masters:
            Reference(course.root).function("prepare_eval_cases")(given.load_cases())
    except ValueError as error:
        yield f"tickets.json: {error}."
        return
    if sorted(case["split"] for case in given.tiny_cases()) != ["dev", "examples", "test"]:
        yield "desk.toml: `tiny` must name one ticket of each split."
    if not _marks(given.keyword_predictor, "dev", "negation"):
        yield "tickets.json: lesson 1 needs a dev ticket of the category `negation`."
    if sum(_marks(given.negation_predictor, "dev")) <= sum(_marks(given.keyword_predictor, "dev")):
        yield "Lessons 4 and 5 need dev tickets on which dropping the negations helps."


def _marks(predictor: Callable[[str], str], split: str, category: str = "") -> list[bool]:
    return [
        json.loads(predictor(case["input"]))["label"] == case["expected"]
        for case in given.load_cases()
        if case["split"] == split and category in ("", case["category"])
    ]


def _is_negated(text: str) -> bool:
    return any(phrase in text.lower() for phrase in given.NEGATIONS)


def _percent(marks: list[bool]) -> str:
    return f"{sum(marks) / max(len(marks), 1):.0%}"


def _figures() -> Iterator[tuple[str, object]]:
    """Yield each phrase in which the prose states a figure, and what the data makes of that."""
    keyword, test = _marks(given.keyword_predictor, "dev"), _marks(given.negation_predictor, "test")
    dev = [case for case in given.load_cases() if case["split"] == "dev"]
    labels = [case["expected"] for case in dev]
    commonest = max(labels, key=labels.count)
    yield rf"(?:the|of) {COUNT} `?(?:labels|queues)", len(given.LABELS)
    yield rf"(?:not|about) one in {COUNT}", len(given.LABELS)
    yield rf"those {COUNT} phrases", len(given.NEGATIONS)
    yield rf"We have {COUNT} cases", len(given.load_cases())
    yield rf"{COUNT} (?:calls, each|customers wrote)", len(keyword)
    yield rf"right out of the {COUNT} that", sum(not _is_negated(case["input"]) for case in dev)
    yield r"(\d+%) without reading", _percent([label == commonest for label in labels])
    yield r"(\d+%)(?: of dev right|, no better)", _percent(keyword)
    yield r"(\d+%)(?: on dev|\. But we made)", _percent(_marks(given.negation_predictor, "dev"))
    yield rf"{COUNT} (?:tickets that played|model-written test|cases \(or)", len(test)
    yield r"(\d+%) (?:overall|hides|on real|accurate, and)", _percent(test)
    yield r"(?:result is|this variant,) (\d+ of \d+)", f"{sum(test)} of {len(test)}"
    for category in ("direct", "negation", "paraphrase"):
        marks = _marks(given.negation_predictor, "test", category)
        yield rf"{category} (?:at )?(\d+/\d+)", f"{sum(marks)}/{len(marks)}"


def _stale_prose(course: Course) -> Iterator[str]:
    data = json.dumps([DESK, given.load_cases()]).lower()
    gone = [
        rf'[`*"](?:\w+ )?({word})[`*"]' for word in QUOTED if not re.search(rf"\b{word}\b", data)
    ]
    gone += [r"desk is (Dutch)"] if DESK["language"] != "nl" else []
    figures = list(_figures())
    for name, master in course.masters.items():
        for number, cell in enumerate(master["cells"], start=1):
            text = cell["source"] if cell["cell_type"] == "markdown" else ""
            place = f"{name}, cell {number},"
            if words := [found[1] for pattern in gone if (found := re.search(pattern, text))]:
                yield f"{place} still names {', '.join(words)}."
            listed = re.findall(r"(?m)^\| `(.+?)` \|", text) if "| Label |" in text else None
            if listed is not None and sorted(listed) != sorted(given.LABELS):
                yield f"{place} lists {listed}, but the labels are {list(given.LABELS)}."
            for pattern, actual in figures:
                for found in re.finditer(pattern, text, re.IGNORECASE):
                    stated = found[1].lower()
                    if str(NUMBERS.index(stated) if stated in NUMBERS else stated) != str(actual):
                        yield f"{place} says {found[0]!r}, but the data gives {actual}."
