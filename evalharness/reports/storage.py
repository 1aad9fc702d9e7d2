"""Save a report, and keep each paid reply until then so that a run can be resumed."""

import itertools
import json
import os
import re
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from evalharness.errors import HarnessError
from evalharness.reports.building import FORMAT_VERSION, Report, Result, Results
from evalharness.text import json_bytes, read_text, token_count
from evalharness.textfiles import write_atomically

_REPORT_KEY = re.compile(r'"case_pass_rates"\s*:')


def same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def write_report(path: Path, report: Report) -> None:
    write_atomically(path, json_bytes(report))


def keep_earlier(path: Path, report: Report, identity: Mapping[str, Any]) -> str | None:
    """Copy aside the report at `path`, unless `report` repeats it. Returns the copy's name."""
    if not path.exists() or not path.stat().st_size:
        return None
    with suppress(ValueError, TypeError, KeyError, AttributeError):  # What is unreadable is kept.
        earlier = json.loads(path.read_bytes())
        if not differences(earlier, identity) and _outcomes(earlier) == _outcomes(report):
            return None
    copies = (path.with_stem(f"{path.stem}.earlier-{number}") for number in itertools.count(1))
    copy = next(copy for copy in copies if not os.path.lexists(copy))
    shutil.copy2(path, copy)
    return copy.name


def _outcomes(report: Report) -> list[tuple[Any, ...]]:
    results = (result for trial in report["trials"] for result in trial["results"])
    return [(result["id"], result["output"], result["passed"]) for result in results]


def journal_path(report_path: Path) -> Path:
    return report_path.with_name(report_path.name + ".partial")


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Make sure that a report can go to `path`, and that no other run is writing it."""
    from filelock import FileLock, Timeout

    try:
        _check_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(path.name + ".lock"), thread_local=False)
        lock.acquire(blocking=False)
    except Timeout:
        raise HarnessError(f"Another run is saving to {path}. Choose another path.") from None
    except OSError as error:
        cause = (
            "part of the path is a file" if isinstance(error, FileExistsError) else error.strerror
        )
        raise HarnessError(f"Cannot write the report {path}: {cause}.") from error
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        if path.is_symlink() and not os.access(path.resolve().parent, os.W_OK):
            raise HarnessError(f"Cannot write the report {path}: it is a link that leads nowhere.")
        return
    if not path.is_file():
        raise HarnessError(f"Cannot write the report {path}: it is a folder or a device.")
    if not os.access(path, os.W_OK):
        raise HarnessError(f"Cannot write the report {path}: it is read-only.")
    if path.stat().st_size and not _REPORT_KEY.search(read_text(path, "existing file")):
        raise HarnessError(f"{path} exists and is not a report, so it will not be overwritten.")


def differences(earlier: Mapping[str, Any], identity: Mapping[str, Any]) -> str:
    """Name what sets two runs apart; their results must never end up in one report."""
    return ", ".join(key for key, value in identity.items() if earlier.get(key) != value)


class Journal:
    """A JSONL file beside the report: a line that describes the run, then one per result."""

    def __init__(self, report_path: Path, identity: Mapping[str, Any]) -> None:
        self.report_path = report_path
        self.path = journal_path(report_path)
        self.results: Results = {}
        self._lock = threading.Lock()
        self._closed = False
        self._header = {"format_version": FORMAT_VERSION, **identity}
        if self.path.exists():
            self._read()
        try:
            self._file = self.path.open("ab" if self.results else "wb", buffering=0)
            # The newline ends a line that a crash may have cut off.
            self._file.write(b"\n" if self.results else _line(self._header))
        except OSError as error:
            raise HarnessError(f"Cannot write {self.path}: {error.strerror}.") from error

    def add(self, trial: int, result: Result) -> None:
        with self._lock:
            if result.output is not None and not self._closed:
                self._file.write(_line({"trial": trial, **vars(result)}))
                self.results[trial, result.id] = result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            self._closed = True
            self._file.close()
        if error is None or not self.results:
            self.path.unlink(missing_ok=True)

    def _read(self) -> None:
        first, *lines = self.path.read_bytes().split(b"\n")
        for line in lines:
            with suppress(ValueError, TypeError, KeyError, AttributeError):  # Ask that one again.
                entry = json.loads(line)
                trial = entry.pop("trial")
                entry |= {key: token_count(entry[key]) for key in entry if key.endswith("_tokens")}
                self.results[trial, entry["id"]] = Result(**entry)
        try:
            header = dict(json.loads(first or b"{}"))
        except (ValueError, TypeError):
            raise HarnessError(f"{self.path} is damaged. Delete it to start afresh.") from None
        if self.results and (differing := differences(header, self._header)):
            raise HarnessError(
                f"{self.path} holds an unfinished run that differs in {differing}. Repeat that "
                "command to finish it, save to another path, or delete the file to start afresh."
            )


def _line(entry: Mapping[str, Any]) -> bytes:
    return json.dumps(entry).encode("ascii") + b"\n"
