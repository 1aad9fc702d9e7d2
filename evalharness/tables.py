"""Read a table as people and spreadsheets save it. Every fault is a `ValueError`."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evalharness.textfiles import decode_text

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    titles: list[str]  # the lines above the header
    delimiter: str
    text: str  # from the header on

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the header and each row that is not blank, numbered as a spreadsheet shows it."""
        csv.field_size_limit(max(csv.field_size_limit(), len(self.text)))
        # Spaces after a separator belong to the cell, unless the header has them too.
        padded = f"{self.delimiter} " in self.text.partition("\n")[0]
        # A StringIO would copy the text, at four bytes to a character.
        lines = (found[0] for found in re.finditer(r".*\n|.+", self.text))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=padded, strict=True)
        number = len(self.titles)
        try:
            for cells in reader:
                number += 1
                if any(map(str.strip, cells)):
                    yield number, cells
        except csv.Error as error:
            raise ValueError(
                f"row {number + 1}: its quotes do not pair ({error}); close every quoted cell, "
                "and write a quotation mark inside one twice"
            ) from error


def decode_table(data: bytes) -> tuple[str, str]:
    """Return the text, with plain line ends, and its encoding."""
    if data.startswith(_WORKBOOKS):
        raise ValueError("it is a workbook or an archive. Save it as CSV")
    text, encoding = decode_text(data)
    if not (text := text.rstrip("\x1a\x00")).strip():
        raise ValueError("it is empty")
    return re.sub(r"\r+\n|\r", "\n", text), encoding


def find_table(text: str, score: Callable[[list[str]], int]) -> Table | None:
    """Take as the header the first line whose cells `score` highest, and above zero."""
    lines = text.split("\n", _LINES_ABOVE_HEADER)
    scores = {
        (number, delimiter): score(cells)
        for number, line in enumerate(lines[:_LINES_ABOVE_HEADER])
        for delimiter in _DELIMITERS
        if len(cells := next(csv.reader([line[:100_000]], delimiter=delimiter), [])) > 1
    }
    if not any(scores.values()):
        return None
    number, delimiter = max(scores, key=lambda candidate: scores[candidate])
    return Table(lines[:number], delimiter, "\n".join(lines[number:]))
