"""Settings for nbgrader's own commands and for `autograder`."""

from pathlib import Path

from autograder.stock import configure

c = get_config()  # noqa: F821 (nbgrader provides it)

configure(c, root=Path(__file__).resolve().parent)

# The exchange route needs a course id, and a folder that students can reach:
# c.CourseDirectory.course_id = "llm-evaluation"
# c.Exchange.root = "/srv/nbgrader/exchange"
