"""Say whose work it is when it comes outside the LMS, in a folder or as one file."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches

from autograder.intake import Intake, Student, Unassigned
from autograder.intake.side_by_side import is_anybodys
from autograder.intake.students import folder_id
from autograder.lms.names import agree
from evalcourse.errors import CourseError
from evalharness.text import some_of


def identify(
    intake: Intake,
    known: Mapping[str, Student],
    elsewhere: Mapping[str, Student],
    *,
    assignment: str,
    named: Collection[str],
    merge: bool,
) -> Intake:
    """`known` are this assignment's students, `elsewhere` the gradebook's, `named` --student's."""
    if intake.layout not in ("single", "folders"):
        return intake
    if intake.copies and not named:
        raise CourseError(
            "Nothing was graded, as these copies of a lesson may be several people's: "
            f"{some_of(intake.copies, 4)}. Put each student's files in a sub-folder named after "
            "their login. If they are all one student's, give --student with that student's id."
        )
    remedy = "Name its folder after" if intake.layout == "folders" else "Give --student with"
    submissions, unassigned = [], []
    for submission in intake.submissions:
        student = submission.student
        if intake.layout == "single" and len(named) == 1 and student.id not in named:
            if (owner := min(named)) not in elsewhere and near_ids(owner, elsewhere):
                raise CourseError(
                    f"There is no student {owner!r} in the gradebook. {_hint(owner, elsewhere)} "
                    "For a new student, also name the file or folder after them."
                )
            if student.id in known and not is_anybodys(student.id, assignment):
                raise CourseError(
                    f"The file is named after the student {student.id!r}. If it is the work of "
                    f"{owner!r}, give it another name."
                )
            student = Student(folder_id(owner), owner)
        # A file's name is the sender's choice, and the next one may have the same.
        is_unknown_file = intake.layout == "single" and student.id not in elsewhere
        if student.id not in named and (is_unknown_file or is_anybodys(student.id, assignment)):
            reason = f"The name does not say whose it is. {remedy} the student's id or login."
            unassigned.append(Unassigned(student.name, reason))
            continue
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
    if close := near_ids(student, known):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return "grades.csv lists the ids."


def near_ids(student: str, known: Collection[str]) -> list[str]:
    """Suggest only near ids, since a wrong hint puts work under somebody else's name."""
    close = [
        each
        for each in known
        if student.casefold() in each.casefold() or agree(each.rpartition("_")[0], student)
    ]
    return close[:3] or get_close_matches(student, known, cutoff=0.8)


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
