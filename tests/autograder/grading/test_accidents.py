"""The commonest accidents: no silent zero, and one verdict from `status` and both graders."""

import html
import json
import re
import shutil

import pytest

from evalcourse.notebook.cells import is_test
from evalcourse.notebook.files import notebook_bytes, read_notebook
from evalcourse.workspace.progress import progress
from evalcourse.workspace.updates import repair
from tests.autograder.grading.helpers import (
    QUESTION,
    SCORING,
    feedback,
    gradebook,
    grades,
    hand_in,
    small_course,
)
from tests.helpers import cell_of, code_cell, run, solved, untouched

pytestmark = pytest.mark.xdist_group("accidents")
RIGHT = cell_of(solved(SCORING), "score_response")["source"]
STUB = cell_of(untouched(SCORING), "score_response")["source"]
NEWER_METHOD = RIGHT.replace("    try:", "    (1).is_from_the_future()\n    try:")
WITH_TABLE = RIGHT.replace("LABELS", "KNOWN")
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
PIXEL += "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PREDICTION = "I predict that the third reply is valid but not correct, and the others fail."


def file_with(answer, *own, essay=None, version="3.11.0", passed=False):
    notebook = untouched(SCORING)
    notebook["metadata"]["language_info"]["version"] = version
    cell = cell_of(notebook, "score_response")
    cell["source"], at = answer, notebook["cells"].index(cell)
    notebook["cells"][at:at] = [code_cell(each) if isinstance(each, str) else each for each in own]
    for test in filter(is_test, notebook["cells"]) if passed else ():
        shown = {"text/plain": "✓ 1 of 1 rule passed."}
        test["execution_count"] = 9
        test["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": shown}]
    notebook["cells"].append(QUESTION | {"source": "YOUR ANSWER HERE"} | (essay or {}))
    return notebook_bytes(notebook)


def in_conflict(data, old, theirs):
    line = re.findall(rb"(?m)^.*" + re.escape(old) + rb".*\n", data)[0]
    both = b"<<<<<<< HEAD\n" + line + b"=======\n" + line.replace(old, theirs) + b">>>>>>> main\n"
    return data.replace(line, both)


# By student: the file, the points, the status, and what the notes and the student's page say.
CLASS = {
    "unused-import": (
        file_with(f"import absent as ab\n{RIGHT}"),
        20,
        "graded",
        "No module named 'absent'",
    ),
    "colab": (
        file_with(f"from google.colab import drive\ndrive.mount('/content/drive')\n{RIGHT}"),
        20,
        "graded",
        "No module named 'google",
    ),
    "failing-trial": (file_with(f"assert 1 == 2\n{RIGHT}"), 20, "graded", "AssertionError"),
    "long-list": (file_with(f"BIG = {[*range(40_000)]}\n{RIGHT}"), 20, "graded", ""),
    "loop": (
        file_with(WITH_TABLE, "KNOWN = []", "for x in LABELS: KNOWN += [x]"),
        20,
        "graded",
        "",
    ),
    "colon": (file_with(RIGHT.replace("try:", "try")), 0, "graded", "(expected ':') on line 5"),
    "indent": (file_with(RIGHT.replace("    try:", "  try:")), 0, "graded", "IndentationError"),
    "markers": (
        file_with(f"<<<<<<< HEAD\n{RIGHT}\n=======\n{STUB}\n>>>>>>> main"),
        0,
        "graded",
        "holds a git conflict",
    ),
    "renamed": (file_with(RIGHT.replace("score_response", "score_it")), 0, "graded", "score_it"),
    "misspelt": (
        file_with(STUB, RIGHT.replace("score_response", "score_reponse")),
        0,
        "graded",
        "score_reponse",
    ),
    "leftover": (file_with(STUB + "\n    return {}"), 0, "graded", "Remove that line"),
    "helper": (
        file_with(RIGHT.replace("parse_contract_json", "mine"), "def mine(raw)\n    pass"),
        None,
        "graded",
        "`def mine(raw)`",
    ),
    "needed-import": (
        file_with("import absent\n" + RIGHT.replace("    try:", "    absent.go()\n    try:")),
        0,
        "needs_review",
        "No module named 'absent'",
    ),
    "inner-import": (
        file_with(RIGHT.replace("    try:", "    import absent\n    try:")),
        0,
        "needs_review",
        "ModuleNotFoundError",
    ),
    "newer-python": (
        file_with(RIGHT + "\nprint(f'{1 ?? 2}')", version="3.99.0"),
        0,
        "needs_review",
        "SyntaxError",
    ),
    "colab-quotes": (
        file_with(RIGHT + "\nprint(f'{1 ?? 2}')", version=""),
        0,
        "needs_review",
        "SyntaxError",
    ),
    **{
        name: (
            file_with(RIGHT.replace("    try:", f"    {line}\n    try:")),
            0,
            "needs_review",
            cause,
        )
        for name, line, cause in [
            ("old-library", "import statistics; statistics.gone", "AttributeError"),
            ("prompt", "input()", "EOFError"),
            ("debugger", "breakpoint()", "Quit"),
        ]
    },
    "passed-there": (file_with(NEWER_METHOD, passed=True), 0, "needs_review", "AttributeError"),
    "failed-there": (file_with(NEWER_METHOD), 0, "graded", ""),
    "counts": (
        in_conflict(file_with(RIGHT), b'"execution_count": null', b'"execution_count": 7'),
        20,
        "repaired",
        "git conflict",
    ),
    "two-versions": (
        in_conflict(file_with(RIGHT), b"try:", b"try"),
        20,
        "repaired",
        "git conflict",
    ),
}
WRITTEN = {
    "prediction": file_with(RIGHT, {"cell_type": "markdown", "metadata": {}, "source": PREDICTION}),
    "picture": file_with(
        RIGHT,
        essay={
            "source": "![image.png](attachment:image.png)",
            "attachments": {"image.png": {"image/png": PIXEL, "image/svg+xml": "<svg/>"}},
        },
    ),
}
UNDER_NBGRADER = ["unused-import", "colab", "failing-trial", "colon", *WRITTEN]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("accidents"))
    for student, data in ({name: row[0] for name, row in CLASS.items()} | WRITTEN).items():
        hand_in(root, student, data)
    run("autograder", "grade", cwd=root)
    return root


def text_of(page):
    return html.unescape(re.sub(r"</?code>", "`", page))


@pytest.mark.parametrize("student", CLASS)
def test_the_sheet_the_page_and_the_report_say_why(ours, student):
    _, points, status, cause = CLASS[student]
    row, page = grades(ours)[student], text_of(feedback(ours, student))
    assert row["status"] == status
    assert (
        float(row["auto_score"]) == points if points is not None else float(row["auto_score"]) < 20
    )
    assert (cause in row["notes"] and cause in page) if cause else not row["notes"]
    assert "Not attempted" not in page
    report = text_of((ours / "results/harness/report.html").read_text("utf-8"))
    attention = report.split('id="attention"')[1].split("Under half")[0]
    assert points == 20 or cause in attention


@pytest.mark.parametrize("student", sorted({*CLASS} - {"debugger"}))  # pytest would open its own
def test_status_gives_the_same_verdict(student, tmp_path):
    data, points, *_ = CLASS[student]
    (tmp_path / f"{SCORING}.ipynb").write_bytes(data)
    [task] = [each for each in progress(tmp_path, "harness") if each.notebook == SCORING]
    assert task.status == ("passed" if points == 20 else "failed")


@pytest.mark.exhaustive
def test_plain_nbgrader_is_in_step(ours, tmp_path):
    stock = small_course(tmp_path)
    for student in UNDER_NBGRADER:
        shutil.copytree(ours / "submitted" / student, stock / "submitted" / student)
    run("nbgrader", "generate_assignment", "harness", cwd=stock)
    assert "(expected ':') on line 5" in run("nbgrader", "autograde", "harness", cwd=stock)

    def scores(root):
        with gradebook(root) as book:
            found = [book.find_submission("harness", student) for student in UNDER_NBGRADER]
            return [(each.score, each.needs_manual_grade) for each in found]

    assert scores(stock) == scores(ours) == [(20, False)] * 3 + [(0, False)] + [(20, True)] * 2


def test_the_marker_sees_other_text_and_pasted_pictures(ours):
    def shown(student):
        notebook = json.loads((ours / f"autograded/{student}/harness/{SCORING}.ipynb").read_bytes())
        return "".join(cell_of(notebook, "why")["source"])

    assert "left empty" in shown("prediction") and PREDICTION in shown("prediction")
    picture = f'src="data:image/png;base64,{PIXEL}"'
    assert picture in shown("picture") and picture in feedback(ours, "picture")
    assert "svg" not in shown("picture")


def test_repair_keeps_the_answer_through_a_conflict(tmp_path):
    path = tmp_path / f"{SCORING}.ipynb"
    path.write_bytes(CLASS["counts"][0])
    repair(path)
    notebook, notes = read_notebook(path.read_bytes())
    assert (cell_of(notebook, "score_response")["source"], notes) == (RIGHT, [])
