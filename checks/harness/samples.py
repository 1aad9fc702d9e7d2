"""Plain examples for the visible checks."""

import json
from typing import Any

from evalcourse.checks import forms

from .given import LABELS

Cases = list[dict[str, Any]]
KEYS = ("id", "source", "split", "category", "input", "expected")


def make_case(*values: str) -> dict[str, Any]:
    return dict(zip(KEYS, values, strict=True))


def three_cases() -> Cases:
    """Valid, and so plain that an over-strict check of one rule cannot trip another rule."""
    return [
        make_case("a", "mail-1", "examples", "short", "How?", LABELS[0]),
        make_case("b", "mail-2", "dev", "polite", "Can I?", LABELS[0]),
        make_case("c", "mail-3", "test", "curt", "Where?", LABELS[0]),
    ]


def edited(rows: Cases, position: int, **changes: Any) -> Cases:
    copies = [dict(row) for row in rows]
    copies[position] |= changes
    return copies


def without(rows: Cases, position: int, key: str) -> Cases:
    copies = [dict(row) for row in rows]
    del copies[position][key]
    return copies


def grown(cases: Cases, size: int, **fixed: Any) -> Cases:
    """`cases`, then more like the last of them but distinct, up to `size`."""
    # A source is named after its split, so that only one check meets a memory of sources.
    split, label = (cases[-1] | fixed)["split"], cases[-1]["expected"]
    more = [
        make_case(f"id-{n}", f"{split}-{n}", split, f"kind-{n}", f"Nr {n}?", label) | fixed
        for n in range(len(cases), size)
    ]
    return [*cases, *more]


def reply(label: object) -> str:
    return json.dumps({"label": label})


def unknown_labels(near: str) -> forms.Forms:
    """Texts that are no label, though most resemble the label `near`."""
    texts = [(word, "an unknown label") for word in ("complaint", "other", "unclear", "NaN")]
    texts += [(text, f"a label {words}") for text, words in forms.near_misses(near)]
    texts += [
        (f"{near}.", "a label with a full stop"),
        (", ".join(LABELS[:2]), "two labels in one"),
    ]
    return [(text, words) for text, words in texts if text not in LABELS]
