"""Makes every small change to every model answer, and finds those that the hidden tests miss.

Run `python -m source.mutation` in tests/ for the counts and the survivors.
"""

import ast
import difflib
from collections import Counter
from copy import deepcopy
from functools import cache
from itertools import count

from source.marking import failures, namespace_with, tasks

from course_lib.checker.catalogue import exercises_in
from course_lib.checker.running import marking, no_warnings, run

ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
LOOK_ALIKES = {
    "sum": ["mean", "max"],
    "mean": ["sum", "median"],
    "std": ["var"],
    "max": ["min", "sum", "mean"],
    "all": ["any"],
    "zeros": ["ones"],
    "ones": ["zeros"],
    "scatter": ["plot"],
    "plot": ["scatter"],
    "isfinite": ["isnan", "isinf"],
}
MUTATED = [name for name in tasks() if name != "forecast"]  # which sets targets, not a method
MOST_TURNS = 20_000  # of `while` loops, over one exercise's tests; a model answer needs 1,300


def parsed(text):
    return ast.parse(text, mode="eval").body


def with_fields(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def swapped_neighbours(items):
    for i in range(len(items) - 1):
        yield [*items[:i], items[i + 1], items[i], *items[i + 2 :]]


def operators(node, names):
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in ARITHMETIC)
            yield from (left, right)
            if not isinstance(op, ast.Add | ast.Mult):
                yield ast.BinOp(right, op, left)
        case ast.AugAssign(target, _, value):
            yield from (ast.AugAssign(target, other(), value) for other in ARITHMETIC)
            yield ast.Assign([target], value, lineno=0)
        case ast.Compare():
            yield from (with_fields(node, ops=[other()]) for other in COMPARISONS)
        case ast.BoolOp(op, values):
            yield ast.BoolOp(ast.And() if isinstance(op, ast.Or) else ast.Or(), values)
            yield from values
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand


def constants(node, names):
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (parsed(repr(other)) for other in (value + 1, value - 1, value * 2))
            if isinstance(value, float):
                yield from (parsed(repr(other)) for other in (value * 1.01, value + 1e-5))
        case ast.Constant(str()):
            yield ast.Constant("")
        case ast.Attribute(_, "inf"):
            yield from (ast.Constant(0), ast.Constant(1e9))


def indices(node, names):
    match node:
        case ast.Subscript(_, ast.Name(index)):
            for other in (f"{index} - 1", f"{index} + 1", "0", "-1"):
                yield with_fields(node, slice=parsed(other))
        case ast.Slice(lower, upper) if lower or upper:
            yield from (ast.Slice(), ast.Slice(upper, lower))
            for bound, value in (("lower", lower), ("upper", upper)):
                for shift in (1, -1):
                    moved = parsed(f"{ast.unparse(value) if value else 0} + {shift}")
                    yield with_fields(node, **{bound: moved})
        case ast.For(_, ast.Call(ast.Name("range"), [stop])):
            for other in ("range({} - 1)", "range({} + 1)", "range(1, {})", "range(1, {} + 1)"):
                yield with_fields(node, iter=parsed(other.format(ast.unparse(stop))))
        case ast.For(_, ast.Name(items)):
            for other in ("[1:]", "[:-1]", "[::-1]"):
                yield with_fields(node, iter=parsed(items + other))


def variables(node, names):
    match node:
        case ast.Name(name, ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names)
        case ast.Tuple(items) | ast.List(items):
            yield from (with_fields(node, elts=order) for order in swapped_neighbours(items))


def calls(node, names):
    match node:
        case ast.Attribute(_, name):
            yield from (with_fields(node, attr=other) for other in LOOK_ALIKES.get(name, []))
        case ast.Call(_, args, keywords):
            yield from (with_fields(node, args=order) for order in swapped_neighbours(args))
            yield from args[:1]
            if keywords:
                yield with_fields(node, keywords=[])


def indentation(node, names):
    """Statements moved into and out of the blocks beside them."""
    body = getattr(node, "body", [])
    for i, block in enumerate(body):
        if not isinstance(block, ast.For | ast.While | ast.If):
            continue
        before, after = body[:i], body[i + 1 :]
        options = []
        if len(block.body) > 1:
            options += [
                [*before, with_fields(block, body=block.body[:-1]), block.body[-1], *after],
                [*before, block.body[0], with_fields(block, body=block.body[1:]), *after],
            ]
        if after:
            options += [[*before, with_fields(block, body=[*block.body, after[0]]), *after[1:]]]
        if before:
            options += [[*before[:-1], with_fields(block, body=[before[-1], *block.body]), *after]]
        yield from (with_fields(node, body=option) for option in options)


def deletions(node, names):
    if isinstance(node, ast.stmt) and not hasattr(node, "body"):
        yield ast.Pass()


KINDS = [operators, constants, indices, variables, calls, indentation, deletions]


def unparsed(tree):
    return ast.unparse(ast.fix_missing_locations(tree))


def mutants(answer):
    """The plain text of an answer, and {text: kind} of each distinct single change to it."""
    tree = ast.parse(answer)
    del tree.body[0].body[0]  # the docstring
    names = sorted(
        {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        | {
            node.id
            for node in ast.walk(tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id != "_"
        }
    )

    class Replace(ast.NodeTransformer):
        def __init__(self, old, new):
            self.old, self.new = old, new

        def visit(self, node):
            return self.new if node is self.old else self.generic_visit(node)

    original, found = unparsed(tree), {}
    for node in list(ast.walk(tree))[1:]:
        for kind in KINDS:
            for new in kind(node, names):
                # The memo keeps `node` itself in the copy, so that Replace can find it.
                copy = deepcopy(tree, {id(node): node})
                found.setdefault(unparsed(Replace(node, new).visit(copy)), kind.__name__)
    found.pop(original, None)
    return original, found


class Endless(BaseException):
    """Passes through the checker, as the grader's time limit does."""


@cache
def hidden_cases(name):
    """What the hidden cells hand to `require`: each case, with the slice of it that is judged."""
    exercise, found = exercises_in(tasks()[name].folder)[name], []

    def collect(name, function, cases, part=""):
        found.extend((exercise, case, exercise.parts.get(part)) for case in cases)

    namespace = namespace_with(name, tasks()[name].model_answer) | {"require": collect}
    assert not list(failures(name, namespace, tasks()[name].hidden_tests))
    return found


def loses_hidden_points(name, mutant):
    turns = count()

    def turn():
        if next(turns) > MOST_TURNS:
            raise Endless

    tree = ast.parse(mutant)
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While):
            loop.body.insert(0, ast.Expr(parsed("_turn()")))
    function = namespace_with(name, unparsed(tree), _turn=turn)[name]
    try:
        with no_warnings(), marking():
            return not all(
                run(exercise, function, case, part).passed
                for exercise, case, part in hidden_cases(name)
            )
    except Endless:
        return True


def change(original, mutant):
    """A mutant in one line: what it has lost, and what it has in its place."""
    lines = list(difflib.ndiff(original.splitlines(), mutant.splitlines()))
    old, new = ([line[2:].strip() for line in lines if line[0] == sign] for sign in "-+")
    return f"{'; '.join(old)}  ->  {'(moved)' if old == new else '; '.join(new)}"


def survivors(name):
    """How many mutants there are of each kind, and the changes that keep every hidden point."""
    original, found = mutants(tasks()[name].model_answer)
    if loses_hidden_points(name, original):
        raise AssertionError(f"The model answer of {name} fails, so every mutant would.")
    alive = [change(original, text) for text in found if not loses_hidden_points(name, text)]
    return Counter(found.values()), alive


if __name__ == "__main__":
    total, survived = Counter(), 0
    for name in MUTATED:
        kinds, alive = survivors(name)
        total, survived = total + kinds, survived + len(alive)
        print(f"{name}: {kinds.total()} mutants, {len(alive)} survive", *alive, sep="\n    ")
    print(f"In all: {total.total()} mutants, {survived} survive. By kind: {dict(total)}")
