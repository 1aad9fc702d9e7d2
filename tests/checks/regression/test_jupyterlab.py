"""The last notebook in a real browser: two sets of buttons, and the interval panel."""

import pytest
from playwright.sync_api import expect

from tests.checks.regression.helpers import ASSIGNMENT, MODEL, all_untouched
from tests.helpers import save
from tests.lab import NotebookPage, running_lab


@pytest.mark.exhaustive
def test_the_buttons_and_the_panel_work_in_an_untouched_notebook(page, tmp_path):
    folder = save(tmp_path / "work" / ASSIGNMENT, all_untouched())
    with running_lab(tmp_path) as address:
        notebook = NotebookPage(page, address, f"{ASSIGNMENT}/{MODEL}.ipynb")
        notebook.command("notebook:run-all-cells")
        expect(notebook.cell('verify("paired_comparison", "refusals")')).to_contain_text("written")

        for name, hint in (("improved_predictor", "from nothing"), ("paired_comparison", "a dict")):
            buttons = notebook.cell(f'self_check("{name}")')
            buttons.get_by_role("button", name="Hint").click()
            expect(buttons).to_contain_text(hint)

        panel = notebook.cell("interval_panel(test_reports)")
        expect(panel).to_contain_text("of 8 right")
        panel.get_by_role("spinbutton").fill("200")
        page.keyboard.press("Enter")
        expect(panel).to_contain_text("103 of 200 right")
    assert not (folder / "frozen_rule.json").exists()
