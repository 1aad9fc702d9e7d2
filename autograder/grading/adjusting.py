"""Run `autograder adjust`, which sets a manual score as Formgrader does, and keeps a record."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.gradebook.scores import apply_late_penalty, read_result
from autograder.gradebook.settings import Say
from autograder.gradebook.storage import Book
from autograder.grading.identities import require_student
from autograder.grading.publishing import graded_book, publish
from autograder.lms.values import read_number
from autograder.reports.folder import ResultsFolder
from autograder.results import CellResult, StudentResult, number
from autograder.results.state import Adjustment
from evalcourse.course import Course
from evalcourse.digests import digest
from evalcourse.errors import CourseError
from evalharness.text import printable


@dataclass(frozen=True)
class Correction:
    student: str
    place: str  # NOTEBOOK/CELL
    points: str  # as typed; empty to undo
    reason: str
    who: str


def list_scores(course: Course, student: str, say: Say) -> None:
    with graded_book(course, say) as book:
        say("\n".join(_scores(book.transact(_with_work, book, student))))


def adjust(course: Course, correction: Correction, say: Say) -> None:
    with graded_book(course, say) as book:
        folder = ResultsFolder(course, book.lessons)
        _, moves = publish(book, folder)  # so that only this change shows in the difference
        for move in moves:
            say(move)
        lines = book.transact(lambda: list(_adjust(book, correction)))
        publish(book, folder)
    for line in lines + folder.warnings:
        say(line)


def _with_work(book: Book, student: str) -> StudentResult:
    require_student(student, book.student_ids(), "in the gradebook")
    if not (result := read_result(book, student)).notebooks:
        raise CourseError(f"{student} has no work in {book.course.assignment} to give a score to.")
    return result


def _scores(student: StudentResult) -> Iterator[str]:
    for lesson, notebook in student.notebooks.items():
        for name, cell in notebook.cells.items():
            if cell.points is not None:
                score = f"{number(cell.earned) or '-'} / {number(cell.points)}"
                rules = ", ".join(str(rule.number) for rule in cell.results if rule.number)
                yield f"  {f'{lesson}/{name}':<44}{score:>9}" + f"  rule {rules}" * bool(rules)


def _adjust(book: Book, correction: Correction) -> Iterator[str]:
    before = _with_work(book, correction.student)
    lesson, _, name = correction.place.partition("/")
    lesson = lesson.removesuffix(".ipynb")
    if lesson not in book.lessons or name not in book.lessons[lesson].points:
        head = f"{correction.place!r} is not a cell with points. These are:"
        raise CourseError("\n".join([head, *_scores(before)]))
    cell, entry = before.notebooks[lesson].cells[name], before.state.notebooks.get(lesson)
    basis = digest(entry.answers if entry else {}, cell.auto, cell.points)
    new: float | None
    if correction.points:
        new, is_in_doubt = _points(correction.points, cell), False
        if (new, correction.reason, False) == (cell.manual, cell.reason, cell.unconfirmed):
            yield f"{correction.place} has that score and reason already."
            return
    else:
        last = _to_undo(before.state.standing_adjustments(lesson, name), cell)
        new, is_in_doubt = last.old, last.basis != basis

    grade = book.gradebook.find_grade(name, lesson, book.course.assignment, before.id)
    grade.manual_score = new
    grade.needs_manual_grade = cell.auto is None if new is None else is_in_doubt
    done = Adjustment(
        lesson,
        name,
        correction.who,
        book.deadlines.now(),
        correction.reason,
        cell.auto,
        old=cell.manual,
        new=new,
        basis="" if cell.unconfirmed else basis,
        is_undo=not correction.points,
    )
    state = book.state(before.id)
    book.transact(book.save_state, replace(state, adjustments=[*state.adjustments, done]))
    yield from _effects(before, apply_late_penalty(book, read_result(book, before.id)), done)


def _points(text: str, cell: CellResult) -> float:
    points = read_number(text)
    if points is None or not 0 <= points <= (cell.points or 0):
        raise CourseError(f"POINTS must be a number from 0 to {number(cell.points)}, not {text!r}.")
    return points


def _to_undo(standing: list[Adjustment], cell: CellResult) -> Adjustment:
    if not standing:
        raise CourseError("That cell has no adjustment to undo.")
    if standing[-1].new != cell.manual:
        raise CourseError(
            f"Formgrader or a marking sheet has since made that score {number(cell.earned) or '-'}"
            ", so nothing was undone. Give the POINTS that should count."
        )
    return standing[-1]


def _effects(before: StudentResult, after: StudentResult, done: Adjustment) -> Iterator[str]:
    def change(old: float | None, new: float | None) -> str:
        return f"{number(old) or 'none'} -> {number(new) or 'none'}"

    old, new = (each.notebooks[done.lesson].cells[done.cell] for each in (before, after))
    extra = f", with {number(new.extra)} of extra credit" if new.extra else ""
    yield f"{after.id}, {done.lesson}/{done.cell}: {change(old.earned, new.earned)}{extra}."
    late = f", after a late penalty of {number(after.penalty)}" if after.penalty else ""
    yield f"Total: {change(before.score, after.score)}{late}."
    if new.comment and not done.is_undo:  # after a conflict it holds those of all the markers
        yield f"Its comment stays; edit that in Formgrader if need be: {printable(new.comment)}"
    for note in after.doubts + after.conflicts + after.unmarked:
        yield f"Still open: {note}"
    if after.doubts and not after.blocking_doubt:
        yield "Once you have looked into that, export with --reviewed and the student's id."
    if after.is_to_export_again:
        yield "That is not the exported score, so run `autograder export` again."
