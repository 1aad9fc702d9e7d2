"""Compares each rule's sentence with the lesson, since nothing is graded that it does not state."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from evalcourse.checks.model import Exercise
from evalcourse.notebook.cells import Cell, is_solution
from evalcourse.notebook.regions import released


def plain_words(text: str) -> str:
    return " ".join(text.replace("`", "").split())


def prose_of(cells: list[Cell]) -> str:
    """Give the text that students read."""
    texts = (c for c in cells if c["cell_type"] == "markdown" and not is_solution(c))
    return "\n\n".join(map(released, texts))


def misstated_rules(exercise: Exercise, cells: list[Cell]) -> Iterator[str]:
    """Yield both versions of each rule that the lesson words, or numbers, in another way."""
    passages = [*map(plain_words, re.split(r"\n\s*\n|\n(?= *\d+\. )", prose_of(cells)))]
    text = " ".join(passages)
    for rule in exercise.rules:
        sentence = plain_words(rule.statement)
        numbers = re.findall(rf"(?:\b(\d+)\. )?{re.escape(sentence)}", text)
        if not sentence:
            yield f"The rule {rule.name} of {exercise.name} needs its sentence as its docstring."
        elif not {str(rule.number), ""}.intersection(numbers):
            checked = f"{rule.number}. {sentence}"
            stated = get_close_matches(checked, passages, 1, cutoff=0.4) or ["nothing like it"]
            yield (
                f"Rule {rule.number} of {exercise.name} ({rule.name}) has two versions. Make them "
                f"agree.\n    The lesson says: {stated[0]}\n    The check says:  {checked}"
            )
