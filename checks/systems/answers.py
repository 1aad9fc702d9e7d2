"""Lesson 1: the labelled answers to the questions that were asked with every k."""

from typing import Any

from . import material

QUESTIONS = material.load_questions()[: material.STUDIED]


def load_answers(system: str, k: int) -> list[dict[str, Any]]:
    """What the system replied to each question when it was given its first `k` passages."""
    return [_row(system, q, material.ranking(system, q)[:k]) for q in QUESTIONS]


def load_ideal_answers(system: str) -> list[dict[str, Any]]:
    """What it replied when it was given one relevant passage, to the questions that have one."""
    return [_row(system, q, q["passages"][:1]) for q in QUESTIONS if q["passages"]]


def _row(system: str, question: material.Question, given: list[str]) -> dict[str, Any]:
    reply = material.answer(system, question, given)
    return {
        "id": question["id"],
        "question": question["question"],
        "reference": question["reference"],
        "relevant": [*question["passages"]],
        "ranked": material.ranking(system, question),
        "given": given,
        "reply": reply,
        "label": material.label(question, reply),
    }
