"""Find the number that a reply gives as its answer.

Expressions are recognised, but not worked out. Math-Verify would do that, but its time limit works
neither in threads nor on Windows, and without one a reply such as 9^9^9 would hang a run.
"""

import re
import unicodedata

from evalharness.graders.numbers import SCALES, WRITTEN

_UNIT = r"(?:[kcdmµμn]?m|ft|in|yd|mi|s|sec|h|kg|mol|L|units?|(?:centi|kilo)?met(?:er|re)s?|feet)"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(_SUPERSCRIPTS + "\u2212", "0123456789--")
_TEN = r"(?<=\d) ?(?:[\u00d7x*·]|\\times|\\cdot) ?10"
# In this order, they leave only the markup that changes a value.
_REWRITES = (
    (r"(?<=\d)(?:\{,\}|\\,|,\\!)(?=\d)", ","),
    (r"\\(?:text|math|mbox)[a-z]*\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1"),
    (r"\^\{?\\circ\}?|\\(?:left|right|displaystyle|Omega|mu|degree)\b|\\(?=[$%])", ""),
    (r"\\(?:approx|sim|[Rr]ightarrow|implies|therefore|to)\b|[-=]>", "="),
    (r"\\[,;:! ]|\\q?quad|[~\t]", " "),
    (r"\\[\\\[\]]|\$\$|\\(?:begin|end)\{[a-z*]+\}", "\n"),
    (r"\\[()]", "$"),
    (r"(?<=\d) ?(?=\\[dt]?frac\{\d+\}\{\d+\})", " "),
    (r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\[dt]?frac(\d)(\d)", r"\1/\2"),
    (r"(?<=\d) ?(?=[¼-¾⅐-⅞])", " "),
    ("[¼-¾⅐-⅞]", lambda found: unicodedata.normalize("NFKC", found[0])),
    ("\u2044", "/"),
    (r"\(mod \d+\)|\\pmod ?\{\d+\}", ""),
    (f"[{_SUPERSCRIPTS}]+", lambda found: f"^{found[0].translate(_LOWERED)}"),
    (rf"{_TEN}\^(?:\{{([-+]?\d+)\}}|([-+]?\d+))", r"e\1\2"),
    (rf"(?<![A-Za-z])({_UNIT})\$?\^(?:\{{-?[1-4]\}}|-?[1-4](?!\d))", r"\1"),
    (r"(?i:\b(?:minus|negative)) (?=\$?\d)", "-"),
    (r"(?<![A-Za-z])(?:USD|EUR|GBP|CHF|Rs\.?)(?=\d)", "$"),
    (r"([$€£][\d.,]*\d) ?([mMBkK])\b", lambda found: found[1] + found[2].upper()),  # not metres
    # The digits of a name, such as CO2, m2 or COVID-19, are no number.
    (r"(?<![A-Za-z\d\\])([A-Z][A-Za-z]*|[A-Z]{2,}-|[kcm]?m)\d+", r"\1"),
)
_BOX = re.compile(r"\\boxed ?(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})")

_OPERAND = r"(?:[\d)}%π]|(?<![\w</'\u2019])[A-Za-z]|\\[A-Za-z]+)"
_SIGNS = r"\^\u00d7÷±∓√∛"
# This ends in the number's first character.
_BEFORE = rf"""
    (?: [{_SIGNS}≤≥≠] | <=? | (?:^|[ ])>=? | != | \+/- | \\[A-Za-z]+ | \w\ \+[ ]
      | {_OPERAND} (?: [ ]?(?:[-+/·⋅\u2212\u2013]|>=?) | _ | \*\*?(?![ ]) | [ ](?:\*\*?|:)[ ] )
      | \d [ ]? x | \d[ ](?=[-\u2212]) | [A-Za-z\d)}}\]] (?=[({{]) | [a-z](?=\d)
      | [(\[{{] -?[\d.]+ (?:,[ ]?-?[\d.]+)* ,
      | \b (?: sqrt | log[₀-₉]* | ln | sin | cos | tan | mod | root\ of | power\ of )
      | \d[ ] (?: plus | times | over | (?:divided|multiplied)\ by | out\ of )
      | \d[ ]? (?: {"|".join(SCALES)} | hours? | h | minutes? | min | feet | ft | ' | dollars? )
        (?:[ ]and)?
    ) [ ({{]* .\Z
"""
_AFTER = rf"""
    (?: [)}}]* [ ]? (?: [{_SIGNS}π+] | \\[A-Za-z] | [A-Za-z]+\^ | [万億亿百] | 千(?![克米]) )
      | [)}}]* [ ]? [-*/·⋅\u2212] [ ]? (?: [xyznπ]\b | \\[A-Za-z] | sqrt | pi\b | √ )
      | (?: [abeijnqrkKMB] | [xyz]+ | bn | mn ) \b | [ ][xyz]\b | \}}? [({{] | ![}}$] | _\w
      | \}}? [ ]? (?i: squared | cubed | factorial | pi | sqrt | and\ a\ (?:half|quarter)
          | halves | thirds | fourths | fifths | tenths | dozen | lakhs? | crores? | bn | mio | mrd
          | (?:{"|".join(SCALES)})\w* | mil[lj]i?(?:ard|oen|on|ón)\w* | tausend | duizend ) \b
    )
"""
_NEAR = 60  # characters


def final_number(reply: str) -> str | None:
    """Return the last number of the last `\\boxed{}`, or else of the reply, or `None`.

    If it is part of a larger expression, that comes with it, and `read_number` gives it no value.
    """
    for pattern, replacement in _REWRITES:
        reply = re.sub(pattern, replacement, reply)
    start, end = 0, len(reply)
    if box := _BOX.match(reply, max(0, reply.rfind("\\boxed"))):
        reply = reply[: box.start()] + reply[box.start(1) :]
        start, end = box.start(), box.start() + len(box[1])
    if not (numbers := list(WRITTEN.finditer(reply, start, end))):
        return box[0] if box else None
    last = numbers[-1]
    before = reply[max(0, last.start() - _NEAR) : last.start()]
    after = reply[last.end() : last.end() + _NEAR]
    left = re.search(_BEFORE, before + last[0][0], re.VERBOSE)
    right = re.match(_AFTER, after, re.VERBOSE)
    if not (left or right):
        return last[0]
    # Whole words are shown, so that a reader can find them in the reply.
    start = len(re.sub(r"\S*\Z", "", before[: left.start() if left else None]))
    rest = re.split(r"\s", after[right.end() if right else 0 :])[0]
    return before[start:] + last[0] + (right[0] if right else "") + rest
