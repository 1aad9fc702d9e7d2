"""Read one number as people and models write it."""

import re
from fractions import Fraction

SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")  # 1,250: a thousand, or one and a quarter

_SPACES = "\u00a0\u2009\u202f"
# Digits with everything that is glued between them, so that 3/4 or 10:30 never counts as 4 or 30.
WRITTEN = re.compile(
    rf"""
    (?P<minus> (?<![0-9A-Za-z)%-]) [-\u2212\u2013] )? [$€£¥]?
    (?: (?P<whole> \d{{1,9}} ) [ ] (?= \d{{1,2}}/\d{{1,2}} (?![\d/]) ) )?
    (?P<digits>
        (?: [1-9]\d{{0,2}} (?: [ ]\d{{3}} (?!\d) )+ | \d+ | (?<![\w.]) \.\d+ )
        (?: [.,:/'\u2019{_SPACES}] \d+ )*
        (?: [eE] [-+]? \d+ )?
    )
    (?: [-\s]? (?P<scale> (?i: {"|".join(SCALES)} ) ) \b )?
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(
    rf"(?:[1-9]\d{{0,2}}(?:[,'\u2019 {_SPACES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d+)?"
)
_PLAIN = re.compile(r"\d*\.?\d+(?:[eE][-+]?\d{1,3})?|\d+/[1-9]\d*")
_LONGEST = 400


def read_number(written: str) -> Fraction | None:
    """Return the exact value, or `None` for what is no number or is unclear, such as `3,5`."""
    found = WRITTEN.fullmatch(written.strip().removeprefix("+").removesuffix("%"))
    if found is None or len(digits := found["digits"]) > _LONGEST:
        return None
    if _GROUPED.fullmatch(digits):
        digits = re.sub(r"[^\d.]", "", digits)
    if not _PLAIN.fullmatch(digits):
        return None
    scale = SCALES.get((found["scale"] or "").lower(), 1)
    size = (int(found["whole"] or 0) + Fraction(digits)) * scale
    return -size if found["minus"] else size
