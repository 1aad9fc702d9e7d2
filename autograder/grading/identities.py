"""Say whose work it is when it comes outside the LMS, in a folder or as one file."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches

from autograder.intake import Intake, Student, Unassigned
from autograder.lms.names import agree
from evalcourse.errors import CourseError


def identify(
    intake: Intake,
    known: Mapping[str, Student],
    elsewhere: Mapping[str, Student],
    *,
    named: Collection[str],
    merge: bool,
) -> Intake:
    """`known` are this assignment's students, `elsewhere` the gradebook's, `named` --student's."""
    if intake.layout not in ("single", "folders"):
        return intake
    remedy = "Name its folder after" if intake.layout == "folders" else "Give --student with"
    submissions, unassigned = [], []
    for submission in intake.submissions:
        student = submission.student
        if intake.layout == "single" and len(named) == 1 and student.id not in named:
            require_student(owner := min(named), elsewhere, "in the gradebook")
            if student.id in known:
                raise CourseError(
                    f"The file is named after the student {student.id!r}. If it is the work of "
                    f"{owner!r}, give it another name."
                )
            student = Student(owner, owner)
        if student.id not in known:
            if doubt := _doubt(student, known, is_stranger=merge and student.id not in elsewhere):
                unassigned.append(Unassigned(student.name, f"{doubt} {remedy} the student's id."))
                continue
            student = _as_in_other_assignments(student, elsewhere.get(student.id))
        submission.student = student
        submissions.append(submission)
    if not submissions:
        reasons = [f"  {item.file}: {item.reason}" for item in unassigned]
        raise CourseError(
            "\n".join(["Nothing was graded, as it is unclear whose it is.", *reasons])
        )
    return replace(intake, submissions=submissions, unassigned=intake.unassigned + unassigned)


def require_student(student: str, known: Collection[str], where: str) -> None:
    if student not in known:
        raise CourseError(f"There is no student {student!r} {where}. {_hint(student, known)}")


def _hint(student: str, known: Collection[str]) -> str:
    """Suggest only near ids, since a wrong hint puts work under somebody else's name."""
    close = [
        each
        for each in known
        if student.casefold() in each.casefold() or agree(each.rpartition("_")[0], student)
    ]
    if close := close[:3] or get_close_matches(student, known, cutoff=0.8):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return "grades.csv lists the ids."


def _doubt(student: Student, known: Mapping[str, Student], *, is_stranger: bool) -> str:
    """A name alone does not say that it is the same person, nor that it is another."""
    alike = [
        repr(other.id)
        for other in known.values()
        if other.lms and (student.id == other.lms_id or agree(student.name, other.name))
    ]
    if alike:
        return (
            f"It may be from {' or '.join(alike)}, who handed in through the LMS. (Somebody else "
            "needs a folder that is named after their login.)"
        )
    return f"No such student has work to add to. {_hint(student.id, known)}" * is_stranger


def _as_in_other_assignments(student: Student, other: Student | None) -> Student:
    if other is None or not other.lms:
        return student
    if other.lms == "moodle":  # its numbers last for one assignment
        return replace(student, name=other.name)
    return replace(other, feedback_prefix="", returned_as="")
