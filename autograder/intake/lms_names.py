"""Read who, when and what from the names that an LMS gives to the files in its download."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.intake.students import Student, portable_id, printable

_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<hidden>(?P<late_hidden>LATE_)?anon_(?P<code>[a-zA-Z0-9]+))"
    r"|(?P<name>.*?)_(?P<late>(?:LATE|late)_)?(?P<user>\d+))_"
    r"(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$)))(?P<file>.+)"
)
# A group's name may end in a number, which moves the user's and the upload's one place along.
_CANVAS_GROUP = re.compile(
    r"(?P<prefix>(?P<name>.*?_\d+)_(?P<user>[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$)))(?P<file>.+)"
)
CANVAS_RETURNS = (".ipynb", ".zip", ".htm", ".html")  # the types that can hold a page, best last
_MOODLE = re.compile(  # the default group has no number
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+_?)(?P<file>.*)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<prefix>(?P<user>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<when>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?\d{1,2}[:_.h]?\d\d(?:\s?[APap]\.?\s?[Mm]\.?)?)"
    r"(?: - |$))(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<title_and_user>.+_.+?)_(?:attempt|poging)_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_MONTHS = (
    "jan ene", "feb fev", "mar maa mrt", "apr avr abr", "may mei mai", "jun juin",
    "jul juil", "aug aou ago", "sep set", "oct okt out", "nov", "dec dez dic",
)  # fmt: skip


@dataclass(frozen=True)
class NameParts:
    """This is what one top-level name in a download says."""

    student: Student
    file: str = ""  # the student's own name for it; empty for a folder of theirs or a receipt
    attempt: str = ""
    time: datetime | None = None
    late: bool = False
    upload: int = 0  # higher for a later upload within one attempt

    @property
    def return_rank(self) -> int:
        """The rank is higher for an upload under whose name the feedback is easier to open."""
        name = self.student.returned_as.lower()
        return max((n for n, end in enumerate(CANVAS_RETURNS, 1) if name.endswith(end)), default=0)


def read_names(names: dict[str, bool]) -> tuple[str, dict[str, NameParts]]:
    """Return the LMS that made these top-level names (True for a folder), and what each says."""
    title = _blackboard_title(names)
    readers: dict[str, Callable[[str, bool], NameParts | None]] = {
        "moodle": _moodle,
        "brightspace": _brightspace,
        "blackboard": lambda name, _: _blackboard(name, title),
        "canvas": _canvas,
    }
    found = {
        lms: {
            name: named
            for name, is_folder in names.items()
            if (named := reader(unicodedata.normalize("NFC", name), is_folder))
        }
        for lms, reader in readers.items()
    }
    found["canvas"] = _with_groups(found["canvas"])
    # Canvas's pattern is loose enough to fit a file or folder of someone's own by chance.
    work = [name for name in names if names[name] or name.lower().endswith((".ipynb", ".zip"))]
    if 2 * len(found["canvas"]) < len(work) or all(names[name] for name in found["canvas"]):
        found["canvas"] = {}
    lms = max(found, key=lambda lms: len(found[lms]))
    return (lms, found[lms]) if found[lms] else ("", {})


def _student(lms: str, name: str, user: str, prefix: str) -> Student:
    own_id = portable_id(f"{name}_{user}" if user else name)
    return Student(own_id, printable(name), lms, user, prefix)


def _canvas(name: str, is_folder: bool) -> NameParts | None:
    if not (match := _CANVAS.fullmatch(name)):
        return None
    late = bool(match["late"] or match["late_hidden"])
    if match["hidden"]:
        code = f"anon_{match['code']}"
        return _canvas_upload(match, Student(code, code, "canvas"), late)
    return _canvas_upload(match, _student("canvas", match["name"], match["user"], ""), late)


def _canvas_upload(match: re.Match[str], student: Student, late: bool) -> NameParts:
    if match["upload"]:  # Canvas takes feedback back only under the number of an uploaded file
        student = replace(student, feedback_prefix=match["prefix"], returned_as=match["file"])
    return NameParts(student, match["file"], late=late, upload=int(match["upload"] or 0))


def _with_groups(found: dict[str, NameParts]) -> dict[str, NameParts]:
    """`mon_1_123_9001_x` is group mon_1 with user 123, or user 1 with a file called 9001_x.

    A number has one name, and an upload has one number. Where that does not settle it, a short
    number is taken for a group's, and the other reading is kept for the roster to rule out.
    """
    files = defaultdict(list)
    for name, named in found.items():
        files[named.student.name, named.student.lms_id].append(name)
    names_with = Counter(number for _, number in files)
    settled = dict(found)
    for (person, number), names in files.items():
        as_group = {
            name: match
            for name in names
            if (match := _CANVAS_GROUP.fullmatch(unicodedata.normalize("NFC", name)))
            and printable(match["name"]) == f"{person}_{number}"
        }
        if len(as_group) < len(names) or len({m["user"] for m in as_group.values()}) > 1:
            continue
        is_certain = len(names) > 1 or names_with[number] > 1 or number.startswith("0")
        for name, match in as_group.items():
            named, other = found[name], match["user"]
            if is_certain or len(number) <= 2:
                group = _student("canvas", match["name"], match["user"], "")
                named, other = (
                    _canvas_upload(match, group, late=False),
                    "" if is_certain else number,
                )
            settled[name] = replace(named, student=replace(named.student, other_lms_id=other))
    return settled


def _moodle(name: str, is_folder: bool) -> NameParts | None:
    if not (match := _MOODLE.fullmatch(name)):
        return None
    prefix = match["prefix"] + ("" if match["file"] else "/")
    student = _student("moodle", match["name"], match["user"] or "", prefix)
    # The feedback goes back beside the files, not beside a text typed online.
    return NameParts(student, match["file"], upload="_assignsubmission_file" in prefix)


def _brightspace(name: str, is_folder: bool) -> NameParts | None:
    if not (match := _BRIGHTSPACE.fullmatch(name)):
        return None
    prefix = match["prefix"] + ("" if match["file"] else "/")
    student = _student("brightspace", match["name"].strip(), match["user"], prefix)
    return NameParts(student, match["file"], match["when"], _time(match["when"]))


def _blackboard_title(names: dict[str, bool]) -> str:
    """Find the assignment's title. Both it and a user name may hold underscores."""
    heads = {m["title_and_user"] for name in names if (m := _BLACKBOARD.fullmatch(name))}
    shared = []
    for words in zip(*(head.split("_")[:-1] for head in heads), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return unicodedata.normalize("NFC", "_".join(shared))


def _blackboard(name: str, title: str) -> NameParts | None:
    if not (match := _BLACKBOARD.fullmatch(name)):
        return None
    head = match["title_and_user"]
    user = head.removeprefix(f"{title}_") if title else head.rpartition("_")[2]
    try:
        time = datetime.strptime(match["when"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        time = None
    student = Student(portable_id(user), printable(user), "blackboard", printable(user))
    return NameParts(student, match["file"] or "", match["when"], time)


def _time(text: str) -> datetime | None:
    """Read Brightspace's `May 18, 2025 1224 PM` or `18 mei 2025 1224`, unless it is ambiguous."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode("ascii").lower()
    match = re.fullmatch(
        r"(.*\d{4}\D+|\d{4}-\d\d-\d\d\s)(\d{1,2})[:_.h]?(\d\d)\s?(?:([ap])\W*m\W*)?", text
    )
    if not match:
        return None
    date, hour, minute, half = match.groups()
    words = re.findall("[a-z]+", date)
    months = [
        number
        for number, starts in enumerate(_MONTHS, 1)
        if any(word.startswith(tuple(starts.split())) for word in words)
    ]
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if len(months) == 1 and len(numbers) == 2:
        numbers = [max(numbers), months[0], min(numbers)]
    if len(numbers) != 3 or numbers[0] < 1000:
        return None
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    try:
        return datetime(numbers[0], numbers[1], numbers[2], hours, int(minute))
    except ValueError:
        return None
