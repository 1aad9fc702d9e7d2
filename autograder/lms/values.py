"""Compare, read and write what stands in the cells of a grade sheet."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

FORMULA = re.compile(r"\s*[=+\-@]\s*\S")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def comparable(text: str) -> str:
    """Drop case, spacing and punctuation."""
    return "".join(words(text))


def read_number(text: str) -> float | None:
    """Read `7.5`, `7,5`, `1,000.00` or `1.000,00`. Anything else, even `1,000`, gives None."""
    text = re.sub(r"[\s']", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+,\d+", text):
        text = text.replace(".", "")
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else None


def read_id(text: str) -> str:
    """Return the number that the cell ends in, if any. A spreadsheet may have added `.0`."""
    number = re.fullmatch(r"\D*(\d+)(?:[.,]0{1,2})?", text)
    return number[1] if number else ""


def write_number(number: float | Decimal) -> str:
    rounded = Decimal(str(number)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return f"{rounded.normalize():f}"
