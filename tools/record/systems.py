"""The recordings of `systems`. Later ones ask about earlier ones, so make them in this order."""

from functools import partial

from checks.systems import judged, material
from tools.record.plans import CHAT, LARGER, SMALL, Plan

MINILM = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")

# The small model answers "I do not know" to everything when it is shown the examples.
SHORT_PROMPT = """\
Answer the question from the passages, in one short sentence. \
If they do not give the answer, say: I do not know."""

ANSWER_PROMPT = """\
You answer a customer's question from passages of a handbook. Reply with one short sentence. \
If the passages do not give the answer, reply: I do not know.

Passage: Parking at the office costs 4 euros. The car park closes at 22:00.
Question: What do I pay to leave my car?
Reply: It costs 4 euros.

Passage: Parking at the office costs 4 euros. The car park closes at 22:00.
Question: Is there a canteen?
Reply: I do not know."""

JUDGE_PROMPT = """\
You check whether a text contains a given answer. Be strict about numbers. \
Reply with only Yes or No."""

PAIR_PROMPT = "Which of the two replies is closer to the correct answer? Reply with only 1 or 2."


def question_texts() -> dict[str, str]:
    return {question["id"]: question["question"] for question in material.load_questions()}


def answerer_texts(system: str) -> dict[str, str]:
    """A studied question is asked with each k, and with its first right passage alone."""
    texts = {}
    for number, question in enumerate(material.load_questions()):
        ranked, is_studied = material.ranking(system, question), number < material.STUDIED
        sizes = range(1, material.LARGEST_K + 1) if is_studied else [material.USUAL_K]
        given = {f"k={k}": ranked[:k] for k in sizes}
        if is_studied and question["passages"]:
            given["right passage"] = question["passages"][:1]
        for name, passages in given.items():
            texts[f"{question['id']} {name}"] = material.answerer_input(question, passages)
    return texts


def judge_texts() -> dict[str, str]:
    return {
        f"{question['id']} {system}": judged.judge_input(
            question, material.usual_answer(system, question)
        )
        for question in material.load_questions()
        for system in material.SYSTEMS
    }


def pair_texts() -> dict[str, str]:
    texts = {}
    for question, a, b in judged.load_pairs():
        texts[f"{question['id']} A first"] = judged.pair_input(question, a, b)
        texts[f"{question['id']} B first"] = judged.pair_input(question, b, a)
    return texts


_SMALL = CHAT | {"max_tokens": 32}
_LARGE = _SMALL | {"quantization": "q4_K_M"}
_ONE_WORD = {"max_tokens": 1}
_ONE_OR_TWO = _ONE_WORD | {"schema": {"type": "integer", "enum": [1, 2]}}
_plan = partial(Plan, folder=material.RECORDINGS)

PLANS = {
    "bm25": _plan("BM25", "Okapi", None, {"k1": 1.5, "b": 0.75}, question_texts),
    "minilm": _plan(*MINILM, None, {"similarity": "cosine"}, question_texts),
    "answers-large": _plan(*LARGER, ANSWER_PROMPT, _LARGE, partial(answerer_texts, "A")),
    "answers-small": _plan(*SMALL, SHORT_PROMPT, _SMALL, partial(answerer_texts, "B")),
    "verdicts-large": _plan(*LARGER, JUDGE_PROMPT, _LARGE | _ONE_WORD, judge_texts),
    "verdicts-small": _plan(*SMALL, JUDGE_PROMPT, _SMALL | _ONE_WORD, judge_texts),
    "preferences": _plan(*LARGER, PAIR_PROMPT, _LARGE | _ONE_OR_TWO, pair_texts),
}
