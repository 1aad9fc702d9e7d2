"""Find answers that are the same but for names, comments and layout, where that is unusual.

Short right answers look alike by nature. A match is shown only when few share it, and it is wrong,
or is prose, or the same students match in another answer too.
"""

import ast
import builtins
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

from evalcourse.digests import digest

_FEWEST_NODES = 60
_FEWEST_WORDS = 25
_LONGEST_CODE = 20_000
_BUILT_IN = frozenset(vars(builtins))


@dataclass(frozen=True)
class Likeness:
    students: tuple[str, ...]
    reasons: tuple[str, ...]


@dataclass
class _SharedShape:
    students: list[str] = field(default_factory=list)
    is_evidence: bool = True


class Similarity:
    def __init__(self) -> None:
        self._shapes: dict[tuple[str, bool, str], _SharedShape] = defaultdict(_SharedShape)
        self._students: set[str] = set()

    def add(self, student: str, answer: str, text: str, *, is_code: bool, is_wrong: bool) -> None:
        self._students.add(student)
        if shape := _code_shape(text) if is_code else _prose_shape(text):
            form = self._shapes[answer, is_code, shape]
            form.students.append(student)
            form.is_evidence &= is_wrong or not is_code

    def unusual(self) -> list[Likeness]:
        most = min(6, max(3, len(self._students) // 25))
        rare = {key: f for key, f in self._shapes.items() if 2 <= len(f.students) <= most}
        shared: dict[tuple[str, str], list[tuple[str, bool, bool]]] = defaultdict(list)
        for (answer, is_code, _), form in rare.items():
            for pair in combinations(form.students, 2):
                shared[pair].append((answer, is_code, form.is_evidence))
        # Pairs that match in just the same answers are one group.
        groups: dict[tuple[str, ...], list[set[str]]] = defaultdict(list)
        for pair, matches in shared.items():
            if len(matches) > 1 or matches[0][2]:
                known = groups[tuple(_reason(*match) for match in matches)]
                if joined := next((group for group in known if group & set(pair)), None):
                    joined.update(pair)
                else:
                    known.append(set(pair))
        found = [Likeness(tuple(sorted(g)), why) for why, known in groups.items() for g in known]
        return sorted(found, key=lambda each: (-len(each.reasons), each.students))


def _reason(answer: str, is_code: bool, is_evidence: bool) -> str:
    if not is_code:
        return f"the same words in `{answer}`"
    return f"the same {'wrong ' * is_evidence}code in `{answer}`"


def _prose_shape(text: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    return digest(words) if len(words) >= _FEWEST_WORDS else ""


@lru_cache(maxsize=256)
def _code_shape(source: str) -> str:
    if len(source) > _LONGEST_CODE:
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    names: dict[str, int] = {}
    shape: list[object] = []
    stack: list[ast.AST] = [tree]
    while stack:
        node = stack.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # a docstring
        shape.append(type(node).__name__)
        if isinstance(node, ast.Name):
            shape.append(node.id if node.id in _BUILT_IN else names.setdefault(node.id, len(names)))
        elif isinstance(node, ast.Attribute):
            shape.append(node.attr)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | float | bool):
            shape.append(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, int):
            shape.append(hex(node.value))
        if not isinstance(node, ast.Raise):  # an error's wording is free
            stack += ast.iter_child_nodes(node)
    return digest(shape) if len(shape) >= _FEWEST_NODES else ""
