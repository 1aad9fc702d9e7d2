"""The first cell of a single file calls this. Packages may be missing, so imports wait."""

from __future__ import annotations

import importlib
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

_UNPACKED = Path(__file__).resolve().parents[1]


def start(assignment: str, requirements: dict[str, str]) -> None:
    """`requirements` says, by a package's name, what to ask of pip if the host lacks it."""
    if sys.version_info < (3, 11):  # noqa: UP036 (a host's Python may be any)
        raise RuntimeError(
            f"This notebook needs Python 3.11 or newer, and this kernel has {sys.version[:4]}. "
            "Choose a newer kernel, or another host."
        )
    _install([wanted for name, wanted in requirements.items() if not _is_installed(name)])

    from contextlib import chdir

    from evalcourse.course import current_course

    with chdir(_UNPACKED):  # the notebook itself may lie inside some other course
        course = current_course()

    from IPython.core.getipython import get_ipython

    from evalcourse.display.notices import notice
    from evalcourse.notebook.single.kernel import share_kernel
    from evalcourse.steps.single import lessons_of

    _copy_support_files(course.notebooks / assignment)
    share_kernel(get_ipython(), assignment, lessons_of(assignment))
    notice("The course's code and data are ready. Go on below.", "✓")


def _is_installed(name: str) -> bool:
    """Any version will do: an upgrade would need a restart, and could break the host's widgets."""
    return any(True for _ in metadata.distributions(name=name))


def _install(missing: list[str]) -> None:
    if not missing:
        return
    print(f"Installing what this host lacks: {', '.join(missing)}", flush=True)
    command = [sys.executable, "-m", "pip", "install", "--quiet", *missing]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(
            f"This notebook needs {', '.join(missing)}, and pip could not install that. Switch on "
            "the host's internet access, or ask whoever runs it. Then run this cell again.\n"
            + "\n".join(done.stderr.strip().splitlines()[-3:])
        )
    importlib.invalidate_caches()


def _copy_support_files(folder: Path) -> None:
    """Copies the files that the lessons open by name, and overwrites nothing."""
    for path in folder.rglob("*"):
        target = path.relative_to(folder)
        if path.is_file() and path.suffix != ".ipynb" and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
