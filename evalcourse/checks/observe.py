"""One call of a learner's function, and everything about it that a check may look at.

An Observation holds only plain data, so the function may as well live in another process.
"""

import builtins
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from evalcourse.checks.chart import Chart
from evalcourse.checks.figures import FigureWatch, watching_figures
from evalcourse.checks.limits import OutOfTime, run_limited
from evalcourse.checks.overrides import Steps, swapped
from evalcourse.checks.plain import as_arguments, plain
from evalcourse.checks.quiet import current_shell, quietly
from evalcourse.checks.state import containers, find_leak


class StandInLimit(Exception):
    """A stand-in was asked something that it has no recording of."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"This cell needs your own function: {self}"]


@dataclass(frozen=True)
class Call:
    function: str
    args: tuple[Any, ...]  # plain data and callables
    seconds: float  # of processor time
    steps: Steps = field(default_factory=dict)
    kwargs: dict[str, Any] = field(default_factory=dict)
    # Call twice, leave a figure open in between, and observe the second call.
    again: bool = False
    # The arguments of a call to make first. Its result is watched during this call and a repeat.
    after: tuple[Any, ...] | None = None
    # `args` holds the arguments of many calls. The value is then a list with, for each call, its
    # result in a list, or else whether it raised ValueError.
    batch: bool = False


@dataclass(frozen=True)
class Raised:
    builtin_kinds: tuple[str, ...]  # the built-in classes it inherits from, nearest first
    text: str  # chosen by the learner's code, so it may repeat a hidden input
    line_number: int | None = None  # the last line of the learner's own code that ran
    line: str = ""
    by_stand_in: bool = False


@dataclass(frozen=True)
class Observation:
    defined: bool = True
    value: Any = None
    raised: Raised | None = None
    args_after: Any = ()
    reuses_input: bool = False  # the result holds a container of the arguments, or a view of one
    leak: str = ""  # for a call with `after`: a key of `state.LEAKS`, if the results are tied
    charts: list[Chart] = field(default_factory=list)
    printed: str = ""
    timed_out: bool = False
    ended_process: str = ""  # how, as the end of "Your function ...", in the grader's own words


class Learner(Protocol):
    def call(self, call: Call) -> Observation: ...


class LocalLearner:
    """This calls the functions in a namespace of this process, and looks them up on every call."""

    def __init__(self, namespace: dict[str, Any], *, owns_batches: bool = False) -> None:
        """With `owns_batches`, nobody else holds a batch's arguments, so they are not copied."""
        self.namespace, self._owns_batches = namespace, owns_batches

    def call(self, call: Call) -> Observation:
        if not callable(self.namespace.get(call.function)):
            return Observation(defined=False)
        with (
            watching_figures(for_check=True) as watch,
            quietly(watch.note) as printed,
            swapped(call.steps, self.namespace),
            self._noting_displays(watch),
        ):
            try:
                seen = run_limited(lambda: self._observe(call, watch), call.seconds)
            except OutOfTime:
                seen = Observation(timed_out=True)
        return replace(seen, printed=printed.tail)

    @contextmanager
    def _noting_displays(self, watch: FigureWatch) -> Iterator[None]:
        """Outside IPython, `display` tells nobody what it is given."""
        display = self.namespace.get("display")
        if current_shell() or not callable(display):
            yield
            return

        def note_and_display(*values: Any, **options: Any) -> Any:
            watch.note(*values)
            return display(*values, **options)

        with swapped({"display": note_and_display}, self.namespace):
            yield

    def _observe(self, call: Call, watch: FigureWatch) -> Observation:
        function = self.namespace[call.function]
        args, kwargs = call.args, call.kwargs
        if not (call.batch and self._owns_batches):
            args, kwargs = as_arguments((args, kwargs))
        given = [] if call.batch else list(containers(args))
        try:
            if call.batch:
                return Observation(value=[_outcome(function, each) for each in args])
            if call.again:
                function(*as_arguments(args), **kwargs)
                watch.leave_one_open()
            if call.after is None:
                result, leak = function(*args, **kwargs), ""
            else:
                earlier = function(*as_arguments(call.after))
                result, leak = find_leak(earlier, lambda: function(*as_arguments(args), **kwargs))
            watch.note(*result if type(result) is tuple else [result])
            value = plain(result)
            given += containers(args)  # it may have put its result into them
            returned = {id(container) for container in containers(result)}
            return Observation(
                value=value,
                args_after=plain(args),
                reuses_input=any(id(container) in returned for container in given),
                leak=leak,
                charts=plain(watch.charts()),
            )
        except BaseException as error:
            return Observation(raised=describe_error(error, self.namespace), args_after=plain(args))


def _outcome(function: Callable[..., Any], args: tuple[Any, ...]) -> list[Any] | bool:
    try:
        return [plain(function(*args))]
    except Exception as error:
        return isinstance(error, ValueError)


def remember_source(label: str, source: str) -> str:
    """Return a file name to compile `source` under, by which `describe_error` finds its lines."""
    filename = f"<{label} {hash(source):x}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return filename


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    kinds = tuple(
        kind.__name__
        for kind in type(error).__mro__
        if getattr(builtins, kind.__name__, None) is kind and issubclass(kind, BaseException)
    )
    text = traceback.format_exception_only(error)[-1].strip()[:500]
    own_lines = [
        (frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace and number
    ]
    filename, number = own_lines[-1] if own_lines else ("", 0)
    line = linecache.getline(filename, number).strip()[:200]
    return Raised(kinds, text, number or None, line, isinstance(error, StandInLimit))
