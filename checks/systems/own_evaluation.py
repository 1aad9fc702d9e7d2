"""Lesson 4: helpers that make cases and run them."""

import json
import zlib
from collections.abc import Callable
from typing import Any

import evalharness
from evalcourse.course import data_path

from .material import load_handbook

Record = dict[str, Any]
PILOT = json.loads(data_path("systems/pilot.json").read_bytes())


def make_case(
    split: str, source: str, category: str, text: str, reference: str, wrong: str, grader: Any
) -> Record:
    """Return a case as `evalharness` wants it, with an id made from its source and its text."""
    case = {"id": f"{source}-{zlib.crc32(str(text).encode()):x}", "split": split, "source": source}
    case |= {"category": category, "input": text, "reference": reference, "wrong": wrong}
    return case | {"success_criteria": [f"Agrees with: {reference}"], "grader": grader}


def pilot_cases(wording: str) -> list[Record]:
    """Return the pilot's cases, in the words of the `handbook` or of a `customer`."""
    return [make_case(category=wording, text=f[wording], **f["case"]) for f in PILOT["facts"]]


def everything(cases: list[Record]) -> str:
    """Return the reply that says everything at once."""
    replies = [str(case.get(key)) for key in ("reference", "wrong") for case in cases]
    return " ".join([*replies, *load_handbook().values()])


def run_split(cases: list[Record], system: Callable[[str], str], split: str) -> list[Record]:
    """Put one split to the system. Each case gives a row with `output`, `passed` and `error`."""
    suite = evalharness.load_dataset({"dataset_version": "draft", "cases": cases})
    inputs = {case.id: {"split": split, "input": case.input} for case in suite.cases}
    results = evalharness.run(suite, system, split=split)["trials"][0]["results"]
    return [inputs[result["id"]] | result for result in results]
