import shutil

import pytest

from tests.autograder.grading.helpers import grade, hand_in, small_course, work
from tests.courses import enter_course


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("graded"))
    hand_in(root, "ada", work(), "2026-03-01 12:00:00 UTC")
    hand_in(root, "ben", work("wrong", written=""), "2026-03-02 18:00:00 UTC")
    hand_in(root, "cy", None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOGRADER_COURSE_ROOT", str(root))
        grade(root)
    return root


@pytest.fixture
def root(graded_once, tmp_path):
    """A graded small course: ada is right, ben is wrong and wrote nothing, cy is missing."""
    return enter_course(shutil.copytree(graded_once, tmp_path / "course"))
