"""`status` on an exercise that has plain asserts and no rules."""

import pytest

from evalcourse.workspace.progress import progress
from tests.courses import enter_course
from tests.evalcourse.notebook.helpers import MASTERS, RIGHT, WRONG, find, release
from tests.helpers import save


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (None, "○ 01_double double is not written yet"),
        (RIGHT, "✓ 01_double double its visible tests pass (test_it)"),
        (WRONG, "✗ 01_double double 0 of 1 test cells pass. test_it: AssertionError()"),
        ("def double(x)", "✗ 01_double double The cell of `double` does not run. SyntaxError"),
    ],
)
def test_it_is_judged_by_its_visible_tests(tmp_path, code, line):
    notebook = release(MASTERS["01_double"])
    save(tmp_path / "notebooks" / "own", {"01_double": notebook})
    find(notebook, "answer")["source"] = code or find(notebook, "answer")["source"]
    enter_course(tmp_path)
    function, essay = progress(save(tmp_path / "work", {"01_double": notebook}), "own")
    assert " ".join(str(function).split()).startswith(line)
    assert (essay.name, essay.status) == ("written answer", "not attempted")
