"""What a notebook shows takes its colours from the host."""

import pytest

from evalcourse.checks.model import RuleResult, Status
from evalcourse.display.checklist import as_html
from evalcourse.display.notices import notice_html
from evalcourse.display.overview import Overview, Task
from evalcourse.display.tables import table_html
from tests.lab import picture

# In VS Code's dark theme, widgets have set JupyterLab's variables to those of the light one.
DARK_HOST = """<body style="background:#1e1e1e;color:rgb(212, 212, 212);font:14px sans-serif;
--jp-content-font-color1:#000;--jp-content-font-color2:#555;--jp-layout-color2:#eee">"""
COLOURS_OF_WORDS = """() => [...document.body.querySelectorAll(':not(style)')]
  .filter(each => [...each.childNodes].some(node => /[a-z]/.test(node.data ?? '')))
  .map(each => getComputedStyle(each).color)"""


@pytest.mark.exhaustive
def test_all_words_have_the_colour_of_a_dark_host(page):
    results = [
        RuleResult("f", "rule", 1, "It `works`.", status, "A message.", {"Call": "f(x)"})
        for status in Status
    ]
    tasks = [Task("lesson", "task", status, "a remark") for status in Status]
    parts = [
        notice_html("A notice."),
        as_html(results),
        Overview(tasks, ["It was saved."], ["A warning."]).as_html(),
        table_html([{"reply": "text", "valid": True}], "A caption."),
    ]
    page.set_content(DARK_HOST + "".join(parts))
    picture(page, "dark-host")
    assert set(page.evaluate(COLOURS_OF_WORDS)) == {"rgb(212, 212, 212)"}
