"""The JupyterHub route, through a local nbgrader exchange."""

import sys

import pytest

from tests.courses import new_course
from tests.helpers import CORE, run, save, solved


@pytest.mark.exhaustive
@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_release_fetch_submit_collect_grade_and_return(tmp_path):
    course, home, exchange = tmp_path / "course", tmp_path / "home", tmp_path / "exchange"
    new_course(course)
    home.mkdir()
    exchange.mkdir()
    shared = f"c.CourseDirectory.course_id = 'evals'\nc.Exchange.root = {str(exchange)!r}\n"
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(shared)
    cache = f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    (home / "nbgrader_config.py").write_text(shared + cache, "utf-8")

    run("autograder", "build", cwd=course)
    run("nbgrader", "release_assignment", "harness", cwd=course)
    run("nbgrader", "fetch_assignment", "harness", cwd=home)
    assert sorted(path.stem for path in (home / "harness").iterdir()) == CORE
    save(home / "harness", {CORE[1]: solved(CORE[1])})
    run("nbgrader", "submit", "harness", cwd=home)
    run("nbgrader", "collect", "harness", cwd=course)
    run("autograder", "grade", cwd=course)
    run("nbgrader", "generate_feedback", "harness", cwd=course)
    run("nbgrader", "release_feedback", "harness", cwd=course)
    run("nbgrader", "fetch_feedback", "harness", cwd=home)

    pages = {path.stem: path.read_text("utf-8") for path in home.glob("harness/feedback/*/*.html")}
    assert sorted(pages) == CORE
    assert "Score: 20.0 / 20.0" in pages[CORE[1]]
    assert "Score: 0.0 / 20.0" in pages[CORE[0]] and "not written yet" in pages[CORE[0]]
