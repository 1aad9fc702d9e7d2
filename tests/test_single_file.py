"""The single file from end to end: made, worked in on a host like Colab, and graded.

SCREENSHOTS=folder keeps pictures of it.
"""

import base64
import bz2
import io
import json
import re
import zipfile

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from playwright.sync_api import expect

from autograder.authoring.leaks import find_leaks
from autograder.authoring.single import write_single_file
from autograder.results import CellResult
from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id, is_solution, is_test
from evalcourse.notebook.files import read_notebook
from tests.autograder.grading.helpers import grade, grades, whole_course
from tests.courses import new_course
from tests.helpers import CORE, ROOT, cell_of, code_cell, edit, run_all, save, solved, untouched
from tests.hosted import ClassicPage, host_python, running_host
from tests.lab import picture
from tests.single import as_single, without_ids, without_metadata

pytestmark = pytest.mark.xdist_group("single file")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    path = tmp_path_factory.mktemp("made") / "harness.ipynb"
    assert write_single_file(Course(ROOT, "harness"), path) == []
    return path


def read(path):
    return read_notebook(path.read_bytes())[0]


def clashing_lessons():
    """Right answers that give one name to different things, and one slip in lesson 4."""
    lessons = {name: solved(name) for name in CORE}
    for number, lesson in enumerate(lessons.values()):
        answer = next(filter(is_solution, lesson["cells"]))
        helper = f"OWNER = {number}\n\n\ndef owner():\n    return OWNER"
        lesson["cells"].insert(lesson["cells"].index(answer), code_cell(helper))
        docstring = re.search(rf'def {grade_id(answer)}\(.*\n.*"""\n', answer["source"])[0]
        edit(lesson, grade_id(answer), docstring, f"{docstring}    assert owner() == {number}\n")
    cell_of(lessons[CORE[0]], "prepare_eval_cases")["source"] += "\n\nsum = 0"
    edit(lessons[CORE[3]], "select_candidate", '!= "dev"', 'not in ("dev", "test")')
    return lessons


def test_it_is_a_valid_notebook_with_the_answer_cells_and_no_answers(made):
    notebook = read(made)
    nbformat.validate(json.loads(made.read_bytes()))
    MetadataValidator().validate_nb(nbformat.from_dict(notebook))
    first, *cells = notebook["cells"]
    assert first["metadata"]["jupyter"]["source_hidden"]
    assert cells[1:] == as_single({name: untouched(name) for name in CORE})["cells"][1:]
    assert [grade_id(cell) for cell in cells if is_solution(cell)] == [
        grade_id(cell) for name in CORE for cell in untouched(name)["cells"] if is_solution(cell)
    ]
    assert not re.search(r"\.ipynb\)|terminal|--help|\bzip\b", "".join(c["source"] for c in cells))

    packed = base64.b85decode(re.search(r'"([^"]{1000,})"\)', first["source"])[1])
    with zipfile.ZipFile(io.BytesIO(bz2.decompress(packed))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert "data/harness/tickets.json" in files and find_leaks(files, ROOT) == []
    assert not [name for name in files if name.startswith(("source/", "hidden/", "autograder/"))]
    assert made.stat().st_size < 600_000  # Kaggle takes 1 MB, outputs included


@pytest.mark.exhaustive
def test_it_gets_the_same_result_per_rule_as_five_notebooks(made, tmp_path):
    root, lessons = whole_course(tmp_path), clashing_lessons()
    single = as_single(lessons, opening=read(made)["cells"][:2])
    save(root / "submitted/five/harness", lessons)
    save(root / "submitted/colab/harness", {"Copy of harness (1)": without_ids(single)})
    save(root / "submitted/stripped/harness", {"notebook": without_metadata(single)})
    bare = without_metadata(single | {"cells": single["cells"][2:]})
    save(root / "submitted/bare/harness", {"notebook": bare})
    grade(root)

    def rules(student):
        return {
            (name, grade_id(cell), rule.number): rule.status
            for name in CORE
            for cell in read(root / f"autograded/{student}/harness/{name}.ipynb")["cells"]
            if is_test(cell)
            for rule in CellResult.in_outputs(cell["outputs"]).results
        }

    five = rules("five")
    assert [key for key in five if five[key] != "passed"] == [(CORE[3], "test_dev_only", 6)]
    assert rules("colab") == rules("stripped") == rules("bare") == five
    rows = grades(root)
    assert rows["colab"]["status"] == rows["five"]["status"]
    marked = read(root / "autograded/stripped/harness/05_final_test.ipynb")
    assert cell_of(marked, "claims")["source"] == "Six of eight were right."


@pytest.fixture(scope="module")
def python(request):
    return host_python(request.config.cache)


@pytest.mark.exhaustive
def test_alone_and_offline_with_the_libraries_of_colab(made, python, page, tmp_path):
    lessons = clashing_lessons() | {CORE[1]: untouched(CORE[1])}
    folder = save(tmp_path / "host", {"mine": as_single(lessons, opening=read(made)["cells"][:2])})
    with running_host(python, folder, tmp_path, kernel_sees_files=False) as address:
        host = ClassicPage(page, address, "mine.ipynb")
        host.run_all()
        expect(page.locator(".output_error, .output_stderr")).to_have_count(0)
        setup = host.cell('score_response = earlier_step("score_response")')
        expect(setup).to_contain_text("Using your own prepare_eval_cases from lesson 1")
        expect(setup).to_contain_text("Your score_response is not written yet")
        expect(host.cell("with showing_charts").last.locator("img")).to_have_count(1)

        progress = host.cell("progress_panel()").last
        expect(progress).to_contain_text("3 of 5 tasks done. Check 1 more yourself.")
        expect(progress).to_contain_text("7 of 8 rules pass. Rule 6")
        expect(progress.get_by_role("button")).to_have_text(["Check again"])
        picture(progress, "single-progress")

        # Back from lesson 5, whose `owner` is another, and whose `score_response` is a stand-in.
        first, second = (host.cell(f'self_check("{name}') for name in ("prepare", "score"))
        first.get_by_role("button", name="Check my work").click()
        expect(first).to_contain_text("12 of 12 rules passed")
        second.get_by_role("button", name="Check my work").click()
        expect(second).to_contain_text("is not written yet")
        second.get_by_role("button", name="Hint").click()
        expect(second).to_contain_text("Hint 1 of 3")
        right = cell_of(solved(CORE[1]), "score_response")["source"]
        host.retype_and_run("def score_response", right)
        second.get_by_role("button", name="Check my work").click()
        expect(second).to_contain_text("8 of 8 rules passed")
        picture(second, "single-self-check")
        progress.get_by_role("button").click()
        expect(progress).to_contain_text("4 of 5 tasks done")

        host.retype_and_run("def score_response", "def score_response(raw, expected)")
        progress.get_by_role("button").click()
        expect(progress).to_contain_text("The cell of score_response does not run")

        panel = host.cell("results_panel(cases")
        expect(panel).to_contain_text("4 of 8")
        panel.get_by_label("Split").select_option(label="test")
        expect(panel).to_contain_text("only the selected variant")
        picture(panel, "single-panel")
    assert [path.name for path in (tmp_path / "empty").iterdir()] == []


@pytest.mark.exhaustive
def test_on_a_hub_the_panel_reads_and_downloads_the_saved_file(made, python, page, tmp_path):
    single = as_single({CORE[1]: untouched(CORE[1])}, opening=read(made)["cells"][:2])
    folder = save(tmp_path / "host", {"mine": single})
    with running_host(python, folder, tmp_path, kernel_sees_files=True) as address:
        host = ClassicPage(page, address, "mine.ipynb")
        host.run_all()
        right = cell_of(solved(CORE[1]), "score_response")["source"]
        host.retype_and_run("def score_response", right)
        progress = host.cell("progress_panel()")
        expect(progress).to_contain_text("mine.ipynb was saved")
        expect(progress).not_to_contain_text("01_cases")
        with page.expect_download() as download:
            progress.get_by_role("button", name="Check and download").click()
        expect(progress).to_contain_text("1 of 6 tasks done")
        expect(progress).not_to_contain_text("differs")
        picture(progress, "single-hub")
        assert download.value.suggested_filename == "mine.ipynb"
        assert cell_of(read(download.value.path()), "score_response")["source"] == right

        save(folder, {"newer": single})
        progress.get_by_role("button", name="Check and download").click()
        expect(progress).to_contain_text("unclear which file this notebook is")
        host.retype_and_run("progress_panel()", "progress_panel()")
        expect(progress.get_by_role("button")).to_have_text(["Check again"])
        expect(progress).to_contain_text("from the File menu")
    assert not (folder / "went-online").exists()


@pytest.mark.exhaustive
def test_casework_runs_alone_and_stays_well_below_the_limit_of_kaggle(tmp_path):
    course = Course(new_course(tmp_path / "course"), "casework")
    write_single_file(course, tmp_path / "casework.ipynb")
    lessons = {name: solved(name, "casework") for name in course.masters}
    own = next(cell for cell in lessons["02_review"]["cells"] if cell["id"] == "own-file")
    own["source"] = own["source"].replace('""', '"s1234567"')
    single = as_single(lessons, "casework", read(tmp_path / "casework.ipynb")["cells"][:2])
    ran = run_all(single, save(tmp_path / "host", {}))
    del ran.metadata["widgets"]  # Jupyter saves these only when asked to
    assert len(nbformat.writes(ran).encode()) < 900_000
