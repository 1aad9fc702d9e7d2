"""What axe-core finds on a page in the browser."""

from axe_playwright_python.sync_playwright import Axe


def serious_findings(page, within="html"):
    """Returns a line for each serious or critical finding inside the CSS selector `within`."""
    return [
        f"{rule['id']} at {node['html'][:200]}: {node['failureSummary']}"
        for rule in Axe().run(page, within).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def assert_accessible(page):
    """Checks the page as it stands, in dark and in light. What is folded away is not checked."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        findings = serious_findings(page)
        assert not findings, "\n".join([f"In {scheme}:", *findings])
