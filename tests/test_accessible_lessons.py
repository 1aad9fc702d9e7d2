"""Our outputs in real JupyterLab, for a learner with a screen reader or without a mouse."""

import pytest
from playwright.sync_api import expect

from tests.helpers import CORE, cell_of, save, solved, untouched
from tests.lab import NotebookPage, picture, running_lab

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("accessible")]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    work, core = folder / "work", {name: solved(name) for name in CORE}
    cell_of(core["02_scoring"], "score_response")["source"] += (
        "\nright = score_response\n"
        "def score_response(raw, expected):\n"
        "    result = right(raw, expected)\n"
        "    return result.typo if result['error'] else result"
    )
    save(work / "harness", core)
    casework = {"01_errors": solved("01_errors", "casework")}
    save(work / "casework", casework | {"02_review": untouched("02_review", "casework")})
    save(work / "regression", {"03_real_model": untouched("03_real_model", "regression")})
    with running_lab(folder) as printed:
        yield printed


def run(page, address, path):
    lesson = NotebookPage(page, address, f"{path}.ipynb")
    lesson.command("notebook:run-all-cells")
    expect(lesson.view.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    return lesson


def test_the_buttons_work_by_keyboard_and_their_verdicts_can_be_read(page, address):
    lesson = run(page, address, "harness/02_scoring")
    cell = lesson.cell('self_check("')
    cell.get_by_role("button", name="Check my work").focus()
    for key in ("Enter", "Tab", "Space"):
        page.keyboard.press(key)
    expect(cell).to_contain_text("has no attribute 'typo'")
    expect(cell).to_contain_text("Hint 1 of")
    lesson.retype_and_run("progress_panel()", "import evalcourse.lesson as it; it.progress_panel()")
    expect(lesson.cell("progress_panel()")).to_contain_text("tasks done")
    picture(cell, "self-check-crash")
    lesson.assert_accessible()


def test_the_charts_of_the_final_test_are_told_in_words(page, address):
    lesson = run(page, address, "harness/05_final_test")
    expect(lesson.view.get_by_alt_text("A made-up router")).to_be_visible()
    graded = lesson.view.get_by_alt_text("on the test split")
    assert "paraphrase 0 (n=2)" in graded.get_attribute("alt")
    panel = lesson.cell("results_panel(cases")
    panel.get_by_label("Tickets").focus()
    for key in ("Space", "ArrowDown", "Enter"):  # on a closed list, JupyterLab takes the arrows
        page.keyboard.press(key)
    expect(panel.locator(".evalcourse-ticket").first).to_be_visible()
    picture(lesson.cell("final_report = "), "graded-chart")
    lesson.assert_accessible()


def test_the_interval_panel_works_by_keyboard_and_tells_its_chart(page, address):
    lesson = run(page, address, "regression/03_real_model")
    panel = lesson.cell("interval_panel(test_reports)")
    panel.get_by_role("button", name="Draw other cases").focus()
    for key in ("Shift+Tab", "ArrowUp"):
        page.keyboard.press(key)
    expect(panel.get_by_alt_text("of 16 right")).to_be_visible()
    picture(panel, "interval-panel")
    lesson.assert_accessible()


def test_the_casework_tables_chart_and_panel(page, address):
    lesson = run(page, address, "casework/01_errors")
    assert "the aim: level at 80" in lesson.view.get_by_alt_text("How often").get_attribute("alt")
    picture(lesson.cell("showing_charts"), "power-chart")
    lesson.assert_accessible()
    lesson = run(page, address, "casework/02_review")
    panel = lesson.cell("case_panel(practice)")
    panel.get_by_role("button", name="Next").press("Enter")
    expect(panel).to_contain_text("here are 9 to 16")
    lesson.assert_accessible()
