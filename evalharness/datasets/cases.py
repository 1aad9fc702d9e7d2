"""Datasets, and the rules that their cases keep."""

import copy
import hashlib
import os
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalharness.conversations import Input, conversation_problem, transcript
from evalharness.datasets.files import MARKERS, RawDataset, from_object, read_dataset_file
from evalharness.datasets.records import MAX_CASES, TOO_MANY, column_key
from evalharness.errors import DatasetError, Fault
from evalharness.graders.rules import JUDGED, Grader
from evalharness.graders.validation import OPTIONS, checked_graders
from evalharness.text import content_hash, quoted, shorten, some_of
from evalharness.thinking import Markers

SPLITS = ("dev", "holdout")

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
DEFAULT_SUITE = _ROOT / "data" / "suites" / "teaching-sample.json"

_TEXT_FIELDS = ("id", "split", "category", "source")
_FIELDS = ("id", "split", "category", "input", "success_criteria", "grader", "source")
_MISPLACED = {"graders", *OPTIONS, *(f"grader_{option}" for option in OPTIONS)}


@dataclass(frozen=True)
class Case:
    """One question, with the way to grade its answer. `extra` holds any further keys."""

    id: str
    split: str
    category: str
    input: Input
    success_criteria: list[str]
    grader: Grader | list[Grader]
    source: str
    extra: dict[str, Any] = field(default_factory=dict)
    thinking_markers: Markers | None = None

    @property
    def graders(self) -> list[Grader]:
        return self.grader if isinstance(self.grader, list) else [self.grader]

    @property
    def needs_judge(self) -> bool:
        return any(grader["type"] == JUDGED for grader in self.graders)


@dataclass(frozen=True)
class Dataset:
    """Validated cases under a version. Get one from `load_dataset`."""

    version: str
    cases: tuple[Case, ...] = field(repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    path: Path | None = field(default=None, compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return a copy in the JSON layout, to change and then pass to `load_dataset`."""
        cases = [_fields(case) | case.extra for case in self.cases]
        return {"dataset_version": self.version, "cases": copy.deepcopy(cases)}


DatasetSource = Dataset | Mapping[str, Any] | str | os.PathLike[str] | None


def load_dataset(source: DatasetSource = None) -> Dataset:
    """Load a JSON, JSONL or CSV file, or a dict in the JSON layout; by default the sample suite.

    Raises `DatasetError`, which lists every fault with its case and field.
    """
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str | os.PathLike | None):
        path = DEFAULT_SUITE if source is None else Path(source)
        return _validated(read_dataset_file(path), path.resolve())
    return _validated(from_object(source), None)


def case_from(raw: Mapping[str, Any]) -> Case:
    faults: list[Fault] = []
    markers = _markers([raw], faults)
    if (case := _case("case", raw, markers, faults, {})) is None or faults:
        raise DatasetError(faults)
    return case


def case_hashes(dataset: Dataset) -> dict[str, str]:
    """Hash what each case says, whatever file it came from and whatever extra keys it has."""
    return {case.id: content_hash(_fields(case))[:16] for case in dataset.cases}


def input_hash(asked: Input) -> str:
    return hashlib.sha256(transcript(asked).encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _fields(case: Case) -> dict[str, Any]:
    markers = {MARKERS: list(case.thinking_markers)} if case.thinking_markers else {}
    return {name: getattr(case, name) for name in _FIELDS} | markers


def _validated(raw: RawDataset, path: Path | None) -> Dataset:
    if len(raw.cases) > MAX_CASES:
        raise DatasetError([TOO_MANY])
    faults = list(raw.faults)
    version = str(raw.version) if type(raw.version) is int else raw.version
    if problem := _text_problem(version):
        faults.append(Fault("", "dataset_version", problem + raw.version_hint))
    ignored: dict[str, list[str]] = {}
    markers = _markers([*raw.headers, *(entry for _, entry in raw.cases)], faults)
    checked = (_case(place, entry, markers, faults, ignored) for place, entry in raw.cases)
    cases = [case for case in checked if case]
    faults.extend(_faults_between_cases(raw))
    if faults:
        raise DatasetError(faults)
    unused = [f"{what}, so it is ignored in: {some_of(ids, 5)}." for what, ids in ignored.items()]
    warnings = (*raw.warnings, *unused, *_leaks(cases), *_lookalike_categories(cases))
    return Dataset(_name(version), tuple(cases), warnings, path)


def _name(text: str) -> str:
    """Names that look the same are the same, however their accents were typed."""
    return unicodedata.normalize("NFC", text.strip())


def gist(text: str) -> str:
    """What is left of a text when letter case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _text_problem(value: object) -> str | None:
    if value is None:
        return "is missing"
    if not isinstance(value, str):
        return f"must be text in quotes, not {shorten(repr(value))}"
    return None if value.strip() else "is blank"


def _markers(entries: list[Any], faults: list[Fault]) -> Markers | None:
    """One pair holds for the whole dataset, wherever it is stated."""
    stated = [e[MARKERS] for e in entries if isinstance(e, Mapping) and e.get(MARKERS) is not None]
    if not stated:
        return None
    pair = stated[0]
    if not isinstance(pair, list) or len(pair) != 2 or any(map(_text_problem, pair)):
        faults.append(Fault("", MARKERS, 'must be two texts, such as ["<plan>", "</plan>"]'))
        return None
    if any(other != pair for other in stated):
        faults.append(Fault("", MARKERS, "must be the same wherever it is stated"))
    return pair[0], pair[1]


def _case(
    place: str,
    raw: Any,
    markers: Markers | None,
    faults: list[Fault],
    ignored: dict[str, list[str]],
) -> Case | None:
    """Return the case, or add all that is wrong with it to `faults`.

    Its id goes into `ignored`, under each thing that it asks of a grader in vain.
    """
    if not isinstance(raw, Mapping):
        faults.append(Fault(place, "", f"must be an object with the keys {', '.join(_FIELDS)}"))
        return None
    problems = {name: problem for name in _TEXT_FIELDS if (problem := _text_problem(raw.get(name)))}
    if "split" not in problems and raw["split"] not in SPLITS:
        hint = "; write it in small letters, without spaces" * (gist(raw["split"]) in SPLITS)
        problems["split"] = f"must be dev or holdout, not {quoted(raw['split'])}{hint}"
    asked: Any = raw.get("input")
    if problem := conversation_problem(asked) if isinstance(asked, list) else _text_problem(asked):
        problems["input"] = problem
    criteria: Any = raw.get("success_criteria")
    if not (isinstance(criteria, list | tuple) and criteria) or any(map(_text_problem, criteria)):
        problems["success_criteria"] = "must be a list of one or more texts, none of them blank"
    unused: list[str] = []
    grader = checked_graders(raw.get("grader"), problems, unused)
    if problems:
        name = place if "id" in problems else f"{place} (id {shorten(raw['id'])!r})"
        faults.extend(Fault(name, key, problem) for key, problem in problems.items())
        return None
    extra = {key: value for key, value in raw.items() if key not in _FIELDS and key != MARKERS}
    misplaced = [key for key in extra if column_key(str(key)) in _MISPLACED]
    for what in (*unused, *(f"The key {key!r} stands outside `grader`" for key in misplaced)):
        ignored.setdefault(what, []).append(_name(raw["id"]))
    return Case(
        id=_name(raw["id"]),
        split=raw["split"],
        category=_name(raw["category"]),
        input=asked if isinstance(asked, str) else [dict(message) for message in asked],
        success_criteria=[criterion.strip() for criterion in criteria],
        grader=grader,
        source=raw["source"].strip(),
        extra=extra,
        thinking_markers=markers,
    )


def _faults_between_cases(raw: RawDataset) -> Iterator[Fault]:
    entries = [(place, entry) for place, entry in raw.cases if isinstance(entry, Mapping)]
    first_use: dict[str, str] = {}
    for place, entry in entries:
        if not _text_problem(entry.get("id")):
            name = _name(entry["id"])
            if name in first_use:
                yield Fault(f"{place} (id {name!r})", "id", f"is already used by {first_use[name]}")
            first_use.setdefault(name, place)
    if raw.faults:  # The missing split may stand in a line that could not be read.
        return
    for split in SPLITS:
        # A misspelt split has a fault of its own.
        if not any(gist(str(entry.get("split"))) == split for _, entry in entries):
            problem = f"no case has the split {split!r}; both dev and holdout must occur"
            yield Fault("", "cases", problem)


def _leaks(cases: list[Case]) -> Iterator[str]:
    alike: dict[str, list[Case]] = {}
    for case in cases:
        alike.setdefault(gist(transcript(case.input)), []).append(case)
    for group in alike.values():
        if len({case.split for case in group}) > 1:
            names = some_of([f"{case.id} ({case.split})" for case in group])
            yield f"The same input stands in both splits, so it is not held out: {names}."


def _lookalike_categories(cases: list[Case]) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for name in sorted({case.category for case in cases}):
        alike.setdefault(gist(name).rstrip("."), []).append(repr(name))
    for names in alike.values():
        if len(names) > 1:
            yield f"The categories {some_of(names)} look alike, but are reported apart."
