"""Run `autograder grade`, from the download to the results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from autograder.gradebook import settings
from autograder.grading.arrivals import Task
from autograder.grading.identities import identify, require_student
from autograder.grading.moves import describe_move
from autograder.grading.pool import Pool, Setting, usable_cores
from autograder.intake import Intake, Submission, collect
from autograder.masters.lessons import Lesson, read_lessons
from autograder.printed import printer
from autograder.reports.folder import ResultsFolder
from autograder.results import StudentResult
from autograder.sandbox.grader.confinement import confinement, require_confinement
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notes import said_once
from evalharness.text import counted, some_of

if TYPE_CHECKING:
    from autograder.gradebook.storage import Book
    from autograder.grading.extensions import Extensions
    from autograder.grading.writer import Writer

_MOST_LISTED = 15


@dataclass(frozen=True)
class Request:
    path: Path | None = None
    students: Sequence[str] = ()
    jobs: int | None = None
    force: bool = False
    due: str | None = None
    extensions: Sequence[str] = ()
    merge: bool | None = None
    is_own_code: bool = False  # as in the demo, which therefore needs no confinement


def plain_console() -> Console:
    """Students' names and file names are text, never Rich markup."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def grade_class(course: Course, request: Request, console: Console) -> None:
    say = printer(course, console.print)
    with settings.course_lock(course, say):
        config, lessons = course.nbgrader_config(), read_lessons(course)
        if not request.is_own_code:
            require_confinement(config)
        path = request.path or settings.course_folder(course, config, "submitted")
        if request.path is None and not path.exists():
            raise CourseError(
                f"There is no {path}. Name the LMS download or the folder with the submissions: "
                "`autograder grade download.zip`."
            )
        output = settings.course_folder(course, config, "autograded")
        if path.resolve().is_relative_to(output.resolve()):
            raise CourseError(f"Grading writes over {output}. Name the files as they came in.")
        intake = collect(path, course.masters, assignment=course.assignment)
        _refuse_other_assignment(course, intake)
        jobs = min(request.jobs or len(usable_cores()), len(request.students or intake.submissions))
        private = [path.absolute(), *settings.private_paths(course, config)]
        with Pool(Setting(course, lessons, private)) as pool:
            if request.force or not (course.results / "grades.csv").exists():
                pool.start(jobs)  # there is sure to be work, so they warm up during the import
            say(f"Found {counted(len(intake.submissions), 'submission')} ({intake.layout}).")
            level = confinement()
            say(f"Confinement: {level.level}. {level.description}")
            from autograder.gradebook.registration import open_book
            from autograder.grading.publishing import publish
            from autograder.grading.trials import trial_warnings, try_masters
            from autograder.grading.writer import Writer

            with open_book(course, config, lessons) as book:
                known, merge = book.transact(book.identities), request.merge
                intake = identify(
                    intake,
                    *known,
                    assignment=course.assignment,
                    named=set(request.students),
                    merge=bool(merge),
                )
                chosen = _chosen(intake, request.students)
                extensions = book.transact(_set_dates, book, request, chosen)
                book.transact(_remember, book, path, intake, level.description)
                writer, folder = Writer(book, path, extensions), ResultsFolder(course, lessons)
                plans = book.transact(
                    lambda: [writer.plan(s, force=request.force, merge=merge) for s in chosen]
                )
                tasks = [task for task in plans if task]
                pool.start(min(jobs, len(tasks)))
                try_masters(book, pool, force=request.force)
                for warning in trial_warnings(book):
                    say(f"Warning: {warning}")
                _grade(tasks, pool, writer, folder, console)
                for note in book.transact(extensions.apply_given):
                    say(str(note))
                for line in book.transact(lambda: book.deadlines.remarks(book.assignment())):
                    say(line)
                students, moves = publish(book, folder)
    for move in moves:
        say(move)
    say(f"Graded {len(tasks)} now; {len(chosen) - len(tasks)} unchanged.")
    _summarise(students, intake, folder, say)


def _refuse_other_assignment(course: Course, intake: Intake) -> None:
    """A forgotten --assignment would put a whole class up for review in the wrong place."""

    def holds(each: Course) -> bool:
        return any(submission.load(each.masters).notebooks for submission in intake.submissions)

    others = [Course(course.root, name) for name in course.assignments if name != course.assignment]
    try:
        other = None if not others or holds(course) else next(filter(holds, others), None)
    except Exception:  # A worker meets it again, where it costs only that student's run.
        return
    if other:
        raise CourseError(
            f"These files hold notebooks of {other.assignment}, and none of {course.assignment}, "
            f"so nothing was graded. Use --assignment {other.assignment}."
        )


def _grade(
    tasks: list[Task], pool: Pool, writer: "Writer", folder: ResultsFolder, console: Console
) -> None:
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, disable=not tasks, refresh_per_second=4) as progress:
        bar = progress.add_task("Grading", total=len(tasks))
        for task, result in pool.results(tasks):
            after, move = writer.store(task, result)
            if not after.claims:  # Those wait until the whole class can be compared.
                folder.write_page(after)
            if move:  # at once, since a run that is killed could not say it later
                console.print(describe_move(after.id, move))
            for line in _on_merging(task, after, folder.heading.lessons):
                console.print(line)
            progress.advance(bar)
    pool.dismiss()


def _on_merging(task: Task, after: StudentResult, lessons: dict[str, Lesson]) -> Iterator[str]:
    before, now = task.earlier.merged, after.state.merged
    if len(now.fingerprints) > len(before.fingerprints):
        new = [name for name, found in now.notebooks.items() if found != before.notebooks.get(name)]
        yield f"Merged for {after.id}: {', '.join(new) or 'nothing, as no answer is new'}."
    elif before.fingerprints and not now.fingerprints:
        yield f"What was merged for {after.id} no longer counts: {', '.join(before.notebooks)}."
    entries = after.state.notebooks if now.fingerprints and not after.state.unfinished else {}
    if stale := [n for n, entry in entries.items() if entry.checks not in ("", lessons[n].checks)]:
        yield (
            f"The checks changed since {', '.join(stale)} of {after.id} was graded. To renew "
            "those scores, grade the student's earlier files again; what was merged stays."
        )


def _set_dates(book: "Book", request: Request, chosen: list[Submission]) -> "Extensions":
    from autograder.grading.extensions import Extensions, read_option

    given = dict(map(read_option, request.extensions))
    known = {row.student_id for row in book.assignment().submissions}
    known |= {submission.student.id for submission in chosen}
    for student in given:
        require_student(student, known, "with a submission (extensions.csv needs none)")
    if request.due is not None:
        book.assignment().duedate = book.deadlines.due_date(request.due)
    extensions = Extensions(book, [submission.student for submission in chosen], given)
    for student in known:
        extensions.apply(student)
    return extensions


def _remember(book: "Book", path: Path, intake: Intake, confined: str) -> None:
    """What the report says about the run must still be there when `export` writes it anew."""
    unassigned = book.load().get("unassigned", {})
    unassigned[path.resolve().name] = [(item.file, item.reason) for item in intake.unassigned]
    book.save(book.load() | {"unassigned": unassigned, "confinement": confined})


def _summarise(
    students: list[StudentResult], intake: Intake, folder: ResultsFolder, say: settings.Say
) -> None:
    statuses = Counter(student.status for student in students)
    shared = said_once({each.id: each.doubts for each in students})
    doubts = [f"{some_of(ids, 5)}: {text}" for ids, text in shared]
    order = ("graded", "repaired", "needs_review", "missing")
    say(f"The class: {', '.join(f'{statuses[status]} {status}' for status in order)}.")
    for doubt in doubts[:_MOST_LISTED]:
        say(f"  Review {doubt}")
    if len(doubts) > _MOST_LISTED:
        say(f"  The report lists {len(doubts) - _MOST_LISTED} more.")
    if any(each.state.worse_than_before and each.not_found and each.doubts for each in students):
        say(
            "If somebody sent only a forgotten notebook, add their earlier files to it: "
            "`autograder grade EARLIER.zip --merge --student ID`."
        )
    for item in intake.unassigned:
        say(f"Not assigned to anyone: {item.file}. {item.reason}")
    if conflicts := sum(len(student.conflicts) for student in students):
        say(f"To settle: {counted(conflicts, 'conflict')}. Run `autograder mark --settle`.")
    if unmarked := sum(len(student.unmarked) for student in students):
        say(f"To mark: {counted(unmarked, 'written answer')}. Run `autograder mark --out marking`.")
    for warning in folder.warnings:
        say(warning)
    say(f"Report:   {folder.report} (`autograder open` shows it)")
    say(f"Grades:   {folder.sheet}")
    say(f"Feedback: {folder.feedback}")


def _chosen(intake: Intake, students: Sequence[str]) -> list[Submission]:
    ids = [submission.student.id for submission in intake.submissions]
    for student in students:
        require_student(student, ids, "among these submissions")
    return [each for each in intake.submissions if not students or each.student.id in students]
