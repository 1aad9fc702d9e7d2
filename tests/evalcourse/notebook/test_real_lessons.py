"""The repairs on the course's own notebooks, against nbgrader's own idea of a release."""

from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    ComputeChecksums,
)

from evalcourse.course import read_master
from evalcourse.notebook.cells import grade_id, is_solution, is_test
from evalcourse.notebook.repair import has_answers, recognise, restore
from tests.evalcourse.notebook.helpers import answers, saved

SOURCE = Path(__file__).resolve().parents[3] / "source"
LESSONS = {path.stem: read_master(path) for path in sorted(SOURCE.glob("*/*.ipynb"))}


@pytest.fixture(params=LESSONS)
def name(request):
    return request.param


@pytest.fixture
def handed_out(name):
    notebook = nbformat.from_dict(deepcopy(LESSONS[name]))
    for step in (ClearSolutions, ClearMarkScheme, ClearHiddenTests, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return saved(notebook)


@pytest.fixture
def worked(handed_out):
    notebook = deepcopy(handed_out)
    for cell in filter(is_solution, notebook["cells"]):
        code = f"def {grade_id(cell)}(*arguments):\n    return 1"
        cell["source"] = code if cell["cell_type"] == "code" else "My own words."
    return notebook


def test_an_untouched_release_needs_no_repair(name, handed_out):
    result, notes = restore(handed_out, LESSONS[name])
    assert notes == []
    assert answers(result) == answers(handed_out)
    assert not has_answers(handed_out, LESSONS[name])
    MetadataValidator().validate_nb(nbformat.from_dict(result))


def test_a_worked_notebook_is_unchanged(handed_out, worked):
    assert restore(worked, handed_out) == (worked, [])
    assert has_answers(worked, handed_out)


def test_without_any_metadata_or_ids(name, handed_out, worked):
    bare = [{key: cell[key] for key in ("cell_type", "source")} for cell in worked["cells"]]
    stripped = saved({"cells": bare})
    assert recognise(stripped, LESSONS) == name
    assert restore(stripped, handed_out)[0] == worked


def test_an_answer_under_a_renewed_checksum_is_kept(handed_out, worked):
    renewed, _ = ComputeChecksums().preprocess(nbformat.from_dict(deepcopy(worked)), {})
    assert restore(saved(renewed), handed_out)[0] == worked


def test_upside_down(handed_out, worked):
    result, notes = restore(worked | {"cells": worked["cells"][::-1]}, handed_out)
    assert result == worked
    assert [note.kind for note in notes] == ["out_of_order"]


def test_a_master_corrected_after_the_hand_out_blames_nobody(name, handed_out):
    corrected = deepcopy(LESSONS[name])
    for cell in corrected["cells"]:
        if is_test(cell) or is_solution(cell):
            cell["source"] = "# corrected\n" + cell["source"].replace("Rule", "Law")
    assert restore(handed_out, corrected)[1] == []
    assert not has_answers(handed_out, corrected)
