"""Count the looks at a holdout split: only the first is an independent test."""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from evalharness.conversations import transcript
from evalharness.datasets.cases import DEFAULT_SUITE, Dataset
from evalharness.errors import HarnessError
from evalharness.text import content_hash, counted, read_text

_FORMAT_VERSION = 1


class HoldoutLog:
    """A JSONL file with a line per saved run. It lies beside the dataset, to be shared with it.

    For the sample suite, a dict or a read-only folder, it lies beside the report instead.
    """

    def __init__(self, dataset: Dataset, report_path: Path | None) -> None:
        file = dataset.path
        name = f"{file.stem if file else 'dataset'}.holdout-runs.jsonl"
        if file and file != DEFAULT_SUITE and os.access(file.parent, os.W_OK):
            self.path = file.with_name(name)
        else:
            self.path = (report_path.parent if report_path else Path()) / name
        self._version = dataset.version
        inputs = sorted(transcript(c.input) for c in dataset.cases if c.split == "holdout")
        self._inputs_hash = content_hash(inputs)
        self.earlier_runs = 0
        self._seen_as: list[str] = []
        if self.path.exists():
            self._read()
        if report_path and self.path.exists() and not os.access(self.path, os.W_OK):
            raise HarnessError(f"Cannot count this holdout run: {self.path} is read-only.")

    def warnings(self, ignoring: int = 0) -> list[str]:
        if (runs := self.earlier_runs - ignoring) > 0:
            seen = f"of version {self._version!r} has had {counted(runs, 'saved run')}"
        elif self._seen_as:
            seen = f"has the same inputs as that of version {self._seen_as[-1]!r}, which was run"
        else:
            return []
        return [
            f"The holdout split {seen} before, so this is no longer an independent test. "
            "Tune on dev, and write fresh holdout cases for the next final test."
        ]

    def record(self) -> None:
        entry = {
            "format_version": _FORMAT_VERSION,
            "dataset_version": self._version,
            "inputs_hash": self._inputs_hash,
            "date": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        # An editor may have dropped the last newline.
        unended = self.path.exists() and self.path.read_bytes()[-1:] not in (b"", b"\n")
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(("\n" if unended else "") + json.dumps(entry) + "\n")

    def _read(self) -> None:
        for line in read_text(self.path, "holdout log").split("\n"):
            with suppress(ValueError, TypeError, KeyError):  # A blank line, or a merge marker.
                entry = json.loads(line)
                if entry["dataset_version"] == self._version:
                    self.earlier_runs += 1
                elif entry["inputs_hash"] == self._inputs_hash:
                    self._seen_as.append(entry["dataset_version"])
