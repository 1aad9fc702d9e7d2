"""Compare people's names, in whichever order rosters and downloads write them."""

from itertools import permutations

from autograder.lms.values import comparable, words

_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


def as_spoken(listed: str) -> str:
    """`Vries, de, Jan` is Jan de Vries."""
    parts = _parts(listed)
    suffixes = [part for part in parts[1:] if comparable(part) in _SUFFIXES]
    return ", ".join([" ".join(p for p in reversed(parts) if p not in suffixes), *suffixes])


def spellings(name: str) -> set[str]:
    """Put the parts between the name's commas in every order, each in its comparable form."""
    parts = _parts(name)
    orders = permutations(parts) if len(parts) <= 4 else [parts]
    return {comparable(" ".join(order)) for order in orders} - {""}


def agree(downloaded: str, listed: str) -> bool:
    """Compare loosely, to confirm a number: a download drops punctuation and may add a login."""
    if not comparable(listed):
        return False
    same_letters = sorted(comparable(downloaded)) == sorted(comparable(listed))
    return same_letters or (len(words(listed)) > 1 and {*words(listed)} <= {*words(downloaded)})


def _parts(name: str) -> list[str]:
    return [part.strip() for part in name.split(",") if part.strip()]
