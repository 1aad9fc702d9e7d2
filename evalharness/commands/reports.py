"""The `evalharness compare` and `evalharness report` commands."""

from pathlib import Path
from typing import Annotated

import typer

from evalharness.commands.options import option
from evalharness.errors import HarnessError
from evalharness.reports import comparison
from evalharness.reports.formats import ENDINGS, choose_format, render, write_rendered
from evalharness.reports.storage import same_file
from evalharness.reports.summary import summarize
from evalharness.text import printable


def compare(
    baseline: Annotated[Path, typer.Argument(help="The earlier report.")],
    report: Annotated[Path, typer.Argument(help="The later report.")],
    fail_on_regression: Annotated[
        bool, option("Exit 1 if any case got worse.", flag="--fail-on-regression")
    ] = False,
    out: Annotated[
        Path | None, option("Write an HTML page with the changed cases side by side.")
    ] = None,
) -> None:
    """Compare two saved reports, and say whether the difference is more than noise."""
    if same_file(baseline, report):
        raise HarnessError("The baseline and the report are the same file.")
    if out and out.suffix.lower() not in ENDINGS["html"]:
        raise HarnessError("A comparison is written as a page. Give --out a name ending in .html.")
    outcome = comparison.compare(baseline, report)
    print(summarize(outcome))
    if out:
        from evalharness.reports.page import render_comparison
        from evalharness.reports.saved import load_with_outputs

        old, new = load_with_outputs(baseline), load_with_outputs(report)
        page = render_comparison(outcome, old, new, [baseline.name, report.name])
        _write(out, page, baseline, report)
    if fail_on_regression and outcome["regressed"]:
        raise typer.Exit(1)


def report(
    file: Annotated[Path, typer.Argument(help="A saved JSON report.")],
    out: Annotated[Path | None, option("Default: the same name, with the format's ending.")] = None,
    format: Annotated[
        str | None, option("html, markdown or junit. Default: by the ending of --out, or html.")
    ] = None,
) -> None:
    """Turn a saved report into an HTML page, Markdown or JUnit XML."""
    from evalharness.reports.saved import load_report

    form = choose_format(format, out)
    text = render(load_report(file, "report", complete=True), form)
    _write(out or file.with_suffix(ENDINGS[form][0]), text, file)


def _write(out: Path, text: str, *sources: Path) -> None:
    if any(same_file(out, source) for source in sources):
        raise HarnessError(f"That would overwrite the report {out}. Give --out another name.")
    write_rendered(out, text)
    print(printable(f"Wrote {out}"))
