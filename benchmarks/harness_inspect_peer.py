"""The overhead benchmark's job, done by inspect-ai. Runs in inspect-ai's own environment."""

import importlib
import json
import sys
from pathlib import Path
from typing import Any


def main(dataset: Path, log_folder: str) -> None:
    # By name, because the project's own environment, where types are checked, does not have it.
    inspect_ai, datasets, models, scorers = (
        importlib.import_module(f"inspect_ai{part}")
        for part in ("", ".dataset", ".model", ".scorer")
    )

    def echo(messages: Any, *_: object) -> Any:
        output = models.ModelOutput.from_content("mockllm", messages[-1].text)
        # Without usage, the mock model would download a tokenizer to count it.
        output.usage = models.ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    samples = [
        datasets.Sample(id=case["id"], input=case["input"], target=case["grader"]["value"])
        for case in json.loads(dataset.read_text(encoding="utf-8"))["cases"]
        if case["split"] == "dev"
    ]
    (log,) = inspect_ai.eval(
        inspect_ai.Task(dataset=samples, scorer=scorers.includes()),
        model=models.get_model("mockllm/model", custom_outputs=echo),
        display="none",
        log_dir=log_folder,
    )
    accuracy = log.results.scores[0].metrics["accuracy"].value
    print(json.dumps({"version": inspect_ai.__version__, "passed": round(accuracy * len(samples))}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
