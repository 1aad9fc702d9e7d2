"""Real JupyterLab, started as a learner starts it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.accessibility import serious_findings

PATIENCE = 120_000  # milliseconds; a loaded machine is slow to start a kernel

_USER_SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',  # keeps every cell in the page
}
_SETTINGS = """
c.ServerApp.open_browser = c.LabApp.open_browser = False
c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port = 0
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
c.LabApp.expose_app_in_browser = True
"""


@contextmanager
def running_lab(folder, command=(sys.executable, "-m", "evalcourse", "start")):
    """Yields the address that the command prints."""
    home = folder / ".jupyter"
    for name, settings in _USER_SETTINGS.items():
        path = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(settings, "utf-8")
    (home / "jupyter_server_config.py").write_text(_SETTINGS, "utf-8")
    private = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home / "runtime")}
    log = folder / "lab.log"
    with log.open("wb") as output:
        lab = subprocess.Popen(
            command, cwd=folder, env=os.environ | private, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 600
        pattern = r"http://127\.0\.0\.1:[1-9]\d*/lab\S*token=\w+"
        while not (address := re.search(pattern, said := log.read_text("utf-8", "replace"))):
            assert lab.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)
        yield address[0]
    finally:
        lab.terminate()
        lab.wait(60)


class NotebookPage:
    def __init__(self, page, address, path=None):
        self.page = page
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(re.sub(r"/lab.*\?", f"/lab/tree/{path}?reset&", address) if path else address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            "?.status === 'idle'"
        )
        self.view = page.locator(".jp-NotebookPanel:visible")

    def switch_to(self, path):
        """Leaves the other notebooks open in their tabs."""
        name = self.page.evaluate(
            "async path => (await jupyterapp.commands.execute('docmanager:open', {path})).id", path
        )
        self.view = self.page.locator(f"[id='{name}']")

    def command(self, name, arguments=None):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }",
            [name, arguments or {}],
        )

    def cell(self, text):
        return self.view.locator(
            ".jp-CodeCell", has=self.page.locator(".cm-content", has_text=text)
        )

    def retype_and_run(self, text, source):
        self.cell(text).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.command("notebook:run-cell")

    def press(self, label):
        self.view.get_by_role("button", name=label, exact=True).click()

    def use_theme(self, theme):
        self.command("apputils:change-theme", {"theme": f"JupyterLab {theme}"})
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {theme}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def assert_accessible(self):
        """Checks every output of the notebook with axe-core, in dark and in light."""
        findings = []
        for theme in ("Dark", "Light"):
            self.use_theme(theme)
            found = serious_findings(self.page, ".jp-OutputArea-output")
            findings += [f"In {theme}: {finding}" for finding in found]
        assert not findings, "\n".join(findings)


def picture(element, name):
    if "SCREENSHOTS" in os.environ:
        element.screenshot(path=Path(os.environ["SCREENSHOTS"], f"{name}.png"))
