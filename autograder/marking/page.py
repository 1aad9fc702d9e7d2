"""Write one marker's page. The template gets no student's name or id."""

import base64
import mimetypes
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup, escape

from autograder.marking.answers import Answer
from autograder.marking.questions import MARKDOWN, Question
from autograder.reports.render import Heading, render, script
from autograder.results import number
from evalcourse.digests import digest
from evalcourse.notebook.regions import without_markers
from evalharness.text import printable

_SIGNATURE = '<meta name="generator" content="autograder mark">'


def is_page(path: Path, assignment: str) -> bool:
    text = path.read_text("utf-8", "replace")
    return _SIGNATURE in text and f'data-assignment="{escape(assignment)}"' in text


def marking_page(heading: Heading, marker: str, shares: list[list[Answer]], source: Path) -> bytes:
    """`shares` has this marker's answers for each question. `source` is the masters' folder."""
    code, code_hash = script("marking.js")
    return render(
        "marking.html",
        heading=heading,
        signature=Markup(_SIGNATURE),
        marker=marker,
        script=code,
        script_hash=code_hash,
        sections=[_section(answers, source) for answers in shares if answers],
    )


def _section(answers: list[Answer], source: Path) -> dict[str, object]:
    question = answers[0].question
    return {
        "question": question,
        "rubric": digest(question.columns),
        "text": _as_html(question.text, question, source),
        "model_answer": _as_html(question.model_answer, question, source),
        "scheme": _as_html(question.scheme, question, source),
        "answers": [
            {
                "id": answer.id,
                "version": answer.version,
                "text": printable(re.sub(r"\r\n?", "\n", answer.cell.answer)),
                "error": printable(answer.cell.error),
                "background": {name: printable(text) for name, text in answer.background.items()},
                "pictures": dict.fromkeys(answer.cell.pictures, "A picture in this answer")
                | {f"data:image/png;base64,{png}": text for png, text in answer.charts.items()},
                "earlier_score": number(answer.cell.manual) if answer.has_outdated_score else "",
            }
            for answer in answers
        ],
    }


def _as_html(text: str, question: Question, source: Path) -> Markup:
    """Render the instructor's markdown, with its pictures embedded."""
    tokens = MARKDOWN.parse(without_markers(text))
    for image in (child for token in tokens for child in token.children or ()):
        if image.type == "image":
            image.attrs["src"] = _embedded(str(image.attrs["src"]), question, source)
    return Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def _embedded(address: str, question: Question, source: Path) -> str:
    name = unquote(address)
    for kind, data in question.attachments.get(name.removeprefix("attachment:"), {}).items():
        return f"data:{kind};base64,{''.join(data)}"
    if (guessed := mimetypes.guess_type(name)[0] or "").startswith("image/"):
        with suppress(OSError):
            return (
                f"data:{guessed};base64,{base64.b64encode((source / name).read_bytes()).decode()}"
            )
    return address
