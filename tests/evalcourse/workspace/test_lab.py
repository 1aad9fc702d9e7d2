"""JupyterLab as `evalcourse start` sets it up, while a correction arrives."""

import time

import pytest
from playwright.sync_api import expect

from evalcourse.workspace import folders
from tests.courses import enter_course
from tests.evalcourse.notebook.helpers import MASTERS, RIGHT, WRONG, find, release
from tests.helpers import run, save
from tests.lab import NotebookPage, running_lab

pytestmark = pytest.mark.xdist_group("jupyterlab")
DIRTY = ".lm-TabBar-tab.jp-mod-dirty"


@pytest.mark.exhaustive
def test_autosave_the_terminal_and_an_update_under_unsaved_work(page, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / ".jupyter/runtime"))
    lesson = release(MASTERS["01_double"])
    save(tmp_path / "notebooks" / "own", {"01_double": lesson})
    (tmp_path / "course.toml").touch()
    enter_course(tmp_path)
    path = tmp_path / "work/own/01_double.ipynb"

    def saved(id):
        return find(folders.read(path), id)["source"]

    with running_lab(tmp_path) as address:
        shown = NotebookPage(page, address)
        settings = page.evaluate(
            "async () => (await window.jupyterapp.serviceManager.settings.list()).values"
        )
        schemas = {each["id"]: each["schema"].get("properties") for each in settings}
        news = schemas["@jupyterlab/apputils-extension:notification"]["fetchNews"]
        interval = schemas["@jupyterlab/docmanager-extension:plugin"]["autosaveInterval"]
        assert (news["default"], interval["default"]) == ("false", 5)
        shown.retype_and_run("def double", WRONG)
        deadline = time.monotonic() + 100  # JupyterLab's own interval is 120 s
        while b"3 * x" not in path.read_bytes():
            assert time.monotonic() < deadline
            page.wait_for_timeout(500)
        expect(page.locator(DIRTY)).to_have_count(0)
        assert saved("answer") == WRONG

        # From here on, only the learner saves.
        shown.command("docmanager:toggle-autosave")
        shown.retype_and_run("def double", f"{RIGHT}\nimport ipywidgets\nipywidgets.Button()")
        find(lesson, "task")["source"] = "The corrected task."
        save(tmp_path / "notebooks" / "own", {"01_double": lesson})
        before = path.read_bytes()
        for command in (["update"], ["repair", path.name]):
            assert "close its tab" in run("evalcourse", *command, cwd=tmp_path, status=2)
        assert path.read_bytes() == before
        shown.command("docmanager:save")
        expect(page.locator(DIRTY)).to_have_count(0)
        shown.command("application:close")
        expect(shown.view).to_have_count(0)
        assert "is updated" in run("evalcourse", "update", cwd=tmp_path)
        shown.command("docmanager:open", {"path": "own/01_double.ipynb"})
        expect(shown.view).to_contain_text("The corrected task.")
        assert saved("answer").startswith(RIGHT)

        shown.command("terminal:create-new")
        page.locator(".jp-Terminal .xterm-screen").click()
        page.keyboard.type("evalcourse update > said.txt 2>&1; exit\n")
        expect(page.locator(".jp-Terminal")).to_have_count(0)
        [said] = (tmp_path / "work").rglob("said.txt")
        assert said.read_text("utf-8") == "Your lessons are up to date.\n"
