"""How to start a Python that knows nothing of this process."""

import os
import sys
from pathlib import Path

import autograder
import evalcourse
from evalcourse.course import ROOT_VARIABLE, current_course

PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# What Python needs to start, and Matplotlib to find its font cache. None of it is a secret.
_PASSED_ON = (
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "WINDIR"),
    *("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
)
_FIXED = {
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",  # the order of a set is the same in every run
    "PYTHONUTF8": "1",
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "MATPLOTLIBRC": os.devnull,
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then starts no process
    "MALLOC_ARENA_MAX": "1",  # each further arena would take 64 MB of the memory limit
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


def clean_environment() -> dict[str, str]:
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return passed_on | _FIXED | {ROOT_VARIABLE: str(current_course().root)}


def command_for(code: str) -> list[str]:
    """Runs `code` with the same copy of the course and the same libraries as this process."""
    ours = {str(Path(package.__path__[0]).parent) for package in (autograder, evalcourse)}
    libraries = [path for path in sys.path if Path(path).name in PACKAGE_FOLDERS]
    wanted = [*sorted(ours - set(libraries)), *libraries]
    prelude = (  # they go between the standard library and whatever else this Python finds
        "import os, sys; names = [os.path.basename(path) for path in sys.path]; "
        f"at = next((n for n, name in enumerate(names) if name in {PACKAGE_FOLDERS}), len(names)); "
        f"sys.path[at:] = dict.fromkeys({wanted!a} + sys.path[at:]); "
    )
    return [sys.executable, "-s", "-P", "-c", prelude + code]
