import os
import shutil

import pytest

from autograder.sandbox.grader.confinement import confinement
from evalcourse.console import put_scripts_on_path
from evalcourse.course import ROOT_VARIABLE
from tests.courses import ROOT, enter_course

os.environ["MPLBACKEND"] = "agg"
put_scripts_on_path()

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the exhaustive tests")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        left_out = [item for item in items if item.get_closest_marker("exhaustive")]
        items[:] = [item for item in items if not item.get_closest_marker("exhaustive")]
        config.hook.pytest_deselected(items=left_out)


@pytest.fixture(autouse=True, scope="session")
def graded_on_any_computer(tmp_path_factory):
    """The tests grade only their own code, so they also run where it cannot be confined."""
    if confinement().level != "full":
        os.environ["JUPYTER_CONFIG_PATH"] = str(folder := tmp_path_factory.mktemp("jupyter"))
        (folder / "nbgrader_config.py").write_text(
            "get_config().Autograder.allow_unconfined = True"
        )


@pytest.fixture(autouse=True)
def shipped_course(monkeypatch):
    """A test may enter another course; other tests must not inherit that."""
    enter_course(ROOT)
    monkeypatch.delenv(ROOT_VARIABLE)
    yield
    enter_course(ROOT)
    os.environ.pop(ROOT_VARIABLE)


@pytest.fixture(scope="module")
def browser():
    """Per module, since Playwright keeps an event loop running for as long as it is open."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
        try:
            chromium = playwright.chromium.launch(
                executable_path=found, args=["--disable-gpu", "--disable-quic"]
            )
        except Error as error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"No Chromium: install it, or run `playwright install chromium`. {error}")
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    yield context.new_page()
    context.close()
