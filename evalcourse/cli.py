"""Defines the `evalcourse` command."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from evalcourse.checks.model import Status
from evalcourse.console import survive_any_encoding
from evalcourse.course import current_course
from evalcourse.errors import CourseError
from evalcourse.workspace import folders, packing, updates
from evalcourse.workspace.lab import open_lab
from evalcourse.workspace.open_tabs import require_closed
from evalcourse.workspace.progress import advice_if_unused, folder_warnings, progress

app = typer.Typer(
    help="Your copy of the lessons: open it, see your progress, update it, hand it in.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Assignment = Annotated[
    str | None, typer.Option(help="A folder of your notebooks.", show_default="the first you got")
]
Folder = Annotated[
    Path | None, typer.Argument(metavar="[DIR]", help="Your work folder, if it is not found.")
]

_AFTERWARDS = (
    "Open the notebook again, and choose Run → Run All Cells. If an editor still has the old one "
    "with unsaved text, save that (choose Overwrite), close it, and run this command again."
)


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("work"),
    assignment: Assignment = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open JupyterLab.")] = True,
) -> None:
    """Copy the lessons to DIR and open the first. Your work is never overwritten."""
    assignment = folders.chosen_assignment(assignment)
    first = folders.lessons(assignment)[0].name
    # In a terminal inside JupyterLab, the current folder is the work folder or lies in it.
    here = Path.cwd()
    if folder == Path("work") and not folder.exists():
        inside = [p for p in (here, here.parent) if any((p / assignment).glob("*.ipynb"))]
        folder = inside[0] if inside else folder
    copied = folders.copy_lessons(folder)
    news = f"{len(copied)} new files were copied" if copied else "nothing was changed"
    print(f"Your notebooks are in {folder.resolve()}; {news}.", flush=True)
    _say_if_unused({each: folder / each for each in folders.assignments()})
    for each in folders.assignments():
        _name_outdated(folder / each, each)
    if launch:
        print("Opening JupyterLab. Keep this window open; Ctrl+C stops it.", flush=True)
        raise typer.Exit(open_lab(folder.resolve(), f"{assignment}/{first}"))


def _say_if_unused(found: dict[str, Path]) -> None:
    if advice := advice_if_unused(found):
        print(advice, flush=True)


def _name_outdated(folder: Path, assignment: str) -> None:
    if outdated := updates.outdated_in(folder, assignment):
        names = ", ".join(path.name for path in outdated)
        print(
            f"! The course has changed these files of {assignment} since you got them: {names}. "
            "The command `update` brings in the new text, and keeps your work.",
            flush=True,
        )


def _report(folder: Path, assignment: str) -> int:
    """Prints the progress, and returns how many tasks are unfinished."""
    os.environ["MPLBACKEND"] = "agg"
    print(f"The saved notebooks in {folder}:")
    unfinished = 0
    for task in progress(folder, assignment):
        print(task)
        unfinished += task.status is not Status.PASSED
    for warning in folder_warnings(folder, assignment):
        print(f"! {warning}")
    _name_outdated(folder, assignment)
    for path in updates.damaged_in(folder, assignment):
        print(
            f"! {path.name} has missing, changed or moved cells. That costs no points; "
            f"the command `repair {path.name}` puts them back."
        )
    return unfinished


@app.command()
def status(
    folder: Folder = None,
    assignment: Assignment = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if work is left.")] = False,
) -> None:
    """Show your progress, from the saved notebooks."""
    pack = f"pack --assignment {assignment}" if assignment else "pack"
    assignment = folders.chosen_assignment(assignment)
    unfinished = _report(folders.find_folder(assignment, folder), assignment)
    done = f"All done. The command `{pack}` writes your zip."
    print(f"{unfinished} to go." if unfinished else done)
    if strict and unfinished:
        raise typer.Exit(1)


@app.command()
def repair(notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK")]) -> None:
    """Move your answers and your own cells into a fresh notebook. Keeps a backup."""
    path = folders.find_notebook(notebook)
    require_closed(path)
    renewed = updates.repair(path)
    if renewed.was_outdated:
        print("- The course had changed this lesson, and the new text was brought in.")
    for note in [*map(str, renewed.notes)] or ["No damage was found."]:
        print(f"- {note}")
    print(f"{renewed.path} is fresh, with your saved work in it.")
    print(f"The old file is kept as {renewed.backup}.")
    print(_AFTERWARDS)


@app.command()
def update(
    folder: Folder = None,
    assignment: Annotated[
        str | None, typer.Option(help="A folder of your notebooks.", show_default="all")
    ] = None,
) -> None:
    """Bring in the course's corrections. Keeps your answers, your own cells and a backup."""
    changed = False
    for name, found in folders.find_folders(assignment, folder).items():
        if found.is_relative_to(current_course().notebooks):
            print(f"{found} is the course's own copy, so it has the current text.")
            continue
        for path in folders.copy_missing(found, name):
            print(f"{path} was not there, and was copied.")
        for path in updates.outdated_in(found, name):
            require_closed(path)
            renewed, changed = updates.update(path, found, name), True
            print(f"{path} is updated. The old file is kept as {renewed.backup}.")
            for note in renewed.notes:
                print(f"- {note}")
    print(_AFTERWARDS if changed else "Your lessons are up to date.")
    _say_if_unused(folders.find_folders(None, folder))


@app.command()
def pack(
    folder: Folder = None,
    assignment: Assignment = None,
    out: Annotated[
        Path | None, typer.Option(help="Default: beside your notebooks' folder.")
    ] = None,
) -> None:
    """Check the saved notebooks, and write the zip to hand in."""
    assignment = folders.chosen_assignment(assignment)
    found = folders.find_folder(assignment, folder)
    unfinished = _report(found, assignment)
    files = packing.files_to_hand_in(found, assignment)
    out = out or packing.default_zip(found, assignment)
    packing.pack(files, out)
    print(*map(packing.last_saved, files), "What you typed after that is not in the zip.", sep="\n")
    print(f"Hand in this file: {out.resolve()}")
    if hand_in := current_course().settings.hand_in:
        print(hand_in.strip())
    if unfinished:
        print(
            f"Not finished: {unfinished}. If you expected more, save your notebooks and pack again."
        )


def main() -> None:
    survive_any_encoding()
    try:
        app(prog_name="evalcourse")
    except (CourseError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
