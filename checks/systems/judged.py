"""Lesson 3: what the recorded judges were asked, and what they said."""

from typing import Any

from .material import Question, label, load_questions, recorded, usual_answer

PAIRS = 30


def judge_input(question: Question, reply: str) -> str:
    wanted = question["reference"].rstrip(".") if question["passages"] else "I do not know"
    return f'Text: "{reply}"\nDoes the text say "{wanted}"?'


def pair_input(question: Question, first: str, second: str) -> str:
    return f"Correct answer: {question['reference']}\nReply 1: {first}\nReply 2: {second}"


def judged(system: str, questions: list[Question], judge: str = "large") -> list[dict[str, Any]]:
    """Each reply, with whether its label calls it `good` and whether the judge `passed` it."""
    rows = []
    for question in questions:
        reply = usual_answer(system, question)
        good = label(question, reply) == ("right" if question["passages"] else "abstained")
        passed = recorded(f"verdicts-{judge}", judge_input(question, reply)) == "Yes"
        texts = {key: question[key] for key in ("question", "reference")}
        rows.append(texts | {"reply": reply, "good": good, "passed": passed})
    return rows


def load_pairs() -> list[tuple[Question, str, str]]:
    """The first questions to which A and B gave different replies, each with those replies."""
    pairs = [(q, usual_answer("A", q), usual_answer("B", q)) for q in load_questions()]
    return [(question, a, b) for question, a, b in pairs if a != b][:PAIRS]


def pair_judge(question: Question, first: str, second: str) -> str:
    said = recorded("preferences", pair_input(question, first, second))
    return {"1": "first", "2": "second"}.get(said, said)
