import os
import pickle
import stat
import sys
import zipfile
from datetime import datetime

import pytest

from autograder.intake import collect, files, layouts, reader
from evalcourse.errors import CourseError
from evalcourse.notebook.files import notebook_bytes
from evalcourse.notes import sentences
from tests.autograder.downloads import LAYOUTS, Person, download, write_folder, zipped
from tests.evalcourse.notebook.helpers import (
    MASTERS,
    RIGHT,
    answers,
    cell,
    release,
    solved,
    solved_files,
)

ONE, TWO = "01_double.ipynb", "02_twice.ipynb"
GOOD = solved_files()
BLANK = notebook_bytes(release(MASTERS["01_double"]))
BOTH = {"01_double": 2, "02_twice": 2}


def listed(path):
    return collect(path, MASTERS, assignment="harness")


@pytest.fixture(params=["zip", "folder"])
def take_in(request, tmp_path_factory):
    def run(files, name="download"):
        path = tmp_path_factory.mktemp("intake") / name
        if request.param == "folder":
            return listed(write_folder(path, files))
        path.with_suffix(".zip").write_bytes(zipped(files))
        return listed(path.with_suffix(".zip"))

    return run


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def factors(submission):
    """Which version of each lesson counts, told by the factor in its answer."""
    work = pickle.loads(pickle.dumps(submission)).load(MASTERS)
    codes = {
        name: next(iter(answers(item.notebook).values()), "")
        for name, item in work.notebooks.items()
    }
    return {name: int(code[-5]) if code.endswith("* x") else None for name, code in codes.items()}


def ids(intake):
    return [submission.student.id for submission in intake.submissions]


def one_student(take_in, files):
    submission, other = take_in(under("ann", files) | under("bob", GOOD)).submissions
    assert factors(other) == BOTH
    return submission, submission.load(MASTERS)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrapper", ["", "Course 101/"])
def test_every_lms_with_loose_and_packed_work_and_two_students_of_one_name(
    take_in, layout, wrapper
):
    people = [
        Person("Zoë", "de Vries - O'Neil", 101, GOOD),
        Person("Zoë", "de Vries - O'Neil", 102, {"work - final.zip": zipped(solved_files(3))}),
    ]
    files = download(layout, people) | {"stray.ipynb": BLANK, ".DS_Store": b"x"}
    intake = take_in({wrapper + name: data for name, data in files.items()})
    assert intake.layout == layout.split("-")[0]
    assert [factors(s)["02_twice"] for s in intake.submissions] == [2, 3]
    assert [s.student.lms_id[-3:] for s in intake.submissions] == ["101", "102"]
    assert [item.file for item in intake.unassigned] == ["stray.ipynb"]
    for submission in intake.submissions:
        name = "devriesoneilzoë" if layout == "canvas" else people[0].name
        work = submission.load(MASTERS)
        assert submission.student.name == name
        assert not (work.notes or work.needs_review or work.notebooks["01_double"].repairs)


@pytest.mark.parametrize("layout", ["brightspace", "brightspace-flat", "blackboard"])
def test_the_latest_attempt_counts(take_in, layout):
    last = datetime(2025, 12, 2, 13, 5)
    attempts = [
        Person("Jo", "Doe", 7, {"z.ipynb": GOOD[ONE]}, last),
        Person("Jo", "Doe", 7, solved_files(3), datetime(2025, 12, 2, 9, 30)),
        Person("Jo", "Doe", 7, solved_files(4), datetime(2025, 5, 18, 0, 24)),
    ]
    (submission,) = take_in(download(layout, attempts)).submissions
    assert factors(submission) == {"01_double": 2, "02_twice": 3}
    assert submission.time == last
    assert sentences(submission.notes) == "The latest of 3 attempts counts."
    assert "earlier attempt" in str(submission.load(MASTERS).notebooks["02_twice"].repairs[0])


@pytest.mark.parametrize("latest", [BLANK, b"{"], ids=["blank", "unreadable"])
def test_a_latest_attempt_without_the_work_needs_review(take_in, latest):
    attempts = [
        Person("Jo", "Doe", 7, GOOD),
        Person("Jo", "Doe", 7, {ONE: latest}, datetime(2026, 1, 1)),
    ]
    assert take_in(download("brightspace", attempts)).submissions[0].load(MASTERS).needs_review


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("May 18, 2025 1224 AM", datetime(2025, 5, 18, 0, 24)),
        ("September 8, 2025 905 PM", datetime(2025, 9, 8, 21, 5)),
        ("18 mei 2025 1224", datetime(2025, 5, 18, 12, 24)),
        ("3 März 2025 905", datetime(2025, 3, 3, 9, 5)),
        ("2025-05-18 1224", datetime(2025, 5, 18, 12, 24)),
        ("03-04-2025 1224", None),
    ],
)
def test_brightspace_dates(take_in, text, time):
    (submission,) = take_in(under(f"1-2 - Jo Doe - {text}", GOOD)).submissions
    assert (submission.time, bool(submission.notes)) == (time, time is None)


def test_canvas_lateness_resubmissions_anonymity_and_text_entries(take_in):
    files = {
        f"doejo_LATE_7_90_{ONE}": solved_files(3)[ONE],
        "doejo_LATE_7_100_01_double-1.ipynb": GOOD[ONE],
        f"LATE_anon_x7Yz2_91_{ONE}": GOOD[ONE],
        "roeal_8_link.html": b"<a>",
    }
    hidden, jo, al = take_in(files).submissions
    assert [(s.student.id, s.late) for s in (hidden, jo, al)] == [
        ("anon_x7Yz2", True),
        ("doejo_7", True),
        ("roeal_8", False),
    ]
    assert factors(jo) == {"01_double": 2}
    assert al.load(MASTERS).needs_review


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["mon_1_123_9001_x", "tue_1_456_9002_x"], [("mon_1", "123", ""), ("tue_1", "456", "")]),
        (["mon_1_123_9001_x", "mon_2_456_9002_x"], [("mon_1", "123", "1"), ("mon_2", "456", "2")]),
        (["lab_101_123_9001_x", "lab_101_123_9002_x-1"], [("lab_101", "123", "")]),
        (["mon_1_LATE_123_9001_x"], [("mon_1", "123", "")]),
        (["doejo_123_9001_1_x"], [("doejo", "123", "9001")]),
        (["doejo_7_9001_1_x", "doejo_7_9002_2_x"], [("doejo", "7", "")]),
        (["doejo_7_9001_x", "roeal_7_9002_x"], [("doejo", "7", ""), ("roeal", "7", "")]),
    ],
)
def test_a_canvas_name_that_may_end_in_a_number(take_in, names, students):
    found = take_in({f"{name}.ipynb": GOOD[ONE] for name in names}).submissions
    assert [(s.student.name, s.student.lms_id, s.student.other_lms_id) for s in found] == students


def test_moodles_default_group_and_two_names_with_one_number(take_in):
    folders = [f"{name}_assignsubmission_file" for name in ("Default group", "A_7", "B_7")]
    intake = take_in({f"{folder}/{ONE}": GOOD[ONE] for folder in folders})
    assert ids(intake) == ["A_7", "B_7", "Default group"]


@pytest.mark.parametrize(
    "names",
    [
        ["ann_01_double", "bob_01_double"],
        ["01_double-1234567", "01_double-1234568"],
        ["export/01_double (Ann Roe)", "export/01_double (Bob Roe)"],
        ["lab_2025_101_ann", "lab_2025_102_bob"],
    ],
)
def test_peoples_files_side_by_side_are_not_one_student(take_in, names):
    with pytest.raises(CourseError, match="layout of .* is unknown.*sub-folder"):
        take_in({f"{name}.ipynb": GOOD[ONE] for name in names})


@pytest.mark.parametrize(
    "names", [["01_double", "01_double-Copy1", "Untitled2"], ["ann_01", "ann_01_better", "old"]]
)
def test_one_students_copies_are_one_student(take_in, names):
    assert ids(take_in({f"{name}.ipynb": GOOD[ONE] for name in names}, "ann")) == ["ann"]


def test_other_files_do_not_hide_a_canvas_download(take_in):
    files = download("canvas", [Person("Jo", "Doe", 7, {ONE: GOOD[ONE]})])
    intake = take_in(files | dict.fromkeys(["a.txt", "b.csv", "c.pdf"], b"x"))
    assert (ids(intake), len(intake.unassigned)) == (["doejo_7"], 3)


def test_blackboard_names_with_underscores(take_in):
    prefix = "Lab_1_j_doe_attempt_2024-10-03-08-46-22"
    files = {f"{prefix}_{ONE}": GOOD[ONE], f"{prefix}.txt": b"Name: Jo Doe (j_doe)\r\n"}
    assert ids(take_in(files)) == ["j_doe"]


def test_a_sub_folder_or_zip_is_a_student(take_in):
    names = ["José Núñez", "jan [2]", "lab_1_2_x", "o'brien"] + ['say "hi"'] * (
        sys.platform != "win32"
    )
    files = {path: data for name in names for path, data in under(name, GOOD).items()}
    intake = take_in(files | {"zed.zip": zipped(GOOD), "stray.ipynb": BLANK})
    assert ids(intake) == [*names, "zed"]
    assert all(factors(submission) == BOTH for submission in intake.submissions)
    assert [item.file for item in intake.unassigned] == ["stray.ipynb"]


def test_ids_from_a_download_are_safe_folder_names(tmp_path):
    path = tmp_path / "download.zip"
    path.write_bytes(zipped(download("moodle", [Person('a<b>:"', "|?*\x1b" + "é" * 200, 7, GOOD)])))
    (id,) = ids(listed(path))
    assert not set(id) & set('<>:"|?*\x1b')
    assert len(id.encode("utf-8")) < 128


def test_a_class_zipped_with_its_folder_and_a_download_in_its_folder(tmp_path):
    path = tmp_path / "class.zip"
    path.write_bytes(zipped(under("week 3/ann", GOOD) | under("week 3/bob", GOOD)))
    assert ids(listed(path)) == ["ann", "bob"]
    path.write_bytes(zipped(download("moodle", [Person("Jo", "Doe", 7, GOOD)])))
    assert ids(listed(tmp_path)) == ["Jo Doe_7"]


@pytest.mark.parametrize("inside", ["", "harness/", "work/harness/"])
def test_one_packed_zip_alone(take_in, inside):
    intake = take_in({inside + name: data for name, data in GOOD.items()}, name="ann")
    assert (intake.layout, ids(intake), factors(intake.submissions[0])) == ("single", ["ann"], BOTH)


def test_a_class_of_one_keeps_its_name(take_in):
    assert ids(take_in(under("ann/harness", GOOD))) == ["ann"]


def test_nbgraders_submitted_folder(take_in):
    stamp = {"timestamp.txt": b"2025-05-18 12:24:00.5 UTC\n"}
    files = under("ann/harness", GOOD | stamp) | under("bob/regression", {"x.ipynb": b"{"} | stamp)
    ann, bob = take_in(files, "submitted").submissions
    assert (ann.time, factors(ann)) == (datetime(2025, 5, 18, 12, 24, 0, 500000), BOTH)
    assert ann.zone == "UTC"
    assert (factors(bob), bob.load(MASTERS).needs_review) == ({}, False)
    later = take_in(files | under("ann/regression", GOOD), "submitted")
    assert later.submissions[0].fingerprint == ann.fingerprint


def test_a_download_that_was_replaced_is_read_anew(tmp_path):
    path, found = tmp_path / "class.zip", {}
    data = {
        factor: zipped(under("ann", solved_files(factor)) | under("bob", solved_files(factor)))
        for factor in (2, 3)
    }
    for factor in data:
        path.write_bytes(data[factor])
        found[factor] = listed(path).submissions
    for factor in data:
        path.write_bytes(data[factor])
        os.utime(path, (factor, factor))
        assert [factors(each)["01_double"] for each in found[factor]] == [factor, factor]


def test_any_name_nesting_and_litter(take_in):
    inner = {"a\\b\\Untitled.ipynb.txt": GOOD[TWO], f"__MACOSX/._{ONE}": b"\0\5\x16\7"}
    files = {
        f"x/y/{TWO}": GOOD[ONE].decode("utf-8").encode("utf-16"),
        "outer.ZIP": zipped({"inner": zipped(inner)}),
        ".ipynb_checkpoints/01_double-checkpoint.ipynb": solved_files(3)[ONE],
        "notes.txt": b"hello",
    }
    submission, work = one_student(take_in, files)
    assert factors(submission) == BOTH
    assert work.notes == []
    assert "recognised as 01_double" in str(work.notebooks["01_double"].repairs[-1])


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({ONE: BLANK, "copy.ipynb": GOOD[ONE]}, "holds an answer"),
        ({ONE: GOOD[ONE], "old.ipynb": solved_files(3)[ONE]}, "own file name"),
        ({ONE: GOOD[ONE], f"old/{ONE}": solved_files(3)[ONE]}, "fewest folders"),
        ({ONE: solved_files(3)[ONE][:-900], "b.ipynb": GOOD[ONE]}, "is whole"),
    ],
)
def test_between_two_copies_the_rule_is_noted(take_in, files, reason):
    submission, work = one_student(take_in, files)
    assert factors(submission) == {"01_double": 2}
    assert reason in str(work.notebooks["01_double"].repairs[-1])


@pytest.mark.parametrize(("folder", "in_doubt"), [("backups", False), ("others", True)])
def test_many_copies_need_review_unless_they_are_backups(take_in, folder, in_doubt):
    copies = {f"{folder}/{factor}.ipynb": solved_files(factor)[ONE] for factor in (3, 4, 5)}
    submission, work = one_student(take_in, GOOD | copies)
    assert (factors(submission), work.needs_review) == (BOTH, in_doubt)


def test_an_answer_to_a_missing_lesson_inside_another_needs_review(take_in):
    notebook = solved()
    _, work = one_student(take_in, {ONE: notebook_bytes(notebook)})
    assert not work.needs_review
    notebook["cells"].append(cell("def twice(x):\n    return 2 * x"))
    _, work = one_student(take_in, {ONE: notebook_bytes(notebook)})
    assert work.needs_review and f"{ONE} holds an answer to it" in sentences(work.notes)


def test_one_notebook_with_every_answer(take_in):
    notebook = solved() | {"cells": [cell(RIGHT), cell("twice = double")], "metadata": {}}
    _, work = one_student(take_in, {"all.ipynb": notebook_bytes(notebook)})
    assert list(work.notebooks) == list(MASTERS)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({ONE: b"<html>"}, "web page"),
        ({ONE: GOOD[ONE][:900]}, "may be lost"),
        ({ONE: b"", ".ipynb_checkpoints/x.ipynb": GOOD[ONE]}, "may be lost"),
        ({"01_double.pdf": b"%PDF"}, "01_double.pdf"),
        ({"work.7z": b"7z"}, "only zip"),
        ({"work.zip": zipped(GOOD)[:-30]}, "incomplete zip"),
        ({"work.zip": zipped({f"../{ONE}": GOOD[ONE]})}, "leads out"),
        ({"work.zip": zipped({f"C:\\{ONE}": GOOD[ONE]})}, "leads out"),
        ({"work.zip": zipped({f"/{ONE}": GOOD[ONE]})}, "leads out"),
    ],
)
def test_a_bad_file_costs_only_itself_and_needs_review(take_in, files, cause):
    submission, work = one_student(take_in, files | {TWO: GOOD[TWO]})
    assert factors(submission)["02_twice"] == 2
    assert work.needs_review
    assert cause in sentences(work.notes)


def test_a_missing_notebook_needs_no_review(take_in):
    _, work = one_student(take_in, {TWO: GOOD[TWO], "notes.txt": b"hello"})
    assert (list(work.notebooks), work.needs_review) == (["02_twice"], False)


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (reader, "MOST_BYTES", 50_000),
        (files, "LARGEST_FILE", 50_000),
        (reader, "DEEPEST_ZIP", 1),
        (reader, "MOST_NOTEBOOKS", 2),
    ],
)
def test_limits_for_one_student(take_in, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    inner = zipped(GOOD | {"big.ipynb": b" " * 60_000})
    _, work = one_student(take_in, {"a.zip": zipped({"b.zip": inner})})
    assert work.needs_review
    assert "was refused" in str(work.notes[0])


def test_a_notebook_of_too_many_cells_goes_to_review(take_in):
    notebook = solved()
    notebook["cells"] += [cell("1")] * reader.MOST_CELLS
    _, work = one_student(take_in, GOOD | {ONE: notebook_bytes(notebook)})
    assert work.needs_review and "past the limit of 5,000 cells" in str(work.notes[0])


def test_a_download_that_escapes_links_or_is_too_large_is_refused(tmp_path, monkeypatch):
    link = zipfile.ZipInfo(f"ann/{ONE}")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    monkeypatch.setattr(layouts, "MOST_BYTES", 1000)
    path = tmp_path / "download.zip"
    for data, cause in (
        (zipped({"ann/../../x": b""}), "leads out"),
        (zipped({link: b"elsewhere"}), "holds a link"),
        (zipped(GOOD), "past the limit"),
        (zipped(GOOD)[:-30], "incomplete zip"),
        (zipped({"readme.txt": b""}), "no submissions"),
        (b"Rar!", "not a zip"),
    ):
        path.write_bytes(data)
        with pytest.raises(CourseError, match=cause):
            listed(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_links_in_a_folder_are_not_followed(tmp_path):
    write_folder(tmp_path, under("bob", GOOD) | {f"ann/{TWO}": GOOD[TWO]})
    (tmp_path / "ann" / ONE).symlink_to(tmp_path / "bob" / ONE)
    (tmp_path / "cas").symlink_to(tmp_path / "bob")
    intake = listed(tmp_path)
    work = intake.submissions[0].load(MASTERS)
    assert (list(work.notebooks), work.needs_review) == (["02_twice"], True)
    assert [item.file for item in intake.unassigned] == ["cas"]


def test_the_fingerprint_follows_the_content(take_in):
    first = take_in(under("ann", GOOD) | under("bob", GOOD)).submissions
    second = take_in(under("ann", GOOD | {".DS_Store": b"x"}) | under("bob", solved_files(3)))
    assert [
        a.fingerprint == b.fingerprint for a, b in zip(first, second.submissions, strict=True)
    ] == [True, False]
