"""The panel that browses a case file, in a real browser and a narrow window."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import serious_findings
from tests.checks.casework.reviews import LESSON
from tests.helpers import save, untouched
from tests.lab import NotebookPage, picture, running_lab


@pytest.mark.exhaustive
def test_the_lessons_three_steps_at_800_pixels(page, tmp_path):
    save(tmp_path / "work" / "casework", {LESSON: untouched(LESSON, "casework")})
    page.set_viewport_size({"width": 800, "height": 1000})
    with running_lab(tmp_path) as address:
        notebook = NotebookPage(page, address, f"casework/{LESSON}.ipynb")
        notebook.command("notebook:run-all-cells")
        expect(notebook.cell("case_panel(my_file)")).to_contain_text("waits for your case file")
        panel = notebook.cell("case_panel(practice)")
        panel.get_by_label("Search").focus()
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect(panel).to_contain_text("200 of 200 match; here are 9 to 16")
        panel.get_by_label("Show").select_option(label="no score")
        expect(panel).to_contain_text("7 of 200 match")
        expect(panel.locator(".case-card", has_text="no reply")).to_have_count(7)
        expect(panel.locator(".case-card", has_text="left out, no score")).to_have_count(7)
        picture(panel, "case-panel-left-out")
        panel.get_by_label("Show").select_option(label="score 0")
        expect(panel).to_contain_text("17 of 200 match")
        panel.get_by_label("Show").select_option(label="invalid reply")
        expect(panel).to_contain_text("6 of 200 match")
        picture(panel, "case-panel")
        for card in panel.locator(".case-card").all():
            assert card.evaluate("card => card.getBoundingClientRect().right") <= 800
        panel.get_by_label("Show").select_option(label="every case")
        panel.get_by_label("Search").fill("t004 d047")
        expect(panel.locator(".case-card", has_text="fitness watches")).to_have_count(2)
        panel.get_by_label("Search").fill('"Fitness watches"')
        expect(panel.locator(".case-card", has_text="d047")).to_contain_text("fitness watches")
        picture(panel, "case-panel-search")
        panel.get_by_label("Search").fill("")
        expect(panel).to_contain_text("200 of 200 match")
        panel.get_by_label("Run").focus()
        page.keyboard.press("End")
        expect(panel).to_contain_text("280 of 280 match")
        assert serious_findings(page, ".jupyter-widgets.widget-vbox:has(.case-card)") == []
