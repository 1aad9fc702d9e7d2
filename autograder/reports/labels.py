"""Name a lesson's cells as a student knows them. Students never see a grade id."""

import re
from collections import Counter

from autograder.masters.lessons import Lesson
from evalcourse.notebook.cells import grade_id
from evalcourse.notebook.code import names_in
from evalcourse.notebook.regions import released

_HEADING = re.compile(r"(?m)^#{2,6} +(.+?)[ #]*$")
_DESCRIPTION = re.compile(r'\s*(?:"""|#(?!#))\s*([^\W\d].*?)(?:"""|$)', re.MULTILINE)


def labels_of(lesson: Lesson) -> dict[str, str]:
    """Give a label for each grade id, only from text that students were given."""
    labels, heading = {}, "Your answer"
    count: Counter[str] = Counter()
    for cell in lesson.blank["cells"]:
        name = grade_id(cell) or ""
        if not (result := lesson.cells.get(name)):
            if cell["cell_type"] == "markdown":
                heading = [heading, *_HEADING.findall(released(cell))][-1]
            continue
        if result.is_test:
            count["tests"] += 1
            about = _DESCRIPTION.match(released(cell))
            labels[name] = f"Test {count['tests']}" + (f": {about[1]}" if about else "")
        elif result.is_code and (functions := sorted(names_in(cell["source"]).functions)):
            labels[name] = "Your " + ", ".join(f"`{function}`" for function in functions)
        else:
            count[heading] += 1
            labels[name] = heading + f" ({count[heading]})" * (count[heading] > 1)
    return labels
