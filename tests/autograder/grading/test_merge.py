"""Work that arrives later, in a class of two namesakes and two lessons of 3 and 2 points."""

import shutil
import webbrowser
from datetime import datetime

import pytest
from typer.testing import CliRunner

from autograder.cli import make_app
from evalcourse.errors import CourseError
from evalcourse.notebook.files import notebook_bytes
from tests.autograder.downloads import Person, download, grades_in, roster, write_folder, zipped
from tests.autograder.grading.helpers import configure, export, feedback, grade, gradebook, grades
from tests.evalcourse.notebook.helpers import (
    MASTERS,
    WORDS,
    cell,
    find,
    insert,
    release,
    solved,
    solved_files,
)
from tests.helpers import ROOT

pytestmark = pytest.mark.xdist_group("merge")
ONE, TWO = "01_double.ipynb", "02_twice.ipynb"
GOOD, BAD = solved_files(), solved_files(3)
PEOPLE = [Person("Jo", "Doe", 101, {ONE: GOOD[ONE]}, late=True), Person("Jo", "Doe", 102, BAD)]
JO = "doejo_101"


def taught(root, lms, people):
    write_folder(root, {f"source/harness/{n}.ipynb": notebook_bytes(m) for n, m in MASTERS.items()})
    shutil.copy(ROOT / "nbgrader_config.py", root)
    (root / "class.zip").write_bytes(zipped(download(lms, people)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOGRADER_COURSE_ROOT", str(root))
        grade(root, root / "class.zip")
    return root


@pytest.fixture(scope="module")
def taught_once(tmp_path_factory):
    return taught(tmp_path_factory.mktemp("merge"), "canvas", PEOPLE)


@pytest.fixture
def root(taught_once, tmp_path):
    return shutil.copytree(taught_once, tmp_path / "course")


def standing(root, student=JO):
    row = grades(root)[student]
    return row["status"], row["auto_score"]


def report(root):
    return (root / "results/harness/report.html").read_text("utf-8")


def returned(root):
    return shutil.unpack_archive(root / "out-feedback.zip", root / "back") or root / "back"


@pytest.mark.exhaustive
def test_a_mailed_notebook_is_added_and_stays_through_a_regrade_until_it_is_undone(root):
    assert "No notebook was found." in report(root).partition("Lost a whole lesson")[2]
    mailed = write_folder(root / "mail", {TWO: GOOD[TWO]}) / TWO
    assert f"Merged for {JO}: 02_twice." in grade(root, mailed, merge=True, students=[JO])
    assert standing(root) == ("graded", "6")
    assert "marks this as late" in grades(root)[JO]["notes"]
    assert "Score moved" not in grade(root, root / "class.zip", force=True)
    assert (standing(root), len(grades(root))) == (("graded", "6"), 2)

    export(root, "canvas", roster("canvas", PEOPLE, maximum=6), auto_only=True)
    assert grades_in("canvas", (root / "out.csv").read_bytes()) == {101: "6", 102: "0"}
    assert "<h1>Jo Doe</h1>" in (returned(root) / f"doejo_LATE_101_9000_{ONE}").read_text("utf-8")
    assert "02_twice (merged)" in report(root).partition("Resubmitted")[2]
    moved = report(root).partition("Score moved")[2]
    assert ": 3 → 6" in moved and "02_twice, as the submission changed: on_twice 0 →" in moved

    assert "no longer counts: 02_twice" in grade(root, root / "class.zip", merge=False)
    assert standing(root) == ("graded", "3")


def test_a_blank_notebook_in_the_same_zip_replaces_no_answer(root):
    files = {ONE: notebook_bytes(release(MASTERS["01_double"])), TWO: GOOD[TWO]}
    grade(root, write_folder(root / "late", {f"{JO}.zip": zipped(files)}), merge=True)
    assert standing(root) == ("graded", "6")


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.exhaustive
def test_a_canvas_resubmission_of_one_notebook(root, at_once):
    (root / "again.zip").write_bytes(zipped({f"doejo_102_9500_{TWO}": GOOD[TWO]}))
    printed = grade(root, root / "again.zip", merge=at_once or None)
    if not at_once:
        assert "--merge --student" in printed
        grade(root, root / "class.zip", merge=True, students=["doejo_102"])
    assert "Graded 0 now" in grade(root, root / "again.zip")
    assert "Graded 0 now" in grade(root, root / "class.zip")
    assert standing(root, "doejo_102") == ("graded", "3")
    export(root, "canvas", auto_only=True)
    assert (returned(root) / f"doejo_102_9500_{TWO}").is_file()  # Canvas refuses an older upload


@pytest.mark.parametrize(
    ("file", "merge", "cause"),
    [
        (f"Jo Doe/{TWO}", None, "may be from 'doejo_101' or 'doejo_102'"),
        (f"101/{TWO}", True, "may be from 'doejo_101', who"),
        (f"doejo_10/{TWO}", True, "Did you mean 'doejo_101'"),
        (TWO, True, "Give --student"),
    ],
)
def test_work_of_an_unclear_owner_is_refused(root, file, merge, cause):
    with pytest.raises(CourseError, match=cause):
        grade(root, write_folder(root / "late", {file: GOOD[TWO]}), merge=merge)
    with gradebook(root) as book:
        assert len(book.students) == 2


@pytest.mark.exhaustive
def test_namesakes_are_mapped_once_and_keep_their_identity_and_lateness_in_a_folder(tmp_path):
    people = [Person("Jo", "Doe", n, BAD, datetime(2026, 3, 2, 9)) for n in (101, 102)]
    root, sheet = taught(tmp_path, "brightspace", people), roster("brightspace", people, maximum=6)
    with pytest.raises(CourseError, match=r"Jo Doe \(u101\), Jo Doe \(u102\)"):
        export(root, "brightspace", sheet, auto_only=True)
    text = (root / "student-map.csv").read_text("utf-8")
    for n in (101, 102):
        text = text.replace(f"Jo Doe_{n},,", f"Jo Doe_{n},u{n},")
    (root / "student-map.csv").write_text(text, "utf-8")

    configure(root, 'c.LatePolicy.penalty_method = "per_day"')
    write_folder(root / "late" / "Jo Doe_102", GOOD)
    grade(root, root / "late", due="2026-03-01")
    printed = export(root, "brightspace", sheet, auto_only=True)
    assert "NOT in the file" not in printed
    assert grades_in("brightspace", (root / "out.csv").read_bytes()) == {101: "0", 102: "5.4"}
    assert (returned(root) / "102-351765 - Jo Doe - Mar 2, 2026 900 AM/feedback.html").is_file()


def test_a_manual_score_and_a_comment_that_a_resubmission_outdates(root):
    student = "doejo_102"
    with gradebook(root) as book:
        found = book.find_grade("test_it", "01_double", "harness", student)
        found.manual_score, found.needs_manual_grade = 1, False
        for name, task in (("01_double", "double"), ("02_twice", "twice")):
            book.find_comment(task, name, "harness", student).manual_comment = "That triples."
        book.db.commit()
    mailed = write_folder(root / "mail", {ONE: GOOD[ONE]})
    printed = grade(root, mailed, merge=True, students=[student])
    assert "your manual score of 1 for test_it is below the automatic 3" in printed
    assert feedback(root, student).count("written on an earlier version") == 1

    with gradebook(root) as book:
        book.find_comment("double", "01_double", "harness", student).manual_comment = "Right now."
        book.db.commit()
    printed = export(root, "canvas", auto_only=True, reviewed=[student])
    assert "below the automatic 3" in printed
    assert "earlier version" not in feedback(root, student)


def test_open_renews_the_report_and_opens_it_from_disk(root, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    monkeypatch.chdir(root)
    shutil.rmtree(root / "results")
    assert CliRunner().invoke(make_app(), ["open"]).exit_code == 0
    assert opened == [(root / "results/harness/report.html").as_uri()]
    assert f"Made on {datetime.now():%Y}-" in report(root)


def with_blank(part, factor=2):
    notebook = solved(factor=factor)
    find(notebook, part)["source"] = find(release(MASTERS["01_double"]), part)["source"]
    return notebook


def mail(root, notebook, student="doejo_102", **options):
    file = write_folder(root / "mail", {ONE: notebook_bytes(notebook)}) / ONE
    return grade(root, file, students=[student], **{"merge": True} | options)


@pytest.mark.exhaustive
@pytest.mark.parametrize("damage", [None, "no metadata", "deleted"])
def test_a_blank_written_answer_beside_corrected_code_replaces_nothing(root, damage):
    notebook = with_blank("essay")
    if damage == "deleted":
        notebook["cells"].remove(find(notebook, "essay"))
    for each in notebook["cells"] if damage == "no metadata" else ():
        each["metadata"] = {}
    mail(root, notebook)
    assert standing(root, "doejo_102") == ("repaired", "3")
    assert "To mark: 01_double (on_double)" in grades(root)["doejo_102"]["notes"]
    assert feedback(root, "doejo_102").count(WORDS) == 2


@pytest.mark.exhaustive
def test_a_kept_answer_keeps_its_mark_through_a_regrade(root):
    with gradebook(root) as book:
        found = book.find_grade("on_double", "01_double", "harness", "doejo_102")
        found.manual_score, found.needs_manual_grade = 2, False
        book.db.commit()
    mail(root, with_blank("essay"))
    grade(root, root / "class.zip", force=True)
    row = grades(root)["doejo_102"]
    assert (row["status"], row["01_double"]) == ("repaired", "5")


@pytest.mark.exhaustive
def test_blank_code_beside_a_corrected_text_replaces_nothing(root):
    notebook = with_blank("answer")
    find(notebook, "essay")["source"] = "A better text."
    mail(root, notebook, JO)
    assert standing(root) == ("repaired", "3") and "A better text." in feedback(root, JO)


@pytest.mark.exhaustive
def test_a_new_text_beside_the_blank_cell_needs_review(root):
    notebook = with_blank("essay")
    insert(notebook, cell("Perhaps a new answer.", "markdown"), above="grading")
    mail(root, notebook)
    assert standing(root, "doejo_102") == ("needs_review", "3")
    assert feedback(root, "doejo_102").count(WORDS) == 2


@pytest.mark.exhaustive
def test_an_answer_that_a_resubmission_lacks_is_noticed_and_the_older_file_fills_it_in(root):
    mail(root, with_blank("essay", factor=3), JO, merge=None)
    assert standing(root) == ("needs_review", "0")
    grade(root, root / "class.zip", merge=True, students=[JO])
    assert standing(root) == ("repaired", "0") and WORDS in feedback(root, JO)


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("loose", {f"loose/{ONE}": GOOD[ONE], "loose/01_double (1).ipynb": BAD[ONE]}),
        ("loose", {"loose/group1.ipynb": GOOD[ONE], "loose/group2.ipynb": BAD[TWO]}),
        (JO, {f"{JO}/group1.ipynb": GOOD[ONE], f"{JO}/group2.ipynb": BAD[ONE]}),
        ("all.zip", {"all.zip": zipped({"week/1.ipynb": GOOD[ONE], "week/2.ipynb": BAD[ONE]})}),
        ("harness-answers.zip", {"harness-answers.zip": zipped(GOOD)}),
        ("", {"harness-answers.zip": zipped(GOOD), "harness-answers (1).zip": zipped(BAD)}),
    ],
)
def test_it_asks_whose_loose_files_are(root, path, files):
    before = grades(root)
    with pytest.raises(CourseError, match="(?s)Nothing was graded.*student's id"):
        grade(root, write_folder(root / "mail", files) / path)
    assert grades(root) == before


@pytest.mark.exhaustive
def test_two_mailed_zips_of_one_name_go_to_the_students_that_are_named(root):
    for student, files in (("ann", GOOD), ("bob", BAD | {"01_double-Copy1.ipynb": BAD[ONE]})):
        (root / "harness-answers.zip").write_bytes(zipped(files))
        grade(root, root / "harness-answers.zip", students=[student])
    assert [standing(root, student)[1] for student in ("ann", "bob")] == ["6", "0"]
    with pytest.raises(CourseError, match="Did you mean 'doejo_101'"):
        grade(root, root / "harness-answers.zip", students=["doejo_10"])
