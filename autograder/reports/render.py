"""Fill the pages' templates."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.masters.lessons import Lesson
from autograder.results import number
from evalcourse.digests import bytes_digest, digest
from evalcourse.display.checklist import SYMBOLS
from evalcourse.display.html import with_code
from evalcourse.notes import WORDING
from evalharness.templating import escaping_environment

_HERE = Path(__file__).resolve().parent
_LONGEST_TEXT = 20_000
_FORMATTER = HtmlFormatter(cssclass="code", linenos="inline")
# This preset leaves HTML as text and refuses script links. A picture stays a link.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")


@dataclass(frozen=True)
class Heading:
    assignment: str
    lessons: dict[str, Lesson]
    is_synthetic: bool = False

    @property
    def max_score(self) -> float:
        return sum(sum(lesson.points.values()) for lesson in self.lessons.values())

    @property
    def auto_max(self) -> float:
        cells = (cell for lesson in self.lessons.values() for cell in lesson.cells.values())
        return sum(cell.points or 0 for cell in cells if cell.is_test)


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode("utf-8", "replace")


@cache
def templates_digest() -> str:
    files = sorted([*_HERE.glob("*.py"), *_HERE.glob("templates/*"), WORDING])
    return digest([bytes_digest(path.read_bytes()) for path in files])


def script(name: str) -> tuple[Markup, str]:
    """Return a script of ours, and the hash by which the page allows it and no other."""
    text = (_HERE / "templates" / name).read_text(encoding="utf-8")
    return Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _shortened(text: str) -> str:
    more = len(text) - _LONGEST_TEXT
    return text if more <= 0 else f"{text[:_LONGEST_TEXT]}\n… and {more:,} more characters"


def _highlighted(source: str) -> Markup:
    """Number the lines as in the student's cell, since messages say "your line 7"."""
    return Markup(highlight(_shortened(source).rstrip(), PythonLexer(stripnl=False), _FORMATTER))


@cache
def _environment() -> Environment:
    environment = escaping_environment(__name__.rpartition(".")[0])
    environment.filters |= {
        "with_code": with_code,
        "markdown": lambda text: Markup(_MARKDOWN.render(text)),
        "number": number,
        "highlighted": _highlighted,
        "shortened": _shortened,
        "symbol": SYMBOLS.get,
    }
    return environment
