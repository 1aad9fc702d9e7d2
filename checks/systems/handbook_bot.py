"""The system that lesson 4 supplies: a keyword search, without a language model."""

import math
import re
from collections import Counter

from .material import load_handbook

LEAST_SCORE = 4
FILLER = "a an and are at be can do doe for how i if in is it my of on or the to what when you"


def words(text: str) -> set[str]:
    found = {re.sub(r"(?<=\w\w)s$", "", word) for word in re.findall(r"\w+", text.lower())}
    return found - set(FILLER.split())


SENTENCES = {s: words(s) for text in load_handbook().values() for s in re.split(r"(?<=\.) ", text)}
COUNTS = Counter(word for held in SENTENCES.values() for word in held)


def handbook_bot(question: str) -> str:
    """Reply with the sentence that shares the most words, where a rare word counts for more."""
    weights = {w: math.log(len(SENTENCES) / COUNTS[w]) for w in words(question) if w in COUNTS}
    scores = {s: math.fsum(weights.get(w, 0) for w in held) for s, held in SENTENCES.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= LEAST_SCORE else "I do not know."
