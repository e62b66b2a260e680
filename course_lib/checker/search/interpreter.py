"""Runs a student's function from its syntax tree, with some nodes replaced.

Edited code is never given to Python itself. Here each step is counted, each value is kept small,
and only what allowed.py lists can be reached. It is quicker too, since no edit is compiled.
"""

import ast
import builtins
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checker.case import Function
from course_lib.checker.search import allowed
from course_lib.checker.search.allowed import MOST_ITEMS, GaveUp, checked
from course_lib.checker.syntax import (
    Definition,
    definition_of,
    is_students_function,
    names_in,
    outside_names,
)

# A step is about as long as looking up a variable. The course's functions say what they cost.
CALL = 10
MOST_DEPTH = 40  # of calls within calls

_NAMES = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Mod: "mod"},
    **{ast.FloorDiv: "floordiv", ast.Pow: "pow", ast.MatMult: "matmul"},
    **{ast.BitXor: "xor", ast.BitAnd: "and", ast.BitOr: "or"},
}
_BINARY = {kind: getattr(operator, f"__{name}__") for kind, name in _NAMES.items()}
_IN_PLACE = {kind: getattr(operator, f"__i{name}__") for kind, name in _NAMES.items()}
_OTHERS: dict[type, Function] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Invert: operator.invert,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}
_BREAK, _CONTINUE = ("break",), ("continue",)
# How a statement ends: None, _BREAK, _CONTINUE or ("return", value).
Ending = tuple[Any, ...] | None


@dataclass
class Crash:
    """The operation that raised an error, and the expressions that it was given."""

    error: Exception
    node: ast.AST
    operands: list[tuple[ast.AST, Any]]


class Scope(dict[str, Any]):
    """A function's variables. Any other name is looked for outside it."""

    def __init__(self, outside: Callable[[str], Any], own: frozenset[str] = frozenset()) -> None:
        self.outside, self.own = outside, own

    def __missing__(self, name: str) -> Any:
        if name in self.own:
            raise UnboundLocalError(name)
        return self.outside(name)


class Interpreter:
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.definition = cache(lambda each: definition_of(each.__code__))
        self.outside_names = cache(outside_names)
        self.own_names = cache(lambda node: frozenset(_own_names(node)))
        self.start({}, 0)

    def start(self, replaced: Mapping[ast.AST, ast.AST], steps: int) -> None:
        """Forget the last run. The next one has these replacements, and this many steps."""
        self.replaced, self.steps = replaced, steps
        self.depth = 0
        self.copies: dict[int, Any] = {}
        self.random = allowed.OwnRandom()
        self.crash: Crash | None = None
        self.table: list[tuple[ast.AST, Any]] = []  # a column and a flat array that first met

    def __call__(self, *args: Any) -> Any:
        handed = (allowed.with_small_counts(a) if callable(a) else checked(a) for a in args)
        return self.admit(self.function)(*handed)

    def admit(self, value: Any) -> Any:
        """This run's own copy of something in the notebook."""
        if id(value) not in self.copies:
            if not is_students_function(value):
                self.copies[id(value)] = allowed.admitted(value, self.random)
            elif (node := self.definition(value)) and not getattr(node, "decorator_list", ()):
                defaults = [*map(self.admit, value.__defaults__ or ())]
                self.copies[id(value)] = self.define(node, self.notebook_of(value), defaults)
            else:
                raise GaveUp
        return self.copies[id(value)]

    def notebook_of(self, function: FunctionType) -> Callable[[str], Any]:
        names = self.outside_names(function)

        def find(name: str) -> Any:
            if name in names:
                return self.admit(names[name])
            if name in allowed.BUILTINS:
                return allowed.BUILTINS[name]
            if name == "__numpy__":  # for edits, however the student has imported it
                return np
            raise GaveUp if hasattr(builtins, name) else NameError(name)

        return find

    def define(self, node: Definition, outside: Callable[[str], Any], defaults: list) -> Function:
        names = [arg.arg for arg in node.args.posonlyargs + node.args.args]
        if node.args.kwonlyargs or node.args.kwarg:
            raise GaveUp

        def function(*args: Any, **kwargs: Any) -> Any:
            scope = Scope(outside, self.own_names(node))
            scope.update(zip(reversed(names), reversed(defaults), strict=False))
            scope.update(zip(names, args, strict=False), **kwargs)
            if len(scope) != len(names) or (len(args) > len(names) and not node.args.vararg):
                raise TypeError("the arguments do not match the parameters")
            if node.args.vararg:
                scope[node.args.vararg.arg] = args[len(names) :]
            self.depth += 1
            if self.depth > MOST_DEPTH:
                raise GaveUp
            if isinstance(node, ast.Lambda):
                ending: Ending = "return", self.run(node.body, scope)
            else:
                ending = self.block(node.body, scope)
            self.depth -= 1
            return ending[1] if ending and len(ending) == 2 else None

        return function

    def run(self, node: Any, scope: Scope) -> Any:
        """The value of an expression, or how a statement ended."""
        self.steps -= 1
        node = self.replaced.get(node, node)
        method = _METHODS.get(type(node))
        if method is None or self.steps < 0:
            raise GaveUp
        return method(self, node, scope)

    def block(self, statements: list[ast.stmt], scope: Scope) -> Ending:
        for statement in statements:
            if ending := self.run(statement, scope):
                return ending
        return None

    def apply(self, node: ast.AST, parts: Any, function: Function, *values: Any) -> Any:
        try:
            result = checked(function(*values))
        except Exception as error:
            if not (self.crash and self.crash.error is error):
                self.crash = Crash(error, node, list(zip(parts, values, strict=False)))
            raise
        if type(result) is np.ndarray:
            self.steps -= 2 + result.size // 20
        return result

    def store(self, target: Any, value: Any, scope: Scope) -> None:
        target = self.replaced.get(target, target)
        if isinstance(target, ast.Name):
            scope[target.id] = value
        elif isinstance(target, ast.Subscript):
            owner, index = self.run(target.value, scope), self.run(target.slice, scope)
            self.apply(target, (target.value, target.slice), operator.setitem, owner, index, value)
            checked(owner)
        elif isinstance(target, ast.Tuple | ast.List):
            values = list(value)
            if any(isinstance(each, ast.Starred) for each in target.elts):
                raise GaveUp
            for each, item in zip(target.elts, values, strict=True):
                self.store(each, item, scope)
        else:
            raise GaveUp

    def items(self, nodes: list[ast.expr], scope: Scope) -> list[Any]:
        values = []
        for node in nodes:
            if type(node) is ast.Starred:
                values.extend(self.run(node.value, scope))
            else:
                values.append(self.run(node, scope))
        return values

    def turns(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[None]:
        for item in self.run(loops[0].iter, scope):
            self.steps -= 1
            self.store(loops[0].target, item, scope)
            if all(self.run(test, scope) for test in loops[0].ifs):
                yield from self.turns(loops[1:], scope) if loops[1:] else [None]

    def on_Constant(self, node: ast.Constant, scope: Scope) -> Any:
        return node.value

    def on_JoinedStr(self, node: ast.JoinedStr, scope: Scope) -> str:
        return ""  # only ever printed; if not, the unedited run disagrees and the search stops

    def on_Name(self, node: ast.Name, scope: Scope) -> Any:
        return scope[node.id]

    def on_Attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        owner = self.run(node.value, scope)
        return self.apply(node, [node.value], allowed.attribute, owner, node.attr, self.random)

    def on_Subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        owner, index = self.run(node.value, scope), self.run(node.slice, scope)
        return self.apply(node, (node.value, node.slice), operator.getitem, owner, index)

    def on_Slice(self, node: ast.Slice, scope: Scope) -> slice:
        return slice(*(end and self.run(end, scope) for end in (node.lower, node.upper, node.step)))

    def on_Tuple(self, node: ast.Tuple, scope: Scope) -> tuple[Any, ...]:
        return checked(tuple(self.items(node.elts, scope)))

    def on_List(self, node: ast.List, scope: Scope) -> list[Any]:
        return checked(self.items(node.elts, scope))

    def on_Dict(self, node: ast.Dict, scope: Scope) -> dict[Any, Any]:
        pairs = zip(node.keys, node.values, strict=True)
        return checked({self.run(key, scope): self.run(value, scope) for key, value in pairs})

    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp, scope: Scope) -> list[Any]:
        inner = Scope(scope.__getitem__)
        return checked([self.run(node.elt, inner) for _ in self.turns(node.generators, inner)])

    def on_GeneratorExp(self, node: ast.GeneratorExp, scope: Scope) -> Iterator[Any]:
        return iter(self.on_ListComp(node, scope))

    def on_BinOp(self, node: ast.BinOp, scope: Scope) -> Any:
        left, right = self.run(node.left, scope), self.run(node.right, scope)
        function = _operation(_BINARY, node.op, left, right)
        if not (self.replaced or self.table) and _make_a_table(left, node.op, right):
            self.table = [(node.left, left), (node.right, right)]
        return self.apply(node, (node.left, node.right), function, left, right)

    def on_UnaryOp(self, node: ast.UnaryOp, scope: Scope) -> Any:
        return _OTHERS[type(node.op)](self.run(node.operand, scope))

    def on_BoolOp(self, node: ast.BoolOp, scope: Scope) -> Any:
        for part in node.values[:-1]:
            if bool(value := self.run(part, scope)) == isinstance(node.op, ast.Or):
                return value
        return self.run(node.values[-1], scope)

    def on_Compare(self, node: ast.Compare, scope: Scope) -> Any:
        left = self.run(node.left, scope)
        for test, part in zip(node.ops, node.comparators, strict=True):
            right = self.run(part, scope)
            result = self.apply(node, (node.left, part), _OTHERS[type(test)], left, right)
            if part is not node.comparators[-1] and not result:
                break
            left = right
        return result

    def on_IfExp(self, node: ast.IfExp, scope: Scope) -> Any:
        return self.run(node.body if self.run(node.test, scope) else node.orelse, scope)

    def on_Call(self, node: ast.Call, scope: Scope) -> Any:
        function, args = self.run(node.func, scope), self.items(node.args, scope)
        kwargs = {each.arg or "**": self.run(each.value, scope) for each in node.keywords}
        if "shape" in kwargs or "**" in kwargs:
            raise GaveUp
        self.steps -= vars(function).get("steps", CALL) if type(function) is FunctionType else CALL
        owner = getattr(function, "__self__", None)  # of a method
        parts = [getattr(node.func, "value", node.func), *node.args]
        result = self.apply(
            node,
            parts,
            lambda _, *rest: function(*rest, **kwargs),
            owner if isinstance(owner, np.ndarray | list) else ...,
            *args,
        )
        if type(owner) is list:  # it may have grown
            self.steps -= len(checked(owner))
        return result

    def on_Lambda(self, node: Definition, scope: Scope) -> Function:
        return self.define(node, scope.__getitem__, self.items(node.args.defaults, scope))

    def on_FunctionDef(self, node: ast.FunctionDef, scope: Scope) -> None:
        if node.decorator_list:
            raise GaveUp
        scope[node.name] = self.on_Lambda(node, scope)

    def on_Module(self, node: ast.Module, scope: Scope) -> Ending:
        """An edit may put several statements in the place of one."""
        return self.block(node.body, scope)

    def on_Expr(self, node: ast.Expr, scope: Scope) -> None:
        self.run(node.value, scope)

    def on_Assign(self, node: ast.Assign, scope: Scope) -> None:
        value = self.run(node.value, scope)
        for target in node.targets:
            self.store(target, value, scope)

    def on_AnnAssign(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            self.store(node.target, self.run(node.value, scope), scope)

    def on_AugAssign(self, node: ast.AugAssign, scope: Scope) -> None:
        left, right = self.run(node.target, scope), self.run(node.value, scope)
        function = _operation(_IN_PLACE, node.op, left, right)
        result = self.apply(node, (node.target, node.value), function, left, right)
        self.store(node.target, result, scope)

    def on_Return(self, node: ast.Return, scope: Scope) -> Ending:
        return "return", node.value and self.run(node.value, scope)

    def on_If(self, node: ast.If, scope: Scope) -> Ending:
        return self.block(node.body if self.run(node.test, scope) else node.orelse, scope)

    def on_For(self, node: ast.For, scope: Scope) -> Ending:
        for item in self.run(node.iter, scope):
            self.store(node.target, item, scope)
            if (ending := self.block(node.body, scope)) and ending is not _CONTINUE:
                return None if ending is _BREAK else ending
        return self.block(node.orelse, scope)

    def on_While(self, node: ast.While, scope: Scope) -> Ending:
        while self.run(node.test, scope):
            if (ending := self.block(node.body, scope)) and ending is not _CONTINUE:
                return None if ending is _BREAK else ending
        return self.block(node.orelse, scope)

    def on_Pass(self, node: ast.Pass, scope: Scope) -> None:
        return None

    def on_Break(self, node: ast.Break, scope: Scope) -> Ending:
        return _BREAK

    def on_Continue(self, node: ast.Continue, scope: Scope) -> Ending:
        return _CONTINUE

    def on_Assert(self, node: ast.Assert, scope: Scope) -> None:
        if not self.run(node.test, scope):
            raise AssertionError

    def on_Raise(self, node: ast.Raise, scope: Scope) -> None:
        raise self.run(node.exc, scope)

    def on_Import(self, node: ast.Import, scope: Scope) -> None:
        for each in node.names:
            scope[each.asname or each.name] = allowed.module(each.name, self.random)

    def on_ImportFrom(self, node: ast.ImportFrom, scope: Scope) -> None:
        owner = allowed.module(node.module or "", self.random)
        for each in node.names:
            scope[each.asname or each.name] = allowed.attribute(owner, each.name, self.random)


_METHODS = {
    getattr(ast, name.removeprefix("on_")): method
    for name, method in vars(Interpreter).items()
    if name.startswith("on_")
}


def _operation(table: Mapping[Any, Function], op: ast.operator, left: Any, right: Any) -> Function:
    """Refuses what would be too big to make: 9 ** 9 ** 9, [0] * 10**9, "%9999999999d" % 0."""
    kind = type(op)
    if kind is ast.Pow and type(left) is int:
        return allowed.power_of
    if kind is ast.Mult:
        for items, count in ((left, right), (right, left)):
            if isinstance(items, list | tuple | str | bytes) and np.any(
                np.greater(count, MOST_ITEMS)
            ):
                raise GaveUp
    if kind is ast.Mod and isinstance(left, str | bytes):
        return lambda *operands: ""
    if kind not in table:
        raise GaveUp
    return table[kind]


def _make_a_table(left: Any, op: ast.operator, right: Any) -> bool:
    if isinstance(op, ast.MatMult | ast.Pow) or {type(left), type(right)} != {np.ndarray}:
        return False
    return left.size > 1 and {left.shape, right.shape} == {(left.size,), (left.size, 1)}


def _own_names(node: ast.AST) -> Iterator[str]:
    """The names that a function gives values to, other than in its inner scopes."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name):
            yield from names_in(child, ast.Store)
        elif not isinstance(child, Definition | ast.comprehension):
            yield from _own_names(child)
