"""Take in a class's submissions as they were handed in. docs/submissions.md states the rules.

`collect` lists the submissions, which are small and picklable, and each one's `load` reads it.
Nothing is unpacked to disk and no original is changed. `collect` leaves no file open; a process
that loads submissions keeps their download open for the next student.
"""

from autograder.intake.layouts import Intake, Unassigned, collect
from autograder.intake.students import Student
from autograder.intake.submissions import Submission
from autograder.intake.work import HandedIn, Work

__all__ = ["HandedIn", "Intake", "Student", "Submission", "Unassigned", "Work", "collect"]
