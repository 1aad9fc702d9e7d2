"""What one click on "Check my work" costs, beside an empty cell's round trip to a kernel.

python benchmarks/self_check.py
"""

import os
import statistics
import time
from collections.abc import Callable
from functools import partial

from jupyter_client.manager import start_new_kernel

from autograder.course import answers_root
from autograder.masters.reference import Reference
from evalcourse.checks.discovery import all_exercises
from evalcourse.checks.model import Exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import all_passed, run_visible
from evalcourse.display.checklist import as_html

REPEATS = 15


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def click(exercise: Exercise, learner: LocalLearner) -> None:
    results = run_visible(exercise, learner)
    assert all_passed(results)
    as_html(results)


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"
    manager, kernel = start_new_kernel()
    try:
        empty_cell = median_ms(lambda: kernel.execute_interactive("pass"))
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel()
    print(f"{'an empty cell':<24}{empty_cell:7.1f} ms")
    reference = Reference(answers_root())
    for name, exercise in all_exercises().items():
        cost = median_ms(partial(click, exercise, LocalLearner(reference.namespace(name))))
        print(f"{name:<24}{cost:7.1f} ms {cost / empty_cell:6.1f} x")


if __name__ == "__main__":
    main()
