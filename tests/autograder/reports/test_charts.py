"""A student's chart keeps its alternative text on its way to the pages."""

import nbformat
import pytest
from nbconvert import HTMLExporter

from autograder.gradebook.autograded import shown_in
from autograder.masters.lessons import read_lessons
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
from tests.autograder.reports.test_feedback import show_notebook
from tests.helpers import ROOT, edit, solved

FINAL = "05_final_test"
HOSTILE = '"><img src=x onerror=alert(1)>'


@pytest.mark.exhaustive
def test_the_figures_reach_our_feedback_and_nbgrader_s_as_text(page):
    course, notebook = Course(ROOT), solved(FINAL)
    edit(notebook, "final_evaluation", 'set_ylabel("accuracy")', f"set_ylabel({HOSTILE!r})")
    with Sandbox(course) as sandbox:
        graded = sandbox.grade(FINAL, notebook).notebook

    def assert_told():
        [image] = page.locator("img").all()
        assert f"The y axis is {HOSTILE}. Bars: " in image.get_attribute("alt")
        assert "paraphrase 0 (n=2)" in image.get_attribute("alt")

    show_notebook(page, course, FINAL, shown_in(graded, read_lessons(course)[FINAL]))
    assert_told()
    # nbgrader's pages extend this template. Its scripts would load from the internet.
    html = HTMLExporter(template_name="classic").from_notebook_node(nbformat.from_dict(graded))[0]
    page.set_content(html[html.index("<body") : html.index("</body>")])
    assert_told()
