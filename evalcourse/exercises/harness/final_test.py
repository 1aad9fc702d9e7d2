"""Lesson 5: the rules for the final test and its chart."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalcourse.checks.figures import Chart
from evalcourse.checks.model import Exercise
from evalcourse.checks.plain import preview
from evalcourse.checks.subject import Subject, pick
from evalcourse.exercises.harness import chart_reading as reading
from evalcourse.exercises.harness.running import column, expect_failures
from evalcourse.exercises.harness.samples import Scenario, Spy, scenario

_TEST = [
    ("short", "right"),
    ("long", "wrong"),
    ("short", "json"),
    ("polite", "right"),
    ("short", "right"),
    ("long", "wrong"),
]
PLAN = scenario(("dev", "short", "wrong"), *(("test", *case) for case in _TEST))
# Dev mirrors test here, so that running the wrong split does not cost the chart's rules too.
MIRRORED = scenario(*((split, *case) for split in ("dev", "test") for case in _TEST))
NAME = "rules-v2"
NOT_CALLABLE: Sequence[Any] = ("keyword_predictor", None)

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


def evaluate(final: Subject, plan: Scenario, name: str, again: bool = False) -> Any:
    registry = {"a-rival": Spy(), name: plan.predictor(), "z-rival": Spy()}
    return final(plan.cases, name, registry, given="a valid choice", again=again)


def chart_of(final: Subject, plan: Scenario, name: str) -> Chart:
    evaluate(final, plan, name)
    charts = [chart for chart in final.last.charts if chart["bars"]]
    if not charts:
        final.fail(
            "Your function drew no bar chart.", "a figure with bars", got="no bars", part="chart"
        )
    return charts[0]


def _fail_chart(final: Subject, message: str, expected: object, got: object) -> None:
    final.fail(message, preview(expected), got=preview(got), part="chart")


@EXERCISE.rule("report")
def returns_test_report(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """Return the report that `run_eval` makes of the selected variant on the `test` split."""
    report = evaluate(final, plan, name)
    message = "Return the whole report of the test split."
    final.expect(pick(report, "split"), "test", message, part="split")
    ids = [entry.case["id"] for entry in plan.of("test")]
    final.expect(column(report, "id"), ids, message, part="row ids")
    correct = [outcome == "right" for outcome in plan.outcomes("test")]
    message = "This is not what the selected variant scores on these cases."
    final.expect(column(report, "correct"), correct, message, part="correct flags")
    accuracy = pick(report, "summary", "overall", "accuracy")
    final.expect(accuracy, sum(correct) / len(correct), message, part="accuracy")
    expect_failures(final, report, plan.outcomes("test"), message)


@EXERCISE.rule("one_variant")
def only_selected_on_test(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """Only the selected variant runs, and only on `test`. Other entries are never called."""
    chosen, rival = plan.predictor(), Spy()
    final(plan.cases, name, {"a-rival": rival, name: chosen, "z-rival": rival})
    message = "Another variant ran too. To compare on test is to choose on test."
    final.expect(len(rival.calls), 0, message, part="calls of the others")
    texts = {entry.case["input"] for entry in plan.of("test")}
    asked = {call[0] for call in chosen.calls if call and isinstance(call[0], str)}
    message = "The selected variant must see the test cases, and no others."
    final.expect(asked, texts, message, part="texts sent")


@EXERCISE.rule("refusals")
def valid_choice(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """`registry` must be a dict, `selected` a string that is one of its keys, and that entry
    callable; otherwise raise `ValueError`. The other entries do not matter."""
    predictor = plan.predictor()
    final(plan.cases, name, {name: predictor, "draft": None}, given="an unused entry that is None")
    faulty: list[tuple[Any, Any, str]] = [
        ("unknown", {name: predictor}, "a name that is not in the registry"),
        (7, {7: predictor}, "a `selected` that is not a string"),
        ([name], {name: predictor}, "a list as `selected`"),
        (name, [name], "a list in place of the registry"),
        (name, None, "None in place of the registry"),
        *((name, {name: value}, "an entry that is not callable") for value in NOT_CALLABLE),
    ]
    for selected, registry, given in faulty:
        final.refuses(plan.cases, selected, registry, given=given)


@EXERCISE.rule("new_figure")
def new_figure(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """Every call draws a new Matplotlib figure, also when another figure is still open. You may
    show it or close it."""
    evaluate(final, plan, name, again=True)
    if not any(chart["bars"] for chart in final.last.charts):
        message = (
            "With another figure open, no new bar chart appeared. Start with `plt.subplots()`."
        )
        final.fail(message, "a new figure with bars", got="no new figure with bars", part="chart")


@EXERCISE.rule("bars")
def bar_per_category(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """There is one upright bar for each category of the test split, as high as its measured
    accuracy, on a scale of 0 to 1 or 0 to 100. Order and colour are free."""
    chart, tally = chart_of(final, plan, name), plan.tally("test")
    if not all(bar["upright"] for bar in chart["bars"]):
        _fail_chart(final, "Your bars lie on their side.", "upright", "horizontal")
    if reading.heights_match(chart, tally):
        return
    if len(chart["bars"]) < len(tally):
        message = "A category has no bar. One with an accuracy of zero matters most of all."
    elif len(chart["bars"]) > len(tally):
        message = "There are more bars than categories in the test split."
    else:
        message = "The heights are not the accuracies: right answers over all cases of a category."
    expected = {category: round(right / total, 3) for category, (right, total) in tally.items()}
    _fail_chart(final, message, expected, [round(bar["height"], 3) for bar in chart["bars"]])


def _bars_by_name(chart: Chart, tally: reading.Tally) -> Iterator[tuple[str, int | None]]:
    return ((category, reading.named_bar(chart, category)) for category in tally)


@EXERCISE.rule("names")
def names_on_x_axis(final: Subject, plan: Scenario = MIRRORED, name: str = NAME) -> None:
    """Each category's name stands on the x axis, under its own bar."""
    chart, tally = chart_of(final, plan, name), plan.tally("test")
    heights, names = reading.accuracies(chart), [bar["name"] for bar in chart["bars"]]
    for category, position in _bars_by_name(chart, tally):
        if position is None:
            _fail_chart(final, "A category's name is missing from the x axis.", list(tally), names)
        elif reading.heights_match(chart, tally) and not reading.close(
            heights[position], *tally[category]
        ):
            expected = {key: round(right / total, 3) for key, (right, total) in tally.items()}
            message = "A name stands under another category's bar. Keep both in the same order."
            _fail_chart(final, message, expected, dict(zip(names, heights, strict=True)))


@EXERCISE.rule("counts")
def count_at_each_bar(final: Subject, plan: Scenario = MIRRORED, name: str = NAME) -> None:
    """Each bar shows its number of cases, such as `n=2` or `0/2`, also a bar of height zero."""
    chart, tally = chart_of(final, plan, name), plan.tally("test")
    heights = reading.accuracies(chart)
    for category, position in _bars_by_name(chart, tally):
        right, total = tally[category]
        # Missing or misplaced names are another rule's concern, so height may identify a bar.
        candidates = [
            bar
            for n, bar in enumerate(chart["bars"])
            if n == position or reading.close(heights[n], right, total)
        ]
        if not any(reading.states_count(bar, total) for bar in candidates):
            message = "A bar does not show how many cases its category has."
            if right == 0:
                message += " An empty bar needs its count too, or it looks like missing data."
            expected = {key: f"n={counts[1]}" for key, counts in tally.items()}
            _fail_chart(final, message, expected, [(b["name"], b["notes"]) for b in chart["bars"]])


@EXERCISE.rule("title")
def variant_in_title(final: Subject, plan: Scenario = PLAN, name: str = NAME) -> None:
    """The title (or the suptitle) holds the selected variant's name."""
    titles = chart_of(final, plan, name)["titles"]
    if not any(name.casefold() in title.casefold() for title in titles):
        message = "The title does not name the variant. Build it from `selected`."
        _fail_chart(final, message, f"a title with {name}", titles)
