"""Edits inside one line. Each rule yields (kind, cost, the node to put in this one's place)."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from course_lib.checker.search.edits import Names, changed, name, numpy_call, swaps

Options = Iterator[tuple[str, float, Any]]

_RANK = {
    ast.Add: 1,
    ast.Sub: 1,
    ast.Mult: 2,
    ast.Div: 2,
    ast.FloorDiv: 2,
    ast.MatMult: 2,
    ast.Pow: 3,
}
_CONFUSED = [
    {ast.Mult, ast.Div},
    {ast.Mult, ast.Pow},
    {ast.Mult, ast.MatMult},
    {ast.Div, ast.FloorDiv},
    {ast.BitXor, ast.Pow},
]
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_LOOK_ALIKES = [
    "sum mean", "mean median", "std var", "max min", "max sum", "max mean", "argmax argmin",
    "argmin min", "argmax max", "all any", "zeros ones", "zeros_like ones_like", "sqrt square",
    "abs square", "log log10", "log exp", "isfinite isnan", "isfinite isinf", "append extend",
    "hstack vstack", "hstack column_stack", "vstack column_stack", "concatenate column_stack",
    "dot multiply", "dot outer", "maximum minimum", "max maximum", "min minimum", "ceil floor",
    "ceil round", "floor round", "int round", "int float", "sum len", "shuffle permutation",
]  # fmt: skip


def other_operators(op: ast.operator) -> Options:
    for other in _RANK:
        if {type(op), other} == {ast.Add, ast.Sub}:
            yield "sign", 0.9, other()
        elif {type(op), other} in _CONFUSED:
            yield "operator", 1, other()
        elif other not in (type(op), ast.FloorDiv):
            yield "operator", 2, other()


def operators(node: ast.AST, names: Names) -> Options:
    match node:
        case ast.BinOp(left, op, right):
            for kind, cost, other in other_operators(op):
                yield kind, cost, changed(node, op=other)
            if not isinstance(op, ast.Add | ast.Mult):
                yield "order", 1, changed(node, left=right, right=left)
            yield (
                "shape",
                1.9,
                changed(node, right=numpy_call("reshape", right, numpy_call("shape", left))),
            )
            yield "extra", 2, left
            yield "extra", 2, right
        case ast.Compare(ops=[op]):
            for test in _COMPARISONS:
                if not isinstance(op, test):
                    yield "comparison", 1.5, changed(node, ops=[test()])
        case ast.BoolOp(op, values):
            yield (
                "condition",
                1,
                changed(node, op=ast.And() if isinstance(op, ast.Or) else ast.Or()),
            )
            yield from (("condition", 2.5, value) for value in values)
        case ast.UnaryOp(op, operand):
            yield "sign" if isinstance(op, ast.USub) else "condition", 1, operand


def _chain(node: ast.expr, rank: int = 0) -> list[Any]:
    """a * b + c as [a, *, b, +, c]. A part that needs brackets stays in one piece."""
    if not isinstance(node, ast.BinOp) or _RANK.get(type(node.op), -1) < rank:
        return [node]
    own = _RANK[type(node.op)]
    return [*_chain(node.left, own), node.op, *_chain(node.right, own + 1)]


def _joined(chain: list[Any]) -> Any:
    if len(chain) == 1:
        return chain[0]
    last = min(range(len(chain) - 2, 0, -2), key=lambda i: _RANK[type(chain[i])])
    return ast.BinOp(_joined(chain[:last]), chain[last], _joined(chain[last + 1 :]))


def brackets(node: ast.AST, names: Names) -> Options:
    match node:
        case ast.BinOp(left, op, right) if type(op) in _RANK:
            chain = _chain(node)
            for start in range(0, len(chain) if len(chain) < 20 else 0, 2):
                for stop in range(start + 3, len(chain) + (start > 0), 2):
                    inside = _joined(chain[start:stop])
                    yield "brackets", 0.85, _joined([*chain[:start], inside, *chain[stop:]])
                opened = _chain(chain[start])
                if len(opened) > 1:
                    yield "brackets", 0.85, _joined([*chain[:start], *opened, *chain[start + 1 :]])
            match left:  # sum(r) ** 2 for sum(r ** 2)
                case ast.Call(ast.Attribute(owner) as method, []):
                    moved = changed(method, value=changed(node, left=owner))
                    yield "brackets", 1.5, changed(left, func=moved)
                case ast.Call(_, [first, *rest]):
                    yield "brackets", 1.5, changed(left, args=[changed(node, left=first), *rest])
            if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):  # a**2 - b**2
                yield "brackets", 2, changed(left, left=ast.BinOp(left.left, op, right.left))
        case ast.Call(_, [ast.BinOp(left) as inner, *rest]):
            yield "brackets", 1.5, changed(inner, left=changed(node, args=[left, *rest]))
        case ast.Call(_, [ast.Call(_, [first, *rest]) as inner]):
            yield "order", 1.5, changed(inner, args=[changed(node, args=[first]), *rest])


def numbers(node: ast.AST, names: Names) -> Options:
    match node:
        case ast.Constant(bool(value)):
            yield "value", 1.5, ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            near = (
                value + 1,
                value - 1,
                -value,
                value * 2,
                value / 2,
                value * 10,
                value / 10,
                0,
                1,
            )
            for other in dict.fromkeys((*near, value / 100, value * 100, 1 / (value or 1))):
                if other != value:
                    yield "number", 1.5 if abs(other - value) == 1 else 2, ast.Constant(other)
            yield "number", 2, ast.Constant(float("inf"))
            yield from (
                ("number", 0.8 if other in names.unused else 2, name(other))
                for other in names.known
            )
            yield from (("number", 2.5, _length(other)) for other in names.arrays[:1])
        case ast.Attribute(attr="inf"):
            yield "sign", 1.5, ast.UnaryOp(ast.USub(), changed(node))


def _length(array: str) -> ast.Call:
    return ast.Call(name("len"), [name(array)], [])


def variables(node: ast.AST, names: Names) -> Options:
    match node:
        case ast.Name(text, ast.Load()) if text in names.notebook:
            for own in [*map(name, names.known), *map(_length, names.arrays)]:
                yield "notebook variable", 0.8, own
        case ast.Name(text, ast.Load()) if text in names.known or text in names.assigned:
            for other in names.known:
                if other != text and (text in names.functions or other not in names.functions):
                    yield "name", 1.1 if other in names.unused else 1.6, name(other)
            for counter in names.counters:
                if counter != text:
                    yield "index", 1.2, ast.Subscript(changed(node), name(counter), ast.Load())
            for rows in names.arrays if text in names.arrays else ():
                yield "index", 2.6, ast.Subscript(changed(node), name(rows), ast.Load())
            if text in names.counters:
                for array in names.known:
                    yield "index", 1.8, ast.Subscript(name(array), changed(node), ast.Load())
        case ast.Name(text, ast.Store()):
            for other in dict.fromkeys([*names.assigned, *names.parameters]):
                if other != text and other not in names.functions:
                    yield "name", 2.5, ast.Name(other, ast.Store())
        case ast.Tuple(items) | ast.List(items) if len(items) <= 6:
            yield from (("order", 1, changed(node, elts=order)) for order in swaps(items))


def _shifted(node: ast.expr | None, by: int) -> ast.expr:
    return ast.BinOp(node, ast.Add(), ast.Constant(by)) if node else ast.Constant(by)


def indices(node: ast.AST, names: Names) -> Options:
    match node:
        case ast.Subscript(owner, index):
            if isinstance(node.ctx, ast.Load):
                yield "index", 1.5, owner
            if not isinstance(index, ast.Slice | ast.Tuple):
                ends = [ast.Constant(0), ast.Constant(-1), *map(name, names.counters)]
                for other in (_shifted(index, 1), _shifted(index, -1), *ends):
                    yield "index", 1.4, changed(node, slice=other)
                for other in (ast.Tuple([ast.Slice(), index], ast.Load()), ast.Slice(None, index)):
                    yield "index", 2, changed(node, slice=other)
        case ast.Slice(lower, upper, step):
            yield "index", 1.2, ast.Slice(upper, lower, step)
            yield "index", 1.4, ast.Slice(None, ast.Constant(-1))
            for by in (1, -1):
                yield "index", 1.4, changed(node, lower=_shifted(lower, by))
                yield "index", 1.4, changed(node, upper=_shifted(upper, by))
        case ast.Call(ast.Name("range"), args) if args:
            start, stop, *rest = args if args[1:] else (None, *args)
            zero = ast.Constant(0)
            is_one = isinstance(start, ast.Constant) and start.value == 1 and not rest
            yield "starts at 1" if is_one else "range", 0.9, changed(node, args=[zero, stop, *rest])
            for kind, by in (("stops short", 1), ("goes too far", -1)):
                longer = [start or zero, _shifted(stop, by), *rest]
                yield "range" if rest else kind, 0.9, changed(node, args=longer)
            yield "range", 1.2, changed(node, args=[_shifted(start, 1), stop, *rest])
            yield "range", 1.2, changed(node, args=[_shifted(start, 1), _shifted(stop, 1), *rest])
            yield from (("range", 1.2, changed(node, args=[start, stop])) for _ in rest)
        case ast.Attribute(owner, "size" | "shape"):
            yield "length", 1.5, ast.Call(name("len"), [owner], [])


def calls(node: ast.AST, names: Names) -> Options:
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield "shape", 1.2, node.value
    if not isinstance(node, ast.Call):
        return
    function, args, keywords = node.func, node.args, node.keywords
    called = getattr(function, "attr", getattr(function, "id", ""))
    for pair in map(str.split, _LOOK_ALIKES):
        if called in pair:
            other = pair[pair[0] == called]
            if isinstance(function, ast.Attribute):
                yield "function", 1.3, changed(node, func=changed(function, attr=other))
            else:
                yield "function", 1.3, changed(node, func=numpy_call(other).func)
                yield "function", 1.3, changed(node, func=name(other))
    for other in names.functions:
        if other != called:
            yield "function", 1.3, changed(node, func=name(other))
    if len(args) <= 5:
        yield from (("order", 1.3, changed(node, args=order)) for order in swaps(args))
    is_method = isinstance(function, ast.Attribute) and getattr(function.value, "id", "") != "np"
    for kept in [function.value] if is_method else args[:1]:  # type: ignore[attr-defined]
        yield "extra", 1.8, kept
    for i in range(len(keywords)):
        yield "arguments", 1.3, changed(node, keywords=[*keywords[:i], *keywords[i + 1 :]])
    for i in range(len(args) if args[1:] else 0):
        yield "arguments", 2, changed(node, args=[*args[:i], *args[i + 1 :]])
    if called in ("sum", "mean", "std", "var", "max", "min", "concatenate", "append", "stack"):
        for axis in (0, 1):
            added = ast.keyword("axis", ast.Constant(axis))
            yield "axis", 1.3, changed(node, keywords=[*keywords, added])
    elif called not in ("len", "range", "print", "abs"):
        for other in names.known:
            yield "arguments", 2.6 if args else 1.5, changed(node, args=[*args, name(other)])
    if called in ("zeros_like", "ones_like", "empty_like", "copy", "array", "asarray", "full"):
        floats = ast.BinOp(changed(node), ast.Mult(), ast.Constant(1.0))
        yield "type" if called == "asarray" else "whole numbers", 1, floats
    if called == "len" and args:
        for size in (
            numpy_call("size", *args),
            ast.Call(name("len"), [numpy_call("transpose", *args)], []),
        ):
            yield "length", 1.6, size


def neighbours(node: ast.AST, names: Names) -> Options:
    """Two numbers that stand where a pair of variables belongs, as (0, 0) for (w, b)."""
    field = "args" if isinstance(node, ast.Call) else "elts"
    items = getattr(node, field, [])
    for i, (a, b) in enumerate(pairwise(items)):
        if isinstance(a, ast.Constant) and isinstance(b, ast.Constant):
            for pair in pairwise(map(name, names.known)):
                yield "number", 1.8, changed(node, **{field: [*items[:i], *pair, *items[i + 2 :]]})


RULES = [operators, brackets, numbers, variables, indices, calls, neighbours]


def additions(node: ast.expr, names: Names, is_whole: bool) -> Options:
    """Something left out: a function, a change of shape, a factor or a term.

    `is_whole` is for all that a line assigns or returns. It is the likelier place.
    """
    same, extra = changed(node), 0.0 if is_whole else 0.3
    for function in ("sum", "mean", "abs", "sqrt", "square", "max", "all"):
        yield "missing", 2.2 + extra, numpy_call(function, same)
    column = numpy_call("reshape", same, ast.Tuple([ast.Constant(-1), ast.Constant(1)], ast.Load()))
    for shaped in (numpy_call("transpose", same), numpy_call("ravel", same), column):
        yield "shape", 2 + extra, shaped
    if isinstance(node, ast.Name):
        yield "copy", 1.5 + extra, numpy_call("copy", same)
    yield "type", 2.1 + extra, numpy_call("multiply", same, ast.Constant(1.0))
    yield "sign", 2.2 + extra, ast.UnaryOp(ast.USub(), same)
    for array in names.arrays:
        yield "shape", 2.4 + extra, numpy_call("reshape", same, numpy_call("shape", name(array)))
    for op in (ast.Mult(), ast.Div()):
        for factor in (ast.Constant(2), *map(_length, names.arrays[:2])):
            yield "factor", 2.4 + extra, ast.BinOp(same, op, factor)
    if not is_whole and isinstance(node, ast.Name):
        for counter in names.counters:
            yield "missing", 2.8, ast.BinOp(same, ast.Pow(), name(counter))
        for text in names.known:
            if text not in (node.id, *names.functions, *names.counters):
                cost = 3.4 if text in names.arrays else 2.7
                yield "factor", cost, ast.BinOp(same, ast.Mult(), name(text))
        for text in names.parameters if len(names.parameters) < 5 else ():
            for sign in (ast.Add(), ast.Sub()):
                yield "missing", 3.5, ast.BinOp(same, sign, name(text))
        return
    values: list[ast.expr] = [name(each) for each in names.known if each not in names.functions]
    values += [
        ast.Subscript(name(a), name(i), ast.Load()) for a in names.arrays for i in names.counters
    ]
    for other in (ast.Add(), ast.Sub(), ast.Mult(), ast.Div()):
        for value in [*values, ast.Constant(1)] if isinstance(other, ast.Add | ast.Sub) else values:
            yield "missing", 3 + extra, ast.BinOp(same, other, value)
    for array in names.arrays if is_whole else ():
        yield "missing", 3.2, ast.BinOp(same, ast.Div(), numpy_call("sum", name(array)))
        for other in (ast.Add(), ast.Sub()):
            last = ast.Subscript(name(array), ast.Constant(-1), ast.Load())
            yield "missing", 3.2, ast.BinOp(same, other, last)
            yield "missing", 3.4, ast.BinOp(same, other, numpy_call("sum", name(array)))
