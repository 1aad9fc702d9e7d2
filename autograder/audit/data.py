"""An exercise's audit data: its file in `hidden/`, overlaid with the one in `audit/`, if any."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from autograder.hidden import hidden_folder
from autograder.masters.reference import Reference
from evalcourse.errors import CourseError
from evalcourse.settings import read_toml

OVERLAY = "audit"  # where a course adds to the data of hidden checks that it does not own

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


def _base_file(reference: Reference, function: str) -> Path:
    return hidden_folder(reference.solutions[function].notebook.parent.name) / f"{function}.toml"


def own_file(reference: Reference, function: str) -> Path:
    """Where the instructor writes this function's audit data."""
    base, overlay = _base_file(reference, function), reference.root / OVERLAY / f"{function}.toml"
    is_own = base.is_relative_to(reference.root.resolve())
    return base if is_own and not overlay.exists() else overlay


def audit_data(reference: Reference, function: str) -> AuditData:
    """An entry in `audit/` replaces the one of the same name in `hidden/`."""
    overlay = reference.root / OVERLAY / f"{function}.toml"
    shipped, own = _read(_base_file(reference, function)), _read(overlay)
    if unknown := set(own.omit) - set(shipped.names):
        raise CourseError(f"{overlay}: `omit` names {min(unknown)!r}, which is not shipped.")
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
        data = AuditData.model_validate(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        fault = "Must not be blank" if first["type"] == "string_pattern_mismatch" else first["msg"]
        raise CourseError(f"{path}: {place}: {fault}.") from error
    if repeated := [name for name in data.names if data.names.count(name) > 1]:
        raise CourseError(f"{path}: two entries are called {repeated[0]!r}.")
    return data
