"""Lesson 3: the rules for running a split."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from traceback import format_exception_only
from typing import Any

from evalcourse.checks import forms
from evalcourse.checks.examples import faulty
from evalcourse.checks.model import Exercise, Status
from evalcourse.checks.overrides import Steps
from evalcourse.checks.plain import plain, preview, same
from evalcourse.checks.subject import MISSING, REFUSED, Finding, Subject, pick, returned

from .given import (
    LABELS,
    keyword_predictor,
    load_cases,
    negation_predictor,
    summarize_eval,
)
from .report_reading import (
    FAILURE_KINDS,
    column,
    expect_failures,
    expect_kept,
    why_counts_differ,
)
from .samples import edited, grown, reply, without
from .scenarios import Planned, Scenario, make_spy, scenario

CLEAN = scenario(
    ("dev", "short", "right"),
    ("test", "short", "wrong"),
    ("dev", "long", "wrong"),
    ("test", "long", "right"),
    ("dev", "short", "right"),
)
MALFORMED = scenario(
    ("dev", "short", "json"),
    ("dev", "short", "schema"),
    ("dev", "long", "right"),
    ("dev", "long", "json"),
    ("test", "short", "schema"),
)
# Without a wrong label, so that counting one as a failure is not charged under other rules too.
FLAWLESS = scenario(("dev", "short", "right"), ("test", "short", "right"), ("dev", "long", "right"))
CRASHING = scenario(
    ("dev", "short", "model"),
    ("dev", "long", "right"),
    ("dev", "short", "model"),
    ("dev", "long", "right"),
    ("test", "short", "right"),
)
MIXED = scenario(
    ("dev", "short", "json"),
    ("dev", "long", "right"),
    ("test", "short", "model"),
    ("dev", "short", "model"),
    ("dev", "long", "wrong"),
    ("dev", "odd", "schema"),
    ("dev", "odd", "model"),
)
EVENTFUL = scenario(("dev", "short", "model"), ("test", "short", "right"), ("dev", "long", "json"))
HOPELESS = scenario(("dev", "short", "json"), ("test", "short", "schema"), ("dev", "long", "json"))
# Replies, what the scorer calls each of them, and their kind.
UNUSABLE: Sequence[tuple[Any, str, str]] = (
    (None, "json", "None"),
    ("", "json", "empty text"),
    (False, "json", "False"),
    ({"label": "vraag"}, "json", "a dict"),
    ([reply("vraag")], "json", "a list"),
    ((reply("vraag"), 1), "json", "a tuple"),
    (reply("vraag").encode(), "json", "bytes"),
    (RuntimeError("returned"), "json", "an exception, without raising it"),
    ("ERROR", "json", "the word ERROR"),
    ("vraag", "json", "a bare label"),
    (f"```json\n{reply('vraag')}\n```", "json", "JSON in a code fence"),
    (f"\u00a0{reply('vraag')}", "json", "whitespace that JSON does not allow"),
    (reply("vraag").ljust(4097), "json", "a reply over the size limit"),
    ('{"label": NaN}', "json", "JSON with NaN"),
)
_MORE_EXCEPTIONS = [
    (kind("no reply"), f"a {kind.__name__}")
    for kind in (ConnectionError, InterruptedError, RecursionError, ZeroDivisionError, UserWarning)
]
_RARE_EXCEPTIONS = (
    *(MemoryError, NotImplementedError, SystemError, ImportError, NameError, AttributeError),
    *(EOFError, SyntaxError, IndexError, PermissionError, FileNotFoundError, UnicodeError),
)
Faults = Sequence[tuple[Any, Any, str]]  # cases, a split, and what is wrong with them


def chatty_predictor(text: str) -> str:
    """The negation rule, with prose before the JSON whenever a ticket holds a question mark."""
    return ("Sure! " if "?" in text else "") + negation_predictor(text)


def _shipped_calls(steps: Steps) -> Iterator[tuple[Any, ...]]:
    from .final_test import NOT_CALLABLE, PLAN

    constants = [
        make_spy({case["input"]: reply(label) for case in load_cases()}) for label in LABELS
    ]
    for predictor in (keyword_predictor, negation_predictor, chatty_predictor, *constants):
        yield from ((load_cases(), predictor, split) for split in ("dev", "test"))
    # Lesson 5 may run the wrong split, or leave the refusal of its entry to this function.
    yield from ((PLAN.cases, p, s) for p in (PLAN.predictor(), make_spy()) for s in ("dev", "test"))
    yield from ((PLAN.cases, value, "test") for value in NOT_CALLABLE)


EXERCISE = Exercise(
    "run_eval",
    assignment="harness",
    notebook="03_running",
    needs=("prepare_eval_cases", "score_response"),
    hints=(
        "There are three parts: refuse a bad set-up, loop over the cases of the split, build the "
        "report. You have a function for the cases, one for a reply, and one for the summary.",
        "Put nothing but the call of the predictor inside `try`, and catch `Exception`. An "
        "`else:` block after `except` runs only when nothing was raised: score the reply there.",
        "Start `failures` with all three counts at 0. Every case of the split adds one row, also "
        "when the predictor raised, so be wary of a `continue` that skips the row.",
    ),
    shipped_calls=_shipped_calls,
)


def with_answer(base: Scenario, answer: Any, outcome: str, at: int = 0) -> Scenario:
    """`base`, but the predictor does something else with one dev case."""
    one = base.of("dev")[at]
    return Scenario([Planned(e.case, answer, outcome) if e is one else e for e in base.planned])


def with_cases(base: Scenario, changes: Sequence[dict[str, str]]) -> Scenario:
    """`base`, with the changes made to its dev cases in turn."""
    rest = iter(changes)
    return Scenario(
        [
            Planned(e.case | next(rest, {}), e.answer, e.outcome) if e.case["split"] == "dev" else e
            for e in base.planned
        ]
    )


def dev_run(*outcomes: str) -> Scenario:
    """Up to 18 dev cases."""
    return scenario(("test", "short", "right"), *(("dev", "short", each) for each in outcomes))


def report_of(run: Subject, plan: Scenario, split: str = "dev") -> Any:
    return run(plan.cases, plan.predictor(), split, given=f"a valid run of the {split} split")


def finished(run: Subject, plan: Scenario, split: str = "dev") -> bool:
    """Whether a run with failures gave a row for each case. If not, rules 6 and 7 say so."""
    rows = pick(run.observe(plan.cases, plan.predictor(), split).value, "rows")
    return isinstance(rows, list) and len(rows) == len(plan.of(split))


def refused_before_predicting(run: Subject, faults: Faults, tip: str = "") -> None:
    spy = make_spy()
    results = run.results((cases, spy, split) for cases, split, _ in faults)
    if not spy.calls and all(result is REFUSED for result in results):
        return
    for cases, split, given in faults:
        spy = make_spy()
        run.refuses(cases, spy, split, given=given, tip=tip)
        if spy.calls:
            message = f"Your function refused {given}, but only after it had called the predictor."
            run.fail(message, "ValueError before any prediction")


@EXERCISE.rule("calls")
def one_call_per_case(run: Subject, plan: Scenario = CLEAN) -> None:
    """The predictor is called once for each case of the split, in order, with the case's text as
    its only argument."""
    twins = Scenario([Planned(e.case | {"input": " Hoe? "}, e.answer, "") for e in plan.planned])
    texts = ["Waarom niet? " * 153, "".join(text for text, _ in forms.AWKWARD_TEXT) + "\n"]
    awkward = with_cases(plan, [{"input": text, "source": "chat"} for text in texts])
    for variant, split in ((plan, "dev"), (plan, "test"), (twins, "dev"), (awkward, "dev")):
        expect_calls(run, variant, split)
    spy = MALFORMED.predictor()
    run.observe(MALFORMED.cases, spy, "dev")
    if len(spy.calls) > len(MALFORMED.of("dev")):
        message = "There were too many calls: a case with an invalid reply is not asked again."
        run.fail(message, "one call per case", got=preview(spy.calls), part="calls")


def expect_calls(run: Subject, plan: Scenario, split: str) -> None:
    spy = plan.predictor()
    run(plan.cases, spy, split, given=f"a valid run of the {split} split")
    expected = [(entry.case["input"],) for entry in plan.of(split)]
    others = [(e.case["input"],) for e in plan.planned if e.case["split"] != split]
    if any(len(call) != 1 or not isinstance(call[0], str) for call in spy.calls):
        message = (
            "Call `predictor(text)`, with no keyword and nothing else: anything more could "
            "hand it the expected label."
        )
    elif any(call in others and call not in expected for call in spy.calls):
        message = "The predictor saw a case of another split. Filter before you predict."
    elif len(spy.calls) > len(expected):
        message = "There were too many calls: make one for each case, and keep its reply."
    elif len(spy.calls) < len(expected):
        message = "There were too few calls: every case of the split gets its own."
    elif sorted(spy.calls) == sorted(expected):
        message = "The calls must come in the order of the cases."
    else:
        message = "The predictor must get each case's `input`, unchanged."
    run.expect(spy.calls, expected, message, part="calls")


@EXERCISE.rule("report")
def four_keys(run: Subject, plan: Scenario = CLEAN) -> None:
    """The result is a dict with exactly `split`, `rows`, `failures` and `summary`, where `split`
    is the split that was run."""
    for split in ("dev", "test"):
        _expect_keys(run, report_of(run, plan, split), split)
    if finished(run, MIXED):
        _expect_keys(run, run.last.value, "dev")
    spy = plan.predictor()
    run.independent((plan.cases, spy, "test"), (plan.cases, spy, "dev"), given="a valid run")


def _expect_keys(run: Subject, report: Any, split: str) -> None:
    keys = set(report) if isinstance(report, dict) else report
    message = "Your report must be a dict with exactly these four keys."
    run.expect(keys, {"split", "rows", "failures", "summary"}, message, part="keys")
    run.expect(report["split"], split, "`split` must name the split that ran.", part="split")


@EXERCISE.rule("report")
def one_row_per_case(run: Subject, plan: Scenario = CLEAN) -> None:
    """`rows` has one dict for each case of the split, in order, with exactly `id`, `group` (the
    case's category), `valid` and `correct`."""
    for split in ("dev", "test"):
        expect_rows(run, report_of(run, plan, split), plan.of(split))
    names = [{"id": " Z9 ", "category": " Long "}, {"id": "10", "category": "Één"}, {"id": "9"}]
    untidy = with_cases(plan, names)
    expect_rows(run, report_of(run, untidy), untidy.of("dev"))
    if finished(run, MIXED):
        expect_rows(run, run.last.value, MIXED.of("dev"), " That also holds for failed cases.")
    # One text gets one reply, which is right for only one of its labels.
    twins = with_cases(
        dev_run("right", "wrong", "right"),
        [{"input": "Hoe?", "expected": label} for label in ("vraag", "onduidelijk", "vraag")],
    )
    twins = Scenario([Planned(e.case, reply("vraag"), e.outcome) for e in twins.planned])
    if finished(run, twins):
        expect_rows(run, run.last.value, twins.of("dev"), " Each case has its own `expected`.")


def expect_rows(run: Subject, report: Any, planned: list[Planned], note: str = "") -> None:
    for key, field, message in (
        ("id", "id", "The rows' ids must be the cases' own, in order."),
        ("group", "category", "A row's group is its case's `category`, as it is."),
    ):
        expected = [entry.case[field] for entry in planned]
        run.expect(column(report, key), expected, message + note, part=f"{key} values")
    for row, entry in zip(report["rows"], planned, strict=True):
        if entry.outcome in ("right", "wrong"):  # the flags of a failed case are rules 6 and 7
            message = "A well-formed reply is valid, right or wrong."
            run.expect(pick(row, "valid"), True, message, part="row's valid")
            message = f"Take `correct` from the score.{note}"
            run.expect(
                pick(row, "correct"), entry.outcome == "right", message, part="row's correct"
            )
        message = "A row has exactly four keys: `id`, `group`, `valid` and `correct`."
        run.expect(set(row), {"id", "group", "valid", "correct"}, message + note, part="row's keys")


@EXERCISE.rule("summary")
def summary_of_rows(
    run: Subject,
    plans: Sequence[Scenario] = (
        CLEAN,
        MALFORMED,
        HOPELESS,
        dev_run("wrong"),
        MIXED,
        dev_run("model"),
    ),
) -> None:
    """`summary` is what `summarize_eval` makes of all the rows, failed cases included."""
    for plan in plans:
        outcomes = plan.outcomes("dev")
        if "model" not in outcomes:
            report = report_of(run, plan)
        elif finished(run, plan) and column(run.last.value, "correct") == [
            o == "right" for o in outcomes
        ]:
            report = run.last.value
        else:
            continue
        overall = pick(report, "summary", "overall")
        if overall is MISSING:
            message = "`summary` must be the whole result of `summarize_eval`."
            got = preview(pick(report, "summary"))
            run.fail(message, "a dict with overall and groups", got=got, part="summary")
        message = "The summary must count every case of the split, also those that failed."
        run.expect(pick(overall, "n"), len(outcomes), message, part="overall n")
        accuracy = outcomes.count("right") / len(outcomes)
        message = "The accuracy is not the share of this split's cases that were answered rightly."
        run.expect(pick(overall, "accuracy"), accuracy, message, part="accuracy")
        try:
            expected = summarize_eval(pick(report, "rows"))
        except ValueError:
            continue  # malformed rows are the rule about rows
        message = "The summary does not belong to your rows."
        run.expect(report["summary"], expected, message, part="summary")


@EXERCISE.rule("failures")
def three_counts(
    run: Subject,
    plans: Sequence[Scenario] = (CLEAN, MALFORMED, dev_run("schema", "schema", "right", "schema")),
) -> None:
    """`failures` is a dict of exactly three counts, `model`, `json` and `schema`, also when they
    are 0. A valid but wrong label is not a failure."""
    for plan in plans:
        failures = pick(report_of(run, plan), "failures")
        expected = {kind: plan.outcomes("dev").count(kind) for kind in FAILURE_KINDS}
        message = why_counts_differ(failures, expected, plan.outcomes("dev"))
        run.expect(failures, expected, message, part="failures")


@EXERCISE.rule("failures")
def reply_goes_to_scorer(run: Subject, answers: Sequence[tuple[Any, str, str]] = UNUSABLE) -> None:
    """Whatever the predictor returns, even `None`, goes to `score_response` as it is. An invalid
    reply keeps its row."""
    as_it_is = "Give the scorer the reply as it is, and let it judge."
    plan = dev_run(*(error for _, error, _ in answers), "right")
    texts = [entry.case["input"] for entry in plan.of("dev")]
    script = dict(zip(texts, (answer for answer, _, _ in answers), strict=False))
    outcomes = plan.outcomes("dev")

    def predictor(text: str) -> Any:
        return script.get(text, reply("vraag"))

    report = run.observe(plan.cases, predictor, "dev").value
    counts = {kind: outcomes.count(kind) for kind in FAILURE_KINDS}
    if pick(report, "failures") != counts or column(report, "valid") != [
        o == "right" for o in outcomes
    ]:
        for answer, error, kind in answers:  # one at a time, to name the kind
            _expect_scored(run, answer, error, f"a predictor that returns {kind}", as_it_is)
        report = run(plan.cases, predictor, "dev", given="many invalid replies in a row")
        expect_kept(run, report, outcomes)
    scored = []

    def scorer(raw: Any, expected: Any) -> dict[str, Any]:
        scored.append(raw)
        return {"valid": True, "correct": True, "error": None}

    run.observe(plan.cases, predictor, "dev", steps={"score_response": scorer})
    for answer, _, kind in answers if scored else ():  # scoring by other means breaks no rule
        if not any(same(plain(raw), plain(answer)) for raw in scored):
            message = f"When the predictor returns {kind}, the scorer does not get that. {as_it_is}"
            run.fail(message, preview(answer), got=preview(scored), part="calls of the scorer")


def _expect_scored(run: Subject, answer: Any, error: str, given: str, tip: str) -> None:
    plan = with_answer(FLAWLESS, answer, error)
    first = plan.of("dev")[0].case["input"]

    def predictor(text: str) -> Any:
        return answer if text == first else reply("vraag")

    report = run(plan.cases, predictor, "dev", given=given, tip=tip)
    if pick(report, "failures", "model") == 1:
        message = f"A predictor that returns something did not raise: {given}. {tip}"
    else:
        message = f"For {given}, count one `{error}` failure. {tip}"
    expect_failures(run, report, plan.outcomes("dev"), message)
    expect_kept(run, report, plan.outcomes("dev"))


@EXERCISE.rule("model_failures")
def predictor_raises(run: Subject, plan: Scenario = CRASHING) -> None:
    """An `Exception` from the predictor counts as a `model` failure. The case keeps its row, with
    both flags `False`, it is not tried again, and the run goes on."""
    expect_survives(run, plan, "an exception")
    expect_survives(
        run,
        with_answer(FLAWLESS, TimeoutError("no reply"), "model", -1),
        "an exception in the last case",
    )
    # In one run, and only if that goes wrong one at a time, to name the kind.
    errors = [*forms.EXCEPTIONS, *_MORE_EXCEPTIONS]
    outage = dev_run(*["model"] * len(errors))
    for at, (error, _) in enumerate(errors):
        outage = with_answer(outage, error, "model", at)
    try:
        expect_survives(run, outage, "an exception in every case")
    except Finding as finding:
        for error, kind in errors if finding.status is Status.FAILED else ():
            expect_survives(run, with_answer(FLAWLESS, error, "model"), kind)
        raise
    if finished(run, EVENTFUL):
        message = "Beside invalid replies too, each exception is one `model` failure."
        run.expect(pick(run.last.value, "failures", "model"), 1, message, part="model count")
    _expect_long_outage(run)


def _expect_long_outage(run: Subject) -> None:
    """As a batch, in which a MemoryError or NotImplementedError is not taken for the learner's."""
    cases = grown(dev_run("model").cases, 107)
    kinds, raised = cycle(_RARE_EXCEPTIONS), []

    def predictor(text: str) -> None:
        raised.append(next(kinds))
        raise raised[-1]("no reply")

    (report,) = run.results([(cases, predictor, "dev")])
    if raised and not returned(report):
        message = (
            f"The predictor's {raised[-1].__name__} ended a long run in which every call fails."
        )
        raise Finding(Status.FAILED, f"{message} Catch every `Exception`, and go on.", {})
    counts = [len(raised), len(column(report, "id") or []), pick(report, "failures", "model")]
    if 0 < len(raised) <= len(cases) - 2 and counts != [len(cases) - 2] * 3:  # more is rule 1
        message = (
            "In a long run in which every call fails, each case still gets one call, one row and "
            "one `model` failure, whatever the exception."
        )
        raise Finding(Status.FAILED, message, {"Your calls, rows and failures": preview(counts)})


def expect_survives(run: Subject, plan: Scenario, kind: str) -> None:
    spy, outcomes = plan.predictor(), plan.outcomes("dev")
    crashing = [entry for entry in plan.of("dev") if entry.outcome == "model"]
    seen = run.observe(plan.cases, spy, "dev")
    texts = {format_exception_only(e.answer)[-1].strip().rpartition(".")[2] for e in crashing}
    if seen.raised and seen.raised.text.rpartition(".")[2] in texts:
        message = f"The predictor raised {kind}, which ended your run. Catch every `Exception`."
        run.fail(message, "a report")
    run.expect_no_error(
        given=f"a run in which the predictor raises {kind}", tip="It came from your own code."
    )
    if len(spy.calls) < len(outcomes):
        message = f"Your run stopped after {kind}. It must go on with the next case."
        run.fail(message, "one call per case", got=preview(spy.calls), part="calls")
    if any(spy.calls.count((entry.case["input"],)) > 1 for entry in crashing):
        message = f"A failed case was tried again, after {kind}."
        run.fail(message, "one call per case", got=preview(spy.calls), part="calls")
    message = f"If the predictor raises {kind}, that is one `model` failure, and nothing else."
    expect_failures(run, seen.value, outcomes, message)
    expect_kept(run, seen.value, outcomes)


@EXERCISE.rule("pass_through")
def interrupt_passes(run: Subject, base: Scenario = CLEAN) -> None:
    """`KeyboardInterrupt` is not an `Exception`, and passes through: the stop button must work."""
    for at in (0, -1):
        plan = with_answer(base, KeyboardInterrupt("raised by the check"), "model", at)
        spy, call = plan.predictor(), (plan.of("dev")[at].case["input"],)
        raised = run.observe(plan.cases, spy, "dev").raised
        if raised is None or "KeyboardInterrupt" not in raised.builtin_kinds:
            if call not in spy.calls:  # it never met the interrupt
                run.expect_no_error(given="a valid run")
                run.fail("The predictor did not get the ticket's text, so see rule 1 first.")
            message = (
                "An interrupt did not pass through. Catch only `Exception`: a bare `except:` also "
                "catches the stop button, and so does leaving `finally:` by `continue` or `return`."
            )
            run.fail(message, "KeyboardInterrupt")
        if call in spy.calls[:-1] and spy.calls[-1] != call:
            message = "Your run went on after an interrupt. It must stop at once."
            run.fail(message, "no further call", got=preview(spy.calls), part="calls")


@EXERCISE.rule("pass_through")
def scorer_errors_pass(
    run: Subject,
    plan: Scenario = CLEAN,
    kinds: Sequence[type[Exception]] = (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        RuntimeError,
    ),
) -> None:
    """An error from `score_response` passes through: it is our fault, not the predictor's."""
    for sound_calls, kind in enumerate(kinds):
        calls: list[Any] = []
        scorer = _breaking(kind, sound_calls % 2, calls)
        seen = run.observe(plan.cases, plan.predictor(), "dev", steps={"score_response": scorer})
        if len(calls) <= sound_calls % 2:  # scoring by other means breaks no rule
            continue
        if seen.raised is None:
            message = (
                f"You caught the scorer's {kind.__name__}, and so blamed the predictor or hid our "
                "fault. Keep scoring out of `try`."
            )
            run.fail(message, kind.__name__)
        if seen.raised.builtin_kinds[0] != kind.__name__:
            message = "You turned the scorer's error into another one. Do not catch it."
            run.fail(message, kind.__name__)


def _breaking(kind: type[Exception], after: int, calls: list[Any]) -> Callable[..., Any]:
    def scorer(*args: Any, **kwargs: Any) -> dict[str, Any]:
        calls.append(args)
        if len(calls) > after:
            raise kind("a bug in the scorer")
        return {"valid": True, "correct": True, "error": None}

    return scorer


@EXERCISE.rule("checks_cases")
def cases_validated_first(run: Subject, plan: Scenario = CLEAN) -> None:
    """Before any prediction, all cases must pass the rules of `prepare_eval_cases`, also those of
    other splits."""
    report_of(run, plan)
    cases = plan.cases
    example, dev, test = (cases.index(plan.of(s)[-1].case) for s in ("examples", "dev", "test"))
    faults = [
        (edited(cases, dev, id=cases[example]["id"]), "a dataset with a repeated id"),
        (edited(cases, test, expected="klacht"), "a bad label in the test split"),
        (edited(cases, dev, input=" "), "a blank text in the dev split"),
        (edited(cases, example, note="x"), "an extra key in the examples split"),
        (edited(cases, example, input="x" * 2001), "a text that is too long"),
        (edited(cases, test, source=cases[dev]["source"]), "a source that leaks"),
        (without(cases, test, "split"), "a case without a split"),
        (grown(cases, len(cases) + 1, split="train"), "a case in an unknown split"),
        ([case for case in cases if case["split"] != "examples"], "a dataset without examples"),
        ([*cases, None], "a case that is not a dict"),
        (tuple(cases), "a tuple of cases"),
        (None, "None in place of the cases"),
        ([], "an empty dataset"),
    ]
    both = [(raw, split, given) for raw, given in faults[:3] for split in ("dev", "test")]
    rest = [(raw, "dev", given) for raw, given in faults[3:]]
    refused_before_predicting(run, [*both, *rest], "Validate all the cases first, as they come.")


@EXERCISE.rule("checks_arguments")
def dev_or_test(run: Subject, plan: Scenario = CLEAN, near: str = "dev") -> None:
    """Before any prediction, a `split` other than `dev` or `test` raises `ValueError`."""
    report_of(run, plan, "dev")
    report_of(run, plan, "test")
    splits = [
        ("examples", "the examples split"),
        *((name, "an unknown split") for name in ("train", "all", "")),
        *((name, f"a split {words}") for name, words in forms.near_misses(near)),
        *((v, "a split that is not a string") for v in (None, 0, [near], ("dev", "test"))),
    ]
    refused_before_predicting(run, [(plan.cases, split, given) for split, given in splits])


@EXERCISE.rule("checks_arguments")
def callable_predictor(run: Subject, plan: Scenario = EVENTFUL) -> None:
    """A predictor that is not callable raises `ValueError`."""
    tip = "That is a fault of the set-up, not a failure of a model."
    run.tries(
        faulty(plan.cases, value, "dev", given="a predictor that is not callable", tip=tip)
        for value in ("keyword-v1", "keyword_predictor", None, 7, {"label": "vraag"}, ["vraag"])
    )
    # Against the run with a plain function, so that no other slip is charged again.
    others = forms.callables(plan.predictor())
    usual, *results = run.results((plan.cases, predictor, "dev") for predictor, _ in others)
    tip = "Whatever `callable` accepts is a predictor, and not every one has a `__name__`."
    for (predictor, words), result in zip(others[1:], results, strict=True):
        if returned(usual) and not returned(result):
            run(plan.cases, predictor, "dev", given=f"a predictor that is {words}", tip=tip)
