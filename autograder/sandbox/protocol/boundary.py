"""Calls across the boundary. Both processes use this, and either may call back while it is called.

A side can call only what the other has handed it. The messages are
    ["call", number, handle, args, kwargs]
    ["returned", number, value]
    ["raised", number, error]
    ["progress", value]
"""

import threading
from collections.abc import Callable
from itertools import count
from typing import Any

from autograder.sandbox.protocol.errors import ErrorCodec
from autograder.sandbox.protocol.wire import Channel
from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.codec import Codec, Garbled
from evalcourse.checks.forms import CALLABLES, form_of

Function = Callable[..., Any]

_MAX_NESTING = 20
_MAX_HANDLES = 50_000


class Broken(BaseException):
    """The other side is lost. No `except Exception` may swallow this."""


class Boundary:
    """Each side extends `refer` and `resolve` with what else it sends and accepts."""

    def __init__(self, channel: Channel, offered: dict[str, Function]) -> None:
        self.on_progress: Callable[[Any], None] = lambda value: None
        self._channel = channel
        self._codec = Codec(self._export, self._adopt)
        self._own: dict[str | int, Any] = dict(offered.items())
        self._handles: dict[int, int] = {}  # of our objects, by id()
        self._adopted: dict[tuple[int, str], Any] = {}  # by their handle, and in what form
        self._theirs: dict[int, int] = {}  # the handles of those, by id()
        self._errors = ErrorCodec()
        self._numbers = count(1)
        self._nesting = 0
        self._turn = threading.RLock()  # a student's code may call a predictor from threads

    def call(self, handle: str | int, /, *args: Any, **kwargs: Any) -> Any:
        value, error = self.request(handle, args, kwargs)
        if error is not None:
            raise error
        return value

    def request(
        self, handle: str | int, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Any, BaseException | None]:
        """Return what the other side returned, and what it raised."""
        with self._turn:
            if self._nesting > _MAX_NESTING:
                raise RecursionError("call-backs are nested too deeply")
            number = next(self._numbers)
            request = self._codec.encode(["call", number, handle, [*args], kwargs])
            self._nesting += 1
            try:
                return self._exchange(request, number)
            except (EOFError, Garbled) as error:
                raise Broken from error
            finally:
                self._nesting -= 1

    def serve(self) -> None:
        """Answer calls until the other side hangs up."""
        reply = None
        while True:
            with self._turn:
                if reply:
                    self._channel.send(reply)
                message = self._codec.decode(self._channel.receive())
            reply = self._answer(*message[1:])

    def report(self, value: Any) -> None:
        with self._turn:
            self._channel.send(self._codec.encode(["progress", value]))

    def pack_error(self, error: BaseException) -> list[Any]:
        return self._errors.pack(error)

    def unpack_error(self, packed: Any) -> BaseException:
        return self._errors.unpack(packed)

    def _exchange(self, request: bytes, number: int) -> tuple[Any, BaseException | None]:
        self._channel.send(request)
        while True:
            match self._codec.decode(self._channel.receive()):
                case ["call", int(theirs), str() | int() as handle, list(args), dict(kwargs)]:
                    self._channel.send(self._answer(theirs, handle, args, kwargs))
                case ["returned", int(answered), value] if answered == number:
                    return value, None
                case ["raised", int(answered), packed] if answered == number:
                    return None, self.unpack_error(packed)
                case ["progress", value]:
                    self.on_progress(value)
                case _:
                    raise Garbled

    def _answer(
        self, number: int, handle: str | int, args: list[Any], kwargs: dict[str, Any]
    ) -> bytes:
        if not callable(self._own.get(handle)):
            raise Garbled
        try:
            return self._codec.encode(["returned", number, self._own[handle](*args, **kwargs)])
        except BaseException as error:
            if isinstance(error, Broken) or self.is_interrupt(error):
                raise
            return self._codec.encode(["raised", number, self.pack_error(error)])

    def is_interrupt(self, error: BaseException) -> bool:
        """Say whether a person pressed Ctrl-C. An interrupt that a check raises has a message."""
        return type(error) is KeyboardInterrupt and not error.args

    def refer(self, value: Any) -> Any:
        """Return what to send for a value that is not data."""
        return ["function", self._handle(value), name_of(value), form_of(value)]

    def resolve(self, reference: Any) -> Any:
        match reference:
            case ["function", int(handle), str(name), str(form)]:
                wrap = CALLABLES[form]
                return self._once(handle, form, lambda: wrap(self._call_through(handle, name)))
        raise ValueError("not a reference")

    def _export(self, value: Any) -> Any:
        if id(value) in self._theirs:
            return ["yours", self._theirs[id(value)]]
        if issubclass(type(value), type) and issubclass(value, BaseException):
            return ["error class", self._errors.name_class(value)]
        return self.refer(value)

    def _adopt(self, reference: Any) -> Any:
        match reference:
            case ["yours", int(handle)]:
                return self._own[handle]
            case ["error class", names]:
                return self._errors.find_class(names)
        return self.resolve(reference)

    def _handle(self, value: object) -> int:
        if id(value) not in self._handles:
            if len(self._own) > _MAX_HANDLES:
                raise TooLarge
            self._handles[id(value)] = len(self._own)
            self._own[len(self._own)] = value
        return self._handles[id(value)]

    def _once(self, handle: int, form: str, make: Callable[[], Any]) -> Any:
        """One object of theirs is one object here, so that `is` and `except` work."""
        if not 0 <= handle <= _MAX_HANDLES:
            raise ValueError("not a handle")
        if (handle, form) not in self._adopted:
            self._adopted[handle, form] = made = make()
            self._theirs[id(made)] = handle
        return self._adopted[handle, form]

    def _call_through(self, handle: int, name: str) -> Function:
        def call_through(*args: Any, **kwargs: Any) -> Any:
            return self.call(handle, *args, **kwargs)

        call_through.__name__ = call_through.__qualname__ = name[:100]
        return call_through


def name_of(value: object) -> str:
    return str(getattr(value, "__name__", type(value).__name__) if callable(value) else "")
