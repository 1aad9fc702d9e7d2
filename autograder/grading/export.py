"""Run `autograder export`, which turns the gradebook into the files that an LMS takes back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from autograder.gradebook.scores import confirm, given_name, log_export, set_roster_name
from autograder.gradebook.settings import Say
from autograder.gradebook.storage import Book
from autograder.grading.claims import compare_with_roster
from autograder.grading.identities import require_student
from autograder.grading.publishing import graded_book, nothing_graded, publish
from autograder.intake import Student
from autograder.lms.feedback import feedback_zip
from autograder.lms.grade_files import Grade, GradeFile, grade_file
from autograder.lms.rosters import SHEETS
from autograder.lms.student_map import NOBODY, StudentMap
from autograder.reports.folder import ResultsFolder
from autograder.results import StudentResult, number
from evalcourse.course import Course
from evalcourse.digests import bytes_digest
from evalcourse.errors import CourseError
from evalcourse.notes import said_once, sentences
from evalharness.text import some_of
from evalharness.textfiles import write_atomically

_EARLIER = "On an earlier version of your answer: "


@dataclass(frozen=True)
class Export:
    lms: str
    out: Path
    roster: Path | None = None
    column: str | None = None
    auto_only: bool = False
    reviewed: Sequence[str] = ()
    groups: Path | None = None

    @property
    def archive(self) -> Path:
        return self.out.with_name(f"{self.out.stem}-feedback.zip")


def export_grades(course: Course, export: Export, say: Say) -> None:
    student_map = StudentMap(course.root)
    roster = _read_roster(export, student_map.path)
    with graded_book(course, say) as book:
        known = book.transact(book.student_ids)
        for student_id in export.reviewed:
            require_student(student_id, known, "in the gradebook")
        folder = ResultsFolder(course, book.lessons)
        students, _ = publish(book, folder)
        _refuse_foreign_files(course, export)
        fill_in = partial(
            grade_file,
            export.lms,
            assignment=course.assignment,
            roster=roster,
            column=export.column,
            mapped=student_map.answers(course, book.transact(book.handed_in)),
            groups=export.groups.read_bytes() if export.groups else None,
        )
        if roster and any(student.claims for student in students):
            everyone = [Grade(_identity(book, each), 0) for each in students if each.notebooks]
            trial = fill_in(everyone, max_score=1)
            if not book.transact(
                compare_with_roster, book, students, trial.matches.rows, trial.ids
            ):
                say("Most student numbers in the work are not in the roster. Check them yourself.")
            students, _ = publish(book, folder)
        try:  # A review is stored only once the files are written.
            lines = book.transact(_write, book, folder, students, export, fill_in, student_map)
        except (CourseError, OSError):
            if export.reviewed:
                publish(book, folder)
                say("The export failed, so nobody is settled. Give --reviewed again next time.")
            raise
    for line in lines:
        say(line)


def _write(
    book: Book,
    folder: ResultsFolder,
    students: list[StudentResult],
    export: Export,
    fill_in: Callable[..., GradeFile],
    student_map: StudentMap,
) -> list[str]:
    """Write both files, and return what to tell the instructor."""
    course, heading = book.course, folder.heading
    for student_id in export.reviewed:
        book.transact(confirm, book, student_id)
    if export.reviewed:
        students, _ = publish(book, folder)
    grades, remarks = _grades(book, students, export)
    remarks += folder.warnings + student_map.notes
    out_of = heading.auto_max if export.auto_only else heading.max_score
    file = fill_in(grades, max_score=out_of)
    left_out = _left_out(file, student_map, course.assignment)
    if not file.filled:
        has_scores = any(grade.score is not None for grade in grades)
        cause = "No grade found its row" if has_scores else "Nobody has a score yet"
        lines = [f"{cause}, so nothing was written.", *left_out, *remarks]
        raise CourseError("\n".join(lines + file.notes))
    if export.roster and book.transact(_take_names, book, students, file.matches.names):
        publish(book, folder)
    pages = {
        path: folder.page(student)
        for student, paths in file.feedback_paths.items()
        for path in paths or [f"{student}.html"]
    }
    export.out.parent.mkdir(parents=True, exist_ok=True)
    for path, data in ((export.out, file.data), (export.archive, feedback_zip(pages))):
        with _record(course).open("ab") as record:
            record.write(f"{bytes_digest(data)}\n".encode())
        write_atomically(path, data)
    sent = [student for student in students if student.id in file.filled]
    for student in sent:
        book.transact(log_export, book, student)
    if any(student.is_to_export_again for student in sent):
        publish(book, folder)
    return [*_summary(export, file, out_of, len(pages)), *file.notes, *remarks, *left_out]


def _summary(export: Export, file: GradeFile, out_of: float, pages: int) -> Iterator[str]:
    what = "automatic points" if export.auto_only else "points"
    yield f"Wrote {len(file.written)} grade(s) to {export.out}, in the column {file.column!r}."
    yield f"All {number(out_of)} {what} count as {number(file.maximum)} there."
    yield f"Wrote {pages} feedback page(s) to {export.archive}."
    if by_hand := [student for student, paths in file.feedback_paths.items() if not paths]:
        yield (
            f"{export.lms.title()} cannot deliver those of {some_of(by_hand)}, which are named by "
            "student id. Hand them out yourself."
        )
    for at, step in enumerate(SHEETS[export.lms].upload_steps, 1):
        yield f"  {at}. {step.format(grades=export.out.name, feedback=export.archive.name)}"
    if file.without_grade:
        yield f"No grade, so their row is left out: {'; '.join(file.without_grade)}."


def _record(course: Course) -> Path:
    """A grade sheet has no room for a signature, so this file lists the digests of all exports."""
    return course.results.parent / ".exported"


def _refuse_foreign_files(course: Course, export: Export) -> None:
    ours = _record(course).read_bytes() if _record(course).exists() else b""
    for path in (export.out, export.archive):
        if path.exists() and bytes_digest(path.read_bytes()).encode() not in ours:
            raise CourseError(
                f"{path} exists, and is not as an export wrote it, so nothing was exported. "
                "Choose another name with --out, or move that file away."
            )


def _take_names(book: Book, students: list[StudentResult], names: dict[str, str]) -> bool:
    """Return whether a page changes. A student who no longer has a row loses that row's name."""
    is_changed = False
    for student in students:
        if (name := names.get(student.id, "")) != student.state.roster_name:
            set_roster_name(book, student.id, name)
            is_changed |= name != student.name
    return is_changed


def _read_roster(export: Export, student_map: Path) -> bytes | None:
    if export.out.is_dir():
        raise CourseError(f"--out {export.out} is a folder. Name a file, such as grades.csv.")
    if export.out.resolve() == student_map.resolve():
        raise CourseError(f"--out would overwrite {student_map.name}. Choose another name.")
    if export.roster is None:
        return None
    if not export.roster.is_file():
        raise CourseError(f"The roster {export.roster} is not a file.")
    if export.out.exists() and export.out.samefile(export.roster):
        raise CourseError("--out would overwrite the roster. Choose another name.")
    return export.roster.read_bytes()


def _grades(
    book: Book, students: list[StudentResult], export: Export
) -> tuple[list[Grade], list[str]]:
    grades, pending, remarks = [], {}, []
    auto_only, needs_person = export.auto_only, False
    for student in students:
        open_points = student.doubts + student.conflicts + student.unmarked
        if student.blocking_doubt or (open_points and not auto_only):
            pending[student.id] = open_points
            needs_person |= not student.blocking_doubt
        score = _automatic_score(book, student) if auto_only else student.score
        if student.id in export.reviewed:
            settled = f"{student.id} is settled at {number(score) or 'no'} points."
            accepted = sentences(student.not_found + student.state.claim_notes)
            remarks.append(f"{settled} {accepted}".rstrip())
        if not student.doubts:
            remarks += [f"{student.id}, {text}" for text in student.lower_manual_scores]
        remarks += [f"{student.id}, {text}" for text in student.old_comments]
        if auto_only and student.doubts:
            fate = "is left empty" if score is None else "may be too low"
            remarks.append(f"The grade of {student.id} {fate}. {sentences(student.doubts)}")
        cells = (c for n in student.notebooks.values() for c in n.cells.values() if not c.conflict)
        comments = [_EARLIER * cell.comment_is_old + cell.comment for cell in cells if cell.comment]
        grades.append(Grade(_identity(book, student), score, "\n\n".join(comments)))
    if pending:
        advice = (
            "Mark answers with `autograder mark --out marking`, or in Formgrader. Choose between "
            "conflicting marks with `autograder mark --settle`. Once you have "
            "looked into a doubt, settle it with --reviewed STUDENT. "
            "--auto-only exports the automatic points alone."
        )
        head = f"Nothing was exported, because {len(pending)} student(s) are not finished:"
        lines = [f"  {', '.join(ids)}: {text}" for ids, text in said_once(pending)]
        raise CourseError("\n".join([head, *lines, *[advice] * needs_person]))
    if not remarks and all(grade.score is None for grade in grades):
        raise nothing_graded(book.course)
    return grades, remarks


def _identity(book: Book, student: StudentResult) -> Student:
    """A roster may know a folder's owner by the gradebook's name."""
    known = student.state.student
    return known if known.lms else replace(known, name=book.transact(given_name, book, known))


def _automatic_score(book: Book, student: StudentResult) -> float | None:
    """Add up the test cells, corrections included. Return None if that sum is not to be trusted."""
    if student.is_contested:
        return None
    scores = [[c.earned for c in n.cells.values() if c.is_test] for n in student.notebooks.values()]
    if student.score is None or student.state.unfinished or any(None in part for part in scores):
        return None
    earned = [sum(filter(None, part)) for part in scores]
    late = [book.deadlines.penalty(student.id, each, student.seconds_late) for each in earned]
    return sum(earned) - sum(filter(None, late))


def _left_out(file: GradeFile, student_map: StudentMap, assignment: str) -> list[str]:
    """Say who is not in the file, and draft a line of the student map for each doubt."""
    matches, name = file.matches, student_map.path.name
    lines = [f"NOT in the file, as {name} says: {student}." for student in matches.left_out]
    lines += [f"NOT in the file: {student}. {why}" for student, why in matches.doubts.items()]
    if matches.doubts:
        student_map.ask(assignment, matches.doubts)
        lines.append(
            f"Each has a line in {student_map.path}. Under roster_id, write their login, e-mail "
            f"address or number from the roster, or {NOBODY} to leave that work out. For a group, "
            "repeat the line for each member. If the answer holds for later assignments too, write "
            "* under assignment. Then export again."
        )
    return lines
