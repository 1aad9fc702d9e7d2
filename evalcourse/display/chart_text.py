"""Put a chart into words, with its figures, for a reader who cannot see it."""

import math
from collections.abc import Iterator
from typing import Any

from evalcourse.checks.chart import OFF_SCALE, Bar, Chart
from evalharness.text import some_of

_MOST_BARS = 40
_MOST_PLACES = 12  # of one line or set of points


def in_words(chart: Chart) -> str:
    sentences = [f"Chart: {', '.join(chart['titles']) or 'untitled'}"]
    for number, panel in enumerate(chart["panels"]):
        sentences += _of_panel(chart, number, panel)
    return " ".join(f"{'. '.join(sentences)}.".split())


def _of_panel(chart: Chart, number: int, panel: dict[str, Any]) -> Iterator[str]:
    yield from (f"The {name} axis is {a['label']}" for name, a in panel.items() if a["label"])
    if bars := [_bar(bar) for bar in chart["bars"] if bar["panel"] == number and bar["visible"]]:
        yield f"Bars: {some_of(bars, _MOST_BARS)}"
    for kind, word in (("lines", "Line"), ("points", "Points")):
        for series in (each for each in chart[kind] if each["panel"] == number):
            yield f"{word} {series['label']}".strip() + _places(series, panel)


def _bar(bar: Bar) -> str:
    notes = ", ".join(note for note in bar["notes"] if note and note != OFF_SCALE)
    height = _number(bar["height"])
    text = f"{bar['name']} {height}" if bar["name"] else f"{height} at {_number(bar['place'])}"
    return f"{text} ({notes})" if notes else text


def _names(axis: dict[str, Any]) -> dict[float, str]:
    ticks = zip(axis["ticks"], axis["tick_texts"], strict=True)
    return {at: text for at, text in ticks if text and "$" not in text}  # which marks TeX


def _places(series: dict[str, Any], panel: dict[str, Any]) -> str:
    names = _names(panel["x"])
    rows = {at: text for at, text in _names(panel["y"]).items() if text[0].isalpha()}
    places = [(x, y) for x, y in zip(series["x"], series["y"], strict=True) if math.isfinite(x + y)]
    if len({y for _, y in places}) == 1 and len(places) > 1:
        return f": level at {_number(places[0][1])}"
    step = max(1, (len(places) - 1) / (_MOST_PLACES - 1))
    told = [places[round(at * step)] for at in range(min(len(places), _MOST_PLACES))]
    share = f", {len(told)} of {len(places):,} values" * (len(told) < len(places))
    words = (f"{rows.get(y, _number(y))} at {names.get(x, _number(x))}" for x, y in told)
    return f"{share}: {', '.join(words)}"


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
