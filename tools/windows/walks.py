"""What a student and an instructor do. The browser runs on Linux, and all else on Windows."""

import shutil
import subprocess
import zipfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from autograder.authoring.bundle import write_bundle
from evalcourse.course import Course
from tests.helpers import CORE, ROOT, cell_of, solved
from tests.lab import NotebookPage, running_lab
from tools.windows.wine import PYTHON, Wine

# In UTF-8, the é is two other letters to code page 1252, and the Á is none at all.
ACCENTED = "één Á"
VENV_PYTHON = r".venv\Scripts\python.exe"
_CHECK_IN_A_SCRIPT = "from evalcourse.lesson import check; check('score_response')"
_GRADE_WITH_FILES_IN_USE = """
import glob, os, stat, subprocess, sys
os.chdir("demo")
with open("nbgrader_config.py", "a") as config:
    config.write("c.Autograder.allow_unconfined = True\\n")
for page in glob.glob("results/harness/**/*.html", recursive=True):
    os.chmod(page, stat.S_IREAD)
with open("results/harness/grades.csv"):
    sys.exit(subprocess.call([sys.executable, "-m", "autograder", "grade"]))
"""
_CTRL_C = """
import signal, threading, time
from evalharness.threads import within
def reply():
    time.sleep(1)
    signal.raise_signal(signal.SIGINT)
    time.sleep(60)
    print("replied")
try:
    within(600, reply)
except KeyboardInterrupt:
    print("stopped")
"""


def student(wine: Wine) -> None:
    parent = _emptied(wine.drive_c / f"student {ACCENTED}")
    write_bundle(Course(ROOT), parent / "course.zip")
    with zipfile.ZipFile(parent / "course.zip") as bundle:
        bundle.extractall(parent)
    [folder] = (path.parent for path in parent.glob("*/start.py"))
    home = wine.windows_path(folder / ".jupyter")
    private = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_RUNTIME_DIR": rf"{home}\runtime"}
    command = wine.inside(["wine", PYTHON, "start.py"], folder, **private)
    with running_lab(folder, command) as address:
        print("ok: start.py installs, and starts JupyterLab", flush=True)
        _work_in_lesson_1(address, parent / "lesson.png")
    wine.stop()
    _expect(wine, folder, [PYTHON, "start.py", "pack"], "OK 01_cases", "o  02_scoring", "Hand in")
    with zipfile.ZipFile(folder / "work" / "harness-answers.zip") as packed:
        assert sorted(packed.namelist()) == [f"{name}.ipynb" for name in CORE]
    _expect(wine, folder, [PYTHON, "start.py", "repair", CORE[0]], "No damage was found")
    _expect(wine, folder, [VENV_PYTHON, "-c", _CHECK_IN_A_SCRIPT], "o  ")
    assert _expect(wine, folder, [VENV_PYTHON, "-c", _CTRL_C], "stopped").split() == ["stopped"]


def _work_in_lesson_1(address: str, picture: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        try:
            lesson = NotebookPage(page, address)
            lesson.command("notebook:run-all-cells")
            checklist = lesson.cell('self_check("').locator(".evalcourse-checklist")
            attempts = {
                "timed out": "def prepare_eval_cases(raw):\n    while True:\n        pass",
                "12 of 12 rules passed": cell_of(solved(CORE[0]), "prepare_eval_cases")["source"],
            }
            for verdict, code in attempts.items():
                lesson.retype_and_run("def prepare_eval_cases", code)
                lesson.press("Check my work")
                expect(checklist).to_contain_text(verdict)
                print(f"ok: the self-check says {verdict!r}", flush=True)
            lesson.command("docmanager:save")
        finally:
            page.screenshot(path=picture)


def instructor(wine: Wine) -> None:
    folder = _emptied(wine.drive_c / f"instructor {ACCENTED}")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    for name in filter(None, tracked.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    demo = [PYTHON, "start.py", "demo", "--students=3", "--out=demo"]
    _expect(wine, folder, demo, "Graded 3 now", " 0 needs_review", "Open the report")
    regrade = [VENV_PYTHON, "-c", _GRADE_WITH_FILES_IN_USE]
    _expect(wine, folder, regrade, "3 unchanged", "grades-new.csv")


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _expect(wine: Wine, folder: Path, command: list[str], *phrases: str) -> str:
    done = subprocess.run(
        wine.inside(["wine", *command], folder),
        input="",
        capture_output=True,
        encoding="cp1252",
        errors="replace",
    )
    if done.returncode or not all(phrase in done.stdout for phrase in phrases):
        raise SystemExit(f"Expected {phrases} from {command}:\n{done.stdout}{done.stderr}")
    print(f"ok: {', '.join(map(repr, phrases))}", flush=True)
    return done.stdout
