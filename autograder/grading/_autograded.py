"""The notebooks in `autograded/`: made safe for Formgrader, and read back for the pages."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from autograder.grading._lessons import Lesson, is_automatic
from autograder.grading._record import digest
from autograder.outputs import inert_outputs
from autograder.verdict import Verdict
from evalcourse.notebook_file import Cell, Notebook, grade_id, is_solution

_AS_TYPED = "as_typed"
# HTML, a link or picture, or TeX: Formgrader would act on each in the instructor's session.
_ACTIVE_MARKDOWN = re.compile(r"<|\]\s*[(:]|\\[A-Za-z]")


@dataclass
class Evidence:
    """What one autograded notebook shows."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # that an answer's own cell raised
    own_code: list[str] = field(default_factory=list)
    charts: list[str] = field(default_factory=list)  # PNG in base64

    @property
    def answer_digests(self) -> dict[str, str]:
        return {name: digest(source.strip()) for name, source in self.answers.items()}


def with_inert_text(notebook: Notebook, lesson: Lesson) -> Notebook:
    """A student's markdown and raw cells, shown as they were typed wherever they could act."""
    given = {(cell["cell_type"], cell["source"]): cell for cell in lesson.blank["cells"]}
    cells = []
    for cell in notebook["cells"]:
        original = given.get((cell["cell_type"], cell["source"]))
        cell = {key: value for key, value in cell.items() if key != "attachments"}
        if not grade_id(cell):
            skipped = "skip-execution" in cell["metadata"].get("tags", [])
            cell["metadata"] = {"tags": ["skip-execution"]} if skipped else {}
        if original is not None:
            cell |= {key: original[key] for key in original.keys() & {"attachments"}}
        elif cell["cell_type"] == "raw" or (
            cell["cell_type"] == "markdown" and _ACTIVE_MARKDOWN.search(cell["source"])
        ):
            cell = _as_typed(cell)
        cells.append(cell)
    return {**notebook, "cells": cells}


def _as_typed(cell: Cell) -> Cell:
    # One line of character references leaves no markdown parser anything to find.
    text = re.sub(r"[^\w ,.]|_", lambda m: f"&#{ord(m[0])};", cell["source"])
    style = "white-space:pre-wrap;word-break:normal;font:inherit;margin:0"
    return cell | {
        "cell_type": "markdown",
        "source": f'<pre style="{style}">{text}</pre>',
        "metadata": cell["metadata"] | {_AS_TYPED: cell["source"]},
    }


def read_evidence(path: Path, lesson: Lesson) -> Evidence | None:
    """None if the file is not there or not sound. Plain nbgrader's files are read as well."""
    try:
        return evidence_in(json.loads(path.read_bytes()), lesson)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def evidence_in(notebook: Notebook, lesson: Lesson) -> Evidence:
    evidence = Evidence()
    given = {cell["source"] for cell in lesson.blank["cells"]}
    for cell in notebook["cells"]:
        name, outputs = grade_id(cell), cell.get("outputs", [])
        source = cell["metadata"].get(_AS_TYPED) or "".join(cell["source"])
        if name and is_automatic(cell):
            evidence.verdicts[name] = Verdict.in_outputs(outputs)
            continue
        if name and is_solution(cell):
            evidence.answers[name] = source
            for error in (out for out in outputs if out["output_type"] == "error"):
                evidence.errors[name] = f"{error['ename']}: {error['evalue']}"[:500]
        elif not name and source in given:
            continue  # one of the lesson's own experiments
        elif not name and cell["cell_type"] == "code" and source.strip():
            evidence.own_code.append(source)
        shown = (output.get("data", {}) for output in inert_outputs(outputs))
        evidence.charts += [data["image/png"] for data in shown if "image/png" in data]
    evidence.charts = list(dict.fromkeys(evidence.charts))
    return evidence
