"""Exceptions as plain data: the names of their classes, their arguments and simple attributes."""

import builtins
import sys
from contextlib import suppress
from typing import Any

from evalcourse.checks.codec import Garbled

ERROR_KINDS = {
    kind.__name__
    for kind in vars(builtins).values()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
_MAX_CLASSES = 1000
_MAX_ARGUMENTS = 10


class ErrorCodec:
    """An exception that comes back has its own class again, so that `except` works."""

    def __init__(self) -> None:
        self._classes: dict[tuple[str, str], type[BaseException]] = {}

    def pack(self, error: BaseException) -> list[Any]:
        args = [*error.args] if all(map(_is_simple, error.args)) else [_text_of(error)]
        args = [part[:10_000] if isinstance(part, str) else part for part in args[:_MAX_ARGUMENTS]]
        fields = {name: value for name, value in vars(error).items() if _is_simple(value)}
        return [self.name_class(type(error)), args, fields]

    def unpack(self, packed: Any) -> BaseException:
        """No `__init__` sees the other side's values."""
        match packed:
            case [names, list(args), dict(fields)] if len(args) <= _MAX_ARGUMENTS:
                if all(map(_is_simple, [*args, *fields, *fields.values()])):
                    error = _blank(self.find_class(names))
                    # Without a message it would pass for a person's Ctrl-C, and end the whole run.
                    error.args = (*args,) or (("",) if isinstance(error, KeyboardInterrupt) else ())
                    vars(error).update({n: v for n, v in fields.items() if str(n)[:1] != "_"})
                    return error
        raise Garbled

    def name_class(self, kind: type[BaseException]) -> list[tuple[str, str]]:
        """Return the module and the name of the class, and of each that it inherits from."""
        names = [(str(base.__module__), base.__name__) for base in kind.__mro__]
        self._classes[names[0]] = kind
        return names

    def find_class(self, names: Any) -> type[BaseException]:
        """Return the named class, or else a new one with the ancestors that this side has."""
        try:
            own, *ancestors = [self._classes.get(pair) or _loaded_class(*pair) for pair in names]
            if own is None:
                module, name = names[0]
                own = type(name[:100], (*filter(None, ancestors),), {"__module__": module})
                self._classes[module, name] = own
        except (AttributeError, TypeError, ValueError) as error:
            raise Garbled from error
        if not issubclass(own, BaseException) or len(self._classes) > _MAX_CLASSES:
            raise Garbled
        return own


def _loaded_class(module: str, name: str) -> type[BaseException] | None:
    """This imports nothing and finds none of the engine's errors, as the names may be forged."""
    is_engine = module.startswith(("autograder", "evalcourse"))
    if is_engine and not module.startswith("evalcourse.exercises."):
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    root = BaseException if module == "builtins" else Exception
    return found if isinstance(found, type) and issubclass(found, root) else None


def _blank(kind: type[BaseException]) -> BaseException:
    for base in kind.__mro__:
        with suppress(TypeError):  # a class may insist on arguments
            if issubclass(base, BaseException):
                return base.__new__(base)
    raise Garbled


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def _is_simple(value: object) -> bool:
    return type(value) in (str, int, float, bool)
