"""Stops a student's endless loop, by watching its turns. No thread or signal is needed.

A `while` loop is stopped early if nothing that could end it is changing. Otherwise a loop is given
millions of turns, and one over a `range` is never stopped, so a slow answer is left to finish.
"""

import ast
import builtins
import dis
import linecache
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from numbers import Number
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from course_lib.checker.case import Function
from course_lib.checker.syntax import (
    codes_within,
    definition_of,
    is_students_function,
    line_in,
    names_in,
    with_helpers,
)
from course_lib.checker.tracing import StudentLine, is_students

LOOK_EVERY = 1000  # turns
MOST_TURNS = 5_000_000
# A loop of slow turns is stopped once it has passed both of these.
MANY_TURNS, MANY_SECONDS = 50_000, 30

_JUMPS_BACK = {code for name, code in dis.opmap.items() if "BACKWARD" in name}
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])
_REPEATABLE = {"abs", "all", "any", "float", "int", "len", "max", "min", "range", "round", "sum"}


class EndlessLoop(BaseException):
    """Not an Exception, so that the student's own `except Exception` does not swallow it."""

    def __init__(self, line: StudentLine, turns: int, stuck: list[str] | None) -> None:
        super().__init__(f"a loop was stopped after {turns:,} turns")
        self.student_line, self.turns = line, turns
        self.stuck = stuck  # the variables that never change, if it is certain that it never ends


def loops_watched(function: Function) -> Callable[[], AbstractContextManager[None]]:
    """Makes blocks in which a loop of the student's that does not end raises EndlessLoop."""
    return _watching if _may_not_end(function) else nullcontext


@contextmanager
def _watching() -> Iterator[None]:
    earlier = sys.gettrace()
    watched: dict[str, bool] = {}

    def on_call(frame: FrameType, event: str, arg: Any) -> Function | None:
        file = frame.f_code.co_filename
        if file not in watched:
            watched[file] = is_students(frame.f_code, frame.f_globals)
        if not watched[file]:
            return None
        # `while True: pass` jumps to its own instruction, which is no new line to Python 3.11.
        frame.f_trace_opcodes = sys.version_info < (3, 12) and _SPIN in frame.f_code.co_code
        return _Watcher().on_line

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _may_not_end(function: Function) -> bool:
    """Watching slows code, so an answer whose loops must all end is not watched."""
    if not is_students_function(function):
        return True
    for each in with_helpers(function):
        named = [each.__globals__.get(name) for name in each.__code__.co_names]
        kinds = [value if isinstance(value, type) else type(value) for value in named]
        if any(kind.__module__ in (each.__module__, "functools") for kind in kinds):
            return True  # loops may hide in the student's own class, or behind a wrapper
        codes = list(codes_within(each.__code__))
        if not all(_JUMPS_BACK.isdisjoint(code.co_code[::2]) for code in codes):
            last = max(number or 0 for code in codes for _, _, number in code.co_lines())
            lines = linecache.getlines(codes[0].co_filename)[codes[0].co_firstlineno - 1 : last]
            if not lines or _is_open_ended("".join(lines)):
                return True
    return False


@lru_cache(maxsize=64)
def _is_open_ended(text: str) -> bool:
    """Whether code has a `while`, an iterator without end, or a loop over a list that it grows."""
    if re.search(r"\b(while|count|cycle|repeat|iter|itertools)\b", text):
        return True
    grown = re.findall(r"(\w+)(?:\.append|\.extend|\.insert| *\+=)", text)
    looped_over = re.findall(r"\w+", " ".join(re.findall(r"for .* in (?!range\()(.*)", text)))
    return not set(grown).isdisjoint(looped_over)


class _Watcher:
    """Counts the turns of each loop in one call of one function."""

    def __init__(self) -> None:
        self.position = -1
        self.turns: dict[int, int] = {}  # by the position at which the loop starts again
        self.latest = -1
        self.looks: dict[int, tuple[float, Any]] = {}  # when first looked at, and the latest state

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Function:
        position = frame.f_lasti
        if event == "opcode" and frame.f_code.co_code[position : position + 2] != _SPIN:
            return self.on_line
        if position <= self.position and event in ("line", "opcode"):
            if position < self.latest:  # an outer loop has turned, so inner ones start afresh
                self.turns = {start: n for start, n in self.turns.items() if start <= position}
            self.latest = position
            turns = self.turns[position] = self.turns.get(position, 0) + 1
            if turns % LOOK_EVERY == 0:
                self.look(frame, position, turns)
        self.position = position
        return self.on_line

    def look(self, frame: FrameType, position: int, turns: int) -> None:
        code = frame.f_code
        is_for = dis.opname[code.co_code[position]] in ("FOR_ITER", "EXTENDED_ARG")
        text = linecache.getline(code.co_filename, frame.f_lineno)
        if is_for and " in range(" in text:
            return
        loop = None if is_for else _while_loop_at(frame)
        names = _deciding_names(loop) if loop else None
        state = None if names is None else _state(frame, names)
        began, before = self.looks[position] if turns > LOOK_EVERY else (time.monotonic(), None)
        self.looks[position] = began, state
        line = line_in(code, loop.lineno if loop else frame.f_lineno)
        if state is not None and state == before:
            assert loop
            raise EndlessLoop(line, turns, [name for name in names_in(loop.test) if name in state])
        if turns >= MOST_TURNS or (turns >= MANY_TURNS and time.monotonic() > began + MANY_SECONDS):
            raise EndlessLoop(line, turns, None)


def _while_loop_at(frame: FrameType) -> ast.While | None:
    """The loop that has just turned: Python goes on at its head, or at its first statement."""
    tree = definition_of(frame.f_code)
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.While)] if tree else []
    if tree and any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(tree)):
        return None  # a call could change any variable
    here = [loop for loop in loops if loop.lineno <= frame.f_lineno <= loop.body[0].lineno]
    return here[0] if here else None


def _deciding_names(loop: ast.While) -> set[str] | None:
    """Every variable that has a say in when the loop ends. None if that is hard to tell."""
    # For each simple statement: what it may change, and what it and the blocks round it read.
    flows: list[tuple[set[str], set[str]]] = []

    def follow(node: ast.AST, conditions: set[str]) -> None:
        if isinstance(node, ast.If | ast.While | ast.For):
            head = node.iter if isinstance(node, ast.For) else node.test
            inside = conditions | set(names_in(head))
            flows.append((set(names_in(getattr(node, "target", head), ast.Store)), inside))
            for statement in [*node.body, *node.orelse]:
                follow(statement, inside)
        elif isinstance(node, ast.Break | ast.Continue | ast.Return | ast.Raise):
            flows.append(({"the end"}, conditions))
        else:
            flows.append(
                (set(_changed_by(node)), conditions | set(names_in(node, ast.expr_context)))
            )

    hard = ast.Try | ast.With | ast.Match | ast.Assert | ast.Yield
    if any(isinstance(node, hard) for node in ast.walk(loop)):
        return None
    follow(loop, set())
    deciding = {"the end", *names_in(loop.test)}
    while more := {n for changed, read in flows if changed & deciding for n in read} - deciding:
        deciding |= more
    return None if "random" in ast.unparse(loop) else deciding - {"the end"}


def _changed_by(statement: ast.AST) -> Iterator[str]:
    """`a = b` changes a, and so may `a[i] = b`, `a.pop()` and `f(out=a)`."""
    yield from names_in(statement, ast.Store)
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(owner, ctx=ast.Store() | ast.Del()) | ast.keyword("out", owner):
                yield from names_in(owner)
            case ast.Expr(ast.Call(ast.Attribute(owner))) | ast.Call(ast.Attribute(owner, "pop")):
                yield from names_in(owner)


def _state(frame: FrameType, names: set[str]) -> dict[str, Any] | None:
    """The variables' values, to compare. None if one may hide a state, as an iterator does."""
    state, variables = {}, {**frame.f_globals, **frame.f_locals}
    for name in names:
        value = variables.get(name)
        if name not in variables and hasattr(builtins, name):
            if name not in _REPEATABLE:
                return None
        elif isinstance(value, ModuleType):
            if value.__name__ not in ("numpy", "math"):
                return None
        elif getattr(value, "__module__", "").startswith("course_lib.") and callable(value):
            continue
        elif (frozen := _frozen(value)) is None:
            return None
        else:
            state[name] = frozen
    return state


def _frozen(value: Any, depth: int = 3) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())
    if isinstance(value, list | tuple) and depth and len(value) < LOOK_EVERY:
        items = [_frozen(item, depth - 1) for item in value]
        return None if None in items else items
    if isinstance(value, int):
        return hex(value)
    return repr(value) if value is None or isinstance(value, Number | str | np.generic) else None
