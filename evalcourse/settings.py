"""Reads, checks and writes `course.toml`."""

import json
import math
import tomllib
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from evalcourse.errors import CourseError
from evalharness.textfiles import codec_name, decode_text

SETTINGS_FILE = "course.toml"
WHOLE_COURSE = ""
ENCODING_SETTING = f'encoding = "cp1250" at the top of {SETTINGS_FILE}'


@dataclass(frozen=True)
class Limits:
    """A student's code may use this much. The time is for one cell, or one call by a check."""

    seconds: float = 30  # nbgrader's default
    memory_mb: int = 1024


@dataclass(frozen=True)
class Settings:
    name: str = "Course"
    default_assignment: str = ""
    hand_in: str = ""
    packages: list[str] = field(default_factory=list)
    bundle_folder: str = "course"
    encoding: str = ""  # that of files that are not Unicode; empty for this computer's
    # The stated limits, under WHOLE_COURSE, an assignment, or "<assignment>/<notebook>".
    limits: dict[str, dict[str, Any]] = field(default_factory=dict)

    def as_toml(self) -> str:
        """The text is written anew, so that the instructor's comments stay behind."""
        stated = asdict(self)
        limits = stated.pop("limits")
        return _assignments(stated) + "".join(
            f"\n{limits_heading(scope)}\n{_assignments(limits[scope])}" for scope in sorted(limits)
        )


def limits_heading(scope: str) -> str:
    return f"[limits.{json.dumps(scope, ensure_ascii=False)}]" if scope else "[limits]"


def _assignments(values: dict[str, Any]) -> str:
    return "".join(f"{key} = {json.dumps(values[key], ensure_ascii=False)}\n" for key in values)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(decode_text(path.read_bytes())[0].splitlines()))
    except ValueError as error:
        raise CourseError(f"{path} is not readable as TOML: {error}") from error


def read_settings(path: Path) -> Settings:
    stated, known = read_toml(path), [each.name for each in fields(Settings)]
    limits = _read_limits(path, stated.pop("limits", {}))
    for key, value in stated.items():
        if key not in known:
            raise CourseError(f"{path}: there is no setting {key!r}. Use: {', '.join(known)}.")
        if key != "packages" and not isinstance(value, str):
            raise CourseError(f"{path}: {key} must be text between quotation marks.")
        if key == "packages" and not (
            isinstance(value, list) and all(isinstance(each, str) for each in value)
        ):
            raise CourseError(f'{path}: packages must be a list, such as ["pandas>=2.2"].')
    try:
        codec_name(stated.get("encoding") or "utf-8")
    except ValueError as error:
        raise CourseError(f"{path}: {error}.") from error
    return Settings(**stated, limits=limits)


def _read_limits(path: Path, table: object) -> dict[str, dict[str, Any]]:
    if not isinstance(table, dict):
        raise CourseError(f"{path}: write [limits] on a line, and seconds or memory_mb below it.")
    limits = {key: value for key, value in table.items() if isinstance(value, dict)}
    limits[WHOLE_COURSE] = {key: value for key, value in table.items() if key not in limits}
    for scope, stated in limits.items():
        for key, value in stated.items():
            if fault := _fault_in_limit(key, value):
                raise CourseError(f"{path}, under {limits_heading(scope)}: {fault}")
    return limits


def _fault_in_limit(key: str, value: Any) -> str | None:
    if key == "seconds":
        is_valid = type(value) in (int, float) and 0 < value < math.inf
        return None if is_valid else f"seconds must be a number above 0, not {value!r}."
    if key == "memory_mb":
        is_valid = type(value) is int and value >= 64
        return None if is_valid else f"memory_mb must be a whole number from 64 up, not {value!r}."
    if isinstance(value, dict):
        return f'name the notebook {key} as in [limits."<assignment>/<notebook>"].'
    return f"there is no limit {key!r}. Use seconds or memory_mb; other settings go above [limits]."
