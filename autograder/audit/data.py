"""Reads an exercise's audit data from its file in `hidden/`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from autograder.masters.reference import Reference
from evalcourse.errors import CourseError
from evalcourse.settings import read_toml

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
    mistake: tuple[MistakeEntry, ...] = ()
    right: tuple[RightEntry, ...] = ()
    harmless: tuple[HarmlessEntry, ...] = ()

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in (*self.mistake, *self.right, *self.harmless)]


def data_file(reference: Reference, function: str) -> Path:
    assignment = reference.solutions[function].notebook.parent.name
    return reference.root / "hidden" / assignment / f"{function}.toml"


def audit_data(reference: Reference, function: str) -> AuditData:
    path = data_file(reference, function)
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
