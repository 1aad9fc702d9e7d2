"""Bring results/ up to date with the gradebook, as `grade`, `export` and `open` do."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.gradebook.registration import open_book
from autograder.gradebook.scores import apply_late_penalty, log_changes, read_result
from autograder.gradebook.settings import Say, course_lock
from autograder.gradebook.storage import Book
from autograder.grading.claims import compare_with_classmates
from autograder.grading.extensions import Extensions
from autograder.grading.moves import describe_move, move_between
from autograder.grading.trials import trial_warnings
from autograder.masters.lessons import read_lessons
from autograder.reports.folder import ResultsFolder
from autograder.reports.report import Report
from autograder.results import StudentResult
from evalcourse.course import Course
from evalcourse.errors import CourseError


def nothing_graded(course: Course) -> CourseError:
    return CourseError(f"Nobody is graded for {course.assignment}. Run `autograder grade` first.")


@contextmanager
def graded_book(course: Course, say: Say) -> Iterator[Book]:
    """Open the gradebook for a command that needs grades, and never make an empty one."""
    with course_lock(course, say):
        config = course.nbgrader_config()
        if "db_url" not in config.CourseDirectory and not (course.root / "gradebook.db").exists():
            raise nothing_graded(course)
        with open_book(course, config, read_lessons(course)) as book:
            yield book


def refresh(course: Course, say: Say) -> Path:
    """Write results/ anew, and return the path of the report."""
    with graded_book(course, say) as book:
        folder = ResultsFolder(course, book.lessons)
        students, moves = publish(book, folder)
    if not any(student.has_feedback for student in students):
        raise nothing_graded(course)
    for line in (*moves, *folder.warnings):
        say(line)
    return folder.report


@contextmanager
def changing_marks(book: Book, say: Say) -> Iterator[None]:
    """Publish after the block. A penalty that only follows the new marks is no move of its own."""
    if book.transact(lambda: book.assignment().duedate):
        for move in publish(book, ResultsFolder(book.course, book.lessons))[1]:
            say(move)
    try:
        yield
    finally:
        publish(book, ResultsFolder(book.course, book.lessons), logs_moves=False)


def publish(
    book: Book, folder: ResultsFolder, *, logs_moves: bool = True
) -> tuple[list[StudentResult], list[str]]:
    """Write results/. Return every student's scores, and how late penalties just moved them."""
    report, moves, claimants = Report(folder.heading), [], []
    extensions, lines = book.transact(Extensions, book), {}
    folder.warnings += [text for text in map(str, extensions.unused) if text not in folder.warnings]

    def add(student: StudentResult) -> None:
        if student.has_feedback:
            folder.write_page(student)
        report.add(student)

    for student_id in book.transact(book.student_ids):
        lines[student_id] = book.transact(extensions.apply, student_id)
        stored = book.transact(read_result, book, student_id)
        student = book.transact(apply_late_penalty, book, stored)
        if logs_moves and (move := move_between(stored, student, book.deadlines.now())):
            moves.append(describe_move(student_id, move))
            book.transact(log_changes, book, student, move)
        if student.claims or student.state.claim_notes:
            claimants.append(student)  # Their pages depend on what the others entered.
        else:
            add(student)
    book.transact(compare_with_classmates, book, claimants)
    for student in claimants:
        add(student)
    report.students.sort(key=lambda student: student.id)
    run, due = book.transact(lambda: (book.load(), book.assignment().duedate))
    page = report.page(
        unassigned=[item for items in run.get("unassigned", {}).values() for item in items],
        warnings=trial_warnings(book),
        confinement=run.get("confinement", ""),
        extension_lines=lines,
        unused_extensions=extensions.unused,
        due=book.deadlines.shown(due),
        made=book.deadlines.now(),
    )
    folder.write_class(report.students, page)
    return report.students, moves
