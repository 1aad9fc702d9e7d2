"""The self-check after the answer's cell has failed, or has looped."""

import nbformat
import pytest
from nbclient import NotebookClient

from evalcourse.notebook.cells import is_test
from tests.helpers import cell_of, solved, text_of, untouched

RIGHT = cell_of(solved("02_scoring"), "score_response")["source"]
EDITS = [
    (RIGHT, "8 of 8 rules passed"),
    (RIGHT.replace("try:", "try"), "does not run. SyntaxError (expected ':') on line 5: `try`"),
    (RIGHT, "8 of 8 rules passed"),
    (f"1 / 0\n{RIGHT}", "does not run. ZeroDivisionError"),
    (f"{RIGHT}\n1 / 0", "8 of 8 rules passed"),
]


def outputs_of(sources, folder):
    sources = [cell_of(untouched("02_scoring"), "setup")["source"], *sources]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [*map(text_of, notebook.cells[1:])]


def test_it_never_passes_or_uses_the_version_from_before(tmp_path):
    uses = ["check('score_response')", "if ready('score_response'): print('used')"]
    said = outputs_of([source for edit, _ in EDITS for source in (edit, *uses)], tmp_path)
    for checked, used, (_, expected) in zip(said[1::3], said[2::3], EDITS, strict=True):
        assert expected in checked.splitlines()[0]
        assert used.strip() == "used" if "passed" in expected else expected in used


@pytest.mark.exhaustive
def test_an_endless_loop_is_waited_for_once(tmp_path):
    looping = "def wait():\n    calls.append(1)\n    while True: pass"
    answer = f"{RIGHT}\nright = score_response\ndef score_response(*a): wait(); return right(*a)"
    test = "from evalcourse.lesson import verify\nverify('score_response', 'result')"
    count, use = "print(len(calls))", "ready('score_response');"
    sources = ["calls = []", looping, answer, use, count, test, use, test, count]
    sources += ["check('score_response')", test, "def wait(): pass", test]
    said = outputs_of(sources, tmp_path)
    assert "did not finish in time" in said[3]
    assert all("timed out before" in text for text in [*said[5:8], said[10]])
    assert said[4] == said[8]
    assert "[timed out]" in said[9]
    assert "1 of 1 rule passed" in said[12]


@pytest.mark.exhaustive
def test_the_test_cells_say_a_crash_once_and_the_button_always(tmp_path):
    typo = "def score_response(raw, expected):\n    return 'a'.stirp()"
    tests = [cell["source"] for cell in untouched("02_scoring")["cells"] if is_test(cell)]
    sources = [typo, *tests, "check('score_response')", typo, tests[-1]]
    _, first, *others, checked, _, alone = outputs_of(sources, tmp_path)
    for text in (first, checked, alone):
        assert text.count("has no attribute 'stirp'") == text.count("return 'a'.stirp()") == 1
    assert checked.count("same error") == 1
    assert {text.splitlines()[-1] for text in others} == {"– Stopped by the same error as rule 1."}
