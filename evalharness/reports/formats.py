"""Choose the format of a report for readers, and write it without replacing somebody's file."""

from pathlib import Path

from evalharness.errors import HarnessError
from evalharness.reports.building import Report
from evalharness.textfiles import write_atomically

ENDINGS = {"html": (".html", ".htm"), "markdown": (".md", ".markdown"), "junit": (".xml",)}

# It tells a file that may be written again from a README.md or an index.html.
_MARK = b"\n<!-- evalharness report -->\n"


def choose_format(name: str | None, out: Path | None) -> str:
    if name is None:
        ending = out.suffix.lower() if out else ""
        return next((known for known, endings in ENDINGS.items() if ending in endings), "html")
    if name.lower() not in ENDINGS:
        raise HarnessError(f"--format must be one of {', '.join(ENDINGS)}, not {name!r}.")
    return name.lower()


def render(report: Report, form: str) -> str:
    if form == "junit":
        from evalharness.reports.junit import render_junit

        return render_junit(report)
    if form == "markdown":
        from evalharness.reports.markdown import render_markdown

        return render_markdown(report)
    from evalharness.reports.page import render_page

    return render_page(report)


def write_rendered(out: Path, text: str) -> None:
    if out.exists():
        old = out.read_bytes() if out.is_file() else None
        if old is None or (old and not old.rstrip().endswith(_MARK.strip())):
            raise HarnessError(
                f"{out} exists and was not written by this command, so it will not be "
                "overwritten. Give --out another name."
            )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, text.encode("utf-8") + _MARK)
