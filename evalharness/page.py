"""A report as one HTML page that needs no other file, script or network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from evalharness.reports import Report
from evalharness.summary import facts, failures_by_case, percent, span
from evalharness.text import counted, printable

# More would make the page too heavy for a browser. The JSON report has them all.
_CASES_SHOWN = 1000


def render_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("evalharness"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, span=span, counted=counted)
    regressed = set(report["regressed"])
    failing = sorted(failures_by_case(report).items(), key=lambda item: item[0] not in regressed)
    page = environment.get_template("report.html").render(
        report=report,
        facts=list(facts(report)),
        regressed=regressed,
        failing=failing[:_CASES_SHOWN],
        failing_count=len(failing),
    )
    return printable(page)
