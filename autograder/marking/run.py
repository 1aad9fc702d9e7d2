"""`autograder mark` writes the markers' pages, and imports their sheets."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograder.gradebook.settings import Say
from autograder.gradebook.storage import Book
from autograder.grading.publishing import graded_book, nothing_graded, publish
from autograder.marking.agreement import agreement_report
from autograder.marking.answers import Answer, read_answers, save_record
from autograder.marking.merging import Outcome, merge
from autograder.marking.page import is_page, marking_page
from autograder.marking.questions import Question, questions_in
from autograder.marking.sheets import read_sheet
from autograder.marking.team import Team
from autograder.reports.folder import ResultsFolder
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalharness.text import counted, printable
from evalharness.textfiles import write_atomically

_HOW_TO_SETTLE = (
    "To settle a conflict, import only the sheet that should count, with --overwrite, "
    "or set the score in Formgrader."
)


def write_pages(course: Course, out: Path, team: Team, say: Say) -> None:
    paths = {marker: out / f"{course.assignment}-{marker}.html" for marker in team.markers}
    if out.exists() and not out.is_dir():
        raise CourseError(f"--out {out} is a file. Name a folder for the pages.")
    for path in paths.values():
        if path.exists() and not is_page(path, course.assignment):
            raise CourseError(
                f"{path} exists and is no marking page of this assignment. Choose another --out."
            )
    with _book_with_questions(course, say) as (book, questions):
        heading = ResultsFolder(course, book.lessons).heading

        def share_out() -> tuple[dict[str, tuple[int, bytes]], int]:
            answers, pages = read_answers(book, questions), {}
            moved = sum(a.needs_mark and a.record.team not in ("", team.key) for a in answers)
            groups = _by_question(answers, questions)
            for group in groups:
                team.share_out(group)
            for answer in answers:
                save_record(book, answer)
            for marker in team.markers:
                shares = [team.waiting_for(marker, group) for group in groups]
                if count := sum(map(len, shares)):
                    pages[marker] = count, marking_page(heading, marker, shares, course.source)
            return pages, moved

        pages, moved = book.transact(share_out)
    for line in _describe(questions, book):
        say(line)
    if not pages:
        say("No answer waits for a mark, so no page was written.")
        return
    out.mkdir(parents=True, exist_ok=True)
    for marker, (count, page) in pages.items():
        write_atomically(paths[marker], page)
        say(f"Wrote {paths[marker]}, with {counted(count, 'answer')}.")
    if idle := [marker for marker in team.markers if marker not in pages]:
        say(f"Nothing is left for {', '.join(idle)}.")
    if moved:
        say(
            f"--markers or --overlap changed, so {counted(moved, 'answer')} from earlier pages "
            "were shared out anew. Sheets from those pages can still be imported."
        )
    others = sorted(set(out.glob("*.html")) - {paths[marker] for marker in pages})
    if stale := [path.name for path in others if is_page(path, course.assignment)]:
        say(f"From an earlier run, so not to be handed out: {', '.join(stale)}.")
    say("The pages show the model answer, so give them to markers only.")
    say("Take in the sheets that they save with: autograder mark --import FILE...")


def import_sheets(course: Course, files: Sequence[Path], say: Say, *, overwrite: bool) -> bool:
    """Return whether every mark was taken in."""
    with _book_with_questions(course, say) as (book, questions):
        outcome, report = book.transact(_take_in, book, questions, files, overwrite)
        _, moves = publish(book, ResultsFolder(course, book.lessons))
    say(f"Imported {counted(outcome.stored, 'mark')}; {outcome.unchanged} unchanged.")
    for title, lines in (
        ("Replaced:", outcome.replaced),
        (f"Refused {counted(len(outcome.refusals), 'row')}:", outcome.refusals),
        (f"{counted(len(outcome.conflicts), 'conflict')}, not imported:", outcome.conflicts),
    ):
        if lines:
            say(printable("\n  ".join([title, *lines])))
    if outcome.conflicts:
        say(_HOW_TO_SETTLE)
    for line in [*moves, *report]:
        say(printable(line))
    return not (outcome.refusals or outcome.conflicts)


def _take_in(
    book: Book, questions: list[Question], files: Sequence[Path], overwrite: bool
) -> tuple[Outcome, list[str]]:
    answers, outcome = read_answers(book, questions), Outcome()
    entries, report = [], []
    for path in files:
        accepted, refused, notes = read_sheet(path, {answer.id: answer for answer in answers})
        entries += accepted
        report += notes
        outcome.refusals += refused
        if not (accepted or refused):
            report.append(f"{path} has no marks.")
    merge(book, entries, outcome, overwrite=overwrite)
    for group in _by_question(answers, questions):
        report += agreement_report(group)
    if waiting := sum(answer.grade.needs_manual_grade for answer in answers):
        report.append(f"Still to mark: {counted(waiting, 'answer')}.")
    return outcome, report


@contextmanager
def _book_with_questions(course: Course, say: Say) -> Iterator[tuple[Book, list[Question]]]:
    with graded_book(course, say) as book:
        questions = [each for lesson in book.lessons.values() for each in questions_in(lesson)]
        if not questions:
            raise CourseError(
                f"{course.assignment} has no manually graded answer cell, so there is nothing to "
                "mark here. Task cells are marked in Formgrader."
            )
        if not book.transact(lambda: bool(book.assignment().submissions)):
            raise nothing_graded(course)
        yield book, questions


def _by_question(answers: list[Answer], questions: list[Question]) -> list[list[Answer]]:
    return [[each for each in answers if each.question is question] for question in questions]


def _describe(questions: list[Question], book: Book) -> Iterator[str]:
    for question in questions:
        count = len(question.criteria)
        criteria = f"{count} criteria" if count > 1 else "one criterion"
        yield f"{question.label} is marked on {criteria}. {question.remark}".rstrip()
    for lesson in book.lessons.values():
        for name, cell in lesson.cells.items():
            if cell.points and not cell.is_test and name not in lesson.stubs:
                yield f"{lesson.name} ({name}) is a task without an answer cell: use Formgrader."
