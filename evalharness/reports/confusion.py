"""Which labels a classifier takes for which, with precision and recall."""

from collections import Counter
from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any

from evalharness.text import percent

Confusion = dict[str, dict[str, Any]]  # by expected label

_WIDEST_MATRIX = 12  # labels
_ROOM_FOR_LABELS = 48  # characters, of a terminal's 80


def count_confusion(pairs: Iterable[tuple[str, str | None]]) -> Confusion | None:
    """Count pairs of an expected label and the label given, which is `None` for any other reply."""
    rows: dict[str, Counter[str | None]] = {}
    given: Counter[str | None] = Counter()
    for expected, predicted in pairs:
        rows.setdefault(expected, Counter())[predicted] += 1
        given[predicted] += 1
    confusion = {}
    for label in sorted({*rows, *filter(None, given)}):
        row = rows.get(label, Counter())
        confusion[label] = {
            "predicted": {name: row[name] for name in sorted(filter(None, row))},
            "other": row[None],
            "total": row.total(),
            "precision": row[label] / given[label] if given[label] else None,
            "recall": row[label] / row.total() if row else None,
        }
    return confusion or None


def is_grid(confusion: Mapping[str, Any]) -> bool:
    return len(confusion) <= _WIDEST_MATRIX


def confusion_table(confusion: Mapping[str, Any]) -> list[list[str]]:
    """Return the header and the rows. With many labels, the commonest mistake replaces the grid.

    Where the labels would make the grid too wide, each row gets a letter that heads its column.
    """
    grid, names = is_grid(confusion), list(confusion)
    middle = names if grid else ["right", "most often taken for"]
    if grid and len("  ".join([max(names, key=len), *names])) > _ROOM_FOR_LABELS:
        middle = list(ascii_uppercase[: len(names)])
        names = [f"{letter}: {name}" for letter, name in zip(middle, names, strict=True)]
    table = [["expected", *middle, "(other)", "precision", "recall"]]
    for title, (label, row) in zip(names, confusion.items(), strict=True):
        counts = row["predicted"]
        if grid:
            cells = [counts.get(name, 0) for name in confusion]
        else:
            wrong = Counter({name: n for name, n in counts.items() if name != label}).most_common(1)
            cells = [counts.get(label, 0), "{} ({})".format(*wrong[0]) if wrong else "-"]
        rates = ["-" if row[key] is None else percent(row[key]) for key in ("precision", "recall")]
        table.append([title, *map(str, cells), str(row["other"]), *rates])
    return table
