"""An exercise's audit data: the shipped file, overlaid with the one in the course folder."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from autograder.errors import CourseError
from evalharness.textfiles import decode_text

SHIPPED = Path(__file__).resolve().parent / "exercises"
COURSE_FOLDER = "audit"

Text = Annotated[str, StringConstraints(pattern=r"\S")]
Kind = Literal["too lax", "too strict", "wrong result", "hard-coded"]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class _Named(_Table):
    name: Text


class MistakeEntry(_Named):
    explanation: Text
    kind: Kind
    rule: Text
    also: tuple[Text, ...] = ()
    says: str = ""
    edits: tuple[tuple[Text, str], ...] = ()
    drop: tuple[Text, ...] = ()


class RightEntry(_Named):
    explanation: Text
    code: Text


class HarmlessEntry(_Named):
    line: Text
    changes: tuple[Text, ...]
    reason: Text


class AuditData(_Table):
    format: Literal[1]
    omit: tuple[Text, ...] = ()  # names of shipped entries that no longer fit this course
    mistake: tuple[MistakeEntry, ...] = ()
    right: tuple[RightEntry, ...] = ()
    harmless: tuple[HarmlessEntry, ...] = ()

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in (*self.mistake, *self.right, *self.harmless)]


Entry = TypeVar("Entry", bound=_Named)


def own_file(root: Path, function: str) -> Path:
    return root / COURSE_FOLDER / f"{function}.toml"


def audit_data(root: Path, function: str) -> AuditData:
    """An entry in the course folder replaces the shipped one of the same name."""
    shipped, own = _read(SHIPPED / f"{function}.toml"), _read(own_file(root, function))
    if unknown := set(own.omit) - set(shipped.names):
        raise CourseError(
            f"{own_file(root, function)}: `omit` names {min(unknown)!r}, which is not shipped."
        )
    hidden = {*own.omit, *own.names}

    def overlaid(below: tuple[Entry, ...], above: tuple[Entry, ...]) -> tuple[Entry, ...]:
        return (*(entry for entry in below if entry.name not in hidden), *above)

    return AuditData(
        format=1,
        mistake=overlaid(shipped.mistake, own.mistake),
        right=overlaid(shipped.right, own.right),
        harmless=overlaid(shipped.harmless, own.harmless),
    )


def _read(path: Path) -> AuditData:
    if not path.is_file():
        return AuditData(format=1)
    try:
        text = re.sub(r"\r\n?", "\n", decode_text(path.read_bytes())[0])
        data = AuditData.model_validate(tomllib.loads(text))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        fault = "Must not be blank" if first["type"] == "string_pattern_mismatch" else first["msg"]
        raise CourseError(f"{path}: {place}: {fault}.") from error
    except ValueError as error:
        raise CourseError(f"{path} is not readable as TOML: {error}") from error
    if repeated := [name for name in data.names if data.names.count(name) > 1]:
        raise CourseError(f"{path}: two entries are called {repeated[0]!r}.")
    return data
