"""The commonest slips, named from the code alone, so that every exercise has them.

Each sentence says what a line does, which is certain. None promises that mending it is enough.
"""

import ast
from collections.abc import Iterator, Mapping
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from course_lib.checker.exercise import Mistake
from course_lib.checker.syntax import definition_of, line_in, names_in, with_helpers
from course_lib.checker.tracing import StudentLine

Found = Iterator[tuple[Any, str, str]]  # the node, the slip's name, and what to say
Loop = ast.For | ast.While
_JOINERS = ("column_stack", "hstack", "concatenate", "append", "c_")
# Each gives a new array, and leaves the old one as it was.
_MAKE_NEW = ("reshape", "ravel", "flatten", "astype", "squeeze", "transpose", "permutation")


class Slip(NamedTuple):
    line: StudentLine
    mistake: Mistake


def slips_in(function: FunctionType, args: tuple[Any, ...]) -> list[Slip]:
    """In the function and its helpers. `args` are those of a case that it fails."""
    slips = []
    for each in with_helpers(function):
        if (tree := definition_of(each.__code__)) is None:
            continue
        names = [arg.arg for arg in tree.args.args]
        given = dict(zip(names, args, strict=False)) if each is function else {}
        for node in ast.walk(tree):
            here = _still_as_given(given, tree, getattr(node, "lineno", 0))
            in_loop = _in_loop(node, tree, here) if isinstance(node, Loop) else ()
            for place, name, words in [*in_loop, *_in_line(node, here)]:
                line = line_in(each.__code__, place.lineno)
                where = f"line {line.number}" + f" of `{each.__name__}`" * (each is not function)
                slips.append(Slip(line, Mistake(name, words.replace("LINE", where))))
    return slips


def _still_as_given(given: Mapping[str, Any], function: ast.AST, line: int) -> Mapping[str, Any]:
    """Of a parameter that was given another value above this line, nothing is known."""
    body = function.body if isinstance(function, ast.FunctionDef) else []
    above = (node for node in body if (node.end_lineno or line) < line)
    replaced = {name for node in above for name in names_in(node, ast.Store)}
    return {name: value for name, value in given.items() if name not in replaced}


def _in_loop(loop: Loop, function: ast.AST, given: Mapping[str, Any]) -> Found:
    turn = _turn_of(loop, function, given)
    inside = set(ast.walk(loop))
    may_skip = any(isinstance(node, ast.Continue | ast.Break) for node in inside)
    totals = {name for node in loop.body if (name := _updated(node, ast.Add | ast.Sub))}
    for node in loop.body:
        if isinstance(node, ast.Assign) and not _updated(node, ast.operator):
            totals -= set(names_in(node, ast.Store))  # it is not carried from turn to turn
        if isinstance(node, ast.Return) and not may_skip:
            yield (
                node,
                "return inside the loop",
                f"The `return` on LINE is inside the loop, so the function ends after the first "
                f"{turn}. A `return` that is indented like the loop's own line waits for its end.",
            )
        elif (name := _updated(node, ast.Div)) in totals:
            yield (
                node,
                "divides inside the loop",
                f"You divide `{name}` inside the loop, on LINE, so what was added early is divided "
                "again and again. Add everything up first, and divide once, after the loop.",
            )
        elif may_skip:  # then the last turn may not be the one that counts
            continue
        elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            name = target.id
            if _is_fresh(node.value) and _grows(name, loop.body):
                if _is_read_after(name, loop, function):
                    yield (
                        node,
                        "starts afresh inside the loop",
                        f"`{name}` starts afresh inside the loop, on LINE, so only the last {turn} "
                        "is counted. Give it its starting value once, above the loop.",
                    )
            elif _is_a_term(node.value, loop) and _was_a_total(name, loop, function):
                typed = "`=+` is read as `=`, which" if _is_plus(node.value) else "`=`"
                yield (
                    node,
                    "= for +=",
                    f"Only the last {turn} is counted. On LINE, {typed} replaces `{name}` on every "
                    "turn of the loop, where `+=` would add to it.",
                )


def _in_line(node: ast.AST, given: Mapping[str, Any]) -> Found:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            words = "On LINE, `==` only asks whether two things are equal, and changes nothing."
            yield node, "== for =", f"{words} To store a value, use `=`."
        case ast.Assign([ast.Name(name)], ast.Constant(int() | float())) if name in given:
            words = f"On LINE you put a fixed number in place of the `{name}` that you were given."
            yield node, "parameter overwritten", words
        case ast.Assign([ast.Name(first), ast.Name(second)], ast.List()):
            words = f"On LINE, `{first}` and `{second}` become two names for one list."
            yield node, "one list with two names", f"{words} Give each its own `[]`."
        case ast.FunctionDef(body=body):
            for early, below in pairwise(body):
                if not isinstance(early, ast.Return) or isinstance(below, ast.Raise):
                    continue  # a `raise NotImplementedError` that is left there does no harm
                words = "The function ends at the `return` on LINE, so the lines below never run."
                yield early, "lines below return", words
        case ast.Expr(ast.BinOp()):
            yield node, "result not kept", _not_kept("")
        case ast.Expr(ast.Call(ast.Attribute(owner, called))) if called in _MAKE_NEW or (
            ast.unparse(owner) == "np" and called in ("append", "delete", "insert", "sort")
        ):
            yield node, "result not kept", _not_kept(f" `{called}` makes a new array.")
        case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[ast.Attribute(attr="nan")]):
            words = "On LINE you compare with nan, which equals nothing, not even itself."
            yield node, "compares with nan", f"{words} Ask `np.isnan` or `np.isfinite`."
        case ast.BinOp(ast.BinOp(_, ast.Pow(), ast.Constant(1)), ast.Div(), ast.Constant(2)):
            words = "Without brackets, `** 1 / 2` on LINE raises to the power 1 and then halves."
            yield node, "halves for a root", f"{words} For a square root, use `np.sqrt`."
        case ast.BinOp(ast.Constant(1), ast.FloorDiv()):
            words = "On LINE, `//` drops the fraction: `1 // 2` is 0."
            yield node, "// or int() drops the fraction", f"{words} Ordinary division is `/`."
        case ast.Call(ast.Name("design_matrix"), [ast.Name(name)]) if _has_ones(given.get(name)):
            yield node, "ones added twice", _ones_twice(name)
        case ast.Call(ast.Attribute(attr=how)) | ast.Subscript(ast.Attribute(attr=how)):
            parts = [each for each in _joined(node) if how in _JOINERS]
            if any(ast.unparse(part).startswith("np.ones") for part in parts):
                for name in map(ast.unparse, parts):
                    if _has_ones(given.get(name)):
                        yield node, "ones added twice", _ones_twice(name)


def _not_kept(why: str) -> str:
    return f"The result of LINE is thrown away.{why} To keep a result, give it a name with `=`."


def _ones_twice(name: str) -> str:
    return f"`{name}` already has its column of ones, and LINE adds a second one."


def _joined(node: Any) -> list[ast.expr]:
    parts = node.args if isinstance(node, ast.Call) else [node.slice]
    return [each for part in parts for each in getattr(part, "elts", [part])]


def _has_ones(value: Any) -> bool:
    is_table = isinstance(value, np.ndarray) and value.ndim == 2 and len(value) > 1
    return is_table and bool((value == 1).all(axis=0).any())


def _turn_of(loop: Loop, function: ast.AST, given: Mapping[str, Any]) -> str:
    """What one turn of the loop deals with, if it plainly goes through an argument."""
    text = ast.unparse(loop.iter) if isinstance(loop, ast.For) else ""
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(name)], value) if text == f"range({name})":
                text = f"range({ast.unparse(value)})"
    for name, value in given.items():
        whole = (name, f"enumerate({name})", f"range(len({name}))", f"range({name}.shape[0])")
        if isinstance(value, np.ndarray) and (text in whole or text.startswith(f"zip({name},")):
            return f"{'row' if value.ndim > 1 else 'entry'} of `{name}`"
    return "turn"


def _updated(node: ast.AST, operator: Any) -> str | None:
    """The name in `a += b` or `a = a + b`, for that operator."""
    match node:
        case ast.AugAssign(ast.Name(name), op) if isinstance(op, operator):
            return name
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), op)) if left == name:
            return name if isinstance(op, operator) else None
    return None


def _grows(name: str, body: list[ast.stmt]) -> bool:
    """By this loop itself. A total that an inner loop fills is rightly started afresh."""
    return any(
        _updated(node, ast.Add) == name or ast.unparse(node).startswith(f"{name}.append(")
        for node in body
    )


def _is_fresh(value: ast.expr) -> bool:
    return ast.unparse(value) in ("0", "0.0", "[]")


def _is_plus(value: ast.expr) -> bool:
    return ast.unparse(value).startswith("+")


def _is_read_after(name: str, loop: Loop, function: ast.AST) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
        for node in ast.walk(function)
        if getattr(node, "lineno", 0) > (loop.end_lineno or 0)
    )


def _is_a_term(value: ast.expr, loop: Loop) -> bool:
    """Of a count of turns, or of a function's result, the last one may well be what is wanted."""
    if isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
        return value.func.id in ("abs", "pow")
    counters = names_in(loop.target, ast.Store) if isinstance(loop, ast.For) else []
    of_this_turn = set(counters)
    for node in loop.body:
        if not of_this_turn.isdisjoint(names_in(node)):
            of_this_turn.update(names_in(node, ast.Store))
    read = set(names_in(value))
    return bool(read & of_this_turn) and not read <= set(counters[:1])


def _was_a_total(name: str, loop: Loop, function: ast.AST) -> bool:
    """It starts at 0 above the loop and is used below it, but the loop never builds on it."""
    starts = (
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and node.lineno < loop.lineno
        if name in names_in(node, ast.Store)
    )
    is_zero = any(
        all(ast.unparse(each) in ("0", "0.0") for each in getattr(node.value, "elts", [node.value]))
        for node in starts
    )
    is_built_on = name in names_in(loop) or any(
        _updated(node, ast.operator) == name for node in ast.walk(loop)
    )
    return is_zero and not is_built_on and _is_read_after(name, loop, function)
