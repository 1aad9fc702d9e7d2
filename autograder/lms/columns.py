"""Find the assignment's column in a grade sheet, and the maximum that it is out of."""

from autograder.lms.sheets import Sheet
from autograder.lms.values import comparable, read_number, words
from evalcourse.errors import CourseError


def find_column(sheet: Sheet, assignment: str, wanted: str | None) -> int:
    titles = sheet.grade_columns(assignment, wanted)
    listed = "; ".join(sheet.header[column] for column in titles)
    if not titles:
        raise CourseError(f"The roster has no grade column, with {sheet.grade_header}.")
    if wanted is None and "grade" in sheet.roles:
        return sheet.roles["grade"]

    sought = assignment if wanted is None else wanted
    phrase = f" {' '.join(words(sought))} "
    tiers = (
        [column for column in titles if sheet.header[column] == sought.strip()],
        [column for column in titles if comparable(sheet.header[column]) == comparable(sought)],
        [column for column, title in titles.items() if comparable(title) == comparable(sought)],
        [column for column in titles if sheet.header[column].endswith(f"({sought})")],
        [column for column, title in titles.items() if phrase in f" {' '.join(words(title))} "],
    )
    found = next((tier for tier in tiers if tier), [])
    if len(found) > 1:
        choices = "; ".join(sheet.header[column] for column in found)
        raise CourseError(f"Several columns fit {sought!r}: {choices}. Choose one with --column.")
    if found:
        return found[0]
    # Under another title, a lone column is taken only if no grade can be overwritten.
    only = next(iter(titles))
    is_empty = not any(sheet.grade(row, only) for row in sheet.rows if sheet.is_student(row))
    if wanted is None and len(titles) == 1 and is_empty:
        return only
    raise CourseError(f"No grade column fits {sought!r}. Choose one with --column: {listed}.")


def find_maximum(sheet: Sheet, column: int) -> float | None:
    """Return None if the sheet does not say."""
    maxima = {text.strip(): read_number(text) for text in sheet.maxima(column) if text.strip()}
    for text, maximum in maxima.items():
        if maximum is None or maximum <= 0:
            raise CourseError(
                f"The maximum of {sheet.header[column]!r} is {text!r} in the roster. "
                "It must be a plain number above zero, such as 100 or 7.5."
            )
    if len(set(maxima.values())) > 1:
        raise CourseError(f"The roster gives several maximum grades: {', '.join(maxima)}.")
    return next(iter(maxima.values()), None)
