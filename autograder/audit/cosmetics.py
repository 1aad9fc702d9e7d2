"""Finds the parts of a solution that only word a message or style a chart."""

import ast
import re

_SAYS = re.compile(r"print|warn(ing)?|debug|info|error|exception|display")
_LABELS = re.compile(r"(set_|sup)?([xy]label|title)|legend")
_STYLE = re.compile(r"(?i).*colou?rs?|c|cmap|palette|hatch|marker|line(style|width)|f(ont|ig)size")


def cosmetic_nodes(tree: ast.AST) -> set[ast.AST]:
    nodes = list(ast.walk(tree))
    # A helper that returns nothing and raises takes a message, as `refuse("too long")` does.
    refusing = {n.name for n in nodes if isinstance(n, ast.FunctionDef) and _only_raises(n)}
    whole: list[ast.AST] = []  # nothing in these matters
    worded: list[ast.AST] = []  # only their sentences do not
    for node in nodes:
        match node:
            case ast.Expr(ast.Call() as call) if _SAYS.fullmatch(_called(call)):
                whole.append(node)
            case ast.Assert(msg=ast.expr() as message) | ast.Raise(ast.Call(args=[message])):
                whole.append(message)
            case ast.keyword(str(name), value) | ast.Assign([ast.Name(name)], value) if (
                _STYLE.fullmatch(name) and (name != "c" or isinstance(node, ast.keyword))
            ):
                whole.append(value)
            case ast.Call() if _LABELS.fullmatch(_called(node)):
                whole += [each for each in node.args if isinstance(each, ast.Constant)]
            case ast.Call() if _called(node) in refusing:
                worded += node.args
    said = {n.id for part in whole + worded for n in ast.walk(part) if isinstance(n, ast.Name)}
    for node in nodes:
        match node:
            case (
                ast.Assign([ast.Name(name)], value)
                | ast.AugAssign(ast.Name(name), _, value)
                | ast.Call(ast.Attribute(ast.Name(name), "append"), [value])
            ) if name in said:
                worded.append(value)
    sentences = (node for part in worded for node in ast.walk(part) if _is_sentence(node))
    return {*sentences, *(node for part in whole for node in ast.walk(part))}


def drops_style(node: ast.AST, replacement: ast.AST) -> bool:
    if not (isinstance(node, ast.Call) and isinstance(replacement, ast.Call)):
        return False
    return any(_STYLE.fullmatch(k.arg or "") for k in {*node.keywords} - {*replacement.keywords})


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _only_raises(function: ast.FunctionDef) -> bool:
    kinds = {type(node) for node in ast.walk(function)}
    return ast.Raise in kinds and ast.Return not in kinds


def _is_sentence(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return (is_text or isinstance(node, ast.JoinedStr)) and " " in ast.unparse(node)
