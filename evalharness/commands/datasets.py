"""The `evalharness import` and `evalharness validate` commands."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from evalharness.commands.options import option
from evalharness.conversations import transcript
from evalharness.datasets.cases import SPLITS, Dataset, case_hashes, load_dataset
from evalharness.errors import DatasetError, HarnessError
from evalharness.graders.rules import GRADER_TYPES, Grader
from evalharness.reports.storage import same_file
from evalharness.text import counted, json_bytes, printable, quoted, some_of
from evalharness.textfiles import write_atomically

_COLUMNS, _VALUES, _SPLIT = "Columns", "Expected values", "Split and version"


def validate(
    file: Annotated[Path | None, typer.Argument(help="Default: the sample suite.")] = None,
    dataset: Annotated[Path | None, typer.Option(help="The same, as `run` spells it.")] = None,
) -> None:
    """List everything that is wrong with a dataset, without calling a model."""
    if file and dataset:
        raise HarnessError("Name one dataset, either as an argument or with --dataset.")
    loaded = load_dataset(file or dataset)
    _show(loaded, f"Version {loaded.version} is valid: {counted(len(loaded.cases), 'case')}.")


def import_(
    file: Annotated[Path, typer.Argument(help="CSV, JSONL or a JSON list.")],
    input: Annotated[list[str], option("What the model gets; may repeat.", _COLUMNS, "COLUMN")],
    expected: Annotated[str, option("The right answer, or a list of them.", _COLUMNS, "COLUMN")],
    out: Annotated[Path, option("The dataset to write, as JSON.")],
    grader: Annotated[
        str | None,
        option(f"One of {', '.join(GRADER_TYPES)}. promptfoo's CSV needs none.", _VALUES, "TYPE"),
    ] = None,
    category: Annotated[str | None, option("The unit of reporting.", _COLUMNS, "COLUMN")] = None,
    source: Annotated[
        str | None, option("Rows of one source stay in one split.", _COLUMNS, "COLUMN")
    ] = None,
    id: Annotated[str | None, option("Default: a hash of the input.", _COLUMNS, "COLUMN")] = None,
    extract: Annotated[
        str | None, option("Take what its brackets match, as in '#### (.+)'.", _VALUES, "PATTERN")
    ] = None,
    tolerance: Annotated[float | None, option("How far a number may be off.", _VALUES)] = None,
    decimal: Annotated[str | None, option("The file's sign: point or comma.", _VALUES)] = None,
    holdout: Annotated[float, option("The share to hold out.", _SPLIT)] = 0.2,
    seed: Annotated[int, option("Another seed gives another split.", _SPLIT)] = 0,
    version: Annotated[str | None, option("Default: a hash of the cases.", _SPLIT)] = None,
    skip_bad_rows: Annotated[
        bool, option("Leave out rows that cannot be used.", flag="--skip-bad-rows")
    ] = False,
    force: Annotated[bool, option("Replace an existing --out.", flag="--force")] = False,
) -> None:
    """Make a dataset of a sheet with inputs and expected values."""
    from evalharness.datasets.importing import Recipe, import_dataset

    if same_file(file, out):
        raise HarnessError("--out names the file that is being imported. Choose another name.")
    if out.suffix.lower() != ".json":
        raise HarnessError(
            f"The dataset is written as JSON, so --out must end in .json, not {out}."
        )
    recipe = Recipe(
        inputs=input,
        expected=expected,
        category=category,
        source=source,
        id=id,
        grader=grader and grader.lower(),
        extract=extract,
        tolerance=tolerance,
        decimal=decimal,
        holdout=holdout,
        seed=seed,
        version=version,
        skip_bad_rows=skip_bad_rows,
    )
    dataset, unused = import_dataset(file, recipe)
    if force or not out.exists():
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, json_bytes(dataset.to_dict()))
    elif not _holds(out, dataset):  # It may have been edited by hand since.
        raise HarnessError(f"{out} exists and holds something else. Add --force to replace it.")
    first = dataset.cases[0]
    _show(
        dataset,
        f"Wrote {out}: version {dataset.version}, {counted(len(dataset.cases), 'case')}.",
        f"The first case asks {quoted(transcript(first.input), 60)}",
        *(f"  and expects {_expectation(grader)}." for grader in first.graders),
        *([f"Columns that were not used: {some_of(unused)}."] if unused else []),
    )


def _expectation(grader: Grader) -> str:
    accepted = grader["value"] if isinstance(grader["value"], list) else [grader["value"]]
    listed = some_of([quoted(str(value), 60) for value in accepted], 3)
    return f"{'not ' * ('negate' in grader)}{'one of ' * (len(accepted) > 1)}{listed}"


def _holds(path: Path, dataset: Dataset) -> bool:
    try:
        present = load_dataset(path)
    except DatasetError:
        return False
    return (present.version, case_hashes(present)) == (dataset.version, case_hashes(dataset))


def _show(dataset: Dataset, opening: str, *notes: str) -> None:
    lines = [opening]
    for split in SPLITS:
        counts = Counter(case.category for case in dataset.cases if case.split == split)
        listed = some_of([f"{name} {count}" for name, count in sorted(counts.items())], 30)
        lines.append(f"  {split}: {counts.total():,} ({listed})")
    lines += [*notes, *(f"Warning: {warning}" for warning in dataset.warnings)]
    print(printable("\n".join(lines)))
