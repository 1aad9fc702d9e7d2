"""One mixed class, graded by both. nbgrader's own tools then work on our result."""

import csv
import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress

import pytest
from markupsafe import escape

from evalcourse.course import Course
from evalcourse.display.html import with_code
from evalcourse.notebook.cells import is_test
from tests.autograder.downloads import as_csv, rows_of
from tests.autograder.grading.helpers import (
    configure,
    export,
    feedback,
    gradebook,
    grades,
    nbgrader,
    whole_course,
)
from tests.helpers import CORE, cell_of, code_cell, edit, run, save, solved, untouched

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("with-nbgrader")]
FINAL = "05_final_test"
ODD_ID = "jan [2] o'é"
PAYLOAD = "<img src=x onerror='window.ran=1'><script>window.ran=1</script>"
ANSWER = f"1 < 2 {PAYLOAD}\n\n[link](javascript:window.ran=1)"


def mixed_class(submitted):
    save(submitted / "ada/harness", {name: solved(name) for name in CORE})
    wrong = edit(solved("02_scoring"), "score_response", 'parsed["label"] == expected', "True")
    edit(wrong, "score_response", "    try:", "    print('SAW', repr(raw))\n    try:")
    pasted = solved("04_selection")
    pasted["cells"].append(cell_of(pasted, "select_candidate") | {"id": "again"})
    pasted["cells"].remove(next(filter(is_test, pasted["cells"])))
    bens = {"02_scoring": wrong, "04_selection": pasted, FINAL: untouched(FINAL)}
    save(submitted / "ben/harness", bens)
    for student, day in (("ada", 1), ("ben", 3)):
        folder = submitted / student / "harness"
        (folder / "timestamp.txt").write_text(f"2026-03-0{day} 12:00:00.25 UTC", encoding="utf-8")
        (folder / "submission_secret.txt").write_text(f"secret-{student}", encoding="utf-8")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    root = whole_course(tmp_path_factory.mktemp("ours"))
    configure(root, 'c.LatePolicy.penalty_method = "per_day"', 'c.CourseDirectory.course_id = "c"')
    mixed_class(root / "submitted")
    hostile = solved(FINAL)
    cell_of(hostile, "claims")["source"] = ANSWER
    hostile["cells"] += [
        code_cell(f'from IPython.display import HTML\nprint("{PAYLOAD}")\nHTML("{PAYLOAD}")'),
        {"cell_type": "raw", "id": "raw", "metadata": {}, "source": PAYLOAD},
        {"cell_type": "markdown", "id": "note", "metadata": {}, "source": PAYLOAD},
    ]
    save(root / "submitted" / ODD_ID / "harness", {FINAL: hostile})
    run("autograder", "grade", "--due", "2026-03-02 00:00 UTC", cwd=root)
    return root


@pytest.fixture(scope="module")
def stock(ours, tmp_path_factory):
    root = whole_course(tmp_path_factory.mktemp("stock"))
    shutil.copy(ours / "nbgrader_config.py", root)
    mixed_class(root / "submitted")
    nbgrader("generate_assignment", "harness", cwd=root)
    with gradebook(root) as book:
        book.update_or_create_assignment("harness", duedate="2026-03-02 00:00:59 UTC")
    nbgrader("autograde", "harness", cwd=root)
    return root


def cells(root):
    with gradebook(root) as book:
        return {
            (student, notebook.name, grade.name): (
                (grade.auto_score, grade.max_score, grade.needs_manual_grade),
                notebook.late_submission_penalty or 0,
            )
            for student in ("ada", "ben")
            for notebook in book.find_submission("harness", student).notebooks
            for grade in notebook.grades
        }


def test_every_cell_has_the_score_that_plain_nbgrader_gives(ours, stock):
    assert cells(ours) == cells(stock)
    rows = grades(ours)
    assert rows["ada"]["auto_score"] == rows["ada"]["auto_max"]
    assert 0 < float(rows["ben"]["02_scoring"]) < 20
    assert (rows["ben"]["status"], rows["ben"]["04_selection"]) == ("repaired", "20")
    assert float(rows["ben"]["score"]) == pytest.approx(0.8 * float(rows["ben"]["auto_score"]))


def test_the_assignment_is_registered_as_nbgrader_registers_it(ours, stock):
    def registered(root):
        with gradebook(root) as book:
            return {
                (notebook.name, notebook.kernelspec): (
                    {(c.name, c.cell_type, c.locked, c.source, c.checksum) for c in sources},
                    {(cell.name, cell.max_score) for cell in notebook.grade_cells},
                    {cell.name for cell in notebook.solution_cells},
                )
                for notebook in book.find_assignment("harness").notebooks
                for sources in [notebook.source_cells]
            }

    assert registered(ours) == registered(stock)


def test_a_class_that_plain_nbgrader_graded_can_be_exported(ours, stock):
    sheet = [["Student", "ID", "SIS Login ID", "Section", "harness (1)"], ["A", "1", "ada", "", ""]]
    export(stock, "canvas", as_csv(sheet), auto_only=True)
    assert rows_of((stock / "out.csv").read_bytes())[1][-1] == grades(ours)["ada"]["auto_max"]
    assert grades(stock)["ben"]["score"] == grades(ours)["ben"]["score"]
    assert "data:image/png" in feedback(stock, "ada")


def test_nbgrader_exports_and_returns_what_we_graded(ours, tmp_path):
    nbgrader("export", f"--to={tmp_path / 'all.csv'}", cwd=ours)
    with (tmp_path / "all.csv").open(encoding="utf-8") as file:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert exported == pytest.approx({k: float(v["score"]) for k, v in grades(ours).items()})

    nbgrader("generate_feedback", "harness", "--student=ben", cwd=ours)
    assert len(list(ours.glob("feedback/ben/harness/*.html"))) == 3
    if sys.platform != "win32":  # nbgrader's exchange does not run there
        nbgrader("release_feedback", "harness", f"--Exchange.root={tmp_path}", cwd=ours)
        assert len(list(tmp_path.glob("c/feedback/*.html"))) == 3


def test_feedback_explains_and_gives_nothing_away(ours):
    page, notebook = feedback(ours, "ben"), ours / "autograded/ben/harness/02_scoring.ipynb"
    results = [
        result
        for cell in json.loads(notebook.read_bytes())["cells"]
        for output in cell.get("outputs", [])
        for data in output.get("data", {}).values()
        if isinstance(data, dict)
        for result in data["results"]
        if result["status"] == "failed"
    ]
    assert results
    for result in results:
        assert with_code(result["message"]) in page
        assert "SAW" in result["details"]["You printed"]
        for caption in ("Call", "You printed"):
            assert escape(result["details"][caption]) not in page
    assert "Repaired for you" in page
    assert "Late by 1 day 12 hours" in page
    for secret in ("examine(", "HIDDEN TESTS", "Model answer", "Mark scheme", "bar_label"):
        assert secret in json.dumps(Course(ours).masters)
        assert secret not in page


def test_the_feedback_page_shows_the_chart_and_keeps_text_as_text(ours, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((ours / "results/harness/report.html").as_uri())
    page.locator("#students").get_by_role("link", name=ODD_ID).click()
    assert page.locator("h1").inner_text() == ODD_ID
    assert page.locator(".answer").inner_text() == ANSWER
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 200)") == [True]
    assert PAYLOAD in page.locator(".code").last.text_content()
    assert page.locator("script").count() == 0
    assert len([url for url in requests if not url.startswith("data:")]) == 2


def test_autograded_notebooks_are_valid(ours):
    from nbgrader.nbgraderformat import read

    paths = list(ours.glob("autograded/*/harness/*.ipynb"))
    assert len(paths) == 9
    for path in paths:
        with path.open(encoding="utf-8") as file:
            assert read(file, as_version=4).cells


@pytest.fixture
def formgrader(ours, tmp_path, monkeypatch):
    root = shutil.copytree(ours, tmp_path / "course")
    for name in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{name}_DIR", str(tmp_path / name))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--ServerApp.port_retries=0", "--IdentityProvider.token=test"]
    server = subprocess.Popen([sys.executable, "-m", "jupyter_server", *options], cwd=root)
    try:
        deadline = time.monotonic() + 120
        while True:
            assert server.poll() is None, "The Jupyter server ended before it answered."
            assert time.monotonic() < deadline, "The Jupyter server did not answer."
            with suppress(OSError):
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                direct.open(f"http://127.0.0.1:{port}/api", timeout=10).close()
                break
            time.sleep(0.2)
        yield root, f"http://127.0.0.1:{port}/formgrader"
    finally:
        server.kill()
        server.wait()


def test_formgrader_shows_the_chart_runs_nothing_and_takes_a_score(formgrader, page):
    root, url = formgrader
    page.set_default_timeout(60_000)
    page.route(lambda address: "//127.0.0.1:" not in address, lambda route: route.abort())
    page.set_extra_http_headers({"Authorization": "token test"})
    page.goto(f"{url}/manage_submissions/harness")
    page.locator(".student-id", has_text=ODD_ID).wait_for()
    assert "needs autograding" not in page.locator("#main-table").inner_text()

    with gradebook(root) as book:
        submission = book.find_submission_notebook(FINAL, "harness", ODD_ID).id
    with page.expect_response("**/api/grades*"):
        page.goto(f"{url}/submissions/{submission}/")
    assert page.locator("img[src^='data:image/png']").evaluate("i => i.naturalWidth") > 200
    assert page.locator(".nbgrader_cell pre", has_text="1 < 2").inner_text() == ANSWER
    assert page.evaluate("window.ran") is None
    page.wait_for_load_state("networkidle")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("input#claims").fill("7")
        page.locator("input#claims").blur()
    run("autograder", "grade", cwd=root)
    assert grades(root)[ODD_ID]["score"] == "27"
