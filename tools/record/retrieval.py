"""The retrievers of `systems`: each ranks the handbook's passages for a question."""

import json
import re
from collections.abc import Callable, Iterable
from importlib import import_module, metadata

from checks.regression.recorded import text_key
from checks.systems.material import load_handbook
from tools.record.plans import Plan

KEPT = 10


class Retriever:
    """BM25 over lower-cased words, or else the cosine under the plan's embedding model."""

    def __init__(self, plan: Plan, threads: int) -> None:
        self.handbook = load_handbook()
        self.settings = plan.settings | {"handbook": handbook_digest()}
        texts = list(self.handbook.values())
        self.scores: Callable[[str], Iterable[float]]
        if plan.model == "BM25":
            self.runtime = f"rank-bm25 {metadata.version('rank-bm25')}"
            index = import_module("rank_bm25").BM25Okapi([*map(_words, texts)], **plan.settings)
            self.scores = lambda text: index.get_scores(_words(text))
        else:
            library = import_module("sentence_transformers")
            import_module("torch").set_num_threads(threads)
            self.runtime = f"sentence-transformers {library.__version__}"
            model = library.SentenceTransformer(plan.model, revision=plan.revision, device="cpu")
            vectors = model.encode(texts, normalize_embeddings=True)
            self.scores = lambda text: vectors @ model.encode(text, normalize_embeddings=True)

    def ask(self, text: str) -> dict[str, str]:
        scores = dict(zip(self.handbook, self.scores(text), strict=True))
        return {"reply": " ".join(sorted(scores, key=lambda name: -scores[name])[:KEPT])}


def handbook_digest() -> str:
    """Editing a passage makes every ranking stale."""
    return text_key(json.dumps(load_handbook()))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
