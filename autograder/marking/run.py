"""`autograder mark` writes the markers' pages, imports their sheets, and settles conflicts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console

from autograder.gradebook.settings import Say
from autograder.gradebook.storage import Book
from autograder.grading.identities import require_student
from autograder.grading.publishing import changing_marks, graded_book, nothing_graded
from autograder.marking.agreement import agreement_report
from autograder.marking.answers import Answer, Mark, read_answers, save_record, store_mark
from autograder.marking.merging import Outcome, merge
from autograder.marking.page import is_page, marking_page
from autograder.marking.questions import Question, questions_in
from autograder.marking.settling import ask_for_mark
from autograder.marking.sheets import read_sheet
from autograder.marking.team import Team
from autograder.reports.folder import ResultsFolder
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalharness.text import counted, printable
from evalharness.textfiles import write_atomically

_HOW_TO_SETTLE = "The export waits until you have chosen, with: autograder mark --settle"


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

        def share_out() -> tuple[dict[str, tuple[int, bytes]], int, int]:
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
            return pages, moved, sum(answer.in_conflict for answer in answers)

        pages, moved, conflicts = book.transact(share_out)
    for line in _describe(questions, book):
        say(line)
    if conflicts:
        say(f"{counted(conflicts, 'open conflict')}. {_HOW_TO_SETTLE}")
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
    with _book_with_questions(course, say) as (book, questions), changing_marks(book, say):
        outcome, conflicts, report = book.transact(_take_in, book, questions, files, overwrite)
    say(f"Imported {counted(outcome.stored, 'mark')}; {outcome.unchanged} unchanged.")
    for title, lines in (
        ("Replaced:", outcome.replaced),
        (f"Refused {counted(len(outcome.refusals), 'row')}:", outcome.refusals),
        ("Kept, although a row that was imported before has another score:", outcome.kept),
        (f"{counted(len(conflicts), 'open conflict')}:", conflicts),
    ):
        if lines:
            say(printable("\n  ".join([title, *lines])))
    if conflicts:
        if overwrite:
            say("--overwrite takes only new or changed rows, or the sheet's one open conflict.")
        say(_HOW_TO_SETTLE)
    for line in report:
        say(printable(line))
    return not (outcome.refusals or conflicts)


def settle_conflicts(course: Course, students: Sequence[str], console: Console) -> bool:
    """Ask about each open conflict, or each marked answer of `students`. Return if none is left."""
    with _book_with_questions(course, console.print) as (book, questions):
        for student in students:
            require_student(student, book.transact(book.student_ids), "in the gradebook")

        def read_all() -> list[Answer]:
            answers = read_answers(book, questions)
            for answer in answers:
                save_record(book, answer)  # This drops a conflict about an earlier mark scheme.
            return answers

        answers = book.transact(read_all)
        left = {answer.id for answer in answers if answer.in_conflict}
        named = [each for each in answers if each.student in students and each.record.marks]
        asked = named if students else [answer for answer in answers if answer.in_conflict]
        if students and not asked:
            console.print(f"No sheet has marked an answer of {', '.join(students)}.")
        with changing_marks(book, console.print), suppress(EOFError, KeyboardInterrupt):
            for at, answer in enumerate(asked, 1):
                console.rule(f"{at} of {len(asked)}: {answer.label}")
                if mark := ask_for_mark(answer, console):
                    book.transact(_settle, book, answer, mark)
                    left.discard(answer.id)
                    console.print("Stored.", end="\n\n")
    console.print(f"\nStill open: {counted(len(left), 'conflict')}.")
    return not left


def _settle(book: Book, shown: Answer, mark: Mark) -> None:
    (answer,) = read_answers(book, [shown.question], shown.student)
    if answer.cell != shown.cell:
        raise CourseError(f"{answer.label} was changed meanwhile, so that stands. Start again.")
    store_mark(answer, mark)
    save_record(book, answer)


def _take_in(
    book: Book, questions: list[Question], files: Sequence[Path], overwrite: bool
) -> tuple[Outcome, list[str], list[str]]:
    """Return the outcome, the open conflicts, and the rest of what there is to say."""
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
    conflicts = [f"{a.label}: {a.record.conflict}." for a in answers if a.record.conflict]
    if waiting := sum(answer.grade.needs_manual_grade for answer in answers) - len(conflicts):
        report.append(f"Still to mark: {counted(waiting, 'answer')}.")
    return outcome, conflicts, report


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
