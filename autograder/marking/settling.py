"""Show one conflict in the terminal, and ask the instructor which mark counts."""

import re
from dataclasses import replace

from rich.console import Console
from rich.table import Table

from autograder.lms.values import read_number
from autograder.marking.answers import Answer, Mark, joined
from autograder.results import number
from evalharness.text import counted, printable


def ask_for_mark(answer: Answer, console: Console) -> Mark | None:
    """Return None if the instructor leaves it as it is."""
    marks, stored = answer.record.marks, answer.mark
    views = sorted(marks.items())
    if stored and stored not in marks.values():
        views.append(("the gradebook", stored))
    _show(answer, views, console)
    theirs = joined([answer.record.comment, *(mark.comment for mark in marks.values())]).split("\n")
    own = joined(line for line in answer.cell.comment.split("\n") if line not in theirs)
    if own and not stored:
        console.print(printable(f"The gradebook has the comment: {own}"))
    # Letters, since a digit is a score.
    choices = {chr(ord("a") + at): mark for at, (_, mark) in enumerate(views)}
    scores = counted(len(answer.question.criteria), "score")
    while reply := console.input(
        f"Type {' or '.join(choices)}, or {scores} of your own. Enter alone skips: ", markup=False
    ).strip():
        if mark := choices.get(reply.lower()) or _own_mark(answer, reply):
            # What the instructor wrote in Formgrader stays, whichever mark counts.
            return _with_comment(mark, joined([mark.comment, own]), console)
        console.print(f"That is no letter from the table, nor {scores} in range, with spaces.")
    return None


def _show(answer: Answer, views: list[tuple[str, Mark]], console: Console) -> None:
    criteria = answer.question.criteria
    console.print(printable(answer.cell.answer.strip()), end="\n\n")
    for caption, text in answer.background.items():
        console.print(printable(f"{caption}:\n{text}"), end="\n\n")
    if pictures := len(answer.cell.pictures) + len(answer.charts):
        console.print(f"It has {counted(pictures, 'picture')}: see the student's feedback page.")
    table = Table(show_lines=True)
    table.add_column("Criterion", overflow="fold")
    columns = []
    for at, (who, mark) in enumerate(views):
        table.add_column(f"{chr(ord('a') + at)}: {printable(who)}", overflow="fold", max_width=40)
        has_parts = len(mark.scores) == len(criteria)
        parts = map(number, mark.scores) if has_parts else [""] * len(criteria)
        columns.append([*parts, number(mark.total), printable(mark.comment)])
    for criterion, *cells in zip(criteria, *columns, strict=False):
        sign = "DIFFERS: " * (len(set(filter(None, cells))) > 1)
        table.add_row(f"{sign}{criterion.text} (0 to {number(criterion.points)})", *cells)
    table.add_row("Total", *(column[-2] for column in columns))
    table.add_row("Comment", *(column[-1] for column in columns))
    console.print(table)


def _own_mark(answer: Answer, reply: str) -> Mark | None:
    criteria, words = answer.question.criteria, reply.split()
    scores = [
        score
        for score, criterion in zip(map(read_number, words), criteria, strict=False)
        if score is not None and 0 <= score <= criterion.points
    ]
    if not len(words) == len(scores) == len(criteria):
        return None
    return Mark(scores, joined(mark.comment for mark in answer.record.marks.values()))


def _with_comment(mark: Mark, comment: str, console: Console) -> Mark:
    console.print(printable(f"That is {mark}. The student will read:\n{comment or '(no comment)'}"))
    prompt = "Enter stores that. Or type another comment, or - for none: "
    while re.fullmatch(r"[a-zA-Z]|[\d., ]+", reply := console.input(prompt).strip()):
        console.print("That looks like a choice for the next answer, so it is not the comment.")
    return replace(mark, comment="" if reply == "-" else reply or comment)
