"""A host with Colab's library versions: its own environment, without this project in it."""

import hashlib
import os
import re
import socket
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from playwright.sync_api import expect

from tests.installed import call
from tests.lab import PATIENCE

# The pinned versions are those in `pip-freeze.txt` of googlecolab/backend-info.
PACKAGES = [
    *("ipykernel==6.17.1", "ipython==7.34.0", "ipywidgets==7.7.1", "matplotlib==3.10.0"),
    *("notebook==6.5.7", "traitlets==5.7.1"),
    "numpy==2.1.3; python_version < '3.14'",  # it has no wheel for a later Python
    *("charset-normalizer", "filelock", "jinja2", "jsonschema", "pydantic", "regex", "setuptools"),
]
# It runs in the kernel before any cell, and notes what a host without a network would refuse.
_OFFLINE = """
def _stay_offline(event, arguments):
    is_remote = event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost")
    if is_remote or (event == "subprocess.Popen" and "pip" in arguments[1]):
        open("went-online", "w").close()
        raise OSError("this host is offline")

__import__("sys").addaudithook(_stay_offline)
"""


def host_python(cache):
    """Installed once, into pytest's cache. HOSTED_PYTHON names one that is ready."""
    if "HOSTED_PYTHON" in os.environ:
        return Path(os.environ["HOSTED_PYTHON"])
    key = hashlib.sha256(repr((PACKAGES, sys.version)).encode()).hexdigest()[:12]
    folder = cache.mkdir("hosted") / key
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with FileLock(f"{folder}.lock"):
        if not (folder / "ready").exists():
            venv.create(folder, clear=True, symlinks=os.name != "nt")
            install = ["-m", "pip", "--python", python, "install", "--no-compile", *PACKAGES]
            call(sys.executable, *install, cwd=folder)
            (folder / "ready").touch()
    return python


@contextmanager
def running_host(python, folder, home, *, kernel_sees_files):
    """Yields the address of the classic Notebook, whose widgets are those of ipywidgets 7."""
    startup = home / "ipython/profile_default/startup"
    startup.mkdir(parents=True)
    (home / "empty").mkdir()
    elsewhere = "" if kernel_sees_files else f"__import__('os').chdir({str(home / 'empty')!r})"
    (startup / "offline.py").write_text(_OFFLINE + elsewhere, "utf-8")
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    private["IPYTHONDIR"] = str(home / "ipython")
    private["PATH"] = str(python.parent) + os.pathsep + os.environ["PATH"]
    inherited = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONPATH")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={_free_port()}"]
    log = home / "host.log"
    with log.open("wb") as output:
        host = subprocess.Popen(
            [python, "-m", "notebook", *options],
            cwd=folder,
            env=inherited | private,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 600
        pattern = r"http://127\.0\.0\.1:\d+/\?token=\w+"
        while not (address := re.search(pattern, log.read_text("utf-8"))):
            assert host.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.2)
        yield address[0]
    finally:
        host.terminate()
        host.wait(60)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class ClassicPage:
    def __init__(self, page, address, name):
        self.page = page
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(address.replace("/?", f"/notebooks/{name}?"))
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'"
            " && Jupyter.notebook.kernel.widget_manager"
        )
        page.evaluate("Jupyter.notebook.set_autosave_interval(0)")

    def cell(self, text):
        return self.page.locator(".code_cell", has=self.page.locator(".input", has_text=text))

    def run_all(self):
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")
        self._wait()

    def retype_and_run(self, text, source):
        self.cell(text).locator(".CodeMirror").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.evaluate("Jupyter.notebook.execute_selected_cells()")
        self._wait()

    def _wait(self):
        expect(self.page.locator(".code_cell.running")).to_have_count(0, timeout=5 * PATIENCE)
