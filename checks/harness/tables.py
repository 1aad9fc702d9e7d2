"""Tickets and reports as readable tables."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from evalcourse.checks.plain import plain
from evalcourse.checks.subject import MISSING, pick
from evalcourse.display.notices import notice
from evalcourse.display.tables import show_table

from .given import load_cases, load_glosses


def glosses_by_text() -> dict[str, str]:
    glosses = load_glosses()
    return {case["input"]: glosses.get(case["id"], "") for case in load_cases()}


def show_tickets(
    cases: Iterable[Mapping[str, Any]],
    predictor: Callable[[str], object] | None = None,
    glosses: Mapping[str, str] | None = None,
) -> None:
    """Show cases with their English gloss, and with the replies of `predictor` if one is given."""
    key, known = ("input", glosses_by_text()) if glosses is None else ("id", glosses)
    show_table(
        {
            **{name: case[name] for name in ("id", "split", "category")},
            "ticket": case["input"],
            **({"in English": known.get(case[key], "")} if any(known.values()) else {}),
            "expected": case["expected"],
            **({"reply": predictor(case["input"])} if predictor else {}),
        }
        for case in cases
    )


def percent(rate: object) -> str:
    return f"{rate:.0%}" if isinstance(rate, int | float) else "–"


def show_report(report: object) -> None:
    """Show the figures of a report from `run_eval`."""
    report = plain(report)
    groups, overall = pick(report, "summary", "groups"), pick(report, "summary", "overall")
    if not isinstance(groups, dict) or overall is MISSING:
        notice("This is not a complete report yet: it has no summary. Press “Check my work”.")
        return
    rows = [
        {
            "category": name,
            "cases": pick(figures, "n"),
            "validity": percent(pick(figures, "validity")),
            "accuracy": percent(pick(figures, "accuracy")),
            "accuracy when valid": percent(pick(figures, "accuracy_when_valid")),
        }
        for name, figures in [*groups.items(), ("overall", overall)]
    ]
    macro = percent(pick(report, "summary", "macro_group_accuracy"))
    failures = ", ".join(f"{k} {pick(report, 'failures', k)}" for k in ("model", "json", "schema"))
    show_table(
        rows, f"Split: {pick(report, 'split')}. Macro accuracy: {macro}. Failures: {failures}."
    )
