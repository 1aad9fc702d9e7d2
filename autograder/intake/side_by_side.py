"""Notice files that would pass for one student's, though they may be several people's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from autograder.intake.files import File
from autograder.intake.reader import Reader, Upload
from evalcourse.notebook.cells import Notebook
from evalcourse.notebook.repair import recognise

# What one person adds to the name of a second copy.
_VERSION_WORDS = {
    *("copy", "of", "kopie", "van", "untitled", "backup", "draft", "final", "fixed", "new", "old"),
    *("v", "version", "ipynb"),
}


def side_by_side_copies(
    uploads: Iterable[Upload], masters: Mapping[str, Notebook]
) -> tuple[list[str], bool]:
    """List the copies of a lesson in one folder, and say whether they name two owners."""
    places: dict[tuple[tuple[str, ...], str], list[File]] = defaultdict(list)
    for copy in Reader().notebooks(uploads):
        file = copy.upload.file
        lesson = recognise(copy.notebook, masters) or copy.notebook["metadata"].get("evalcourse")
        if lesson and not copy.is_checkpoint and "backups" not in file.parts:
            places[file.parts[:-1], str(lesson)].append(file)
    for (_, lesson), files in places.items():
        owners = [_words(file.name) - _words(lesson) - _VERSION_WORDS for file in files]
        if any(a - b and b - a for a in owners for b in owners):
            return [file.label for file in files], True
    return [file.label for files in places.values() if len(files) > 1 for file in files], False


def is_anybodys(name: str, assignment: str) -> bool:
    """Say whether every student's file has this name, such as `harness-answers (1)`."""
    words, own = _words(name), _words(assignment)
    return bool(words & own) and words <= own | _VERSION_WORDS | {"answers", "course"}


def _words(name: str) -> set[str]:
    """A number of one or two digits counts a lesson or a copy; a longer one may be a student's."""
    return set(re.findall(r"[^\W\d_]+|\d{3,}", name.casefold()))
