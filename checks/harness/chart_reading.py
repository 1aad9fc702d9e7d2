"""Reads a bar chart of shares by category as a person would, in whichever form it was drawn."""

import math
import re
from collections.abc import Collection, Iterator

from evalcourse.checks.chart import OFF_SCALE, Bar, Chart

ROUNDING = 0.01  # a share may be rounded or cut to two decimals, or to a whole percentage
_WHOLE = r"(?<![\w.])(?<!\d,)(\d{1,9})(?:\.0+)?(?![.,]?\d|\s*\\?%)"
_COUNTS = (
    rf"\b(?:n|total|cases)\s*[=:]\s*{_WHOLE}",
    rf"\d\s*(?:/|of|out of|van)\s*{_WHOLE}",
    rf"{_WHOLE} +(?:test )?(?:case|ticket)",
)


def read_bars(charts: list[Chart], shares: dict[str, float]) -> list[Bar]:
    """Return the bars that come nearest to `shares`, each with its share, category and counts."""

    def merit(bars: list[Bar]) -> tuple[int, ...]:
        is_clear = all(bar["visible"] and bar["upright"] for bar in bars) and not axis_fault(bars)
        named = sum(bar["category"] is not None for bar in bars)
        return heights_match(bars, shares), len(bars) == len(shares), is_clear, named, len(bars)

    return max((bars for chart in charts for bars in _rows(chart, shares)), key=merit, default=[])


def heights_match(bars: list[Bar], shares: dict[str, float]) -> bool:
    pairs = zip(sorted(bar["share"] for bar in bars), sorted(shares.values()), strict=False)
    return len(bars) == len(shares) and all(abs(got - share) <= ROUNDING for got, share in pairs)


def names_fit(bars: list[Bar], shares: dict[str, float]) -> bool:
    return all(abs(bar["share"] - shares.get(bar["category"], -1)) <= ROUNDING for bar in bars)


def count_fault(bars: list[Bar], shares: dict[str, float], sizes: dict[str, float]) -> str:
    """Say why a reader does not find each category's size at its bar, if that is so."""
    fault = "A bar does not show how many cases it has."
    shown = {n for bar in bars for n in bar["counts"]}
    for name, share in shares.items():
        its = [bar for bar in bars if bar["category"] == name]
        if not names_fit(bars, shares):  # a fault of its own, so height may identify a bar too
            its += [bar for bar in bars if abs(bar["share"] - share) <= ROUNDING]
        own = {n for bar in its for n in bar["counts"]}
        if sizes[name] in own:
            continue
        if sum(sizes.values()) in own:
            return f"{fault} You give the size of the whole split."
        if own and shown >= set(sizes.values()):
            return f"{fault} It shows another category's count: keep both in the same order."
        if any(bar["unseen"] for bar in bars):
            return f"{fault} A text is outside the figure, covered, or in its background's colour."
        if round(share * sizes[name]) in own:
            return f"{fault} Count them all, not only the right answers."
        return f"{fault} An empty bar needs its count too." if shown and not share else fault
    return ""


def axis_fault(bars: list[Bar]) -> str:
    """Say why the y axis makes a reader misjudge these bars, if it does."""
    has_height = any(bar["share"] for bar in bars)
    for bar in bars:
        low, high, base = (value / bar["full"] for value in (*bar["limits"], bar["base"]))
        if abs(base) > ROUNDING:
            return "Your bars must start at 0 on the y axis."
        if OFF_SCALE in bar["notes"] or low > ROUNDING or (has_height and high - low > 4):
            return "Your y axis hides how high the bars are. Give it the same scale, from 0 up."
        if has_height and not any(_ticks_are_true(bar, full) for full in (1, 100)):
            return "The numbers on your y axis are not true. Check the formatter or tick labels."
    return ""


def _ticks_are_true(bar: Bar, full: int) -> bool:
    for value, text in zip(bar["ticks"], bar["tick_texts"], strict=False):
        if 0 <= value <= bar["full"] and (number := re.search(r"\d*[.,]?\d+", text)):
            written = float(number[0].replace(",", ".")) / (100 if "%" in text else full)
            if abs(written - value / bar["full"]) > 0.051:  # 0.25 may be written as 0.2
                return False
    return True


def _rows(chart: Chart, names: Collection[str]) -> Iterator[list[Bar]]:
    """Yield each row of bars. One may be a track, a remainder on top, or in another panel."""
    named = [
        bar | {"category": _category(names, bar["name"], *bar["below"])} for bar in chart["bars"]
    ]
    panels: dict[int, dict[float, list[Bar]]] = {}
    for bar in named:
        bar["counts"] = _counts_at(bar, named, chart["captions"], names)
        panels.setdefault(bar["panel"], {}).setdefault(bar["place"], []).append(bar)
    groups = [list(panel.values()) for panel in panels.values()]
    for piles in [*groups, [group[0] for group in groups if len(group) == 1]]:
        for layer in range(max(map(len, piles), default=0)):
            row = [pile[min(layer, len(pile) - 1)] for pile in piles]
            full = 100 if any(bar["height"] > 1 + ROUNDING for bar in row) else 1
            # A height of NaN is drawn as none.
            shares = (0 if math.isnan(bar["height"]) else bar["height"] / full for bar in row)
            yield [bar | {"share": next(shares), "full": full} for bar in row]


def _take_names(names: Collection[str], text: str) -> tuple[list[str], str]:
    """Return the names in a text, and the rest. Case, line breaks and signs do not matter."""
    found, rest = [], text.casefold()
    for name in sorted(names, key=len, reverse=True):  # one may be a part of another
        letters = r"[\W_]*".join(filter(str.isalnum, name.casefold()))
        rest, times = re.subn(rf"(?<![^\W_]){letters}(?![^\W_])", " ", rest)
        found += [name] if times else []
    return found, rest


def _category(names: Collection[str], label: str, *below: str) -> str | None:
    found = _take_names(names, label)[0] or _take_names(names, " ; ".join(below))[0]
    return found[0] if len(found) == 1 else None


def _counts_at(bar: Bar, bars: list[Bar], captions: list[str], names: Collection[str]) -> set[int]:
    """`n=2`, `0/2`, `0 of 2` and `2 cases` all give 2; `2%`, `0.2` and `2/5` do not."""
    # An axis that is off the scale hides texts too, which is the axis' fault.
    texts = [bar["name"], *bar["notes"], *(bar["unseen"] if OFF_SCALE in bar["notes"] else ())]
    if category := bar["category"]:
        texts += [caption for caption in captions if _category(names, caption) == category]
        for other in bars:  # another panel may show the counts
            if other["category"] == category and other["panel"] != bar["panel"]:
                texts += [other["name"], *other["notes"], str(other["height"])]
    counts = set()
    for text in (_take_names(names, text)[1] for text in texts):
        stated = {int(number) for form in _COUNTS for number in re.findall(form, text)}
        counts |= stated - {100} or set(map(int, re.findall(_WHOLE, text)))  # as in 67/100
    return counts
