"""Edits of whole lines, and the walk that gathers every edit of a function."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from course_lib.checker.search.edits import Edit, Names, changed, name, numpy_call
from course_lib.checker.search.expression_edits import RULES, Options, additions, other_operators
from course_lib.checker.syntax import Definition, names_in

_Block = ast.For | ast.While | ast.If
_IN_PLACE = ("append", "extend", "insert", "reverse", "sort")  # as in a = a.append(b)
# The kinds of a move into a block, from above and from below; and of one out of it, up and down.
_LOOP_MOVES = ("above the loop", "below the loop"), ("start of the loop", "end of the loop")
_IF_MOVES = ("position", "indentation"), ("position", "indentation")


def edits_of(function: Definition, names: Names) -> Iterator[Edit]:
    """`names` need only say which variables are the notebook's, and what the parameters hold."""
    parameters = [arg.arg for arg in function.args.args]
    names = replace(
        names,
        parameters=parameters,
        known=[*dict.fromkeys([*names.known, *parameters])],
        unused=[each for each in parameters if each not in names_in(function)],
        assigned=names_in(function, ast.Store),
    )
    if isinstance(function, ast.Lambda):
        yield from _in_expression(function.body, names, is_whole=True)
    else:
        yield from _in_block(function.body, names)
    yield from _renamings(function, names)


def _renamings(function: Definition, names: Names) -> Iterator[Edit]:
    """One wrong name, used in several places, is one slip."""
    for text in dict.fromkeys([*names.notebook, *names.parameters, *names.assigned]):
        places = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == text]
        places = sorted((n for n in places if isinstance(n.ctx, ast.Load)), key=lambda n: n.lineno)
        if len(places) > 1 and text in names.notebook:
            for other in [*names.parameters, *(f"len({array})" for array in names.arrays)]:
                new = ast.parse(other, mode="eval").body
                yield Edit("notebook variable", 0.9, places[0], dict.fromkeys(places, new))


def _in_block(body: list[ast.stmt], names: Names) -> Iterator[Edit]:
    yield from _moves(body)
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            yield from edits_of(statement, names)
        elif not _is_remark(statement):
            yield from _in_statement(statement, names)
        names = _knowing(names, names_in(statement, ast.Store))


def _knowing(names: Names, more: list[str], counters: list[str] | None = None) -> Names:
    known = [*dict.fromkeys([*names.known, *more])]
    return replace(names, known=known, counters=[*names.counters, *(counters or ())])


def _is_remark(node: ast.stmt) -> bool:
    """A docstring or a `print`."""
    return isinstance(node, ast.Expr) and (
        isinstance(node.value, ast.Constant) or ast.unparse(node).startswith("print(")
    )


def _in_statement(node: ast.stmt, names: Names) -> Iterator[Edit]:
    for kind, cost, new in _rewritten(node, names):
        yield Edit(kind, cost, node, {node: new})
    for field, child in ast.iter_fields(node):
        for each in child if isinstance(child, list) else [child]:
            if isinstance(each, ast.expr):
                is_whole = field == "value" and not isinstance(node, ast.Expr)
                yield from _in_expression(each, names, is_whole)
                yield from _exchanges(each, names)
    if isinstance(node, ast.For):
        counters = names_in(node.target, ast.Store)
        names = _knowing(names, counters, counters)
    if isinstance(node, _Block):
        yield from _in_block(node.body, names)
        yield from _in_block(node.orelse, names)


def _exchanges(node: ast.expr, names: Names) -> Iterator[Edit]:
    """Two variables that have changed places in a line, as in `b * x + w`."""
    uses = [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    values = [text for text in names_in(node) if text in names.known]
    for a, b in combinations(values[:6], 2):
        other = {a: name(b), b: name(a)}
        yield Edit("order", 1.5, node, {use: other[use.id] for use in uses if use.id in other})


def _in_expression(node: Any, names: Names, is_whole: bool = False) -> Iterator[Edit]:
    if isinstance(node, ast.Lambda):
        yield from edits_of(node, names)
        return
    options = [option for rule in RULES for option in rule(node, names)]
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    is_variable = getattr(node, "id", "") in [*names.known, *names.notebook]
    if is_read and (is_variable or isinstance(node, ast.BinOp | ast.Call | ast.Subscript)):
        options += additions(node, names, is_whole)
    yield from (Edit(kind, cost, node, {node: new}) for kind, cost, new in options)

    children: list[Any] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):  # the function's own name is for the rule about calls
        children = [
            getattr(node.func, "value", None),
            *node.args,
            *(k.value for k in node.keywords),
        ]
    for loop in getattr(node, "generators", ()):
        for part in (loop.iter, loop.target):
            yield from _in_expression(part, names)
        counters = names_in(loop.target, ast.Store)
        names = _knowing(names, counters, counters)
        children += loop.ifs
    for child in children:
        if isinstance(child, ast.expr) and not isinstance(child, ast.JoinedStr):
            yield from _in_expression(
                child, names, is_whole and isinstance(node, ast.Tuple | ast.List)
            )


def _rewritten(node: ast.stmt, names: Names) -> Options:
    match node:
        case ast.AugAssign(target, op, value):
            for kind, cost, other in other_operators(op):
                yield kind, cost, changed(node, op=other)
            yield "adds on", 1.2, ast.Assign([target], value)
            yield "copy", 1, ast.Assign([target], ast.BinOp(target, op, value))
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield "replaces", 1, ast.AugAssign(target, ast.Add(), value)
            yield "replaces", 1.9, ast.AugAssign(target, ast.Sub(), value)
            if ast.unparse(value).startswith(
                tuple(f"{ast.unparse(target)}.{m}(" for m in _IN_PLACE)
            ):
                yield "in place", 1.2, ast.Expr(value)
            if isinstance(target, ast.Name):
                grown = ast.Attribute(name(target.id), "append", ast.Load())
                yield "replaces", 1.8, ast.Expr(ast.Call(grown, [value], []))
                for counter in names.counters:
                    entry = ast.Subscript(name(target.id), name(counter), ast.Store())
                    yield "index", 1.2, ast.Assign([entry], value)
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield "operator", 0.9, ast.Assign([changed(target, ctx=ast.Store())], value)
        case ast.Expr(value):  # a result that is worked out and not kept
            yield "not kept", 1.5, ast.Return(value)
            for text in names_in(value):
                yield "not kept", 1.2, ast.Assign([ast.Name(text, ast.Store())], value)
        case ast.For(iter=items):
            for function in ("len", "enumerate"):
                new = ast.Call(name(function), [items], [])
                yield (
                    "range",
                    1.2,
                    changed(
                        node, iter=ast.Call(name("range"), [new], []) if function == "len" else new
                    ),
                )
            yield "range", 1.2, changed(node, iter=ast.Call(name("range"), [items], []))
    if isinstance(node, ast.If | ast.While):
        yield "condition", 1.6, changed(node, test=ast.UnaryOp(ast.Not(), node.test))
        for function in ("all", "any"):
            yield "condition", 1.6, changed(node, test=numpy_call(function, node.test))
        for kept in names_in(node.test):  # the best so far is never brought up to date
            for text in names_in(node.test):
                if kept != text and kept in names.assigned and text in names.assigned:
                    update = ast.Assign([ast.Name(kept, ast.Store())], name(text))
                    yield "missing line", 2.4, changed(node, body=[*node.body, update])
    if isinstance(node, ast.If) and node.orelse:
        yield "condition", 1.8, changed(node, body=node.orelse, orelse=node.body)
    if not isinstance(node, ast.For | ast.While | ast.Return):
        yield "extra line", 2, ast.Pass()


def _together(*statements: ast.stmt) -> ast.Module:
    return ast.Module(list(statements), [])


def _moves(body: list[ast.stmt]) -> Iterator[Edit]:
    """One line, or a few neighbours, moved along this block or into or out of an inner one."""

    def moved(kind: str, cost: float, lines: list[ast.stmt], anchor: ast.stmt, after: bool) -> Edit:
        copies = [changed(line) for line in lines]
        order = [changed(anchor), *copies] if after else [*copies, changed(anchor)]
        replaced: dict[ast.AST, ast.AST] = {line: ast.Pass() for line in lines}
        replaced[anchor] = _together(*order)
        return Edit(kind, cost + 0.1 * len(lines), lines[0], replaced, lines)

    body = [statement for statement in body if not _is_remark(statement)]
    for i, here in enumerate(body):
        for count in range(1, 4):
            if isinstance(here, _Block):
                into, out_of = _IF_MOVES if isinstance(here, ast.If) else _LOOP_MOVES
                before, after = body[max(i - count, 0) : i], body[i + 1 : i + 1 + count]
                if len(after) == count:
                    yield moved(into[1], 0.8, after, here.body[-1], after=True)
                if len(before) == count:
                    yield moved(into[0], 1.2, before, here.body[0], after=False)
                if len(here.body) >= count:
                    yield moved(out_of[1], 0.8, here.body[-count:], here, after=True)
                    yield moved(out_of[0], 1.2, here.body[:count], here, after=False)
            for j, anchor in enumerate(body if count < 3 and i + count <= len(body) else ()):
                if j < i or j >= i + count:
                    yield moved(
                        "position", 1.7 + 0.05 * (j < i), body[i : i + count], anchor, after=j > i
                    )
        if isinstance(here, ast.For | ast.While):
            for other in body[: max(i - 1, 0)]:
                yield moved("above the loop", 1.4, [other], here.body[0], after=False)
        if isinstance(here, ast.If) and not here.orelse and i + 1 < len(body):
            joined = changed(here, orelse=[changed(body[i + 1])])  # `if` where `elif` was meant
            yield Edit("branch", 1.3, body[i + 1], {here: joined, body[i + 1]: ast.Pass()})
