"""Says why an answer that was written cannot be found, in the same words for every user."""

import ast
import re
from collections.abc import Iterable
from difflib import get_close_matches

from evalcourse.notebook.code import names_in, parse
from evalcourse.notebook.running import statements_of

_CONFLICT = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)
_LONGEST_PARSED = 200_000


def is_unwritten(source: str, stub: str) -> bool:
    """Tell whether a code cell is empty or still the stub, comments and layout apart."""
    tree, given = parse(source), parse(stub)
    if tree is None or given is None:
        return source.split() == stub.split()
    try:
        return not tree.body or ast.dump(tree) == ast.dump(given)
    except (RecursionError, ValueError):
        return False


def syntax_problem(source: str) -> str:
    """Return the end of the sentence "The cell ...", or nothing if it is valid Python."""
    try:
        if len(source) < _LONGEST_PARSED:
            compile(
                ast.Module(statements_of(source), []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            )
    except SyntaxError as error:
        if marker := _CONFLICT.search(source):
            number = source.count("\n", 0, marker.start()) + 1
            return f"holds a git conflict: the marker `{marker[1]}` is on line {number}"
        line = "".join(source.split("\n")[(error.lineno or 1) - 1 :][:1]).strip()[:120]
        quoted = f": `{line}`" if line and "`" not in line else ""
        return f"does not run. {type(error).__name__} ({error.msg}) on line {error.lineno}{quoted}"
    except (ValueError, RecursionError, MemoryError) as error:
        return f"does not run. {type(error).__name__}: {error}"
    return ""


def why_not_found(name: str, source: str, stub: str, error: str, others: Iterable[str]) -> str:
    """Say why the answer `name` counts as not written, or nothing if it really is not.

    `error` is what its cell raised, and `others` is the code of the learner's own cells.
    """
    if is_unwritten(source, stub):
        found = [function for code in others for function in sorted(names_in(code).attempted)]
        close = get_close_matches(name, [each[:100] for each in found], n=1, cutoff=0.7)
        if close and close != [name]:
            return f"The cell of `{name}` is not filled in. Another cell defines `{close[0]}`."
        return ""
    if problem := syntax_problem(source):
        return f"The cell of `{name}` {problem}."
    defined = names_in(source)
    if name not in defined.attempted and (instead := sorted(defined.attempted - defined.imported)):
        closest = get_close_matches(name, instead, n=1, cutoff=0)[0][:100]
        if name not in defined.bound or closest in defined.functions:
            return f"The cell of `{name}` defines `{closest}`, but no finished `{name}`."
    if error:
        return f"The cell of `{name}` raised {error.rstrip('.')}."
    if name in defined.functions:
        return f"`{name}` still reaches `raise NotImplementedError()`. Remove that line."
    return f"The cell of `{name}` does not define a function of that name."
