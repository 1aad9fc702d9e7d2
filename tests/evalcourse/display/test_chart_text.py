"""A chart in words."""

import pytest
from matplotlib.figure import Figure

from evalcourse.checks.description import describe
from evalcourse.display.chart_text import in_words


@pytest.fixture
def axes():
    return Figure().add_subplot()


def told(axes):
    return in_words(describe(axes.figure))


def test_bars_have_their_names_heights_and_notes(axes):
    axes.bar_label(axes.bar(["short", "long"], [2 / 3, 0]), labels=["n=3", "n=2"])
    axes.set(title="Mine on\ntest", ylabel="accuracy", ylim=(0, 1))
    assert told(axes) == (
        "Chart: Mine on test. The y axis is accuracy. Bars: short 0.667 (n=3), long 0 (n=2)."
    )


def test_lines_and_points_have_their_values(axes):
    axes.plot(["dev", "test", "gap"], [1250, 7.5, float("nan")], label="cost")
    axes.axhline(80, label="aim")
    axes.scatter([0.5], [3])
    assert told(axes) == (
        "Chart: untitled. Line cost: 1250 at dev, 7.5 at test. Line aim: level at 80. "
        "Points: 3 at 0.5."
    )


def test_a_long_line_is_told_from_end_to_end_in_a_few_values(axes):
    axes.plot(range(1000), range(0, 2000, 2))
    assert "Line, 12 of 1,000 values: 0 at 0, " in told(axes)
    assert told(axes).endswith("1998 at 999.")


def test_points_in_named_rows_have_those_names(axes):
    axes.plot([0.25, 0.5], ["A", "B"], "x", label="raw")
    assert "Points raw: A at " in told(axes) and ", B at " in told(axes)
