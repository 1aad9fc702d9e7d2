"""Time `autograder grade` beside plain nbgrader, and as the class grows.

    python benchmarks/grading.py peer [--students 30]
    python benchmarks/grading.py growth [--sizes 30 300 1000]

Every run starts from a built course with no grades. Exits with 1 when a target is missed.
Needs macOS or Linux, for the CPU time of child processes.
"""

import argparse
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.authoring.synthetic import SyntheticClass
from evalcourse.console import put_scripts_on_path
from evalcourse.course import Course

FEWEST_TIMES_FASTER = 13
MOST_GROWTH = 1.25  # of the time for one student, and of the peak memory
BARE_CONFIG = 'get_config().CourseDirectory.release_directory = "notebooks"\n'  # none of our steps
SCORES = """
SELECT student_id, notebook.name, base_cell.name, auto_score FROM grade
JOIN base_cell ON base_cell.id = grade.cell_id
JOIN notebook ON notebook.id = base_cell.notebook_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # the peak of all its processes together; 0 if it was not watched
    printed: str

    def __str__(self) -> str:
        return f"{self.wall:7.1f} s wall {self.cpu:7.1f} s CPU"


def timed(root: Path, *command: str, watch_memory: bool = False) -> Cost:
    before, started, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", *command], cwd=root, stdout=log, stderr=log
        )
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5 if watch_memory else None)
            peak = max(peak, memory_of(process.pid)) if watch_memory else 0
        wall, after = time.perf_counter() - started, os.times()
        log.seek(0)
        printed = log.read()
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{printed[-2000:]}")
    return Cost(wall, sum(after[2:4]) - sum(before[2:4]), peak / 2**20, printed)


def memory_of(pid: int) -> int:
    """Pages that forks share are counted for each, so this errs on the high side."""
    size = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                size += process.memory_info().rss
    return size


def course_with_class(root: Path, size: int) -> Path:
    subprocess.run([sys.executable, "-m", "autograder", "init", root], check=True)
    SyntheticClass(Course.here()).write(root / "submitted", size, damaged=False)
    return root


def scores(root: Path) -> set[tuple[str, str, str, float | None]]:
    with closing(sqlite3.connect(root / "gradebook.db")) as gradebook:
        return set(gradebook.execute(SCORES))


def beside_peer(scratch: Path, size: int) -> bool:
    ours = course_with_class(scratch / "ours", size)
    theirs = shutil.copytree(ours, scratch / "theirs")
    (theirs / "nbgrader_config.py").write_text(BARE_CONFIG, encoding="utf-8")
    grade = timed(ours, "autograder", "grade")
    print(f"autograder grade           {grade}")
    autograde = timed(theirs, "nbgrader", "autograde", "harness")
    print(f"nbgrader autograde         {autograde}")
    feedback = timed(theirs, "nbgrader", "generate_feedback", "harness")
    print(f"nbgrader generate_feedback {feedback}")
    ratio = (autograde.wall + feedback.wall) / grade.wall
    different = scores(ours) - scores(theirs)
    print(f"{size} students: {ratio:.1f} times faster (target {FEWEST_TIMES_FASTER}).")
    # They may: bare nbgrader gives zero for a warning, and for a mistake in an earlier lesson.
    print(f"{len(different)} of {len(scores(ours))} cell scores differ.", *list(different)[:5])
    return ratio >= FEWEST_TIMES_FASTER


def growth(scratch: Path, sizes: list[int]) -> bool:
    each, peaks, is_sound = [], [], True
    for size in sorted(set(sizes)):
        root = course_with_class(scratch / str(size), size)
        first = timed(root, "autograder", "grade", watch_memory=True)
        again = timed(root, "autograder", "grade")
        is_sound &= f"{size} graded, 0 repaired, 0 needs_review" in first.printed
        is_sound &= "Graded 0 now" in again.printed
        each.append(first.wall / size)
        peaks.append(first.megabytes)
        print(
            f"{size:5} students {first}, {each[-1]:.2f} s each, peak {peaks[-1]:.0f} MB; "
            f"unchanged rerun {again.wall:.1f} s",
            flush=True,
        )
        shutil.rmtree(root)
    if not is_sound:
        print("Not everybody was graded, or the rerun graded somebody again.")
    return is_sound and all(max(cost) <= MOST_GROWTH * cost[0] for cost in (each, peaks))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `autograder grade`.")
    parser.add_argument("part", choices=("peer", "growth"))
    parser.add_argument("--students", type=int, default=30, help="for peer")
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300, 1000], help="for growth")
    options = parser.parse_args()
    put_scripts_on_path()
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        if options.part == "peer":
            is_met = beside_peer(Path(scratch), options.students)
        else:
            is_met = growth(Path(scratch), options.sizes)
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
