"""Whether a cell is being graded or validated, which nbgrader tells through the environment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

MODE = "NBGRADER_EXECUTION"


@contextmanager
def grading() -> Iterator[None]:
    """Within the block, cells behave as they do under `nbgrader autograde`."""
    before = os.environ.get(MODE)
    os.environ[MODE] = "autograde"
    try:
        yield
    finally:
        if before is None:
            del os.environ[MODE]
        else:
            os.environ[MODE] = before


def in_nbgrader() -> bool:
    return MODE in os.environ
