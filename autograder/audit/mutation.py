"""Makes every small change to a solution that a fixed list of operators allows."""

import ast
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

from autograder.audit.cosmetics import cosmetic_nodes, drops_style

Change = tuple[str, ast.AST]  # its description, and the node that takes the old one's place

_OPERATORS: dict[type, tuple[str, tuple[type, ...]]] = {
    ast.Eq: ("==", (ast.NotEq,)),
    ast.NotEq: ("!=", (ast.Eq, ast.Lt, ast.Gt)),
    ast.Lt: ("<", (ast.LtE, ast.GtE)),
    ast.LtE: ("<=", (ast.Lt, ast.Gt)),
    ast.Gt: (">", (ast.GtE, ast.LtE)),
    ast.GtE: (">=", (ast.Gt, ast.Lt)),
    ast.In: ("in", (ast.NotIn,)),
    ast.NotIn: ("not in", (ast.In,)),
    ast.Is: ("is", (ast.IsNot,)),
    ast.IsNot: ("is not", (ast.Is,)),
    ast.And: ("and", (ast.Or,)),
    ast.Or: ("or", (ast.And,)),
    ast.Add: ("+", (ast.Sub,)),
    ast.Sub: ("-", (ast.Add,)),
    ast.Mult: ("*", (ast.Div,)),
    ast.Div: ("/", (ast.Mult, ast.FloorDiv)),
    ast.FloorDiv: ("//", (ast.Div,)),
    ast.Mod: ("%", (ast.FloorDiv,)),
    ast.Pow: ("**", (ast.Mult,)),
    ast.BitAnd: ("&", (ast.BitOr,)),
    ast.BitOr: ("|", (ast.BitAnd,)),
}
_NAMES = {
    "min": ("max",),
    "max": ("min",),
    "any": ("all",),
    "all": ("any",),
    "ValueError": ("TypeError",),
    "Exception": ("BaseException", "ValueError"),
}
_WRAPPERS = {"abs", "dict", "float", "frozenset", "int", "list", "set", "sorted", "tuple"}


@dataclass(frozen=True)
class Mutant:
    line: str  # of the reference, without its indentation
    change: str
    code: str
    is_cosmetic: bool  # it changes only a message or a colour


def mutants_of(source: str) -> list[Mutant]:
    """Only what a student writes is changed, and never the wording of an error."""
    tree, lines = ast.parse(source), source.split("\n")
    written, seen = _written_by_student(lines), {ast.unparse(tree)}
    mutants: list[Mutant] = []
    cosmetic = cosmetic_nodes(tree)
    times: Counter[tuple[str, str]] = Counter()
    for node in _nodes(tree):
        if node.lineno not in written:
            continue
        for change, replacement in _changes(node, source):
            code = ast.unparse(_with(tree, node, replacement))
            if code not in seen:
                seen.add(code)
                line = lines[node.lineno - 1].strip()
                times[line, change] += 1
                nth = f" (#{times[line, change]})" if times[line, change] > 1 else ""
                is_cosmetic = node in cosmetic or drops_style(node, replacement)
                mutants.append(Mutant(line, change + nth, code, is_cosmetic))
    return mutants


def _written_by_student(lines: list[str]) -> set[int]:
    numbers, inside = set(), not any("### BEGIN SOLUTION" in line for line in lines)
    for number, line in enumerate(lines, 1):
        inside = "### BEGIN SOLUTION" in line or (inside and "### END SOLUTION" not in line)
        if inside:
            numbers.add(number)
    return numbers


def _nodes(node: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        yield node.exc.func
    elif not isinstance(node, ast.JoinedStr | ast.arg):
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "returns", None):
                yield from _nodes(child)


def _with(node: Any, old: ast.AST, new: ast.AST) -> Any:
    if node is old:
        return new
    if isinstance(node, list):
        return [_with(item, old, new) for item in node]
    if isinstance(node, ast.AST):
        return _but(node, **{name: _with(v, old, new) for name, v in ast.iter_fields(node)})
    return node


def _but(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy(node)
    for name, value in fields.items():
        setattr(changed, name, value)
    return changed


def _without(items: list[Any], position: int) -> list[Any]:
    return items[:position] + items[position + 1 :]


def _changes(node: ast.AST, source: str) -> Iterator[Change]:
    yield from _operator_changes(node)
    yield from _constant_changes(node)
    for part, rest in _dropped_parts(node):
        # From the source, since ast.unparse lays code out differently from version to version.
        yield "drop " + " ".join((ast.get_source_segment(source, part) or "").split()), rest
    if isinstance(node, ast.stmt):
        yield "drop the statement", ast.Pass()
    match node:
        case ast.If() | ast.IfExp():
            yield "condition -> True", _but(node, test=ast.Constant(True))
            if node.orelse:
                yield "condition -> False", _but(node, test=ast.Constant(False))
        case ast.Continue():
            yield "continue -> break", ast.Break()
        case ast.Break():
            yield "break -> continue", ast.Continue()
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield f"drop {'not' if isinstance(node.op, ast.Not) else 'the minus'}", node.operand
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _WRAPPERS:
            yield f"drop {name}()", argument
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=[], keywords=[]):
            yield f"drop .{method}()", owner


def _operator_changes(node: ast.AST) -> Iterator[Change]:
    def others(operator: ast.AST) -> Iterator[Change]:
        symbol, kinds = _OPERATORS.get(type(operator), ("", ()))
        return ((f"{symbol} -> {_OPERATORS[kind][0]}", kind()) for kind in kinds)

    if isinstance(node, ast.BoolOp | ast.BinOp | ast.AugAssign):
        yield from ((change, _but(node, op=new)) for change, new in others(node.op))
    if isinstance(node, ast.AugAssign):
        yield "assign instead", ast.copy_location(ast.Assign([node.target], node.value), node)
    if isinstance(node, ast.Compare):
        for n, operator in enumerate(node.ops):
            for change, new in others(operator):
                yield change, _but(node, ops=[*node.ops[:n], new, *node.ops[n + 1 :]])


def _constant_changes(node: ast.AST) -> Iterator[Change]:
    values: list[Any] = []
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            yield from ((f"{name} -> {new}", ast.Name(new)) for new in _NAMES.get(name, ()))
        case ast.JoinedStr():
            yield "f-string -> 'X'", ast.Constant("X")
        case ast.Constant(value=bool(flag)):
            values = [not flag]
        case ast.Constant(value=int(number) | float(number)):
            values = [round(number + 1, 9), round(number - 1, 9)]
        case ast.Constant(value=str(text)):
            values = [text + "X"]
        case ast.Constant(value=None):
            values = [0]
    if isinstance(node, ast.Constant):
        yield from ((f"{node.value!r} -> {new!r}", ast.Constant(new)) for new in values)


def _dropped_parts(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """A condition, an item or a keyword argument, and the node without it."""
    match node:
        case ast.BoolOp(values=values):
            for n, value in enumerate(values):
                yield value, _but(node, values=_without(values, n))
        case ast.Compare(ops=[_, _, *_] as ops, comparators=others):
            yield node.left, ast.Compare(others[0], ops[1:], others[1:])
            yield others[-1], ast.Compare(node.left, ops[:-1], others[:-1])
        case ast.Set(items) | ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            for n, item in enumerate(items):
                yield item, _but(node, elts=_without(items, n))
        case ast.Dict(keys=keys, values=values):
            for n, key in enumerate(keys):
                yield key or values[n], ast.Dict(_without(keys, n), _without(values, n))
        case ast.Call(keywords=keywords):
            for n, keyword in enumerate(keywords):
                yield keyword, _but(node, keywords=_without(keywords, n))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            for loop in node.generators:
                for n, condition in enumerate(loop.ifs):
                    yield condition, _with(node, loop, _but(loop, ifs=_without(loop.ifs, n)))
