"""Wrap files as each LMS's download, and make the roster that goes with it.

people = [Person("Jane", "Doe", 101, {"work.zip": packed.read_bytes()})]
Path("download.zip").write_bytes(zipped(download("moodle-flat", people)))
Path("roster.csv").write_bytes(roster("moodle", people, maximum=10))
...
assert grades_in("moodle", exported.read_bytes()) == {101: "10"}
"""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime

LAYOUTS = (
    *("canvas", "moodle", "moodle-old", "moodle-flat"),
    *("brightspace", "brightspace-flat", "blackboard"),
)


@dataclass
class Person:
    """A made-up student. For several attempts, list the same number with other times."""

    first: str
    last: str
    number: int
    files: dict[str, bytes] = field(default_factory=dict)
    time: datetime = datetime(2025, 5, 18, 12, 24)
    late: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def login(self):
        return f"u{self.number}"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_folder(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def download(layout, people):
    """The download's paths and their content, for `zipped` or `write_folder`."""
    files = {"index.html": b"<html></html>"} if layout.startswith("brightspace") else {}
    for person in people:
        for name, data in person.files.items():
            files[_prefix(layout, person, upload=9000 + len(files)) + name] = data
        if layout == "blackboard" and person.files:
            receipt = f"Name: {person.name} ({person.login})\nAssignment: Harness\n"
            files[_prefix(layout, person, 0)[:-1] + ".txt"] = receipt.encode("utf-8")
    return files


def _prefix(layout, person, upload):
    number, time = person.number, person.time
    sortable = "".join(filter(str.isalnum, person.last + person.first)).lower()
    moodle = f"{person.name}_{number}_assignsubmission_file"
    clock = f"{time.hour % 12 or 12}{time:%M} {'PM' if time.hour >= 12 else 'AM'}"
    brightspace = f"{number}-351765 - {person.name} - {time:%b} {time.day}, {time.year} {clock}"
    return {
        "canvas": f"{sortable}_{'LATE_' * person.late}{number}_{upload}_",
        "moodle": f"{moodle}/",
        "moodle-old": f"{moodle}_/",
        "moodle-flat": f"{moodle}_",
        "brightspace": f"{brightspace}/",
        "brightspace-flat": f"{brightspace} - ",
        "blackboard": f"Harness_{person.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}_",
    }[layout]


def roster_rows(lms, people, title="Harness", maximum=100):
    """The LMS's exported sheet. Canvas's and Brightspace's also hold another grade."""
    people = {person.number: person for person in people}.values()
    if lms == "canvas":
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*identity, "Quiz (455)", f"{title} (456)", "Current Score"],
            ["", "", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "10.00", f"{maximum:.2f}", "(read only)"],
            *(
                [f"{p.last}, {p.first}", p.number, f"00{p.number}", p.login, "A", "7.5", "", "75.0"]
                for p in people
            ),
        ]
    if lms == "moodle":
        identity = ["Identifier", "Full name", "Email address"]
        return [
            [*identity, "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"],
            *(
                [f"Participant {p.number}", p.name, f"{p.login}@example.org"]
                + ["", f"{maximum:.2f}", "-", ""]
                for p in people
            ),
        ]
    items = [
        "Quiz Points Grade <Numeric MaxPoints:10>",
        f"{title} Points Grade <Numeric MaxPoints:{maximum}>",
    ]
    return [
        ["OrgDefinedId", "Username", "Last Name", "First Name", *items, "End-of-Line Indicator"],
        *([f"#77{p.number}", f"#{p.login}", p.last, p.first, "7.5", "", "#"] for p in people),
    ]


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def roster(lms, people, title="Harness", maximum=100):
    return as_csv(roster_rows(lms, people, title, maximum))


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8"), newline="")))


def grades_in(lms, data):
    """Each person's number and grade cell, in a file that was made from `roster`."""
    key, prefix, grade = {
        "canvas": (1, "", 5),
        "moodle": (0, "Participant ", 3),
        "brightspace": (1, "#u", 4),
    }[lms]
    return {int(row[key].removeprefix(prefix)): row[grade] for row in rows_of(data)[1:] if row[key]}
