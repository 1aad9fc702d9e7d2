"""What one notebook may use, besides the time and memory that the course sets."""

from evalcourse.settings import Limits

MB = 2**20

THREADS = 128
OPEN_FILES = 256
FOLDER_BYTES = 128 * MB
FOLDER_ENTRIES = 2000

CELL_CHARACTERS = 20_000
CELL_OUTPUTS = 50
IMAGE_CHARACTERS = 2 * MB
NOTEBOOK_CHARACTERS = 8 * MB

REQUEST_BYTES = 128 * MB  # all that a process sends for one cell or call


def notebook_seconds(limits: Limits, tests: int) -> float:
    """The time for one run: every test may use up its limit, and so may forty other cells."""
    return limits.seconds * (tests + 40)
