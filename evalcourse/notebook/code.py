"""Finds what a cell's code defines and uses, without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

_LARGEST_SOURCE = 200_000
# These magics run the code that follows them. IPython would hide that code in a string.
_RUNS_ITS_CODE = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*|^([ \t]*)%time +(?=\w)", re.M)
_DEFINITION = re.compile(r"^def\s+(\w+)", re.M)
_FENCED = re.compile(r"^```[ \t]*(?:python|py)?[ \t]*\n(.*?)^```", re.M | re.S)
_AS_HEADING = re.compile(r"\A#{1,6} (?=(?:def|class) \w+.*[(:]|import \w|from \S+ import )")
_MUTATORS = {"add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "update"}
_RUN_AT_ONCE = {"listcomp", "setcomp", "dictcomp", "genexpr"}
# IPython raises RuntimeError for a cell with hundreds of magics.
_NOT_PYTHON = (SyntaxError, ValueError, RuntimeError, MemoryError)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Names:
    """Sorts the global names in one cell by what the cell does with them."""

    parses: bool = False
    bound: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    attempted: frozenset[str] = frozenset()  # bound to what could be an answer, not to a stub
    mutated: frozenset[str] = frozenset()
    used_now: frozenset[str] = frozenset()  # looked up while the cell runs
    used_later: frozenset[str] = frozenset()  # looked up when its functions are called
    functions: frozenset[str] = frozenset()
    aliases: frozenset[str] = frozenset()  # bound to another variable, or to a part of one
    binds_unknown: bool = False  # through `import *`, `exec` or `globals()`

    @property
    def used(self) -> frozenset[str]:
        return self.used_now | self.used_later


def parse(source: str) -> ast.Module | None:
    """Return the cell's syntax tree, in which magics are calls, or None if it has none."""
    return _compiled(source)[0]


def statements_in(source: str) -> list[str]:
    """Return each top-level statement, without its comments and in one standard layout."""
    tree = parse(source)
    try:
        return [ast.unparse(statement) for statement in tree.body] if tree else []
    except (RecursionError, ValueError):  # nested too deeply, or a number too long to write
        return []


def statements_with_lines(source: str) -> list[tuple[ast.stmt, range]] | None:
    """Return each top-level statement with its lines, counted from 0, if those can be told."""
    tree, _, python = _compiled(source)
    # IPython makes one line of a magic that has several.
    if tree is None or python.rstrip().count("\n") != source.rstrip().count("\n"):
        return None
    return [(node, _lines_of(node)) for node in tree.body]


@lru_cache(maxsize=1024)
def names_in(source: str) -> Names:
    """Find the names in a cell. Of one that does not parse, only its functions are known."""
    tree, table, _ = _compiled(source)
    if tree is None or table is None:
        defined = frozenset(_DEFINITION.findall(source))
        return Names(bound=defined, attempted=defined, binds_unknown=len(source) > _LARGEST_SOURCE)
    symbols = table.get_symbols()
    imported = frozenset(s.get_name() for s in symbols if s.is_imported())
    bound = imported | {s.get_name() for s in symbols if s.is_assigned()}
    used_now = {s.get_name() for s in symbols if s.is_referenced()} - {"get_ipython"}
    used_later: set[str] = set()
    for scope in table.get_children():
        inner = set(_globals_in(scope))
        used_later |= inner
        if scope.get_name() in _RUN_AT_ONCE:
            used_now |= inner
    statements = list(_statements(tree))
    attempted = imported | {name for node in statements for name in _attempts(node)}
    mutated = frozenset(name for node in statements for name in _mutations(node))
    stars = [n for n in statements if isinstance(n, ast.ImportFrom) and n.names[0].name == "*"]
    return Names(
        parses=True,
        bound=bound,
        imported=imported,
        attempted=attempted,
        mutated=mutated,
        used_now=frozenset(used_now),
        used_later=frozenset(used_later),
        functions=frozenset(node.name for node in statements if isinstance(node, _Function)),
        aliases=frozenset(name for node in statements for name in _aliases(node)),
        binds_unknown=bool(stars or used_now & {"exec", "globals"}),
    )


def as_code(text: str) -> str:
    """Return the code in a cell that became markdown, without its fence or heading mark."""
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1].rstrip("\n") if fenced else _AS_HEADING.sub("", text)


def without_later_stubs(source: str, name: str) -> str:
    """Comment out a stub of `name` that would overwrite an attempt in the same cell."""
    lines = source.split("\n")
    attempted = False
    for node, numbers in statements_with_lines(source) or []:
        attempted = attempted or name in _attempts(node)
        if attempted and isinstance(node, _Function) and node.name == name and _is_stub(node):
            for number in numbers:
                lines[number] = f"# {lines[number]}"
    return "\n".join(lines)


def _lines_of(node: ast.stmt) -> range:
    """Return the lines of a statement and its decorators, counted from 0."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first - 1, node.end_lineno or node.lineno)


@lru_cache(maxsize=256)
def _compiled(source: str) -> tuple[ast.Module | None, symtable.SymbolTable | None, str]:
    """Return the cell's syntax tree and symbols, and the Python that they were made from."""
    for convert in (str, _as_python) if len(source) <= _LARGEST_SOURCE else ():
        with warnings.catch_warnings(action="ignore"), suppress(*_NOT_PYTHON):
            python = convert(source)
            # symtable refuses a top-level `await`, which a notebook allows.
            blocking = re.sub(r"\bawait\b", "+", re.sub(r"\basync +", "", python))
            return ast.parse(python), symtable.symtable(blocking, "<cell>", "exec"), python
    return None, None, source


def _as_python(source: str) -> str:
    """Convert IPython's syntax as a kernel does, but keep the blank lines at the top."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    source = _RUNS_ITS_CODE.sub(r"\1\2", source)
    blank_lines = source.count("\n", 0, len(source) - len(source.lstrip()))
    return "\n" * blank_lines + str(TransformerManager().transform_cell(source))


def _globals_in(outermost: symtable.SymbolTable) -> Iterator[str]:
    scopes = [outermost]
    while scopes:
        scope = scopes.pop()
        yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
        scopes += scope.get_children()


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """Yield the statements that run at the top level, inside `if`, `try` and the like too."""
    nodes: list[ast.AST] = list(tree.body)
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, _Function | ast.ClassDef | ast.expr):
            nodes += ast.iter_child_nodes(node)


def _is_stub(function: _Function) -> bool:
    for node in function.body:
        if isinstance(node, ast.Raise):
            raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
            return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
        is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_constant or isinstance(node, ast.Pass)):
            return False
    return True


def _attempts(node: ast.stmt) -> set[str]:
    if isinstance(node, _Function):
        return set() if _is_stub(node) else {node.name}
    if isinstance(node, ast.ClassDef):
        return {node.name}
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return set()
    read = {part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)}
    # `earlier_step` fetches an answer, `f = wrap(f)` builds on one, and None is none.
    if "earlier_step" in read or (
        isinstance(node.value, ast.Constant) and node.value.value is None
    ):
        return set()
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return {target.id for target in targets if isinstance(target, ast.Name)} - read


def _aliases(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Subscript):
        return {target.id for target in node.targets if isinstance(target, ast.Name)}
    return set()


def _mutations(node: ast.stmt) -> Iterator[str]:
    targets: list[ast.expr] = []
    if isinstance(node, ast.Assign | ast.Delete):
        targets = [t for t in node.targets if isinstance(t, ast.Attribute | ast.Subscript)]
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        called = node.value.func
        targets = [called] if isinstance(called, ast.Attribute) and called.attr in _MUTATORS else []
    for target in targets:
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
