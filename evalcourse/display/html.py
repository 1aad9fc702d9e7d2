"""HTML for the notebook, from templates that escape everything they are given."""

import re
from functools import cache

from jinja2 import Environment
from markupsafe import Markup, escape

from evalharness.templating import escaping_environment


def with_code(text: str) -> Markup:
    """Turn `backticks` into code, and escape everything else."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment(package: str) -> Environment:
    environment = escaping_environment(package)
    environment.filters["with_code"] = with_code
    return environment


def render(template: str, *, package: str = "evalcourse.display", **values: object) -> str:
    """Fill a template from the `templates` folder of `package`."""
    page = _environment(package).get_template(template).render(values)
    # JSON escapes can put a lone surrogate in a reply, and that cannot be sent to a browser.
    return page.encode("utf-8", "backslashreplace").decode("utf-8")
