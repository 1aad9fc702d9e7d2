"""The learner's function as a check receives it, with the ways to state an expectation."""

import textwrap
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

from evalcourse.checks.discovery import seconds_for
from evalcourse.checks.examples import Example
from evalcourse.checks.model import Status
from evalcourse.checks.observe import Call, Learner, Observation, Raised
from evalcourse.checks.overrides import Steps
from evalcourse.checks.plain import Opaque, plain, preview, same
from evalcourse.checks.state import LEAKS

T = TypeVar("T")
MISSING = Opaque("<missing>")
REFUSED = Opaque("<refused>")
_REFUSAL_ADVICE = {
    "TypeError": "Check what a value is before you use it, and refuse with ValueError.",
    "AttributeError": "Check what a value is before you use it.",
    "KeyError": "Check that a key is there before you look it up.",
    "AssertionError": "Refuse with `raise ValueError(...)`, not with `assert`.",
}


class Finding(Exception):
    """A finding ends a check with an outcome other than passed."""

    def __init__(
        self, status: Status, message: str, details: dict[str, str], crash: Raised | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.message, self.details, self.crash = status, message, details, crash


@dataclass
class Remarks:
    """This is what a rule's checks have to say besides their verdict."""

    explanations: list[str] = field(default_factory=list)
    unique: str = ""
    for_marker: list[tuple[str, str]] = field(default_factory=list)


def pick(value: Any, *path: str | int) -> Any:
    """Return `value[a][b]...` or MISSING, so that a result of the wrong shape breaks no check."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError, ValueError):
            return MISSING
    return value


def returned(result: Any) -> bool:
    """Say whether an item of `Subject.results` is a value that the function returned."""
    return result is not MISSING and result is not REFUSED


@dataclass
class Subject:
    """Messages reach the feedback page, so they name the kind of input and never quote it."""

    name: str
    learner: Learner
    steps: Steps = field(default_factory=dict)
    seconds: float = 0  # for one call; by default the course's limit
    solution: Callable[..., Any] | None = None  # the reference, which only a grader has
    last: Observation = field(default_factory=Observation)
    has_called: bool = field(default=False, init=False)
    _last_args: tuple[Any, ...] = ()
    shared: dict[Hashable, Any] = field(default_factory=dict)  # for `once`
    thorough: bool = True  # if not, a check may stop after its plainest input
    remarks: Remarks = field(default_factory=Remarks)

    def observe(
        self,
        *args: Any,
        steps: Steps | None = None,
        again: bool = False,
        after: tuple[Any, ...] | None = None,
    ) -> Observation:
        """Call the function. It may return or raise, but it has to be written and to finish."""
        self._last_args, self.has_called = args, True
        self.last = seen = self.learner.call(
            Call(
                self.name,
                args,
                self.seconds or seconds_for(self.name),
                {**self.steps, **(steps or {})},
                again=again,
                after=after,
            )
        )
        if not seen.defined:
            message = (
                f"`{self.name}` is not defined. Run its cell, and mend any error that it shows."
            )
            raise Finding(Status.NOT_ATTEMPTED, message, {})
        if seen.timed_out:
            message = "Your function did not finish in time. Look for a loop that never ends."
            raise Finding(Status.TIMED_OUT, message, self._details())
        if seen.ended_process:
            self.fail(f"Your function {seen.ended_process}.")
        if seen.raised and "NotImplementedError" in seen.raised.builtin_kinds:
            message = (
                f"`{self.name}` is not written yet: it still reaches `raise NotImplementedError()`."
            )
            raise Finding(Status.NOT_ATTEMPTED, message, {})
        return seen

    def __call__(
        self, *args: Any, given: str = "valid input", tip: str = "", **options: Any
    ) -> Any:
        """Return the function's result. Any exception fails the check."""
        seen = self.observe(*args, **options)
        self.expect_no_error(given=given, tip=tip)
        return seen.value

    def expect_no_error(self, *, given: str, tip: str = "") -> None:
        """Fail the check if the last call raised an exception."""
        if raised := self.last.raised:
            kind = _kind(raised)
            if "ValueError" in raised.builtin_kinds:
                message = f"Your function raised {kind} on {given}, but must return a result."
            else:
                message = f"Your function crashed with {kind} on {given}."
            message = f"{message} {_cause(raised) or tip}".strip()
            raise Finding(Status.FAILED, message, self._details("a result, not an error"), raised)

    def refuses(self, *args: Any, given: str, tip: str = "") -> None:
        self.observe(*args)
        self.expect_refusal(given=given, tip=tip)

    def expect_refusal(self, *, given: str, tip: str = "") -> None:
        """Fail the check unless the last call raised ValueError."""
        raised = self.last.raised
        if raised is None and isinstance(self.last.value, Opaque) and self.last.value.is_error:
            self.fail("Your function returned the error. Write `raise`, not `return`.", "a raise")
        if raised is None:
            self.fail(f"Your function accepted {given}. {tip}".strip(), "ValueError")
        if "ValueError" not in raised.builtin_kinds:
            message = f"On {given}, your function raised {_kind(raised)} instead of ValueError."
            advice = _cause(raised) or _REFUSAL_ADVICE.get(raised.builtin_kinds[0], "")
            message = f"{message} {advice}".strip()
            raise Finding(Status.FAILED, message, self._details("ValueError"), raised)

    def expect(self, got: Any, expected: Any, message: str, *, part: str = "") -> None:
        """`got` is the last result, or the `part` of it that the rule is about."""
        if not same(got, expected):
            self.fail(message, preview(expected), got=preview(got), part=part)

    def results(self, calls: Iterable[tuple[Any, ...]]) -> list[Any]:
        """Make many calls at once. Each gives its result, REFUSED, or MISSING after a crash.

        This gives no verdict. Repeat a doubtful call by itself, which also gives the details.
        """
        batch = tuple(calls)
        seen = self.learner.call(
            Call(self.name, batch, self.seconds or seconds_for(self.name), self.steps, batch=True)
        )
        if not isinstance(seen.value, list) or len(seen.value) != len(batch):
            return [MISSING] * len(batch)
        return [REFUSED if outcome is True else pick(outcome, 0) for outcome in seen.value]

    def tries(
        self, examples: Iterable[Example], part: Callable[[Any], Any] = lambda result: result
    ) -> None:
        """It must refuse the faulty examples, and return what is expected for the valid ones."""
        examples = list(examples)
        for example, result in zip(examples, self.results(e.args for e in examples), strict=True):
            args, given, tip, expected = example.args, example.given, example.tip, example.expected
            if not example.is_valid:
                if result is not REFUSED:
                    self.refuses(*args, given=given, tip=tip)
            elif not returned(result) or not (expected is ... or same(part(result), expected)):
                result = self(*args, given=given, tip=tip)
                if expected is not ...:
                    message = f"Your result is wrong for {given}. {tip}"
                    self.expect(part(result), expected, message.strip())

    def independent(
        self, earlier: tuple[Any, ...], later: tuple[Any, ...], *, given: str = "valid input"
    ) -> Any:
        """Return the result for `later`, which must share nothing with the result for `earlier`."""
        result = self(*later, given=f"{given}, after an earlier call", after=earlier)
        if self.last.leak:
            advice = "Build a new result in every call, and keep nothing between calls."
            self.fail(f"{LEAKS[self.last.leak]} {advice}", "a result of its own")
        return result

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Make a costly call only for the first of the checks that look at it."""
        if (self.name, key) not in self.shared:
            self.shared[self.name, key] = (work(), self.last, self._last_args)
        result: T
        result, self.last, self._last_args = self.shared[self.name, key]
        return result

    def changed_its_input(self) -> bool:
        return not same(self.last.args_after, plain(self._last_args))

    def fail(self, message: str, expected: str = "", *, got: str = "", part: str = "") -> NoReturn:
        if self.last.raised is None and self.last.value is None and got in ("None", "<missing>"):
            message, got, part = "Your function returned None. Is a `return` missing?", "None", ""
        raise Finding(Status.FAILED, message, self._details(expected, got, part))

    def explain(self, text: str) -> None:
        """Add to this student's feedback on the rule, whether it passes or not."""
        self.remarks.explanations.append(text)

    def tell_marker(self, caption: str, text: str) -> None:
        """Show this beside the notebook's written answers to their markers, and to no student."""
        self.remarks.for_marker.append((caption, text))

    def should_be_unique(self, value: str) -> None:
        """Students for whom this is the same need review, and see no results until then."""
        self.remarks.unique = value

    def refer(self, message: str) -> NoReturn:
        """Fail the self-check. In grading the cell gets no score, and a person has to decide."""
        raise Finding(Status.FAULT if self.solution else Status.FAILED, message, {})

    def _details(self, expected: str = "", got: str = "", part: str = "") -> dict[str, str]:
        seen = self.last
        details = {"Call": self._call_text()}
        if seen.raised:
            details["Raised"] = seen.raised.text
            if seen.raised.line_number:
                details[f"Your line {seen.raised.line_number}"] = seen.raised.line
        elif not (seen.timed_out or seen.ended_process):
            details[f"Your {part or 'result'}"] = got or preview(seen.value)
        details |= {"Expected": expected, "You printed": seen.printed.rstrip()}
        return {caption: text for caption, text in details.items() if text}

    def _call_text(self) -> str:
        shown = [preview(argument, width=150) for argument in self._last_args]
        if len(one_line := ", ".join(shown)) < 80 and "\n" not in one_line:
            return f"{self.name}({one_line})"
        return f"{self.name}(\n" + textwrap.indent(",\n".join(shown), "  ") + "\n)"


def _kind(raised: Raised) -> str:
    where = f" (your line {raised.line_number})" if raised.line_number else ""
    return f"{raised.builtin_kinds[0]}{where}"


def _cause(raised: Raised) -> str:
    if raised.builtin_kinds[0] == "TypeError" and "unhashable type" in raised.text:
        return "A list or dict cannot be looked up in a set or dict: check the type first."
    if raised.text.startswith(("bdb.BdbQuit", "EOFError")):
        return "`input()` raises EOFError in a check, and `breakpoint()` BdbQuit. Remove that call."
    if raised.by_stand_in:
        return "Check what you pass to the earlier lesson's function, and in what order."
    return ""
