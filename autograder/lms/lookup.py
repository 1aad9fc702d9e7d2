"""Find the rows of a grade sheet by number, id, name or group."""

import difflib
import re
from collections import defaultdict

from autograder.lms.names import spellings
from autograder.lms.sheets import Sheet
from autograder.lms.values import comparable, words

# What Moodle leaves out of a folder's name.
_NOT_IN_FOLDERS = re.compile(r"""[&<>"`|':\\/]""")


class Lookup:
    """A row is given as its position in `sheet.rows`."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._numbers = defaultdict[str, set[int]](set)
        self._keys = defaultdict[str, set[int]](set)
        self._own_keys = defaultdict[str, set[int]](set)
        self._names = defaultdict[str, set[int]](set)
        self._groups = defaultdict[str, set[int]](set)
        for at, row in enumerate(sheet.rows):
            if not sheet.is_student(row):
                continue
            if number := sheet.number(row):
                self._numbers[number].add(at)
            for role in ("id", *sheet.id_roles):
                key = _as_key(sheet.cell(row, role))
                if role != "id":
                    self._own_keys[key].add(at)
                    self._own_keys[key.partition("@")[0]].add(at)
                # A spreadsheet may have dropped the zeros of an id that is asked for.
                unpadded = key.lstrip("0") if key.isdigit() else ""
                for form in {key, key.partition("@")[0], unpadded} - {""}:
                    self._keys[form].add(at)
            for form in spellings(sheet.listed_name(row)):
                self._names[form].add(at)
            if group := sheet.cell(row, "group"):
                for form in (group, group.replace("&", "&amp;")):
                    self._groups[_as_folder(form)].add(at)

    @property
    def has_names(self) -> bool:
        return bool(self._names)

    def by_number(self, number: str) -> set[int]:
        return self._numbers.get(number, set())

    def by_key(self, key: str) -> set[int]:
        return self._keys.get(_as_key(key), set())

    def by_own_key(self, key: str) -> set[int]:
        """A folder named 1 is no Canvas user 1, so the LMS's internal numbers do not count here."""
        return self._own_keys.get(_as_key(key), set())

    def by_name(self, name: str) -> set[int]:
        return {at for form in spellings(name) for at in self._names.get(form, ())}

    def by_group(self, name: str) -> set[int]:
        return self._groups.get(_as_folder(name), set())

    def resembling(self, name: str) -> set[int]:
        """These rows are only suggested, and never matched."""
        close = difflib.get_close_matches(comparable(name), self._names, cutoff=0.7)
        own = set(words(name))
        rows = {at for form in close for at in self._names[form]}
        named = (at for found in self._names.values() for at in found)
        return rows or {at for at in named if own & {*words(self.name(at))}}

    def name(self, at: int) -> str:
        return self._sheet.name(self._sheet.rows[at])

    def label(self, at: int) -> str:
        """Give the name and an id of this row alone, if possible one for every assignment."""
        row = self._sheet.rows[at]
        ids = (self._sheet.cell(row, role) for role in ("login", "email", "number", "id"))
        key = next((each for each in ids if self.by_key(each) == {at}), "no id of its own")
        return f"{self.name(at)} ({key.removeprefix('#')})".strip()


def _as_key(text: str) -> str:
    """A spreadsheet may have written 123 as 123.0."""
    text = text.strip().removeprefix("#").casefold()
    number = re.fullmatch(r"(\d+)(?:[.,]0{1,2})?", text)
    return number[1] if number else text


def _as_folder(group: str) -> str:
    return " ".join(_NOT_IN_FOLDERS.sub("", group).replace("_", " ").split())
