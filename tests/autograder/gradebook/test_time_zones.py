"""The instant that a timestamp.txt names, in a course that is taught in Amsterdam."""

from datetime import datetime

import pytest
from traitlets.config import Config

from autograder.gradebook.deadlines import Deadlines
from autograder.intake import collect
from evalcourse.errors import CourseError
from tests.autograder.downloads import write_folder
from tests.evalcourse.notebook.helpers import MASTERS, solved_files


def read(folder, text, zone="Europe/Amsterdam"):
    write_folder(
        folder / "submitted/ann/harness", solved_files() | {"timestamp.txt": text.encode()}
    )
    (ann,) = collect(folder / "submitted", MASTERS, assignment="harness").submissions
    time = Deadlines(Config({"LatePolicy": {"timezone": zone}})).time_of(ann)
    return time, any(note.needs_review for note in ann.notes)


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2026-03-31 16:30:00 CEST", "03-31 14:30"),
        ("2026-03-31 4:30 PM CEST", "03-31 14:30"),
        ("Tue Mar 31 16:30:00 CEST 2026", "03-31 14:30"),
        ("2026-10-25 02:30:00 CEST", "10-25 00:30"),
        ("2026-10-25 02:30:00 CET", "10-25 01:30"),
        ("2026-03-31 16:30:00.5 America/Los_Angeles", "03-31 23:30:00.5"),
        ("2026-03-31 16:30:00 +0200", "03-31 14:30"),
        ("2026-03-31 16:30:00 -05:00", "03-31 21:30"),
        ("2026-03-31T16:30:00+02:00", "03-31 14:30"),
        ("2026-03-31T16:30:00Z", "03-31 16:30"),
        ("2026-03-31 16:30:00 UTC", "03-31 16:30"),
        ("2026-03-31 16:30:00", "03-31 16:30"),
    ],
)
def test_the_zone_counts(tmp_path, text, utc):
    assert read(tmp_path, text) == (datetime.fromisoformat(f"2026-{utc}"), False)


@pytest.mark.parametrize("name", ["CST", "PST", "Europe/Amsterdm", "Europe", "GMT+2"])
def test_an_unknown_zone_is_an_error(tmp_path, name):
    with pytest.raises(CourseError, match="of ann has the unknown time zone"):
        read(tmp_path, f"2026-02-02 16:30:00 {name}")


@pytest.mark.parametrize(("zone", "hour"), [("America/Chicago", 22), ("Asia/Shanghai", 8)])
def test_the_courses_zone_says_what_an_abbreviation_means(tmp_path, zone, hour):
    assert read(tmp_path, "2026-02-02 16:30:00 CST", zone)[0] == datetime(2026, 2, 2, hour, 30)


@pytest.mark.parametrize("text", ["", "yesterday", "03-04-2026 16:30 UTC"])
def test_an_unclear_time_needs_review(tmp_path, text):
    assert read(tmp_path, text) == (None, True)
