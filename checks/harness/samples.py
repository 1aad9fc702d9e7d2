"""Plain examples for the visible checks."""

import json
from typing import Any

Cases = list[dict[str, Any]]
KEYS = ("id", "source", "split", "category", "input", "expected")


def make_case(*values: str) -> dict[str, Any]:
    return dict(zip(KEYS, values, strict=True))


def three_cases() -> Cases:
    """Valid, and so plain that an over-strict check of one rule cannot trip another rule."""
    return [
        make_case("a", "mail-1", "examples", "short", "Hoe?", "vraag"),
        make_case("b", "mail-2", "dev", "polite", "Kan dat?", "vraag"),
        make_case("c", "mail-3", "test", "curt", "Waar?", "vraag"),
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
    last = cases[-1] | fixed
    more = [
        last
        | {
            "id": f"id-{n}",
            "source": f"{last['split']}-{n}",
            "category": f"kind-{n}",
            "input": f"Nr {n}?",
        }
        | fixed
        for n in range(len(cases), size)
    ]
    return [*cases, *more]


def reply(label: object) -> str:
    return json.dumps({"label": label})
