"""The class report, on made-up results."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from autograder.intake import Student
from autograder.masters.lessons import read_lessons
from autograder.reports.render import Heading
from autograder.reports.report import Report
from autograder.reports.similar import Similarity
from autograder.results import CellResult, NotebookResult, StudentResult
from autograder.results.state import StudentState
from evalcourse.checks.model import RuleResult, Status
from evalcourse.course import Course
from evalcourse.notes import Note
from tests.accessibility import assert_accessible
from tests.helpers import ROOT, cell_of, solved
from tests.lab import picture

pytestmark = pytest.mark.xdist_group("report")
HOSTILE = "</script><img src=x onerror=alert(1)>"
NAMES = {7: "Zoë Çelik", 8: HOSTILE}


def result(number, failed, message):
    status = Status.FAILED if failed else Status.PASSED
    details = {"Call": f"example({number}) {HOSTILE}"} if failed else {}
    return RuleResult(
        "score_response", f"r{number}", number, f"Rule {number}.", status, message, details
    )


@pytest.fixture(scope="module")
def report_file(tmp_path_factory):
    report = Report(Heading("harness", read_lessons(Course(ROOT))))
    doubt = Note("text", {"text": HOSTILE}, needs_review=True)
    for n in range(1000):
        name = NAMES.get(n, f"Student {n}")
        state = StudentState(Student(f"s{n}", name), file_notes=[doubt] * (n == 8))
        results = [
            result(1, n % 10 == 0, f"Crashed (your line {n + 1}) on it."),
            result(2, n % 4 == 0, "Form is not content."),
            result(3, False, ""),
        ]
        cells = {"test": CellResult(results, points=100, auto=n % 101)}
        notebooks = {"02_scoring": NotebookResult({}, cells)} if n != 5 else {}
        report.add(StudentResult(state, name, notebooks))
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_bytes(report.page(unassigned=[(HOSTILE, "No owner.")], confinement="", due=""))
    return path


def test_namesakes_are_told_apart_and_one_loop_is_taught_once():
    report = Report(Heading("harness", read_lessons(Course(ROOT))))
    loops = [replace(result(n, True, "Loops."), status=Status.TIMED_OUT) for n in (1, 2)]
    cells = {f"test{r.number}": CellResult([r], points=50, auto=0) for r in loops}
    for student in ("first", "second"):
        state = StudentState(Student(student, "Same"))
        report.add(StudentResult(state, "Same", {"02_scoring": NotebookResult({}, cells)}))
    page = report.page(unassigned=[], confinement="", due="").decode()
    assert page.count('<div class="teach">') == 1
    assert "(first)" in page and "(second)" in page


def column(page, at):
    rows = "[...document.querySelectorAll('#students tbody tr')].filter(row => !row.hidden)"
    return page.evaluate(f"{rows}.map(row => row.cells[{at}].textContent.trim())")


def test_it_answers_the_questions_in_order(report_file, page):
    page.goto(report_file.as_uri())
    assert page.locator("h2").all_inner_texts() == [
        *("Who needs your attention", "How the class did", "What to teach again", "Every student")
    ]
    assert f"{HOSTILE} (s8): {HOSTILE}" in page.locator(".concern").first.inner_text()
    assert page.locator("img").count() == 0
    assert sum(map(int, page.locator(".histogram > div").all_inner_texts())) == 999
    assert page.locator(".cells > span").all_inner_texts() == ["90%", "75%", "100%"]
    first, second = page.locator(".teach").all_inner_texts()
    assert "Form is not content. (250)" in first
    assert "example(2)" in first
    assert "Crashed on it. (100)" in second


@pytest.mark.exhaustive
def test_sorting_and_searching_a_thousand_students(report_file, page):
    page.goto(report_file.as_uri())
    score = page.get_by_role("button", name="Score")
    expected = sorted(n % 101 for n in range(1000) if n != 5)
    score.click()
    assert column(page, 2) == [*map(str, expected), "–"]
    score.click()
    assert column(page, 2) == [*map(str, reversed(expected)), "–"]

    page.get_by_role("searchbox").fill("celik zoe")
    assert column(page, 0) == ["Zoë Çelik s7"]
    assert page.locator("#shown").inner_text() == "1 of 1000"
    page.get_by_role("searchbox").fill("s99")
    page.get_by_role("button", name="Student").click()
    assert column(page, 0)[:2] == ["Student 99 s99", "Student 990 s990"]
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Status").select_option("missing")
    assert column(page, 0) == ["Student 5 s5"]


def test_the_filter_and_the_table_agree_after_back(report_file, page):
    (report_file.parent / "feedback").mkdir()
    (report_file.parent / "feedback/s7.html").write_text("<p>Feedback", "utf-8")
    page.goto(report_file.as_uri())
    assert not page.locator("#served").is_visible()
    assert "Scoring" in page.locator("#students th").nth(5).inner_text().title()
    page.get_by_role("searchbox").fill("celik")
    page.get_by_label("Status").select_option("graded")
    page.locator("#students").get_by_role("link", name="Zoë Çelik").click()
    page.wait_for_url("**/s7.html")
    page.go_back()
    expect(page.locator("#shown")).to_have_text("1 of 1000")
    assert page.get_by_role("searchbox").input_value() == "celik"
    assert column(page, 0) == ["Zoë Çelik s7"]


@pytest.fixture
def with_notes(page):
    """Every student waits for one test, and the first has long notes too."""
    report = Report(Heading("harness", read_lessons(Course(ROOT))))
    long = [Note("text", {"text": f"Run `grade {n}`. {'word ' * 30}End."}) for n in range(3)]
    for n in range(8):
        cells = {
            "broken": CellResult([replace(result(1, True, ""), status=Status.FAULT)], points=5),
            "test": CellResult([result(2, n % 2, "No.")], points=5, auto=5 - 5 * (n % 2)),
        }
        state = StudentState(Student(f"s{n}"), file_notes=long * (n == 0))
        notebook = NotebookResult({}, cells, fault="The master fails it.")
        report.add(StudentResult(state, f"Student {n}", {"02_scoring": notebook}))
    warning = Note("master_fails", {"notebook": "02", "test": "broken", "cause": "`f` is odd."})
    page.set_content(
        report.page(unassigned=[], confinement="", due="", warnings=[warning]).decode()
    )
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return page


def test_a_doubt_about_everybody_is_said_once_and_code_is_code(with_notes):
    text = with_notes.locator("main").inner_text()
    assert text.count("could not decide") == 1 and "For 8 students" in text
    assert "`" not in text and with_notes.locator("#students code").count() == 3


@pytest.mark.parametrize("width", [375, 800, 1280])
def test_the_notes_are_whole_and_in_view(with_notes, width):
    with_notes.set_viewport_size({"width": width, "height": 900})
    notes = with_notes.locator("#students td:last-child").first
    box = notes.bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= width
    assert notes.inner_text().count("End.") == 3
    assert with_notes.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.exhaustive
@pytest.mark.parametrize("width", [375, 1280])
def test_it_is_accessible_and_sorts_by_keyboard(with_notes, width):
    with_notes.set_viewport_size({"width": width, "height": 900})
    assert_accessible(with_notes)
    picture(with_notes.locator("main"), f"report-{width}")
    assert "From 0 points: 4 students." in with_notes.get_by_role("img").get_attribute("aria-label")
    with_notes.get_by_label("Status").focus()
    for key in ("Tab", "Enter", "Enter"):
        with_notes.keyboard.press(key)
    assert column(with_notes, 0)[0] == "Student 7 s7"


def report_on(**students):
    report = Report(Heading("harness", read_lessons(Course(ROOT))))
    for student, rules in students.items():
        cells = {
            f"test{n}": CellResult([rule], points=5, auto=5 * (rule.status is Status.PASSED))
            for n, rule in enumerate(rules)
        }
        state = StudentState(Student(student))
        report.add(StudentResult(state, student, {"02_scoring": NotebookResult({}, cells)}))
    return report.page(unassigned=[], confinement="", due="").decode()


def test_neither_one_crash_nor_one_student_fills_what_to_teach_again():
    def crashed(n):
        details = {"Raised": f"KeyError: 'input {n}'", "Your line 3": "row[key]"}
        return replace(result(n, True, "Crashed with KeyError."), details=details)

    crashes, wrong = [*map(crashed, range(1, 9))], [result(n, True, "No.") for n in range(1, 9)]
    assert report_on(ann=crashes, bob=crashes).count('<div class="teach">') == 1
    assert report_on(ann=wrong).count('<div class="teach">') == 1
    assert report_on(ann=wrong, bob=wrong).count('<div class="teach">') == 8


def test_it_says_who_lost_a_lesson_and_why():
    page = report_on(ann=[result(1, True, "Crashed early.")], bob=[result(1, False, "")])
    lost = page.partition("Lost a whole lesson")[2].partition("</details>")[0]
    assert "ann" in lost and "Every test failed. Crashed early." in lost and "bob" not in lost


def test_a_rate_is_not_rounded_to_everybody():
    assert "&gt;99%" in report_on(**{f"s{n}": [result(1, n == 0, "")] for n in range(201)})


CODE = cell_of(solved("02_scoring"), "score_response")["source"]
DISGUISED = CODE.replace("parsed", "p").replace("    try:", "    # my own\n    try:")


def alike(*answers):
    similarity = Similarity()
    for student, name, text, is_wrong in answers:
        similarity.add(student, name, text, is_code=name != "essay", is_wrong=is_wrong)
    return [likeness.students for likeness in similarity.unusual()]


def test_one_shared_right_answer_is_not_unusual():
    assert alike(("a", "f", CODE, False), ("b", "f", CODE, False)) == []


def test_a_rare_shared_mistake_is_seen_through_renaming():
    other = CODE.replace("==", "!=")
    answers = ("a", "f", CODE, True), ("b", "f", DISGUISED, True), ("c", "f", other, True)
    assert alike(*answers) == [("a", "b")]


def test_a_common_or_short_mistake_is_not_unusual():
    assert alike(*((str(n), "f", CODE, True) for n in range(8))) == []
    assert alike(*((student, "f", "def f():\n    return 1", True) for student in "ab")) == []


def test_two_shared_answers_or_the_same_prose_are_unusual():
    assert alike(*((s, name, CODE, False) for s in "abc" for name in "fg")) == [("a", "b", "c")]
    essay = " ".join(f"word{n}" for n in range(30))
    assert alike(("a", "essay", essay, False), ("b", "essay", essay.upper(), False)) == [("a", "b")]


@pytest.mark.parametrize("code", ["def f(:", "(" * 500, "x = 1\0", "x = 0x" + "f" * 9000])
def test_odd_code_does_not_stop_the_report(code):
    assert alike(("a", "f", code, True), ("b", "f", code, True)) == []
