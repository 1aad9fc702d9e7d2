"""Report how well the markers agree on the answers that more than one of them marked."""

from collections.abc import Iterator
from itertools import combinations
from statistics import fmean

from autograder.marking.answers import Answer, Mark
from autograder.results import number
from evalharness.intervals import wilson_interval
from evalharness.text import counted


def agreement_report(answers: list[Answer]) -> Iterator[str]:
    """Yield the lines for one question, or none if no answer has two marks."""
    shared = [answer for answer in answers if len(answer.record.marks) > 1]
    if not shared:
        return
    yield f"Agreement on {shared[0].question.label}:"
    marks = [answer.record.marks for answer in shared]
    for one, other in combinations(sorted({marker for each in marks for marker in each}), 2):
        if pairs := [(each[one], each[other]) for each in marks if {one, other} <= each.keys()]:
            yield from _between(one, other, pairs)
    differing = [answer for answer in shared if _disputed_criteria(answer)]
    if differing:
        yield "  Where they differ, the widest gap first:"
    for answer in sorted(differing, key=_gap, reverse=True):
        views = ", ".join(f"{m} {mark}" for m, mark in sorted(answer.record.marks.items()))
        yield f"    {answer.label}, criterion {', '.join(_disputed_criteria(answer))}: {views}"


def _between(one: str, other: str, pairs: list[tuple[Mark, Mark]]) -> Iterator[str]:
    gaps = [first.total - second.total for first, second in pairs]
    same, lean = gaps.count(0), round(fmean(gaps), 2)
    low, high = wilson_interval(same, len(pairs))
    yield (
        f"  {one} and {other} give the same total on {same} of {counted(len(pairs), 'answer')} "
        f"({same / len(pairs):.0%}, 95% interval {low:.0%} to {high:.0%})."
    )
    if same < len(pairs):
        milder = f"{one if lean > 0 else other} gives {number(abs(lean))} more"
        yield (
            f"    On average they are {number(fmean(map(abs, gaps)))} points apart, and "
            f"{milder if lean else 'neither gives more'}."
        )
    if (criteria := len(pairs[0][0].scores)) > 1:
        counts = [sum(a.scores[at] == b.scores[at] for a, b in pairs) for at in range(criteria)]
        listed = ", ".join(f"{count} on criterion {at}" for at, count in enumerate(counts, 1))
        yield f"    Answers with the same score: {listed}."


def _disputed_criteria(answer: Answer) -> list[str]:
    by_criterion = zip(*(mark.scores for mark in answer.record.marks.values()), strict=True)
    return [str(at) for at, scores in enumerate(by_criterion, 1) if len(set(scores)) > 1]


def _gap(answer: Answer) -> float:
    totals = [mark.total for mark in answer.record.marks.values()]
    return max(totals) - min(totals)
