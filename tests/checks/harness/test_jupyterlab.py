"""A learner at work in real JupyterLab. SCREENSHOTS=folder keeps pictures of it."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.helpers import CORE, cell_of, save, solved
from tests.lab import NotebookPage, picture, running_lab

pytestmark = pytest.mark.xdist_group("jupyterlab")

CROWDED_PANEL = """
more = {f"keyword-v{n}": keyword_predictor for n in range(2, 7)}
more["a_very_long_name_" * 4] = lambda text: "unbroken" * 20
results_panel(cases, registry | more, selected, run_eval)"""
# The texts that are small, or that reach outside the panel.
UNREADABLE = """panel => {
  const box = panel.getBoundingClientRect(), found = [], range = document.createRange();
  const texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    range.selectNode(text);
    const {left, right, width} = range.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text.parentElement).fontSize);
    if (width && (size < 12 || left < box.left || right > box.right)) found.push(text.data);
  }
  return found;
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    save(folder / "work" / "harness", {name: solved(name) for name in CORE[1:]})
    with running_lab(folder) as printed:
        yield printed


def test_fail_take_a_hint_fix_and_pass(page, address):
    lesson = NotebookPage(page, address)
    expect(lesson.view.get_by_role("heading", name="Cases you can trust")).to_be_visible()
    picture(page, "opening")
    lesson.command("notebook:run-all-cells")
    self_check = lesson.cell('self_check("')
    checklist = self_check.locator(".evalcourse-checklist")
    right = cell_of(solved("01_cases"), "prepare_eval_cases")["source"]

    def attempt(source):
        lesson.retype_and_run("def prepare_eval_cases", source)
        lesson.press("Check my work")

    lesson.press("Check my work")
    expect(checklist).to_contain_text("is not written yet")
    expect(lesson.view.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(
        0
    )

    attempt(right.replace("not isinstance(value, str) or ", ""))
    expect(checklist).to_contain_text("11 of 12 rules passed")
    expect(checklist).to_contain_text("AttributeError")
    expect(checklist).to_contain_text("if not value.strip():")
    lesson.press("Hint")
    expect(self_check).to_contain_text("Hint 1 of 3")
    expect(self_check).not_to_contain_text("Hint 2 of 3")
    picture(self_check, "self-check")
    lesson.use_theme("Dark")
    picture(self_check, "self-check-dark")
    lesson.use_theme("Light")

    attempt("def prepare_eval_cases(raw):\n while True:\n  try: len(raw)\n  except: pass")
    expect(checklist).to_contain_text("timed out")

    attempt(right)
    expect(checklist).to_contain_text("12 of 12 rules passed")


@pytest.mark.exhaustive
def test_the_panel_redraws_its_one_chart(page, address):
    lesson = NotebookPage(page, address, "harness/05_final_test.ipynb")
    lesson.command("notebook:run-all-cells")
    expect(lesson.view).to_contain_text("Using your own run_eval")
    expect(lesson.cell("final_report = ").locator("img")).to_have_count(1)
    lesson.press("Check my work")
    self_check = lesson.cell('self_check("')
    expect(self_check).to_contain_text("8 of 8 rules passed")
    expect(self_check.locator("img")).to_have_count(0)

    panel = lesson.cell("results_panel(cases")
    chart = panel.get_by_role("figure")
    variants = panel.get_by_label("Variant").locator("option")
    expect(variants).to_have_text(["all, side by side", "keyword-v1", "negation-v1", "mine-v1"])
    expect(panel).to_contain_text("keyword-v1: overall accuracy 4 of 8")
    picture(panel.locator(".jp-OutputArea"), "panel")
    on_dev = chart.screenshot()

    panel.get_by_label("Split").select_option("test")
    expect(variants).to_have_text(["negation-v1"])
    expect(panel).to_contain_text("6 of 8, 75% (95% interval 41% to 93%)")
    expect(panel).to_contain_text("only the selected variant")
    panel.get_by_label("Tickets").select_option("paraphrase")
    expect(panel.locator(".evalcourse-ticket")).to_have_count(2)
    expect(panel.locator(".evalcourse-ticket").first).to_contain_text("broken wifi booster")
    picture(panel.locator(".jp-OutputArea"), "panel-test")
    assert chart.screenshot() != on_dev

    panel.get_by_label("Metric").select_option("validity")
    expect(panel).to_contain_text("overall validity 8 of 8")
    expect(chart).to_have_count(1)

    page.set_viewport_size({"width": 800, "height": 1000})
    lesson.retype_and_run("results_panel(cases", CROWDED_PANEL)
    expect(chart.locator(".evalcourse-count")).to_have_count(16)
    panel.get_by_label("Tickets").select_option("negation")
    expect(panel.locator("tbody tr")).to_have_count(32)
    picture(panel.locator(".jp-OutputArea"), "panel-narrow")
    assert chart.bounding_box()["width"] < 400
    assert panel.locator(".jp-OutputArea .widget-vbox").evaluate(UNREADABLE) == []
    tables = lesson.cell("final_report = ").locator(".evalcourse-table").all()
    assert [table.evaluate(UNREADABLE) for table in tables] == [[], []]


@pytest.mark.exhaustive
def test_the_last_panel_packs_what_was_typed_just_before_in_any_tab(page, address):
    lesson = NotebookPage(page, address, "harness/02_scoring.ipynb")
    lesson.command("docmanager:toggle-autosave")  # so that only the button can save
    lesson.switch_to("harness/02_scoring.ipynb")
    lesson.command("notebook:run-all-cells")
    panel = lesson.cell("progress_panel()")
    for phrase in ("all 8 rules pass", "“Six of eight", "02_scoring.ipynb was saved", "Upload"):
        expect(panel).to_contain_text(phrase)
    expect(panel).not_to_contain_text("differs")

    lesson.switch_to("harness/05_final_test.ipynb")
    lesson.view.locator(".jp-RenderedMarkdown", has_text="Six of eight").last.dblclick()
    for number in range(3):
        lesson.switch_to("harness/05_final_test.ipynb")
        lesson.view.locator(".jp-MarkdownCell.jp-mod-active .cm-content").click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type(f" Afterthought {number}.")
        lesson.switch_to("harness/02_scoring.ipynb")
        lesson.cell("def score_response").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type(f"  # remark {number}")
        with page.expect_download() as download:
            lesson.press("Check, pack and download")
        expect(panel).to_contain_text(f"Afterthought {number}.”")
        assert download.value.suggested_filename == "harness-answers.zip"
        with zipfile.ZipFile(download.value.path()) as packed:
            assert packed.namelist() == [f"{name}.ipynb" for name in CORE]
            assert f"# remark {number}" in packed.read("02_scoring.ipynb").decode()
            assert f"Afterthought {number}." in packed.read("05_final_test.ipynb").decode()
    page.set_viewport_size({"width": 800, "height": 1000})
    picture(panel, "progress-packed")


@pytest.mark.exhaustive
def test_the_last_panel_mends_the_open_notebook(page, address):
    lesson = NotebookPage(page, address, "harness/03_running.ipynb")
    panel = lesson.cell("progress_panel()")
    panel.locator(".cm-content").click()
    lesson.command("notebook:run-cell")  # only this one, so the notebook is not trusted as a whole
    expect(panel).to_contain_text("tasks done")
    example = lesson.view.locator(".jp-CodeCell").nth(1)
    text = example.locator(".cm-content").inner_text()
    example.locator(".cm-content").click()
    lesson.command("notebook:delete-cell")
    assert example.locator(".cm-content").inner_text() == text

    lesson.cell("def run_eval").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type("  # my last words")
    lesson.command("notebook:change-cell-to-markdown")
    lesson.press("Check again")
    expect(panel).to_contain_text("03_running.ipynb: cells are missing, moved or changed, or code")
    picture(panel, "progress-damaged")

    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    with page.expect_event("load"):
        lesson.press("Mend my notebooks")
    expect(lesson.cell("def run_eval")).to_contain_text("# my last words")
    assert len(said) == 1 and "03_running.ipynb is mended" in said[0]


@pytest.mark.exhaustive
def test_after_a_restart_the_advice_stands_above_a_faded_verdict(page, address):
    lesson = NotebookPage(page, address, "harness/04_selection.ipynb")
    lesson.command("notebook:run-all-cells")
    lesson.press("Check my work")
    cell = lesson.cell('self_check("')
    checklist, advice = cell.locator(".evalcourse-checklist"), cell.get_by_text("After a restart")
    expect(checklist).to_have_css("opacity", "1")
    page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(checklist).to_have_css("opacity", "0.35")
    assert advice.bounding_box()["y"] < checklist.bounding_box()["y"]
    picture(cell, "self-check-restarted")
