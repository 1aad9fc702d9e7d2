"""Notice several people's files that lie side by side, and would pass for one student's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from autograder.intake.reader import Reader, Upload
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.repair import recognise

# What one person adds to the name of a second copy.
_VERSION_WORDS = {
    *("copy", "of", "kopie", "van", "untitled", "backup", "draft", "final", "fixed", "new", "old"),
    *("v", "version", "ipynb"),
}


def side_by_side_copies(
    uploads: Iterable[Upload], masters: Mapping[str, Notebook], *, most_copies: int
) -> list[str]:
    """List the copies of a lesson in one folder if they are too many, or name two owners."""
    places = defaultdict(list)
    for copy in Reader().notebooks(uploads):
        file = copy.upload.file
        lesson = recognise(copy.notebook, masters) or copy.notebook["metadata"].get("evalcourse")
        if lesson and not copy.is_checkpoint and "backups" not in file.parts:
            places[file.parts[:-1], str(lesson)].append(file)
    for (_, lesson), files in places.items():
        owners = [_words(file.name) - _words(lesson) - _VERSION_WORDS for file in files]
        if len(files) > most_copies or any(a - b and b - a for a in owners for b in owners):
            return [file.label for file in files]
    return []


def _words(name: str) -> set[str]:
    """A number of one or two digits counts a lesson or a copy; a longer one may be a student's."""
    return set(re.findall(r"[^\W\d_]+|\d{3,}", name.casefold()))
