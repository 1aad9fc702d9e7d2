"""The grader's messages, which hold most of the data. A pickle is quicker to write than JSON.

Only the student process reads one. Its own messages stay JSON, since a pickle can run code.
"""

import io
import pickle
from typing import Any

from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.codec import MAX_BYTES, Codec, Garbled


def pickled(message: object, codec: Codec) -> bytes:
    """Python's own data is pickled. Any other value goes in as `codec` writes it."""
    file = _LimitedFile()
    writer = _Writer(file, pickle.HIGHEST_PROTOCOL)
    writer.codec = codec
    # An object that occurs twice arrives as two, so one call cannot spoil another's input.
    writer.fast = True
    try:
        writer.dump(message)
    except (RecursionError, ValueError) as error:  # a cycle
        raise TooLarge from error
    return file.getvalue()


def unpickled(data: bytes, codec: Codec) -> Any:
    reader = _Reader(io.BytesIO(data))
    reader.codec = codec
    try:
        return reader.load()
    except pickle.UnpicklingError as error:
        raise Garbled from error


class _LimitedFile(io.BytesIO):
    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > MAX_BYTES:
            raise TooLarge
        return super().write(data)


class _Encoded:
    """The only name in a pickle. The reader puts `Codec.decode` in its place."""


class _Writer(pickle.Pickler):
    codec: Codec

    def reducer_override(self, value: Any, /) -> Any:
        return NotImplemented if value is _Encoded else (_Encoded, (self.codec.encode(value),))


class _Reader(pickle.Unpickler):
    codec: Codec

    def find_class(self, module: str, name: str, /) -> Any:
        return self.codec.decode
