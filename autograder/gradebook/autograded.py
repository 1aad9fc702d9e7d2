"""Read the rules, answers and charts that an autograded notebook shows. Workers use this too."""

import json
from dataclasses import replace
from pathlib import Path

from autograder.masters.lessons import Lesson, is_automatic
from autograder.results import CellResult, NotebookResult
from autograder.results.outputs import AS_TYPED, inert_outputs, pictures_in
from evalcourse.digests import digest
from evalcourse.notebook.cells import Notebook, grade_id


def read_autograded(path: Path, lesson: Lesson) -> NotebookResult:
    """Read our file or plain nbgrader's. A missing or unsound file shows nothing."""
    try:
        return shown_in(json.loads(path.read_bytes()), lesson)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return NotebookResult({}, lesson.cells)


def shown_in(notebook: Notebook, lesson: Lesson) -> NotebookResult:
    """Return every test, answer and task of the lesson, as yet without scores."""
    cells, own_code = dict(lesson.cells), []
    charts: dict[str, str] = {}
    given = {cell["source"] for cell in lesson.blank["cells"]}
    for cell in notebook["cells"]:
        name, outputs = grade_id(cell), cell.get("outputs", [])
        source = cell["metadata"].get(AS_TYPED) or "".join(cell["source"])
        if name and is_automatic(cell):
            if name in cells:
                cells[name] = replace(cells[name], results=CellResult.in_outputs(outputs).results)
            continue
        if name in lesson.stubs:
            errors = [
                f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"
            ]
            cells[name] = replace(
                cells[name],
                answer=source,
                pictures=pictures_in("".join(cell["source"]))
                if AS_TYPED in cell["metadata"]
                else [],
                unanswered=source.split() in (lesson.stubs[name].split(), []),
                error=errors[0][:500] if errors else "",
            )
        elif not name and source in given:
            continue  # one of the lesson's own experiments
        elif not name and cell["cell_type"] == "code" and source.strip():
            own_code.append(source)
        shown = (out for out in inert_outputs(outputs) if "image/png" in out.get("data", {}))
        charts |= {out["data"]["image/png"]: out["metadata"]["alt"] for out in shown}
    return NotebookResult({}, cells, own_code=own_code, charts=charts)


def answer_digests(notebook: NotebookResult, lesson: Lesson) -> dict[str, str]:
    return {name: digest(notebook.cells[name].answer.strip()) for name in lesson.stubs}
