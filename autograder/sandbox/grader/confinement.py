"""Finds out what this machine can enforce, and says so in plain words."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache

from traitlets.config.loader import Config

from autograder.sandbox.interpreter import clean_environment, command_for
from autograder.sandbox.linux.guards import GUARDS
from evalcourse.errors import CourseError

VARIABLE = "AUTOGRADER_CONFINEMENT"

_READS_AND_WRITES = (
    "Only a hook in Python guards your files, so determined student code can read and change any "
    "file that you can, the answers and the gradebook included"
)


@dataclass(frozen=True)
class Confinement:
    level: str  # "full", "partial" or "none"
    description: str


def confinement() -> Confinement:
    """What holds for student code on this machine. Each guard has been tried, not assumed."""
    if not forks():
        return Confinement(
            "none",
            "Each notebook runs in a process of its own, with limits on time, memory and output. "
            f"{_READS_AND_WRITES}, use the network, and leave processes behind.",
        )
    lacking = _lacking()
    if not lacking:
        return Confinement(
            "full",
            "Landlock and seccomp are in force. Student code can read only Python's libraries and "
            "the course's public data, and write only in its scratch folder. It has no network "
            "and cannot start processes. Time, memory and output are limited.",
        )
    parts = ["Each notebook runs in a process of its own, with limits on time, memory and output."]
    if "landlock" in lacking:
        parts.append(f"Landlock is not available ({lacking['landlock']}). {_READS_AND_WRITES}.")
    else:
        parts.append("Landlock keeps student code from reading the answers and writing your files.")
    if "seccomp" in lacking:
        parts.append(
            f"seccomp is not available ({lacking['seccomp']}). Student code may reach the network "
            "and local services, signal or start processes, and change file permissions."
        )
    else:
        parts.append("seccomp keeps it from using the network and starting processes.")
    return Confinement("none" if len(lacking) == len(GUARDS) else "partial", " ".join(parts))


def require_confinement(config: Config) -> None:
    """Students' work runs without full confinement only if the instructor has said so."""
    found = confinement()
    if found.level != "full" and config.Autograder.get("allow_unconfined") is not True:
        raise CourseError(
            f"Nothing was graded, because this computer cannot confine student code fully. "
            f"{found.description} The safe ways are Linux, WSL 2 on Windows, or a Linux container. "
            "To grade here all the same, add this line to nbgrader_config.py: "
            "c.Autograder.allow_unconfined = True"
        )


def forks() -> bool:
    chosen = os.environ.get(VARIABLE, "")
    if chosen not in ("", "portable"):
        raise CourseError(f"{VARIABLE} is {chosen!r}. Set it to 'portable', or leave it unset.")
    return sys.platform == "linux" and not chosen


def working_guards() -> list[str]:
    return [name for name in GUARDS if name not in _lacking()]


@cache
def _lacking() -> dict[str, str]:
    """Why each missing guard is missing."""
    trial = subprocess.run(
        command_for("from autograder.sandbox.linux.guards import probe; probe()"),
        env=clean_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    outcomes = dict(line.partition(" ")[::2] for line in trial.stdout.splitlines())
    if trial.returncode or outcomes.keys() != set(GUARDS):
        # Grading on unconfined after a passing hiccup would contradict the printed level.
        cause = trial.stderr.strip()[-500:] or f"exit code {trial.returncode}"
        raise CourseError(f"Could not find out how student code can be confined here: {cause}")
    return {name: outcome for name, outcome in outcomes.items() if outcome != "works"}
