"""`python -m tools.record NAME...` makes or completes recordings."""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

from checks.regression.recorded import Provenance
from tools.record import plans, systems
from tools.record.chat import ChatModel
from tools.record.embedding import NearestExample
from tools.record.retrieval import Retriever
from tools.record.store import RecordError, record

PLANS = plans.PLANS | systems.PLANS


def make(name: str, folder: Path | None, url: str, threads: int) -> None:
    plan = PLANS[name]
    texts = plan.texts()
    local = Retriever if name in systems.PLANS else NearestExample
    model = local(plan, threads) if plan.prompt is None else ChatModel(plan, url, threads)
    provenance = Provenance(
        model=plan.model,
        revision=plan.revision,
        runtime=model.runtime,
        prompt=plan.prompt,
        settings=model.settings,
        date=datetime.now(UTC).date().isoformat(),
        command=f"python -m tools.record {name}",
    )
    asked = record((folder or plan.folder) / f"{name}.json", provenance, texts, model.ask)
    print(f"{name}: {len(texts)} replies, {asked} of them new", flush=True)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.record",
        description="Download a model's pinned revision, and record its replies to the texts that "
        "have none yet. A recording that was made with another model, runtime, prompt or settings "
        "is not added to: delete it, or choose another --out. Other hardware may give other "
        "replies, even at temperature 0.",
        epilog="It needs huggingface_hub. The chat models need `ollama` on the PATH with its "
        "server running. `embedding` and `minilm` need sentence-transformers, and `bm25` needs "
        "rank-bm25.",
    )
    parser.add_argument("names", nargs="+", choices=PLANS, metavar="NAME", help=", ".join(PLANS))
    parser.add_argument("--url", default="http://127.0.0.1:11434", help="the Ollama server")
    parser.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    parser.add_argument("--out", type=Path, help="another folder than the assignment's")
    options = parser.parse_args(arguments)
    if options.threads < 1:
        parser.error("--threads must be at least 1")
    try:
        for name in options.names:
            make(name, options.out, options.url, options.threads)
    except ModuleNotFoundError as error:
        print(f"Recording needs the module {error.name}; see --help.", file=sys.stderr)
        return 2
    except (RecordError, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The same command resumes.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
