"""Recognise how a download or folder is laid out, and sort its files by student."""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from dateutil import parser

from autograder.intake.files import (
    CHECKPOINTS,
    MB,
    File,
    Refused,
    list_folder,
    list_zip,
    open_download,
)
from autograder.intake.lms_names import NameParts, read_names
from autograder.intake.reader import Upload
from autograder.intake.side_by_side import side_by_side_copies
from autograder.intake.students import Student, distinct_id, folder_id, portable_id, printable
from autograder.intake.submissions import Submission
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import Notebook
from evalcourse.notes import Note
from evalharness.text import some_of
from evalharness.textfiles import decode_text

MOST_BYTES = 50 * 1024 * MB
MOST_FILES = 500_000
_TIMESTAMP = "timestamp.txt"
_ZONE = re.compile(r":\d\d(\.\d+)?( ?[AP]M\b)?+ *(?P<zone>[A-Z]\S*)", re.IGNORECASE)
_CLASS_FOLDERS = {"submitted", "submissions"}
_COURSE_FOLDERS = {"work", "notebooks", "backups"}
_Groups = dict[str, list[File]]


@dataclass(frozen=True)
class Unassigned:
    file: str
    reason: str


@dataclass(frozen=True)
class Intake:
    layout: str  # canvas, moodle, brightspace, blackboard, folders (nbgrader's too) or single
    submissions: list[Submission]  # sorted by student id
    unassigned: list[Unassigned]
    copies: Sequence[str] = ()  # of one lesson, side by side in the only submission


def collect(path: Path, masters: Mapping[str, Notebook], *, assignment: str) -> Intake:
    """List who handed in what. Raise CourseError if `path` as a whole cannot be taken in."""
    path = path.absolute()
    name = path.resolve().name if path.is_dir() else path.stem
    files = _list(path)
    course_folders = {*_COURSE_FOLDERS, assignment.casefold(), *map(str.casefold, masters)}

    intake = _from_lms(files)
    if intake is None:
        while inner := _wrapper(files, name, course_folders, zipped=path.is_file()):
            name, files = inner, _inside(files)
        if _is_one_student(files, course_folders, zipped=path.is_file()):
            student = Student(folder_id(name), printable(name))
            intake = Intake("single", [_from_folder(student, files, assignment)], [])
        else:
            intake = _from_folders(files, assignment, nbgrader=name == "submitted")
    copies: list[str] = []
    have_two_owners = False
    # A download that is not understood comes out as one student. Canvas's pattern fits many.
    is_nbgraders = name == "submitted" and intake.layout == "folders"
    is_vague = intake.layout in ("single", "folders", "canvas") and not is_nbgraders
    if is_vague and len(intake.submissions) == 1:
        copies, have_two_owners = side_by_side_copies(intake.submissions[0].uploads, masters)
    open_download.cache_clear()  # Windows cannot move or delete a file that is open.
    if have_two_owners:
        raise CourseError(
            f"The layout of {path} is unknown, so nothing was graded. It seems to hold several "
            f"people's copies of one lesson side by side: {some_of(copies, 4)}. Put each student's "
            "files in a sub-folder named after their login or student number. If they are all one "
            "student's, take out the copies that should not count."
        )
    if not intake.submissions:
        seen = ", ".join(item.file for item in intake.unassigned[:5])
        raise CourseError(
            f"{path} holds no submissions{f' (only {seen})' if seen else ''}. Give an LMS "
            "download, a folder with a sub-folder for each student, or one student's zip."
        )
    return replace(intake, submissions=_with_distinct_ids(intake.submissions), copies=copies)


def _list(path: Path) -> list[File]:
    try:
        if path.is_dir():
            files = list(list_folder(path))
            if [file.suffix for file in files] == [".zip"] and not files[0].problem:
                with suppress(Refused):  # The folder into which a download was saved.
                    download = _list_download(path / files[0].name)
                    return download if _from_lms(download) else files
            return files
        if not path.is_file():
            raise CourseError(f"{path} does not exist.")
        if path.suffix.lower() == ".ipynb":
            return [File((path.name,), path, size=path.stat().st_size)]
        with path.open("rb") as stream:
            if stream.read(2) != b"PK":
                raise Refused("is not a zip. Unpack it, and give the folder instead")
        return _list_download(path)
    except Refused as refusal:
        raise CourseError(f"{path} was refused: it {refusal}.") from None
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error


def _list_download(path: Path) -> list[File]:
    return list_zip(path, most_bytes=MOST_BYTES, most_files=MOST_FILES)


def _by_top_name(files: list[File]) -> _Groups:
    groups = defaultdict(list)
    for file in files:
        if file.parts[0] != CHECKPOINTS:
            groups[file.parts[0]].append(file)
    return groups


def _is_folder(group: list[File]) -> bool:
    return any(file.is_folder or len(file.parts) > 1 for file in group)


def _inside(files: list[File]) -> list[File]:
    return [file.at(file.parts[1:]) for file in files if len(file.parts) > 1]


def _people(files: list[File], course_folders: set[str]) -> list[str]:
    """List the top-level folders and zips that could each be a student's."""
    return [
        name
        for name, group in _by_top_name(files).items()
        if name.casefold() not in course_folders
        and any(file.suffix in (".ipynb", ".zip") for file in group)
        and (_is_folder(group) or group[0].suffix == ".zip")
    ]


def _loose_notebooks(files: list[File]) -> int:
    return sum(len(file.parts) == 1 and file.suffix == ".ipynb" for file in files)


def _wrapper(files: list[File], name: str, course_folders: set[str], *, zipped: bool) -> str:
    """Return the name of the one folder that only wraps a class, if there is one."""
    folders = [top for top, group in _by_top_name(files).items() if _is_folder(group)]
    if len(folders) != 1 or len(_by_top_name(files)) > 1:
        return ""
    top, inside = folders[0], _inside(files)
    people = len(_people(inside, course_folders))
    is_class = people > _loose_notebooks(inside) and (top == name or (zipped and people > 1))
    return top if is_class or (top.casefold() in _CLASS_FOLDERS and people) else ""


def _is_one_student(files: list[File], course_folders: set[str], *, zipped: bool) -> bool:
    people = _people(files, course_folders)
    if not people:
        return any(file.suffix == ".ipynb" for file in files)
    return zipped and len(people) == 1 and _loose_notebooks(files) > 1


def _from_lms(files: list[File]) -> Intake | None:
    groups = _by_top_name(files)
    lms, names = read_names({name: _is_folder(group) for name, group in groups.items()})
    if not lms:
        folders = [group for group in groups.values() if _is_folder(group)]
        inner = _from_lms(_inside(folders[0])) if len(folders) == 1 else None
        if inner is None or (
            inner.layout == "canvas" and len(inner.submissions) == 1 and len(groups) > 1
        ):
            return None
        beside = [file for file in files if len(file.parts) == 1 and not file.is_folder]
        unassigned = [Unassigned(file.label, "It lies beside the download.") for file in beside]
        return replace(inner, unassigned=inner.unassigned + unassigned)

    by_student = defaultdict(list)
    for name, named in names.items():
        by_student[named.student.id].append((named, groups[name]))
    unassigned = [
        Unassigned(file.label, f"Its name does not say whose it is, as {lms.title()}'s names do.")
        for name, group in groups.items()
        if name not in names and (lms, name) != ("brightspace", "index.html")
        for file in group
        if not file.is_folder
    ]
    return Intake(lms, [_from_attempts(entries) for entries in by_student.values()], unassigned)


def _from_attempts(entries: list[tuple[NameParts, list[File]]]) -> Submission:
    times = {named.attempt: named.time for named, _ in entries}
    attempts = sorted(times, key=lambda attempt: (times[attempt] or datetime.min, attempt))
    latest = max(
        (named for named, _ in entries),
        key=lambda named: (attempts.index(named.attempt), named.return_rank, named.upload),
    )
    student = latest.student
    uploads = []
    for named, group in entries:
        for file in group:
            parts = ((named.file,) if named.file else ()) + file.parts[1:]
            if parts and not file.is_folder:
                age = attempts.index(named.attempt) - len(attempts) + 1
                uploads.append(Upload(file.at(parts), age, named.upload))
            elif student.lms == "blackboard":
                student = _with_receipt(student, file)

    notes, dated = [], {"attempt": printable(latest.attempt)}
    if len(attempts) > 1 and None in times.values():
        notes.append(Note("attempts_undated", dated, needs_review=True))
    elif len(attempts) > 1:
        notes.append(Note("latest_attempt_counts", {"count": len(attempts)}))
    elif latest.attempt and latest.time is None:
        notes.append(Note("attempt_undated", dated))
    return Submission(student, uploads, latest.time, latest.late, notes)


def _with_receipt(student: Student, receipt: File) -> Student:
    """Blackboard's receipt starts with `Name: Jane Doe (jdoe)`."""
    with suppress(Refused, ValueError):
        if match := re.match(r"\w+: *(.+) \((.+)\)\s*\n", decode_text(receipt.read(65536))[0]):
            name, user = printable(match[1]), printable(match[2])
            if f"_{user}_" in receipt.name:
                return replace(student, id=portable_id(user), name=name, lms_id=user)
            return replace(student, name=name)
    return student


def _from_folders(files: list[File], assignment: str, *, nbgrader: bool) -> Intake:
    owned: _Groups = defaultdict(list)
    unassigned = []
    for name, group in _by_top_name(files).items():
        if _is_folder(group):
            owned[name] += _inside(group) + [
                file for file in group[:2] if file.parts == (name,) and file.problem
            ]
        elif group[0].suffix == ".zip":
            owned[name[: -len(".zip")]] += group
        else:
            reason = f"It {group[0].problem or 'lies in no folder of a student'}."
            unassigned.append(Unassigned(group[0].label, reason))
    submissions = []
    for name, theirs in owned.items():
        # nbgrader keeps a student's other assignments beside this one.
        folders = {file.parts[0] for file in theirs if len(file.parts) > 1}
        collected = {file.parts[0] for file in theirs if file.parts[1:] == (_TIMESTAMP,)}
        others = (folders if assignment in folders else collected) - {assignment}
        if nbgrader or assignment in collected:
            theirs = [file for file in theirs if file.parts[0] not in others]
        submissions.append(
            _from_folder(Student(folder_id(name), printable(name)), theirs, assignment)
        )
    return Intake("folders", submissions, unassigned)


def _from_folder(student: Student, files: list[File], assignment: str) -> Submission:
    stamps = [file for file in files if file.parts in ((assignment, _TIMESTAMP), (_TIMESTAMP,))]
    uploads = [Upload(file) for file in files if not file.is_folder and file not in stamps]
    if not stamps:
        return Submission(student, uploads)
    try:
        time, zone = _read_timestamp(decode_text(stamps[0].read(200))[0].strip())
    except (Refused, ValueError, OverflowError, OSError):
        unreadable = Note("timestamp_unreadable", {"file": stamps[0].label}, needs_review=True)
        return Submission(student, uploads, notes=[unreadable])
    return Submission(student, uploads, time, zone=zone)


def _read_timestamp(text: str) -> tuple[datetime, str]:
    """Return the time and its zone's name. dateutil, and so nbgrader, would ignore most names."""
    if re.match(r"\d\d?[-/.]\d", text):
        raise ValueError("The order of day and month is unknown.")
    if named := _ZONE.search(text):
        text = text[: named.start("zone")] + text[named.end("zone") :]
    return parser.parse(text), named["zone"] if named else ""


def _with_distinct_ids(submissions: list[Submission]) -> list[Submission]:
    """Keep apart the ids that this system's file names would not."""

    def as_file_name(submission: Submission) -> str:
        name = submission.student.id
        return name if sys.platform == "linux" else unicodedata.normalize("NFC", name).casefold()

    uses = Counter(map(as_file_name, submissions))
    for each in submissions:
        if uses[as_file_name(each)] > 1:
            own_id = distinct_id(each.student.id, ascii(each.student.name))
            each.student = replace(each.student, id=own_id)
    return sorted(submissions, key=lambda submission: submission.student.id)
