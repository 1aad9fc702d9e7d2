"""Lesson 5: the rules for the final test and its chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from evalcourse.checks import forms
from evalcourse.checks.chart import Bar, Chart
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview
from evalcourse.checks.state import LEAKS
from evalcourse.checks.subject import Subject, pick

from . import chart_reading as reading
from .final_runs import MANY, NOTHING_VALID, ONE_CATEGORY, PLAIN, Run, Trial, runs
from .given import summarize_eval
from .running import FAILURES as FAILURE_KINDS
from .running import column
from .scenarios import Spy, make_spy

Trials = Sequence[Trial]
# The stand-in for `run_eval` must know these, since an answer may leave the refusal to it.
PLAN = PLAIN.plan
NOT_CALLABLE: Sequence[Any] = ("keyword_predictor", "other", None, 0.75, ["other"])

EXERCISE = Exercise(
    "final_evaluation",
    assignment="harness",
    notebook="05_final_test",
    needs=("prepare_eval_cases", "score_response", "run_eval", "select_candidate"),
    hints=(
        "There are three parts: refuse a bad choice, get one report from `run_eval`, and draw it. "
        "Everything the chart needs is in the report's summary, under `groups`.",
        "Check that `selected` is a string before you look it up: a list as key raises "
        "TypeError. Start the chart with `fig, ax = plt.subplots()`, so that it is a new figure.",
        "Make three lists in the same order: names, accuracies and count labels. The practice "
        "chart above shows where each goes. Do not forget to return the report.",
    ),
)


@dataclass(frozen=True)
class Drawn:
    """The bars that a reader takes for the result of a run."""

    trial: Trial
    split: str  # the one that ran: the wrong split is not charged to the chart too
    chart: Chart
    bars: list[Bar]

    @property
    def tally(self) -> reading.Tally:
        return self.trial.plan.tally(self.split)


def drawings(final: Subject, trials: Trials) -> Iterator[Drawn]:
    for found in runs(final, *trials):
        split = "dev" if pick(found.seen.value, "split") == "dev" else "test"
        charts = [chart for chart in found.seen.charts if chart["bars"]]
        if charts:
            bars = reading.main_bars(charts, found.trial.plan.tally(split))
            yield Drawn(found.trial, split, *bars)
        else:
            message = "Your function drew no bar chart."
            _fail(final, found.trial, message, "a figure with bars", "no bars")


def _on(trial: Trial, message: str) -> str:
    return message if trial is PLAIN else f"{message} This happened on {trial.given}."


def _fail(final: Subject, trial: Trial, message: str, expected: object, got: object) -> NoReturn:
    expected, got = (part if isinstance(part, str) else preview(part) for part in (expected, got))
    final.fail(_on(trial, message), expected, got=got, part="chart")


@EXERCISE.rule("report")
def returns_test_report(final: Subject, trials: Trials = (PLAIN, NOTHING_VALID)) -> None:
    """Return the report that `run_eval` makes of the selected variant on the `test` split."""
    for found in runs(final, *(trials if final.thorough else trials[:1])):
        _expect_report(final, found)
        if found.seen.leak:
            final.fail(f"{LEAKS[found.seen.leak]} Keep nothing between calls.", "a new report")


def _expect_report(final: Subject, found: Run) -> None:
    report, plan = found.seen.value, found.trial.plan

    def expect(got: Any, expected: Any, message: str, part: str) -> None:
        final.expect(got, expected, _on(found.trial, message), part=part)

    whole = "Return the whole report of the test split, and nothing else."
    on_dev = "You ran the dev split. The final evaluation is on `test`."
    split = pick(report, "split")
    expect(split, "test", on_dev if split == "dev" else whole, "split")
    expect(set(report), {"split", "rows", "failures", "summary"}, whole, "keys")
    ids, outcomes = [entry.case["id"] for entry in plan.of("test")], plan.outcomes("test")
    edited = "The rows must come back as `run_eval` made them, and in the same order."
    if sorted(map(str, column(report, "id") or ())) != sorted(ids):
        message = "The rows are not those of the test cases that your function was given."
        expect(column(report, "id"), ids, message, "row ids")
    rows = [
        {
            "id": entry.case["id"],
            "group": entry.case["category"],
            "valid": entry.outcome in ("right", "wrong"),
            "correct": entry.outcome == "right",
        }
        for entry in plan.of("test")
    ]
    expect(column(report, "id"), ids, edited, "row ids")
    message = "This is not what the selected variant scores on these cases."
    expect(column(report, "correct"), [row["correct"] for row in rows], message, "correct flags")
    failures = {kind: outcomes.count(kind) for kind in FAILURE_KINDS}
    expect(report["failures"], failures, message, "failures")
    expect(report["rows"], rows, edited, "rows")
    message = "The summary must come back as `run_eval` made it. Do not edit it for the chart."
    expect(report["summary"], summarize_eval(rows), message, "summary")


def _among_look_alikes(final: Subject) -> Spy:
    """Runs a variant that is no plain function, and returns the spy behind all other names."""

    def observe() -> Spy:
        name, plan, rival = " Rules-V2 ", ONE_CATEGORY.plan, make_spy()
        alike = (name.strip(), name.lower(), name.strip().lower(), name[:-2], f"{name}1")
        chosen = forms.CALLABLES["an object with `__call__`"](plan.predictor())
        final.observe(plan.cases, name, dict.fromkeys(alike, rival) | {name: chosen, "z": rival})
        return rival

    return final.once("look-alikes", observe)


@EXERCISE.rule("one_variant")
def only_selected_on_test(final: Subject, trials: Trials = (PLAIN, NOTHING_VALID, MANY)) -> None:
    """Only the selected variant runs, and only on `test`. Other entries are never called."""
    for found in runs(final, *trials):
        message = "Another variant ran too. To compare on test is to choose on test."
        others = len(found.rival.calls)
        final.expect(others, 0, _on(found.trial, message), part="calls of the others")
        plans = [trial.plan for trial in (found.trial, found.trial.after) if trial]
        texts = {entry.case["input"] for plan in plans for entry in plan.of("test")}
        asked = {call[0] for call in found.chosen.calls if call and isinstance(call[0], str)}
        if asked - texts:
            message = "The selected variant saw cases outside the test split that you were given."
        else:
            message = "Some test cases never reached the selected variant. Take it from `registry`."
        final.expect(asked, texts, _on(found.trial, message), part="texts sent")
    message = "Another variant ran, whose name is nearly the same. Look `selected` up as it is."
    final.expect(len(_among_look_alikes(final).calls), 0, message, part="calls of the others")


@EXERCISE.rule("refusals")
def valid_choice(final: Subject) -> None:
    """`registry` must be a dict, `selected` a string that is one of its keys, and that entry
    callable; otherwise raise `ValueError`. The other entries do not matter."""
    next(runs(final, PLAIN))
    cases, name, predictor = PLAN.cases, PLAIN.name, PLAN.predictor()
    valid: list[tuple[str, Any, str]] = [
        (
            name,
            {"draft": None, name: predictor, "note": "x"},
            "an unused entry that is not callable",
        ),
        (name, {7: predictor, name: predictor}, "an unused entry whose key is not a string"),
        (name, {name: predictor}, "a registry with one entry"),
        (name, {f"v{n}": predictor for n in range(20)} | {name: predictor}, "a large registry"),
        ("", {"": predictor}, "a name that is the empty string"),
        *(
            (name, {name: f}, f"an entry that is {form}")
            for f, form in forms.callables(predictor)[1:]
        ),
    ]
    for selected, registry, given in valid:
        _expect_to_start(final, cases, selected, registry, given=given)
    _among_look_alikes(final)
    final.expect_no_error(given="a padded name in mixed case, whose entry has no `__name__`")
    for selected, registry, given in faulty_choices(name, predictor):
        final.refuses(cases, selected, registry, given=given)


def faulty_choices(name: str, predictor: Spy) -> list[tuple[Any, Any, str]]:
    """Each has one fault: `selected`, `registry`, and the words for that fault."""
    return [
        ("unknown", {name: predictor}, "a name that is not in the registry"),
        *((near, {name: predictor}, f"a name {how}") for near, how in forms.near_misses(name)),
        ("", {name: predictor}, "an empty name that is not in the registry"),
        (name, {}, "an empty registry"),
        *(
            (key, {key: predictor}, f"a `selected` that is not a string but {kind}")
            for key, kind in forms.NOT_TEXT_KEYS
        ),
        (7, {"7": predictor}, "a number as `selected`, whose digits are a key"),
        (None, {name: predictor}, "None as `selected`"),
        (predictor, {name: predictor}, "the predictor itself as `selected`"),
        ([name], {name: predictor}, "a list as `selected`"),
        (name, [name], "a list in place of the registry"),
        (name, [(name, predictor)], "a list of pairs in place of the registry"),
        (name, name, "a string in place of the registry"),
        (name, None, "None in place of the registry"),
        *(
            (name, {name: value, "other": predictor}, "an entry that is not callable")
            for value in NOT_CALLABLE
        ),
    ]


def _expect_to_start(final: Subject, *args: Any, given: str) -> None:
    """To reach `run_eval` is to accept the choice, so the call ends there and draws nothing."""
    started = []

    def run_eval(*args: Any, **kwargs: Any) -> NoReturn:
        started.append(True)
        raise RuntimeError("this check ends the call here")

    final.observe(*args, steps={"run_eval": run_eval})
    if not started:
        final.expect_no_error(given=given)


@EXERCISE.rule("new_figure")
def new_figure(final: Subject) -> None:
    """Every call draws a new Matplotlib figure, also when another figure is still open. You may
    show it or close it."""
    registry = {PLAIN.name: PLAIN.plan.predictor()}
    final(PLAIN.plan.cases, PLAIN.name, registry, given="the same call twice", again=True)
    if not final.last.charts:
        message = (
            "With another figure open, no new chart appeared. Start every call with "
            "`plt.subplots()`, without a number or a name for the figure."
        )
        _fail(final, PLAIN, message, "a new figure", "no new figure")


@EXERCISE.rule("bars")
def bar_per_category(final: Subject, trials: Trials = (PLAIN, MANY, NOTHING_VALID)) -> None:
    """There is one upright bar for each category of the test split, as high as its measured
    accuracy, on a scale of 0 to 1 or 0 to 100. Order and colour are free."""
    for trial in trials:
        drawn = next(drawings(final, [trial]))
        _expect_bars(final, drawn)
        if first := trial.after:  # its chart was observed along with this one
            bars = reading.main_bars(final.last.charts, first.plan.tally(drawn.split))
            _expect_bars(final, Drawn(first, drawn.split, *bars))


def _expect_bars(final: Subject, drawn: Drawn) -> None:
    bars, trial = drawn.bars, drawn.trial
    heights = [round(bar["height"], 3) for bar in bars]
    if not all(bar["upright"] for bar in bars):
        _fail(final, trial, "Your bars lie on their side.", "upright", "not upright")
    if not reading.heights_match(bars, drawn.tally):
        _fail(final, trial, _why_heights_differ(drawn), _shares(drawn), heights)
    if message := reading.axis_fault(bars):
        got = f"bars of {heights}, and on the axis {bars[0]['tick_texts']}"
        _fail(final, trial, message, "an axis that fits", got)
    if not all(bar["visible"] for bar in bars):
        message = "A bar cannot be seen: it is transparent, covered, or beyond the x axis' limits."
        _fail(final, trial, message, "bars that a reader sees", "a hidden bar")


def _shares(drawn: Drawn) -> dict[str, float]:
    return {key: round(right / total, 3) for key, (right, total) in drawn.tally.items()}


def _why_heights_differ(drawn: Drawn) -> str:
    bars, tally = drawn.bars, drawn.tally
    valid = drawn.trial.plan.tally(drawn.split, ("right", "wrong"))
    heights = sorted(bar["height"] for bar in bars)
    if len(heights) < len(tally):
        if len(heights) == sum(right > 0 for right, _ in tally.values()):
            return "A category has no bar. One with an accuracy of zero matters most of all."
        return "A category has no bar."
    if len(heights) > len(tally):
        return "There are more bars than categories in the test split."
    if reading.heights_match(bars, valid):
        return "Your bars show validity; they must show accuracy."
    if reading.heights_match(bars, {key: (tally[key][0], valid[key][0] or 1) for key in tally}):
        return "Your bars show accuracy when valid; accuracy counts every case."
    if any(heights == sorted(counts) for counts in zip(*tally.values(), strict=True)):
        return "Your bars show a number of cases; they must show the share that is right."
    return "The heights are not the measured accuracies: right answers over all of a category."


def _names_fit_heights(drawn: Drawn) -> bool:
    names = [reading.category_of(bar, drawn.tally) for bar in drawn.bars]
    return all(
        name and reading.close(height, *drawn.tally[name])
        for name, height in zip(names, reading.accuracies(drawn.bars), strict=True)
    )


@EXERCISE.rule("names")
def names_on_x_axis(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """Each category's name stands on the x axis, under its own bar."""
    for drawn in drawings(final, trials):
        bars, tally = drawn.bars, drawn.tally
        names = [bar["name"] for bar in bars]
        if len(bars) < len(tally) and drawn.trial is not trials[0]:
            continue  # the missing bars are another rule's concern
        if tally.keys() - {reading.category_of(bar, tally) for bar in bars}:
            message = "A category's name is missing from the x axis, cut short, or out of place."
            _fail(final, drawn.trial, message, list(tally), names)
        if reading.heights_match(bars, tally) and not _names_fit_heights(drawn):
            message = "A name stands under another category's bar. Keep both in the same order."
            got = dict(zip(names, reading.accuracies(bars), strict=True))
            _fail(final, drawn.trial, message, _shares(drawn), got)


@EXERCISE.rule("counts")
def count_at_each_bar(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """Each bar shows its number of cases, such as `n=2` or `0/2`, also a bar of height zero."""
    for drawn in drawings(final, trials):
        bars, tally = drawn.bars, drawn.tally
        if len(bars) < len(tally) and drawn.trial is not trials[0]:
            continue
        shown = [reading.counts_at(drawn.chart, bar, tally) for bar in bars]
        names = [reading.category_of(bar, tally) for bar in bars]
        # Missing or misplaced names are another rule's concern: then height may identify a bar.
        by_height = not _names_fit_heights(drawn)
        for category, (right, total) in tally.items():
            own = {
                count
                for counts, name, height in zip(shown, names, reading.accuracies(bars), strict=True)
                if name == category or (by_height and reading.close(height, right, total))
                for count in counts
            }
            if total not in own:
                message = "A bar does not show how many cases its category has."
                message += _why_no_count(drawn, shown, own, right)
                expected = {key: f"n={counts[1]}" for key, counts in tally.items()}
                got = [(bar["name"], bar["notes"]) for bar in bars]
                _fail(final, drawn.trial, message, expected, got)


def _why_no_count(drawn: Drawn, shown: list[set[int]], own: set[int], right: int) -> str:
    if all(len(drawn.trial.plan.of(drawn.split)) in counts for counts in shown):
        return " You give the size of the whole split."
    if own and all(any(n in counts for counts in shown) for _, n in drawn.tally.values()):
        return " It shows another category's count: keep both in the same order."
    if any(bar["unseen"] for bar in drawn.bars):
        return " A text is outside the figure, covered, or in the colour of its background."
    if right in own:
        return " Count all its cases, not only the right answers."
    if right == 0 and not own and any(shown):
        return " An empty bar needs its count too, or it looks like missing data."
    return ""


@EXERCISE.rule("title")
def variant_in_title(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """The title (or the suptitle) holds the selected variant's name."""
    for found in runs(final, *trials):
        name, charts = found.trial.name, found.seen.charts
        # A chart without bars is another rule's concern.
        titles = [t for c in [c for c in charts if c["bars"]] or charts for t in c["titles"]]
        if any(reading.holds(title, name) for title in titles):
            continue
        if any(name in title for chart in charts for title in chart["titles"]):
            message = "The title landed on an empty figure. Set it before `plt.show()`."
        elif any("{" in title for title in titles):
            message = "The title holds braces instead of the name. An f-string starts with `f`."
        elif not titles:
            message = "The chart shows no title. Set one before `plt.show()`, from `selected`."
        else:
            message = "The title does not hold the variant's name. Use `selected` as it is."
        _fail(final, found.trial, message, f"a title with {name}", titles)
