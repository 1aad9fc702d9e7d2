"""For practitioners: evaluate a model on a dataset, and tell whether it got better or worse.

A model is any function from the input text to the reply text:

    dataset = load_dataset("suite.json")
    before = run(dataset, my_model)
    after = run(dataset, connect("ollama", system_prompt="Be brief."), baseline=before)
    print(summarize(after))
"""

from evalharness.comparison import compare
from evalharness.dataset import Case, Dataset, load_dataset
from evalharness.errors import DatasetError, HarnessError, ProviderError, RequestError
from evalharness.graders import Verdict
from evalharness.grading import grade
from evalharness.intervals import wilson_interval
from evalharness.judge import parse_verdict
from evalharness.providers import connect
from evalharness.runner import run
from evalharness.summary import summarize

__all__ = [
    "Case",
    "Dataset",
    "DatasetError",
    "HarnessError",
    "ProviderError",
    "RequestError",
    "Verdict",
    "compare",
    "connect",
    "grade",
    "load_dataset",
    "parse_verdict",
    "run",
    "summarize",
    "wilson_interval",
]
