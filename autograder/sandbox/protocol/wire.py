"""The bytes between the two processes: each message has its length in front."""

import socket
from collections.abc import Callable
from typing import Any

from evalcourse.checks.codec import MAX_BYTES, Garbled

_HEADER = 4


class Channel:
    """Whole messages over a socket.

    `next_wait` is asked before every wait, and told whether the last one ran out. It returns how
    long the next may take, or raises to give up.
    """

    def __init__(
        self, link: socket.socket, next_wait: Callable[[bool], float] | None = None
    ) -> None:
        self._link, self._next_wait = link, next_wait
        self._buffer = bytearray()
        self.received = 0

    def send(self, data: bytes) -> None:
        rest = memoryview(len(data).to_bytes(_HEADER) + data)
        while rest:
            rest = rest[self._patiently(self._link.send, rest) :]

    def receive(self) -> bytes:
        size = int.from_bytes(self._take(_HEADER))
        if size > MAX_BYTES:
            raise Garbled
        self.received += size
        return self._take(size)

    def _take(self, size: int) -> bytes:
        while len(self._buffer) < size:
            if not (more := self._patiently(self._link.recv, 2**16)):
                raise EOFError
            self._buffer += more
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken

    def _patiently(self, transfer: Callable[[Any], Any], argument: Any) -> Any:
        ran_out = False
        while True:
            if self._next_wait:
                self._link.settimeout(self._next_wait(ran_out))
            try:
                return transfer(argument)
            except TimeoutError:
                ran_out = True
            except OSError as error:
                raise EOFError from error
