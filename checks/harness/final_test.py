"""Lesson 5: the rules for the final test and its chart."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from evalcourse.checks import forms
from evalcourse.checks.examples import faulty
from evalcourse.checks.model import Exercise
from evalcourse.checks.state import LEAKS
from evalcourse.checks.subject import Subject, pick

from .chart_reading import axis_fault, count_fault, heights_match, names_fit, read_bars
from .scenarios import Scenario, make_spy, scenario

EXERCISE = Exercise(
    "final_evaluation",
    hints=(
        "There are three parts: refuse a bad choice, get one report from `run_eval`, and draw it. "
        "Everything the chart needs is in the report's summary, under `groups`.",
        "Check that `selected` is a string before you look it up: a list as key raises "
        "TypeError. Start the chart with `fig, ax = plt.subplots()`, so that it is a new figure.",
        "Make three lists in the same order: names, accuracies and count labels. The practice "
        "chart above shows where each goes. Do not forget to return the report.",
    ),
)


class Trial(NamedTuple):
    plan: Scenario
    given: str  # the kind of input, as a message names it
    name: str = "rules-v2"


def plan_of(tally: dict[str, tuple[int, int]], misses: str = "wrong json model schema") -> Scenario:
    """Plan so many right answers and cases for each category, in rows that are not sorted."""
    plan = [("dev", "short", "wrong"), ("dev", "curt", "right")]
    for n, miss in enumerate(misses.split() * 5):
        plan += [("test", k, "right" if n < r else miss) for k, (r, t) in tally.items() if n < t]
    return scenario(*plan)


# No bar is empty or full, and some are level but differ in size.
_MANY = {"short": (1, 2), "short reply": (2, 4), "VIP": (1, 3), "café": (2, 3), "2nd line": (3, 4)}
_MANY |= {"e-mail": (1, 4), "Angry": (1, 2), "other": (2, 5), "typo": (1, 5), "chat": (1, 2)}
_MANY |= {"reply_to_a_forwarded_message_about_moving_house": (10, 11)}
# The stand-in for `run_eval` must know these, since an answer may leave the refusal to it.
PLAN = plan_of({"short": (4, 6), "long": (0, 2), "polite": (1, 1)})
NOT_CALLABLE = ("keyword_predictor", None, 0.75, ["other"])

PLAIN = Trial(PLAN, "a valid choice")
ONE = Trial(plan_of({"short": (3, 3)}), "one category, all of it right")
INVALID = Trial(plan_of({"short": (0, 3), "long": (0, 1)}, "model json schema"), "no valid reply")
ALIKE = Trial(PLAN, "names that are nearly the same, and an entry without `__name__`", " Rules-V2 ")
MANY = Trial(plan_of(_MANY), "a later call with many categories", "Rules_with-no v2.1 (één)")
Trials = Sequence[Trial]


class Run:
    """This is one call of the function. A chart is slow to draw, so the rules share each call."""

    def __init__(self, final: Subject, trial: Trial) -> None:
        self.final, self.trial = final, trial
        self.chosen, self.rival = final.once(trial.given, self._call)
        # The split that ran, so that a wrong one is not charged to the chart too.
        self.split = "dev" if pick(final.last.value, "split") == "dev" else "test"
        self.report = trial.plan.report(self.split)
        self.shares = self.measured("accuracy")
        self.bars = final.once((trial.given,), lambda: read_bars(final.last.charts, self.shares))

    def _call(self) -> tuple[Any, Any]:
        name, plan = self.trial.name, self.trial.plan
        chosen, rival = plan.predictor(), make_spy()
        others = ("a-rival", name.strip(), name.lower(), name.strip().lower(), name[:-2])
        entry = partial(chosen) if self.trial is ALIKE else chosen
        registry = dict.fromkeys(others, rival) | {name: entry, f"{name}1": rival}
        after = (plan.cases[:4], name, registry) if self.trial is MANY else None
        self.final.observe(plan.cases, name, registry, after=after)
        return chosen, rival

    def measured(self, metric: str) -> dict[str, float]:
        return {name: row[metric] or 0 for name, row in self.report["summary"]["groups"].items()}

    def expect(self, got: Any, expected: Any, message: str, part: str) -> None:
        where = "" if self.trial is PLAIN else f" This happened on {self.trial.given}."
        self.final.expect(got, expected, message + where, part=part)

    def require(self, holds: object, message: str) -> None:
        """Fail with the bars as they were read, beside the figures that they should show."""
        if not holds:
            bars = [(bar["name"], round(bar["height"], 3), *bar["notes"]) for bar in self.bars]
            due = {k: (round(self.shares[k], 3), f"n={n}") for k, n in self.measured("n").items()}
            self.expect(bars, due, message, "bars")


def runs(final: Subject, trials: Trials, *, with_bars: bool = False) -> Iterator[Run]:
    """A crash or a missing bar on a later trial is charged to one rule, so it is passed over."""
    for trial in trials:
        run = Run(final, trial)
        if trial is trials[0]:
            final.expect_no_error(given=trial.given)
            run.require(run.bars or not with_bars, "Your function drew no bar chart.")
        elif final.last.raised or (with_bars and len(run.bars) < len(run.shares)):
            continue
        yield run


@EXERCISE.rule("report")
def returns_test_report(final: Subject, trials: Trials = (PLAIN, INVALID, MANY)) -> None:
    """Return the report that `run_eval` makes of the selected variant on the `test` split."""
    for run in runs(final, trials if final.thorough else trials[:1]):
        report, expected = final.last.value, run.report
        assert run.split == "test", "You ran the dev split. The final evaluation is on `test`."
        keys = set(report) if isinstance(report, dict) else report
        run.expect(keys, set(expected), "Return the whole report, and nothing else.", "result")
        for part, message in {
            "split": "Leave the report's `split` as `run_eval` made it.",
            "rows": "The rows must be the selected variant's on the test cases that you were "
            "given, as `run_eval` made them and in the same order.",
            "failures": "These are not the selected variant's failures on these cases.",
            "summary": "The summary must come back as it was made. Do not edit it for the chart.",
        }.items():
            run.expect(report[part], expected[part], message, part)
        if final.last.leak:
            final.fail(f"{LEAKS[final.last.leak]} Keep nothing between calls.", "a new report")


@EXERCISE.rule("one_variant")
def only_selected_on_test(final: Subject, trials: Trials = (PLAIN, MANY, ALIKE)) -> None:
    """Only the selected variant runs, and only on `test`. Other entries are never called."""
    for run in runs(final, trials):
        message = "Another variant ran. To compare on test is to choose on test."
        run.expect(len(run.rival.calls), 0, message, "calls of the others")
        asked = {str(pick(call, 0)) for call in run.chosen.calls}
        texts = {entry.case["input"] for entry in run.trial.plan.of("test")}
        message = "The selected variant saw cases outside the test split that you were given."
        run.expect(asked - texts, set(), message, "other texts sent")
        message = "Some test cases never reached the selected variant. Take it from `registry`."
        run.expect(asked, texts, message, "texts sent")


@EXERCISE.rule("refusals")
def valid_choice(final: Subject) -> None:
    """`registry` must be a dict, `selected` a string that is one of its keys, and that entry
    callable; otherwise raise `ValueError`. The other entries do not matter."""
    next(runs(final, [PLAIN]))
    name, entry = PLAIN.name, PLAN.predictor()
    registries: forms.Forms = [
        ({"draft": None, name: entry, "note": "x"}, "an unused entry that is not callable"),
        ({7: entry, name: entry}, "an unused entry whose key is not a string"),
        ({f"v{n}": entry for n in range(20)} | {name: entry}, "a large registry"),
        ({"": entry}, "a name that is the empty string"),
        *(({name: f}, f"a single entry that is {form}") for f, form in forms.callables(entry)),
    ]
    for registry, given in registries:
        run_eval = make_spy()  # to reach it is to accept the choice; its reply ends the call
        selected = name if name in registry else ""
        final.observe(PLAN.cases, selected, registry, steps={"run_eval": run_eval})
        if not run_eval.calls:
            final.expect_no_error(given=given)
    next(runs(final, [ALIKE]))
    final.tries(faulty(PLAN.cases, *args, given=why) for *args, why in bad_choices(name, entry))


def bad_choices(name: str, entry: Any) -> list[tuple[Any, Any, str]]:
    """Each has one fault: `selected`, `registry`, and the words for that fault."""
    known = {name: entry, "7": entry, "None": entry}
    return [
        *((unknown, known, "a name that is not in the registry") for unknown in ("unknown", "")),
        *((near, known, f"a name {how}") for near, how in forms.near_misses(name)),
        *((key, {key: entry}, "a key that is not a string") for key, _ in forms.NOT_TEXT_KEYS),
        *((other, known, "a `selected` that is not a string") for other in (7, None, entry, [7])),
        (name, {}, "an empty registry"),
        *((name, r, "a registry that is no dict") for r in ([name], [(name, entry)], name, None)),
        *((name, known | {name: value}, "an entry that is not callable") for value in NOT_CALLABLE),
    ]


@EXERCISE.rule("new_figure")
def new_figure(final: Subject) -> None:
    """Every call draws a new Matplotlib figure, also when another figure is still open. You may
    show it or close it."""
    registry = {PLAIN.name: PLAN.predictor()}
    final(PLAN.cases, PLAIN.name, registry, given="the same call twice", again=True)
    assert final.last.charts, (
        "With another figure open, no new chart appeared. Start every call with "
        "`plt.subplots()`, without a number or a name for the figure."
    )


@EXERCISE.rule("bars")
def bar_per_category(final: Subject, trials: Trials = (PLAIN, ONE, MANY, INVALID)) -> None:
    """There is one upright bar for each category of the test split, as high as its measured
    accuracy, on a scale of 0 to 1 or 0 to 100. Order and colour are free."""
    for run in (next(runs(final, [trial], with_bars=True)) for trial in trials):
        bars, accuracy = run.bars, run.shares
        run.require(all(bar["upright"] for bar in bars), "Your bars lie on their side.")
        missing = "A category has no bar. One with an accuracy of zero matters most of all."
        run.require(len(bars) >= len(accuracy), missing)
        run.require(len(bars) == len(accuracy), "There are more bars than categories in test.")
        message = "The heights are not the measured accuracies: the share right, not the number."
        for other in ("accuracy_when_valid", "validity"):
            if heights_match(bars, run.measured(other)):
                message = f"Your bars show {other.replace('_', ' ')}; they must show accuracy."
        run.require(heights_match(bars, accuracy), message)
        run.require(not axis_fault(bars), axis_fault(bars))
        hidden = "A bar cannot be seen: it is transparent, covered, or beyond the x axis' limits."
        run.require(all(bar["visible"] for bar in bars), hidden)


@EXERCISE.rule("names")
def names_on_x_axis(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """Each category's name stands on the x axis, under its own bar."""
    for run in runs(final, trials, with_bars=True):
        named = {bar["category"] for bar in run.bars if bar["upright"]}
        message = "A category's name is missing from the x axis, cut short, or out of place."
        run.require(named >= set(run.shares), message)
        message = "A name stands under another category's bar. Keep both in the same order."
        if heights_match(run.bars, run.shares):
            run.require(names_fit(run.bars, run.shares), message)


@EXERCISE.rule("counts")
def count_at_each_bar(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """Each bar shows its number of cases, such as `n=2` or `0/2`, also a bar of height zero."""
    for run in runs(final, trials, with_bars=True):
        fault = count_fault(run.bars, run.shares, run.measured("n"))
        run.require(not fault, fault)


@EXERCISE.rule("title")
def variant_in_title(final: Subject, trials: Trials = (PLAIN, MANY)) -> None:
    """The title (or the suptitle) holds the selected variant's name."""
    for run in runs(final, trials):
        # A chart without bars is another rule's concern.
        drawn = [chart for chart in final.last.charts if chart["bars"]] or final.last.charts
        titles = [title for chart in drawn for title in chart["titles"]]
        message = "The title does not hold the variant's name. Use `selected` as it is."
        if not titles:
            message = "The chart shows no title. Set one before `plt.show()`, from `selected`."
        elif any("{" in title for title in titles):
            message = "The title holds braces instead of the name. An f-string starts with `f`."
        # The name is an identifier, so its signs count. It may be wrapped, or in capitals.
        name, *tight = ("".join(text.casefold().split()) for text in (run.trial.name, *titles))
        if not any(name in title.replace("\\_", "_") for title in tight):
            run.expect(titles, f"a title with {run.trial.name}", message, "titles")
