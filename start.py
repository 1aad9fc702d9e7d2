"""Sets up .venv when needed, then opens lesson 1 or runs a command.

    python start.py                open lesson 1 in JupyterLab
    python start.py test           lint, types and tests
    python start.py COMMAND ...    evalcourse, autograder, evalharness, nbgrader or jupyter

Standard library only, in syntax that an old Python 3 can read far enough to be told its age.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "This course needs Python 3.11 or newer, but this is Python "
        + sys.version.split()[0]
        + ". Install a newer one from python.org, and run start.py with that."
    )

import hashlib
import importlib.util
import os
import re
import shutil
import signal
import subprocess
import tempfile
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
SITE_PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
HAS_PIP = importlib.util.find_spec("pip") is not None
PIP = [sys.executable if HAS_PIP else str(PYTHON), "-m", "pip"]
STAMP = VENV / "installed.txt"
IS_CHECKOUT = (ROOT / "autograder").is_dir()  # or else a student's bundle
BUNDLED = ROOT / "evalcourse" / "bundled.txt"
LEVELS = ("lessons", "all", "dev")  # of an install; each holds the one before
NOT_FOR_LESSONS = ("anthropic", "openai", "scipy")
LONGEST_PATH = 165  # of an installed file, counted from ROOT
UV = "uv>=0.13,<0.14"
PROGRAMS = ("evalcourse", "autograder", "evalharness", "nbgrader", "jupyter")
SUBCOMMANDS = {
    "evalcourse": ("start", "status", "update", "repair", "pack"),
    "autograder": (
        *("init", "new", "build", "bundle", "audit", "demo"),
        *("grade", "open", "mark", "export", "gradescope"),
    ),
    "evalharness": ("import", "validate", "run", "regrade", "compare", "report"),
}


# Python 2 stops at the next line, and prints it.
def fingerprint() -> str:  # This course needs Python 3.11 or newer: try `python3 start.py`.
    """It changes with the dependencies, and when the folder moves, which breaks a .venv."""
    names = ("pyproject.toml", "requirements.txt", "constraints.txt")
    stated = b"".join((ROOT / name).read_bytes() for name in names)
    return hashlib.sha256(stated + os.fsencode(str([ROOT, course_packages()]))).hexdigest()


def read_toml(name: str) -> "dict[str, Any]":
    try:
        return tomllib.loads((ROOT / name).read_text("utf-8-sig", "replace"))
    except (FileNotFoundError, tomllib.TOMLDecodeError):
        return {}  # the command that follows says what is wrong with the file


def course_packages() -> "list[str]":
    packages = read_toml("course.toml").get("packages")
    return [str(name) for name in packages] if isinstance(packages, list) else []


def succeeds(command: "list[str]", **variables: str) -> bool:
    environment = dict(os.environ, PIP_REQUIRE_VIRTUALENV="0", PIP_USER="0", **variables)
    try:
        return subprocess.call(command, cwd=ROOT, env=environment) == 0
    except OSError:  # a managed computer may forbid unknown programs
        return False


def require_room_for_long_paths() -> None:
    """Windows allows 260 characters unless told otherwise, and installers fail obscurely there."""
    try:
        with tempfile.TemporaryDirectory(dir=ROOT) as folder:
            try:
                Path(folder, "x" * (LONGEST_PATH - len(Path(folder).name) - 1)).touch()
            except OSError:
                sys.exit(
                    "The path of this folder is too long for the files that must go in it. Move "
                    "the folder to a shorter path, such as C:\\course, and run this again there."
                )
    except OSError as error:
        sys.exit(
            "Nothing can be written in " + str(ROOT) + " (" + str(error.strerror) + "). "
            "Copy the folder to a place of your own, and run this again there."
        )


def make_venv(with_pip: bool) -> None:
    options = ["--clear"] if with_pip else ["--clear", "--without-pip"]
    if not succeeds([sys.executable, "-m", "venv", *options, str(VENV)]):
        sys.exit(
            "Could not make .venv; the cause is above. On Debian and Ubuntu, first run "
            "`sudo apt install python3-venv`. Then run this again."
        )


def venv_has_pip() -> bool:
    try:
        return subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def mirror() -> "dict[str, str]":
    """uv reads none of pip's settings. Where it needs more than this one, it fails and pip runs."""
    listing = subprocess.run(PIP + ["config", "list"], capture_output=True, errors="replace").stdout
    stated = re.findall(r"(?m)^(?:global|install)\.index-url='(.+)'$", listing)
    url = os.environ.get("PIP_INDEX_URL") or next(reversed(stated), None)
    return {"UV_INDEX_URL": url} if url else {}


def install_with_uv(wanted: "list[str]", level: str) -> bool:
    """uv is many times faster than pip. It is fetched for this one install, and then removed."""
    with tempfile.TemporaryDirectory(dir=VENV, ignore_cleanup_errors=True) as folder:
        fetch = ["install", "-qqq", "--retries=1", "--only-binary=uv", "--target", folder, UV]
        command = [str(Path(folder, "bin", "uv")), "pip", "install", "--python", str(PYTHON), "pip"]
        if os.name == "nt":
            command.append("--link-mode=copy")  # links to uv's cache fail in OneDrive's folders
        if level != "lessons":
            command.append("--compile-bytecode")  # a sandbox cannot save what it compiles
        elif is_plain_checkout():
            Path(folder, "later.txt").write_text("\n".join(NOT_FOR_LESSONS), encoding="ascii")
            command += ["--excludes", os.path.relpath(Path(folder, "later.txt"), ROOT)]
        return succeeds(PIP + fetch) and succeeds(command + wanted, UV_SYSTEM_CERTS="1", **mirror())


def is_plain_checkout() -> bool:
    """A package that somebody added might need what the shipped lessons do not."""
    stated = (ROOT / "requirements.txt").read_bytes().split()
    return IS_CHECKOUT and stated == b"-c constraints.txt -e .".split() and not course_packages()


def install(level: str) -> bool:
    wanted = ["-e", ".[dev]"] if level == "dev" else ["-r", "requirements.txt"]
    wanted += ["-c", "constraints.txt", *course_packages()]
    if level == "all":
        extras = read_toml("pyproject.toml").get("project", {}).get("optional-dependencies", {})
        wanted += extras.get("providers", [])
    print("[2/3] Fetching the installer, then the packages.", flush=True)
    try:
        if install_with_uv(wanted, level):
            return True
        print("The quick installer cannot be used here. pip takes a few minutes.", flush=True)
        if not venv_has_pip():
            make_venv(with_pip=True)
        options = ["-m", "pip", "install"] + ["--no-compile"] * (level == "lessons")
        return succeeds([str(PYTHON)] + options + wanted)
    finally:
        point_at_course_in_ascii()


def point_at_course_in_ascii() -> None:
    """Python 3.11 reads a .pth file in the local encoding, which garbles an accent in the path."""
    for path in VENV.glob(SITE_PACKAGES + "/*evalcourse.pth"):
        if not path.read_bytes().isascii():
            path.write_text(os.path.relpath(ROOT, path.parent.resolve()) + "\n", encoding="utf-8")


def set_up(level: str) -> None:
    installed = STAMP.read_text(encoding="utf-8").splitlines() if STAMP.is_file() else []
    has_level = set(installed) & set(LEVELS[LEVELS.index(level) :])
    if PYTHON.exists() and fingerprint() in installed and has_level:
        return
    require_room_for_long_paths()
    print("[1/3] Installing into .venv. This needs the internet, once.", flush=True)
    moved = bool(installed) and str(ROOT) not in installed
    if moved or not venv_has_pip():
        make_venv(with_pip=not HAS_PIP)  # uv brings pip in a fraction of the time
    if install(level):
        STAMP.write_text("\n".join([fingerprint(), str(ROOT), level]), encoding="utf-8")
        print("[3/3] Installed.", flush=True)
    elif STAMP.is_file() and level != "dev":
        print("The install failed, so the packages from last time are used.", file=sys.stderr)
    else:
        sys.exit(
            "The install failed; the cause is above. Check your internet connection and free "
            "disk space, then run this again. Your own work is not affected."
        )


def level_for(arguments: "list[str]") -> str:
    names_provider = any(re.search(r"(^|=)(ollama|openai|anthropic)$", each) for each in arguments)
    return "all" if arguments[0] != "evalcourse" and (IS_CHECKOUT or names_provider) else "lessons"


def set_aside_leftovers() -> None:
    """Unzipping a newer bundle removes nothing, and a module that it dropped would still load."""
    if IS_CHECKOUT or not BUNDLED.is_file():
        return
    current = set(BUNDLED.read_text(encoding="utf-8").splitlines())
    # The checks of other assignments belong to other bundles in the same folder.
    checks = {"checks/" + name.split("/")[1] for name in current if name.startswith("notebooks/")}
    for folder in (*checks, "evalcourse", "evalharness"):
        for path in list((ROOT / folder).rglob("*.py")):
            if unicodedata.normalize("NFC", path.relative_to(ROOT).as_posix()) not in current:
                path.replace(path.with_suffix(".py.old"))


def run(program: str, arguments: "list[str]", folder: "Path | None" = None) -> int:
    """It runs as if .venv were activated, so that JupyterLab's terminals find the commands."""
    path = shutil.which(program, path=BIN)
    if path is None:
        sys.exit(program + " is not part of this copy of the course.")
    search_path = str(BIN) + os.pathsep + os.environ.get("PATH", "")
    environment = dict(os.environ, PATH=search_path, VIRTUAL_ENV=str(VENV))
    if folder is None and os.name != "nt":
        os.execve(path, [path] + arguments, environment)
    child = subprocess.Popen([path] + arguments, cwd=folder, env=environment)
    # Ctrl+C reaches the child too, and JupyterLab asks before it stops.
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return child.wait()
    finally:
        signal.signal(signal.SIGINT, before)


def test(pytest_arguments: "list[str]") -> int:
    if not (ROOT / "tests").is_dir():
        sys.exit("This copy has no tests. To check your answers, run: python start.py status")
    set_up("dev")
    steps = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-n", "auto", "--dist", "loadgroup"] + pytest_arguments,
    ]
    failed = [" ".join(step[:2]) for step in steps if run(step[0], step[1:], ROOT)]
    if failed:
        print("Failed: " + ", ".join(failed), file=sys.stderr)
    return int(bool(failed))


def main(arguments: "list[str]") -> int:
    if not arguments:
        arguments = ["evalcourse", "start", str(ROOT / "work")]
    if arguments[0] == "test":
        return test(arguments[1:])
    owners = [program for program in SUBCOMMANDS if arguments[0] in SUBCOMMANDS[program]]
    arguments = owners + arguments
    if arguments[0] in ("-h", "--help"):
        print(__doc__.rsplit("\n\n", 1)[0])
        return 0
    if arguments[0] not in PROGRAMS:
        sys.exit("Unknown command " + repr(arguments[0]) + ". See: python start.py --help")
    set_aside_leftovers()
    set_up(level_for(arguments))
    return run(arguments[0], arguments[1:])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on.")
