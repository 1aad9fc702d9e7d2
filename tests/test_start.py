"""start.py, on a miniature project that installs without a network."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT

WHEEL = "mini-1-py3-none-any.whl"
MINI = "import sys\ndef main():\n    print('ran', *sys.argv[1:])\n    return 3"
# Stands in for uv: says what it was asked, and fails.
UV = """import json, os, sys
def main():
    print("uv", json.dumps([sys.argv[1:], os.environ.get("UV_INDEX_URL")]))
    return 1
"""


def start(folder, *args, **variables):
    command = [sys.executable, str(folder / "start.py"), *args]
    offline = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    offline |= {"PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    offline |= variables or {"PIP_NO_INDEX": "1"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=offline)


def write_wheel(folder, name, version, code, *commands, extra=()):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        f"{info}/entry_points.txt": "[console_scripts]\n"
        + "".join(f"{command} = {name}:main\n" for command in commands),
        f"{info}/RECORD": "",
    }
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, text in (files | dict(extra)).items():
            wheel.writestr(member, text)
    return path


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my course é"
    folder.mkdir()
    shutil.copy(ROOT / "start.py", folder)
    (folder / "pyproject.toml").write_text(
        '[project.optional-dependencies]\nproviders = ["sdk"]', "utf-8"
    )
    (folder / "requirements.txt").write_text(f"./{WHEEL}", "utf-8")
    (folder / "constraints.txt").write_text("sdk==1", "utf-8")
    return folder


def load(folder):
    spec = importlib.util.spec_from_file_location("start", folder / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.exhaustive
def test_a_failed_install_recovers_and_a_good_one_is_not_repeated(folder, tmp_path):
    failed = start(folder)
    assert failed.returncode == 1 and "The install failed" in failed.stderr

    editable = {"_evalcourse.pth": str(folder)}
    write_wheel(folder, "mini", 1, MINI, "evalcourse", "evalharness", extra=editable)
    first = start(folder)
    assert "[1/3] Installing" in first.stdout and f"ran start {folder / 'work'}" in first.stdout
    [pointer] = folder.glob(".venv/**/_evalcourse.pth")
    assert (pointer.parent / pointer.read_text("ascii").strip()).resolve() == folder

    second = start(folder, "status", "--assignment", "x")
    assert (second.stdout, second.returncode) == ("ran status --assignment x\n", 3)
    assert start(folder, "run").stdout == "ran run\n"
    assert "not part of this copy" in start(folder, "grade").stderr
    assert "Unknown command 'statsu'" in start(folder, "statsu").stderr

    offline = start(folder, "run", "--provider=ollama")
    assert "packages from last time" in offline.stderr and "ran run" in offline.stdout
    assert start(folder, "update").stdout == "ran update\n"

    mirror = tmp_path / "mirror"
    for name, version, code, *commands in (("sdk", 1, ""), ("uv", "0.13.0", UV, "uv")):
        (mirror / name).mkdir(parents=True)
        wheel = write_wheel(mirror / name, name, version, code, *commands).name
        (mirror / name / "index.html").write_text(f'<a href="{wheel}">{wheel}</a>', "utf-8")
    newer = write_wheel(mirror / "sdk", "sdk", 2, "").name  # which constraints.txt rules out
    with (mirror / "sdk/index.html").open("a", encoding="utf-8") as page:
        page.write(f'<a href="{newer}">{newer}</a>')
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {mirror.as_uri()}", "utf-8")
    variables = {
        "PIP_CONFIG_FILE": str(tmp_path / "pip.conf"),
        "PYTHONPATH": str(mirror / "uv" / wheel),
    }
    said = start(folder, "run", "--provider", "ollama", **variables).stdout
    [asked] = [json.loads(line[3:]) for line in said.splitlines() if line.startswith("uv ")]
    assert asked[0][-5:] == ["-r", "requirements.txt", "-c", "constraints.txt", "sdk"]
    assert asked[1] == mirror.as_uri()
    assert "pip takes a few minutes" in said and list(folder.glob(".venv/**/sdk-1.dist-info"))
    assert not list(folder.glob(".venv/**/uv.py"))

    moved = folder.rename(tmp_path / "moved")
    assert "ran pack" in start(moved, "evalcourse", "pack").stdout


def test_a_path_that_is_too_long_is_not_blamed_on_the_network(folder):
    if not hasattr(os, "pathconf"):
        pytest.skip("Windows' limit depends on a setting")
    deep = folder
    while len(os.fsencode(deep)) < os.pathconf(folder, "PC_PATH_MAX") - 150:
        deep /= "x" * 50
    shutil.copytree(folder, folder.parent / "copy")
    deep.parent.mkdir(parents=True)
    (folder.parent / "copy").rename(deep)
    said = start(deep).stderr
    assert "path of this folder is too long" in said and "internet" not in said
    assert not (deep / ".venv").exists()


def test_modules_of_an_older_bundle_are_set_aside(folder):
    for name in ("checks/a/new.py", "checks/a/old.py", "checks/b/other.py", "work/mine.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "evalcourse").mkdir(exist_ok=True)
    (folder / "evalcourse/bundled.txt").write_text("checks/a/new.py\nnotebooks/a/1.ipynb", "utf-8")
    load(folder).set_aside_leftovers()
    found = {path.name for path in folder.glob("*/**/*.py*") if path.suffix != ".pyc"}
    assert found == {"new.py", "old.py.old", "other.py", "mine.py"}


def test_in_a_checkout_only_the_learners_commands_get_the_light_install():
    level_for = load(ROOT).level_for
    programs = ("evalcourse", "autograder", "evalharness", "jupyter")
    assert [level_for([program]) for program in programs] == ["lessons", "all", "all", "all"]


def test_an_old_python_is_told_so():
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path(sys.argv[1])"
    command = [sys.executable, "-c", pretend, ROOT / "start.py"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and done.stderr.startswith("This course needs Python 3.11")
