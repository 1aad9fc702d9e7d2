"""Lines and scatter points, as an instructor's check receives them."""

import pytest

from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.chart import MOST_POINTS
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.observe import Call, LocalLearner
from evalcourse.checks.runner import run_visible
from tests.autograder.sandbox.helpers import answered, lesson, write_course
from tests.courses import enter_course

SETUP = "import matplotlib.pyplot as plt"
CHECKS = '''
from evalcourse.checks.model import Exercise
from evalcourse.checks.subject import pick

EXERCISE = Exercise("double")


@EXERCISE.rule("all")
def line(double):
    """Draw the doubles as a line, and name the y axis."""
    chart = pick(double.observe([1, 2, 4]).charts, 0)
    assert pick(chart, "lines", 0, "y") == [2, 4, 8], "The line must show the doubles."
    assert pick(chart, "panels", 0, "y", "label"), "Name the y axis."


@EXERCISE.rule("all")
def points(double):
    """Draw each number against itself as a point."""
    points = pick(double.observe([3, 5]).charts, 0, "points", 0)
    assert pick(points, "x") == pick(points, "y") == [3, 5], "Draw a point for each number."
'''
RIGHT = """
def double(xs):
    plt.plot(xs, [2 * x for x in xs])
    plt.scatter(xs, xs)
    plt.ylabel("twice")
    plt.show()
"""
TEST = 'from autograder.exam import examine\nexamine("double", "all")'
MASTER = lesson(RIGHT, {"test_chart": TEST}, SETUP)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    root = tmp_path_factory.mktemp("charts")
    (root / "checks/small").mkdir(parents=True)
    (root / "checks/small/double.py").write_text(CHECKS)
    course = write_course(root, first=MASTER)
    with Sandbox(course) as sandbox:
        yield course.root, sandbox


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("", "", []),
        ("plt.scatter(xs, xs)", "for x in xs: plt.plot(x, x, 'o')", []),
        ("2 * x", "3 * x", ["The line must show the doubles."]),
        ("plt.plot", "plt.bar", ["The line must show the doubles."]),
        ('plt.ylabel("twice")', "", ["Name the y axis."]),
        ("plt.scatter", "plt.plot", ["Draw a point for each number."]),
    ],
)
def test_the_button_and_the_grader_check_a_line_and_points(opened, old, new, told):
    root, sandbox = opened
    enter_course(root)
    answer = RIGHT.replace(old, new)
    exec(SETUP + answer, names := {})
    shown = run_visible(find_exercise("double"), LocalLearner(names))
    graded = sandbox.grade("first", answered(MASTER, answer)).cells["test_chart"].results
    for results in (shown, graded):
        assert len(results) == 2
        assert [result.message for result in results if result.message] == told


def chart_of(code):
    exec(f"{SETUP}\ndef draw(): {code}", names := {})
    (chart,) = LocalLearner(names).call(Call("draw", (), 60)).charts
    return chart


def test_series_have_their_label_and_their_panel():
    chart = chart_of(
        "_, (a, b) = plt.subplots(2); a.plot(['mon', 'tue'], [5, 6], 'o-', label='week'); "
        "a.plot([0, 1], visible=False); b.errorbar([1], [2], yerr=1, capsize=2, fmt='o'); "
        "b.scatter([3], [4], label='late')"
    )
    assert chart["lines"] == [{"x": [0, 1], "y": [5, 6], "label": "week", "panel": 0}]
    assert chart["panels"][0]["x"]["tick_texts"] == ["mon", "tue"]
    assert chart["points"] == [
        {"x": [1], "y": [2], "label": "", "panel": 1},
        {"x": [3], "y": [4], "label": "late", "panel": 1},
    ]


def test_a_level_line_is_given_in_the_units_of_the_data():
    (line,) = chart_of("plt.axhline(0.75); plt.xlim(10, 20)")["lines"]
    assert [*line["x"], *line["y"]] == pytest.approx([10, 20, 0.75, 0.75])


def test_lying_bars_have_their_names():
    bars = chart_of("plt.barh(['a', 'b'], [1, 2])")["bars"]
    assert [(bar["name"], bar["height"]) for bar in bars] == [("a", 1), ("b", 2)]
    assert not any(bar["upright"] for bar in bars)


def test_a_very_long_line_is_thinned_out():
    (line,) = chart_of(f"plt.plot(range({10 * MOST_POINTS}))")["lines"]
    assert line["y"] == list(range(0, 10 * MOST_POINTS, 10))
