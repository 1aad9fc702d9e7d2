"""Where the workers run."""

import multiprocessing
import os
import sys

import pytest

from autograder.course import Course
from autograder.grading.pool import Pool, Setting, usable_cores

pytestmark = [
    pytest.mark.xdist_group("small-course"),
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties a process to a core"),
]


@pytest.fixture
def two_cores():
    cores = usable_cores()
    os.sched_setaffinity(0, cores[:2])
    yield cores[:2]
    os.sched_setaffinity(0, cores)


def cores_of_workers(root, size):
    with Pool(Setting(Course(root), {}, [])) as pool:
        pool.start(size)
        assert all(worker.pipe.poll(120) for worker in pool._workers)
        return sorted(
            sorted(os.sched_getaffinity(p.pid)) for p in multiprocessing.active_children()
        )


def test_workers_that_fill_the_machine_take_a_core_each(root, two_cores):
    assert cores_of_workers(root, len(two_cores)) == [[core] for core in two_cores]


@pytest.mark.parametrize("size", [1, 3])
def test_any_other_number_of_workers_may_use_every_core(root, two_cores, size):
    assert cores_of_workers(root, size) == [two_cores] * size
