"""What a run shows while it goes, and how it ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from evalharness import execution
from evalharness.errors import ProviderError
from evalharness.reports.building import Report
from evalharness.reports.storage import journal_path
from evalharness.reports.summary import summarize
from evalharness.text import counted, printable


def conclude(report: Report, path: Path | None, floor: float | None, no_regression: bool) -> None:
    """Print the summary, and exit with 1 if a gate trips."""
    print(summarize(report))
    if path:
        print(printable(f"\nSaved the report to {path}"))
    if path and (kept := report["earlier_report"]):
        print(printable(f"The different report that was there is now {path.with_name(kept)}"))
    can_retry = bool(path) and not report["regraded_from"]
    if tripped := list(_gates(report, floor, no_regression, can_retry)):
        sys.stdout.flush()
        print("\n".join(f"Failed: {gate}" for gate in tripped), file=sys.stderr)
        raise typer.Exit(1)


def _gates(
    report: Report, floor: float | None, no_regression: bool, can_retry: bool
) -> Iterator[str]:
    if errors := sum(report["errors"].values()):
        advice = " Add --retry-errors to redo only those." if can_retry else ""
        yield f"{counted(errors, 'attempt')} ended in an error.{advice}"
    if floor is not None and report["pass_rate"] < floor:
        yield f"the pass rate {report['pass_rate']:.6g} is under {floor:g}."
    if no_regression and report["regressed"]:
        yield f"{counted(len(report['regressed']), 'case')} regressed."


@contextmanager
def resume_advice(report_path: Path | None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, ProviderError, OSError) as error:
        interrupted = isinstance(error, KeyboardInterrupt)
        if _is_unfinished(report_path):
            print("Stopped. Replies so far are kept; the same command resumes.", file=sys.stderr)
        elif interrupted:
            advice = "" if report_path else " With --save-report, a stopped run can be resumed."
            print(f"Stopped.{advice}", file=sys.stderr)
        if interrupted:
            raise typer.Exit(130) from None
        raise


def _is_unfinished(report_path: Path | None) -> bool:
    return bool(report_path and report_path.name and os.path.lexists(journal_path(report_path)))


@contextmanager
def progress_bar() -> Iterator[execution.Progress]:
    started = False

    def show(done: int, total: int) -> None:
        nonlocal started
        if done and not started:
            print(f"Keeping {done:,} of {total:,} attempts from before.", file=sys.stderr)
        started = True
        draw(done, total)

    with _bar() as draw:
        yield show


@contextmanager
def _bar() -> Iterator[execution.Progress]:
    # Rich is slow to import, and draws nothing in a pipe unless one of these asks it to.
    if not (sys.stderr.isatty() or os.environ.keys() & {"FORCE_COLOR", "TTY_COMPATIBLE"}):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Running", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
