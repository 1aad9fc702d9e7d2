"""Marks that differ hold up the export until the instructor has settled them, one by one."""

import pytest
from typer.testing import CliRunner

from autograder.cli import make_app
from autograder.grading.adjusting import Correction, adjust
from autograder.grading.publishing import refresh
from evalcourse.course import Course
from evalcourse.errors import CourseError
from tests.accessibility import assert_accessible
from tests.autograder.grading.helpers import (
    SCORING,
    configure,
    editing_master,
    export,
    feedback,
    grade,
    grades,
    hand_in,
    mark_by_hand,
    work,
)
from tests.autograder.marking.helpers import (
    Page,
    criteria_shown,
    hand_out,
    settle,
    stored,
    take_in,
    with_class,
)
from tests.helpers import cell_of
from tests.lab import picture

TEXTS = {"ada": "Because.", "dee": "By dee.", "eve": "By eve."}
ANN, BO = [2, 2, 2, 2, 2, "Ann's words."], [2, 1, 2, 0, 2, "Bo's words."]
BOTH = "Ann's words.\nBo's words."
ROSTER = b"Identifier,Full name,Email address,Grade,Maximum Grade,Feedback comments\n" + b"".join(
    f"Participant {at},{name},{name}@example.org,,30,\n".encode()
    for at, name in enumerate([*TEXTS, "ben"], 101)
)


def sheet(root, marker, mark, **others):
    """This marker gives `mark` to all three answers, except to those of the students named."""
    return Page(root, marker).sheet({text: others.get(who, mark) for who, text in TEXTS.items()})


def report(root):
    return (root / "results/harness/report.html").read_text("utf-8")


def in_order(root):
    """The students, in the order in which their conflicts are shown."""
    answers = Page(root, "ann").answers
    return sorted(TEXTS, key=lambda who: answers[TEXTS[who]])


@pytest.fixture
def team(root):
    hand_out(with_class(root, {"dee": "By dee.", "eve": "By eve."}), "ann,bo", overlap=3)
    return root


@pytest.fixture
def disputed(team):
    """Ann's sheet came first, and Bo differs on all three answers."""
    take_in(team, sheet(team, "ann", ANN))
    take_in(team, sheet(team, "bo", BO), complete=False)
    return team


def test_the_first_markers_score_does_not_go_out(disputed):
    assert stored(disputed, "ada") == (None, BOTH) and grades(disputed)["ada"]["score"] == "20"
    assert report(disputed).count("ann has 10 (2+2+2+2+2), bo has 7 (2+1+2+0+2)") >= 3
    assert "words" not in feedback(disputed, "ada")
    with pytest.raises(CourseError, match=r"ada, dee, eve: Conflicting marks(?s:.*)mark --settle"):
        export(disputed, "moodle", ROSTER, reviewed=["ada"])
    export(disputed, "moodle", ROSTER, auto_only=True)
    assert "words" not in (disputed / "out.csv").read_text("utf-8")
    printed = hand_out(disputed, "ann,bo", overlap=3)
    assert "3 open conflicts" in printed and "No answer waits" in printed


def test_a_penalty_that_follows_a_mark_is_not_reported_as_a_drop(root):
    configure(root, 'c.LatePolicy.penalty_method = "per_day"')
    grade(root, due="2026-03-01 11:00 UTC")
    hand_out(with_class(root, {"dee": "By dee.", "eve": "By eve."}), "ann")
    assert "moved for ada" not in take_in(root, sheet(root, "ann", ANN))
    assert grades(root)["ada"]["score"] == "27" and "28 -" not in report(root)


def test_conflicts_are_settled_one_by_one(disputed):
    first, second, third = in_order(disputed)
    printed = settle(disputed, "B", "", "", "c", "3 0 0 0 0", "1 1", "1 1,5 1 1 1", "Mine.")
    assert printed.count("That is no letter") == 3 and "Still open: 1 conflict" in printed
    assert TEXTS[first] in printed
    assert any("Ann's words." in line and "Bo's words." in line for line in printed.splitlines())
    assert [stored(disputed, who) for who in (first, second, third)] == [
        (7, "Bo's words."),
        (None, BOTH),
        (5.5, "Mine."),
    ]
    assert criteria_shown(disputed, third) == ["1", "1.5", "1", "1", "1"]
    assert "Still open: 1" in settle(disputed, "a")  # The input ends before the comment.
    assert "Still open: 0" in settle(disputed, "a", "a", "-")
    assert stored(disputed, second) == (10, None) and "Conflicting" not in report(disputed)
    assert "Wrote 4 grade(s)" in export(disputed, "moodle", ROSTER)

    settle(disputed, "a", "", students=[first])
    assert stored(disputed, first) == (10, "Ann's words.")


def test_overwrite_settles_only_what_it_can_mean_and_undoes_nothing(disputed):
    def scores():
        return [stored(disputed, who)[0] for who in TEXTS]

    bo = sheet(disputed, "bo", BO)
    assert "3 open conflicts" in take_in(disputed, bo, overwrite=True, complete=False)
    take_in(disputed, sheet(disputed, "ann", ANN, ada=[1] * 5), overwrite=True, complete=False)
    assert scores() == [5, None, None]
    take_in(disputed, sheet(disputed, "ann", [], dee=ANN), overwrite=True, complete=False)
    assert scores() == [5, 10, None]
    take_in(disputed, bo, overwrite=True)
    assert scores() == [5, 10, 7] and stored(disputed, "eve")[1] == "Bo's words."
    ann = sheet(disputed, "ann", ANN, ada=[1] * 5)
    for sheets in ([ann], [ann, bo]):
        assert "Imported 0 marks" in take_in(disputed, *sheets, overwrite=True)
    assert scores() == [5, 10, 7]


def test_formgrader_settles_and_the_comments_stay(disputed):
    for who, score in zip(TEXTS, (7, 10, 8), strict=True):
        mark_by_hand(disputed, who, "why", score)
    take_in(disputed, sheet(disputed, "ann", ANN), sheet(disputed, "bo", BO))
    assert [stored(disputed, who) for who in TEXTS] == [(7, BOTH), (10, BOTH), (8, BOTH)]
    assert [criteria_shown(disputed, who) for who in TEXTS] == [[*"21202"], [*"22222"], []]
    assert "Wrote 4 grade(s)" in export(disputed, "moodle", ROSTER)
    assert (disputed / "out.csv").read_text("utf-8").count("words") == 6


def test_adjust_settles_and_a_later_sheet_does_not_take_that_score_away(disputed):
    adjust(Course(disputed), Correction("ada", f"{SCORING}/why", "7", "Read again.", "me"), print)
    assert grades(disputed)["ada"]["score"] == "27"
    take_in(disputed, sheet(disputed, "ann", ANN, ada=[1] * 5), complete=False)
    assert stored(disputed, "ada") == (7, BOTH) and "the gradebook has 7" in report(disputed)


def test_a_markers_name_in_capitals_is_no_third_marker(disputed):
    settle(disputed, *["a", ""] * 3)
    bo = sheet(disputed, "bo", BO)
    bo.write_bytes(bo.read_bytes().replace(b",bo,", b",Bo,"))
    assert "Imported 0 marks; 3 unchanged" in take_in(disputed, bo)


def test_markers_who_come_to_agree_settle_it_themselves(disputed):
    take_in(disputed, sheet(disputed, "ann", [*BO[:5], "On reflection."]))
    assert stored(disputed, "ada") == (7, "On reflection.\nBo's words.")


def test_a_score_from_formgrader_is_kept_but_waits(team):
    mark_by_hand(team, "ada", "why", 9, "See me.")
    mark_by_hand(team, "dee", "why", 9, "See me.")
    printed = take_in(team, sheet(team, "bo", BO), complete=False)
    assert "bo has 7 (2+1+2+0+2), the gradebook has 9" in printed
    export(team, "moodle", ROSTER, auto_only=True, reviewed=["ada"])
    assert stored(team, "ada") == (9, "See me.") and grades(team)["ada"]["score"] == "20"
    settle(team, "b", "", students=["ada"])
    settle(team, "a", "")
    assert stored(team, "ada") == (9, "See me.") and grades(team)["ada"]["score"] == "29"
    assert stored(team, "dee") == (7, "Bo's words.\nSee me.")


def test_a_score_given_while_the_question_is_on_the_screen_stands(disputed, monkeypatch):
    first, replies = in_order(disputed)[0], ["a", ""]

    def reply():
        mark_by_hand(disputed, first, "why", 3)
        return replies.pop(0)

    monkeypatch.setattr("builtins.input", reply)
    with pytest.raises(CourseError, match="changed meanwhile"):
        settle(disputed)
    assert stored(disputed, first) == (3, BOTH)


def test_a_new_mark_scheme_ends_the_conflict(disputed):
    with editing_master(disputed) as master:
        cell = cell_of(master, "why")
        cell["source"] = cell["source"].replace("| 2 | ", "| 2 | never ", 1)
    assert "with 3 answers" in hand_out(disputed)
    refresh(Course(disputed), print)
    assert "Conflicting" not in report(disputed)


@pytest.mark.exhaustive
def test_a_conflict_outlasts_a_regrade_but_not_a_new_answer(root):
    hand_out(root, "ann,bo", overlap=1)
    ann, bo = (Page(root, who).sheet({"Because.": [n, who]}) for who, n in (("ann", 5), ("bo", 2)))
    take_in(root, ann, bo, complete=False)
    assert "To settle: 1 conflict" in grade(root, force=True)
    hand_in(root, "ada", work(written="A new answer."))
    assert "To mark: 1" in grade(root) and "Conflicting" not in report(root)
    hand_out(root)
    take_in(root, Page(root).sheet({"A new answer.": [3, "Better."]}))
    assert stored(root, "ada") == (3, "Better.")


@pytest.mark.exhaustive
@pytest.mark.parametrize("width", [375, 1280])
def test_the_pages_stay_accessible_with_conflicts_corrections_and_extensions(disputed, page, width):
    lines = "Student,Assignment,Extra,Reason\nben,,2,Illness\nzed,harness,12h,\n"
    (disputed / "extensions.csv").write_text(lines, "utf-8")
    args = [
        "adjust",
        "ben",
        f"{SCORING}/test_result",
        "1",
        "--reason",
        "Agreed, as `n` is *right*.",
    ]
    CliRunner().invoke(make_app(), args, catch_exceptions=False)
    page.set_viewport_size({"width": width, "height": 900})
    for name, said in (("report", "Conflicting marks"), ("feedback/ben", "Agreed, as n is right.")):
        page.goto((disputed / f"results/harness/{name}.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        picture(page.locator("main"), f"semester-{name[:6]}-{width}")
        assert said in page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert_accessible(page)
