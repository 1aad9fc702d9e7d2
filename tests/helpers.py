"""Learners' notebooks for tests, made from source/ and notebooks/."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id, is_solution
from evalcourse.notebook.files import notebook_bytes, read_notebook

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENTS = Course(ROOT).assignments
LESSONS = [(a, name) for a in ASSIGNMENTS for name in Course(ROOT, a).masters]
CORE = list(Course(ROOT).masters)


def sampled(cases, quick):
    """Make the parameters of a slow test. Those that are not in `quick` run only with --all."""
    assert all(case in cases for case in quick)
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=() if case in quick else pytest.mark.exhaustive,
        )
        for case in cases
    ]


def untouched(name, assignment="harness"):
    return read_notebook((ROOT / "notebooks" / assignment / f"{name}.ipynb").read_bytes())[0]


def cell_of(notebook, wanted):
    return next(cell for cell in notebook["cells"] if grade_id(cell) == wanted)


def solved(name, assignment="harness"):
    notebook, master = untouched(name, assignment), Course(ROOT, assignment).masters[name]
    for cell in filter(is_solution, notebook["cells"]):
        answer = cell_of(master, grade_id(cell))["source"]
        answer = re.sub(r"(?m)^.*### (BEGIN|END) SOLUTION\n?", "", answer)
        cell["source"] = answer if cell["cell_type"] == "code" else "Six of eight were right."
    return notebook


def edit(notebook, wanted, old, new):
    cell = cell_of(notebook, wanted)
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new, 1)
    return notebook


def code_cell(source):
    return {
        "cell_type": "code",
        "id": f"own-{abs(hash(source))}",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def save(folder, notebooks):
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        (folder / f"{name}.ipynb").write_bytes(notebook_bytes(notebook))
    return folder


def run(module, *args, cwd, status=0):
    """What a command prints."""
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", module, *map(str, args)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_all(notebook, folder):
    """As "Run All Cells" does: the tagged cells too, and an error fails."""
    import nbformat
    from nbclient import NotebookClient

    node = nbformat.reads(json.dumps(notebook), as_version=4)
    resources = {"metadata": {"path": str(folder)}}
    NotebookClient(node, timeout=300, skip_cells_with_tag="none", resources=resources).execute()
    return node


def text_of(cell):
    """Printed text is joined as it is: where the kernel splits it depends on timing."""
    return "".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") + "\n"
        for output in cell.get("outputs", [])
    )


def output_of(notebook, cell_id):
    return text_of(next(cell for cell in notebook["cells"] if cell["id"] == cell_id))
