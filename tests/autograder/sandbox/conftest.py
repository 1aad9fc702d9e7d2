import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from tests.autograder.sandbox.helpers import HARNESS, lesson, write_course


@pytest.fixture(scope="package")
def small(tmp_path_factory):
    """The notebook `hurried` has a limit that is still many times what a right answer needs."""
    root = tmp_path_factory.mktemp("course")
    (root / "course.toml").write_text('[limits."small/hurried"]\nseconds = 0.4\n')
    return write_course(root, double=lesson(), hurried=lesson())


@pytest.fixture(scope="package")
def sandbox(small):
    with Sandbox(small) as opened:
        yield opened


@pytest.fixture(scope="package")
def harness_sandbox():
    with Sandbox(HARNESS) as opened:
        yield opened
