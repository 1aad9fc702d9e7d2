"""The plain data that describes a figure as a reader sees it."""

from typing import Any

Chart = dict[str, Any]
Bar = dict[str, Any]

# The type of each value; `[str]` is a list of strings.
BAR: dict[str, Any] = {
    "height": float,
    "upright": bool,
    "name": str,  # its tick label
    "notes": [str],  # the other texts at it, also in a table or by its colour in a legend
    "below": [str],  # the texts under its foot, besides the tick label
    "unseen": [str],  # texts at it that are outside the figure, covered or without contrast
    "base": float,  # where it starts
    "place": float,  # its middle, which stacked bars have in common
    "panel": int,  # the number of its axes
    "visible": bool,  # not covered, transparent or beside the axes
    "limits": [float],  # the two ends of the axis that gives its height
    "ticks": [float],  # the marks on that axis
    "tick_texts": [str],  # and what is written at them
}
# The label is for a legend. Names on an axis count as 0, 1, 2 and so on, and dates as days.
SERIES: dict[str, Any] = {"x": [float], "y": [float], "label": str, "panel": int}
MOST_POINTS = 20_000  # in all series of a figure; more are thinned out evenly
AXIS = {"label": str, "scale": str, "limits": [float], "ticks": [float], "tick_texts": [str]}
CHART: dict[str, Any] = {
    "titles": [str],
    "panels": [{"x": AXIS, "y": AXIS}],
    "bars": [BAR],
    "lines": [SERIES],
    "points": [SERIES],  # one series for all loose markers with the same panel and label
    "captions": [str],  # the entries of legends, and the rows and columns of tables
}
# Among a bar's notes when its height cannot be read from its axis.
OFF_SCALE = "<off the scale>"
