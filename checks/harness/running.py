"""Lesson 3: the rules for running a split."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, product, repeat
from typing import Any
from unittest.mock import Mock

from evalcourse.checks import forms
from evalcourse.checks.model import Exercise
from evalcourse.checks.overrides import Steps
from evalcourse.checks.plain import plain, same
from evalcourse.checks.subject import MISSING, Subject, pick

from .cases import MAX_INPUT
from .contract_json import MAX_BYTES
from .final_test import NOT_CALLABLE, PLAN
from .given import LABELS, keyword_predictor, load_cases, negation_predictor, summarize_eval
from .samples import edited, reply, without
from .scenarios import RIGHT, Scenario, dev_run, make_spy


def lesson_runs(steps: Steps) -> Iterator[tuple[Any, ...]]:
    constants = [lambda text, label=label: reply(label) for label in LABELS]
    yield from product([load_cases()], [keyword_predictor, negation_predictor, *constants], SPLITS)
    # Lesson 5 may run the wrong split, or leave the refusal of its entry to this function.
    yield from product([PLAN.cases], [PLAN.predictor(), make_spy(), *NOT_CALLABLE], SPLITS)


EXERCISE = Exercise(
    "run_eval",
    hints=(
        "There are three parts: refuse a bad set-up, loop over the cases of the split, build the "
        "report. You have a function for the cases, one for a reply, and one for the summary.",
        "Put nothing but the call of the predictor inside `try`, and catch `Exception`. An "
        "`else:` block after `except` runs only when nothing was raised: score the reply there.",
        "Start `failures` with all three counts at 0. Every case of the split adds one row, also "
        "when the predictor raised, so be wary of a `continue` that skips the row.",
    ),
    shipped_calls=lesson_runs,
)
SPLITS = ("dev", "test")
CLEAN = dev_run("right wrong right")
TEXTS = ["long".rjust(MAX_INPUT, "o"), "".join(text for text, _ in forms.AWKWARD_TEXT) + "\n"]
UNTIDY = dev_run("right right wrong", input=TEXTS, id=[" Z9 ", "10", "9"], category=[" Café "])
# One text gets one reply, which is right for only one of its labels.
TWINS = dev_run("right wrong", [RIGHT] * 2, input=["Same"] * 2, expected=LABELS, source=["s"] * 2)
MIXED = dev_run("json right model wrong schema model right")
SMOOTH = (CLEAN, UNTIDY, TWINS, dev_run("wrong"))
RUNS = (*SMOOTH, MIXED, dev_run("json schema"), dev_run("model"))


def column(report: Any, key: str) -> list[Any]:
    rows = pick(report, "rows")
    return [pick(row, key) for row in rows] if isinstance(rows, list) else []


def reports(run: Subject, plans: Sequence[Scenario]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yield each report and the one due. A crash or a lost failure is left to rules 1, 6 and 7."""
    run(CLEAN.cases, CLEAN.predictor(), "dev", given="a valid run of the dev split")
    for plan, split in product(plans, SPLITS):
        call = partial(run.observe, plan.cases, plan.predictor(), split)
        seen, due = run.once((repr(plan), split), call), plan.report(split)
        is_whole = len(column(seen.value, "id")) == len(due["rows"])
        if not seen.raised and (is_whole or all(column(due, "valid"))):
            yield seen.value, due


@EXERCISE.rule("calls")
def one_call_per_case(run: Subject, plans: Sequence[Scenario] = SMOOTH) -> None:
    """The predictor is called once for each case of the split, in order, with the case's text as
    its only argument."""
    for plan, split in product(plans, SPLITS):
        run(plan.cases, spy := plan.predictor(), split, given=f"a valid run of the {split} split")
        calls, texts = spy.calls, [(entry.case["input"],) for entry in plan.of(split)]
        others = [(case["input"],) for case in plan.cases if case["split"] != split]
        assert all([*map(type, c)] == [str] for c in calls), "Pass only the text, with no keyword."
        assert not any(call in others for call in calls), "The predictor saw another split."
        assert len(calls) <= len(texts), "There were too many calls: ask once, and keep the reply."
        assert len(calls) >= len(texts), "There were too few calls: every case gets its own."
        run.expect(calls, texts, "Pass each case's `input` unchanged, and in order.", part="calls")
    invalid = dev_run("json schema right")
    run.observe(invalid.cases, spy := invalid.predictor(), "dev")
    assert len(spy.calls) <= 3, "There were too many calls: an invalid reply gets no second try."


@EXERCISE.rule("report")
def four_keys(run: Subject) -> None:
    """The result is a dict with exactly `split`, `rows`, `failures` and `summary`, where `split`
    is the split that was run. Every call builds a new report, and leaves earlier reports alone."""
    for report, due in reports(run, RUNS):
        keys = set(report) if isinstance(report, dict) else report
        run.expect(keys, set(due), "Return a dict of four keys.")
        message = "`split` must name the split that ran."
        run.expect(report["split"], due["split"], message, part="split")
    run.independent((MIXED.cases, make_spy(), "dev"), (CLEAN.cases, CLEAN.predictor(), "dev"))


@EXERCISE.rule("report")
def one_row_per_case(run: Subject, plans: Sequence[Scenario] = RUNS) -> None:
    """`rows` has one dict for each case of the split, in order, with exactly `id`, `group` (the
    case's category), `valid` and `correct`."""
    for report, due in reports(run, plans):
        message = "`rows` must list the cases' own ids in order, with failed cases in their place."
        run.expect(column(report, "id"), column(due, "id"), message, part="ids")
        for row, expected in zip(report["rows"], due["rows"], strict=True):
            assert set(row) == {"id", "group", "valid", "correct"}, "A row has exactly four keys."
            assert row["group"] == expected["group"], "The group is the `category`, as it is."
            if expected["valid"]:
                run.expect(row, expected, "Take both flags from the case's own score.", part="row")


@EXERCISE.rule("summary")
def summary_of_rows(run: Subject, plans: Sequence[Scenario] = RUNS) -> None:
    """`summary` is what `summarize_eval` makes of all the rows, failed cases included."""
    for report, due in reports(run, plans):
        n = pick(report, "summary", "overall", "n")
        assert n is not MISSING, "`summary` must be the whole result of `summarize_eval`."
        run.expect(n, len(due["rows"]), "Summarize all cases, also those that failed.", part="n")
        with suppress(ValueError):  # malformed rows are rule 3
            message = "The summary must be that of your rows, with no figure changed or rounded."
            run.expect(report["summary"], summarize_eval(report.get("rows")), message)


COUNTED = [
    (dev_run("right right"), "Give exactly three counts, also zeros. Start at 0 in every call."),
    (CLEAN, "You count a wrong label as a failure. It only lowers the accuracy."),
    (dev_run("schema right"), "Count an invalid reply once, under the kind in its `error`."),
    (dev_run("json schema right json schema schema"), "Add 1 to its kind for every invalid reply."),
]


@EXERCISE.rule("failures")
def three_counts(run: Subject, table: Sequence[tuple[Scenario, str]] = COUNTED) -> None:
    """`failures` is a dict of exactly three counts, `model`, `json` and `schema`, also when they
    are 0. A valid but wrong label is not a failure."""
    for plan, message in table:
        failures = pick(run(plan.cases, plan.predictor(), "dev", given="a valid run"), "failures")
        run.expect(failures, plan.report("dev")["failures"], message, part="failures")


def expect_kept(run: Subject, plan: Scenario, given: str, tip: str, counting: str = "") -> None:
    """The failed cases keep their rows and, given a message for `counting`, are counted."""
    spy, due = plan.predictor(), plan.report("dev")
    report = run(plan.cases, spy, "dev", given=given, tip=tip)
    assert len(spy.calls) >= len(due["rows"]), "Your run must go on after a case that fails."
    for text in (entry.case["input"] for entry in plan.of("dev") if entry.outcome == "model"):
        assert spy.calls.count((text,)) <= 1, "A case whose predictor raised was tried again."
    for kind, times in due["failures"].items() if counting else ():
        if (count := pick(report, "failures", kind)) is not MISSING or times:
            run.expect(count, times, counting, part=f"{kind} count")
    flags = list(zip(column(report, "valid"), column(report, "correct"), strict=True))
    expected = [(row["valid"], row["correct"]) for row in due["rows"]]
    message = "A failed case must keep its row, with both flags False. Other rows do not change."
    run.expect(sorted(flags, key=repr), sorted(expected), message, part="flags (valid, correct)")


NOT_JSON: forms.Forms = [
    *forms.NOT_TEXT,
    ("", "empty text"),
    ({"label": LABELS[0]}, "a dict with a label"),
    (RIGHT.encode(), "a reply as bytes"),
    (RuntimeError("returned"), "an exception, without raising it"),
    *((text, "a bare word") for text in (LABELS[0], "ERROR")),
    *((text, "JSON in a wrapping") for text in (f"```json\n{RIGHT}\n```", f"\u00a0{RIGHT}")),
    (RIGHT.ljust(MAX_BYTES + 1), "a reply over the size limit"),
]
SCORE = {"valid": True, "correct": True, "error": None}


@EXERCISE.rule("failures")
def reply_goes_to_scorer(run: Subject) -> None:
    """Whatever the predictor returns, even `None`, goes to `score_response` as it is. An invalid
    reply keeps its row."""
    tip = "Give the scorer the reply as it is, and let it judge."
    for answer, kind in NOT_JSON:
        plan, scorer = dev_run("json right", [answer]), Mock(side_effect=map(dict, repeat(SCORE)))
        message = f"A predictor that returns {kind} did not raise: that is a `json` failure. {tip}"
        expect_kept(run, plan, f"a predictor that returns {kind}", tip, message)
        run.observe(plan.cases, plan.predictor(), "dev", steps={"score_response": scorer})
        got = [plain(v) for call in scorer.mock_calls for v in (*call.args, *call.kwargs.values())]
        if got and not any(same(value, plain(answer)) for value in got):  # it may score by itself
            run.fail(f"When the predictor returns {kind}, the scorer does not get that. {tip}")
    expect_kept(run, dev_run("right" + " json schema" * 8), "many invalid replies in a row", tip)


RARE = (RecursionError, ImportError, NameError, AttributeError, ConnectionError, InterruptedError)
CRASHES = [
    (dev_run("model right model right"), "an exception"),
    (dev_run("right model"), "an exception in the last case"),
    *((dev_run("model right", [error]), kind) for error, kind in forms.EXCEPTIONS),
    (dev_run("model " * 108, [kind("no reply") for kind in RARE * 18]), "in every case"),
]


@EXERCISE.rule("model_failures")
def predictor_raises(run: Subject, table: Sequence[tuple[Scenario, str]] = CRASHES) -> None:
    """An `Exception` from the predictor counts as a `model` failure. The case keeps its row, with
    both flags `False`, it is not tried again, and the run goes on."""
    tip = "If that ended your run, catch every `Exception`. Any other error is from your own code."
    for plan, kind in table:
        message = f"If the predictor raises {kind}, that is one `model` failure, and nothing else."
        expect_kept(run, plan, f"a run in which the predictor raises {kind}", tip, message)
    # Outside a batch these two would be taken for the learner's own.
    plan = dev_run("model json model right", [MemoryError(), "{", NotImplementedError()])
    count = pick(run.results([(plan.cases, plan.predictor(), "dev")]), 0, "failures", "model")
    assert count == 2, "Count every `Exception`: also a MemoryError, also beside an invalid reply."


@EXERCISE.rule("pass_through")
def interrupt_passes(run: Subject) -> None:
    """`KeyboardInterrupt` is not an `Exception`, and passes through: the stop button must work."""
    run(CLEAN.cases, CLEAN.predictor(), "dev", given="a valid run of the dev split")
    plan = dev_run("right model right", [RIGHT, KeyboardInterrupt("by the check")], input="abc")
    raised = run.observe(plan.cases, spy := plan.predictor(), "dev").raised
    assert spy.calls, "The predictor was never called, so see rule 1 first."
    assert raised and "KeyboardInterrupt" in raised.builtin_kinds, (
        "An interrupt did not pass through. Catch only `Exception`: a bare `except:` also "
        "catches the stop button, and so does leaving `finally:` by `continue` or `return`."
    )
    assert ("b",) not in spy.calls[:-1], "Your run went on after an interrupt. Stop at once."


@EXERCISE.rule("pass_through")
def scorer_errors_pass(run: Subject) -> None:
    """An error from `score_response` passes through: it is our fault, not the predictor's."""
    for n, kind in enumerate((ValueError, TypeError, KeyError, AttributeError, RuntimeError)):
        scorer = Mock(side_effect=chain([dict(SCORE)] * (n % 2), repeat(kind("a scorer's bug"))))
        seen = run.observe(CLEAN.cases, CLEAN.predictor(), "dev", steps={"score_response": scorer})
        if scorer.call_count > n % 2:  # scoring by other means breaks no rule
            assert seen.raised, "You caught an error of the scorer. Keep scoring out of `try`."
            assert seen.raised.builtin_kinds[0] == kind.__name__, "Let the scorer's own error pass."


def refuses_at_once(run: Subject, cases: Any, split: Any, given: str, tip: str) -> None:
    run.refuses(cases, spy := make_spy(), split, given=given, tip=tip)
    assert not spy.calls, "Your function refused, but only after it had called the predictor."


@EXERCISE.rule("checks_cases")
def cases_validated_first(run: Subject) -> None:
    """Before any prediction, all cases must pass the rules of `prepare_eval_cases`, also those of
    other splits."""
    cases, example, dev, test = CLEAN.cases, 0, -2, -1
    run(cases, CLEAN.predictor(), "dev", given="a valid run")
    faults = [
        (edited(cases, dev, id=cases[example]["id"]), "a dataset with a repeated id"),
        (edited(cases, test, expected=f"not {LABELS[0]}"), "a bad label in the test split"),
        (edited(cases, dev, input=" "), "a blank text in the dev split"),
        (edited(cases, example, note="x"), "an extra key in the examples split"),
        (edited(cases, example, input="x" * (MAX_INPUT + 1)), "a text that is too long"),
        (edited(cases, test, source=cases[dev]["source"]), "a source that leaks"),
        (without(cases, test, "split"), "a case without a split"),
        (edited(cases, test, split="train"), "a case in an unknown split"),
        (cases[1:], "a dataset without examples"),
        ([*cases, None], "a case that is not a dict"),
        ([*cases, {}], "an empty case"),
        (tuple(cases), "a tuple of cases"),
        (None, "None in place of the cases"),
        ([], "an empty dataset"),
    ]
    for (raw, given), split in product(faults, SPLITS):
        refuses_at_once(run, raw, split, given, "Validate all the cases first, as they come.")


@EXERCISE.rule("checks_arguments")
def dev_or_test(run: Subject) -> None:
    """Before any prediction, a `split` other than the string `dev` or `test` raises `ValueError`.
    So does one of another type, such as `None` or `["dev"]`: a `TypeError` is not a refusal."""
    for split in SPLITS:
        run(CLEAN.cases, CLEAN.predictor(), split, given=f"a valid run of the {split} split")
    for value, given in (
        ("examples", "the examples split"),
        *((name, "an unknown split") for name in ("train", "all", "")),
        *((v, f"a split {how}") for s in SPLITS for v, how in forms.near_misses(s)),
        *((v, "a split that is not a string") for v in (None, 0, b"dev", ["dev"], SPLITS)),
    ):
        refuses_at_once(run, CLEAN.cases, value, given, "Only `dev` and `test` can be run.")


@EXERCISE.rule("checks_arguments")
def callable_predictor(run: Subject) -> None:
    """A predictor that is not callable raises `ValueError`. Anything that can be called will do,
    also a method, a `functools.partial` or an object with `__call__`."""
    tip = "That is a fault of the set-up, not a failure of a model."
    for value, kind in [("keyword_predictor", "a name"), *forms.NOT_TEXT]:
        run.refuses(MIXED.cases, value, "dev", given=f"{kind} as the predictor", tip=tip)
    if not run.observe(MIXED.cases, MIXED.predictor(), "dev").raised:  # or another rule says so
        tip = "Whatever `callable` accepts is a predictor, and not every one has a `__name__`."
        for predictor, kind in forms.callables(MIXED.predictor()):
            run(MIXED.cases, predictor, "dev", given=f"a predictor that is {kind}", tip=tip)
