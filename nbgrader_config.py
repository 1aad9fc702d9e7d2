"""Settings for nbgrader's own commands and for `autograder`."""

from pathlib import Path

from autograder.stock import configure

c = get_config()  # noqa: F821 (nbgrader provides it)

configure(c, root=Path(__file__).resolve().parent)

# The exchange route needs a course id, and a folder that students can reach:
# c.CourseDirectory.course_id = "llm-evaluation"
# c.Exchange.root = "/srv/nbgrader/exchange"

# Late work, for `autograder` and plain nbgrader alike. Set the due date in Formgrader or with
# `autograder grade --due`, and give students more time in extensions.csv.
c.AssignLatePenalties.plugin_class = "autograder.grading.late.LatePolicy"
c.LatePolicy.penalty_method = "none"  # or "zero", or "per_day"
c.LatePolicy.percent_per_day = 10  # of the points earned, for each day or part of one
c.LatePolicy.timezone = ""  # of the LMS's times, such as "Europe/Amsterdam"; empty: this computer's
