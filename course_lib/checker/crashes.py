"""Explains an error in the student's own terms: its names, and the shapes that they hold."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.checker.endless import EndlessLoop
from course_lib.checker.exercise import Mistake
from course_lib.checker.search.interpreter import Crash
from course_lib.checker.tracing import arose_elsewhere, student_line
from course_lib.checker.trial import Trial


def caret(trials: Sequence[Trial]) -> Mistake | None:
    errors = [str(trial.error) for trial in trials if isinstance(trial.error, TypeError)]
    if any("bitwise_xor" in text or "for ^" in text for text in errors):
        return Mistake("^ for a power", "In Python `^` is not a power. Write `**`, as in `r**2`.")
    return None


# By what the error says.
PYTHON_SLIPS = {
    r"'(numpy\.ndarray|list|tuple)' object is not callable": Mistake(
        "round brackets after an array",
        "Round brackets after an array, a list or a tuple try to call it, as if it were a "
        "function. An entry needs square brackets, as in `x[i]`, and a product needs `*`.",
    ),
    r"name 'wx' is not defined|'(int|float|numpy\.\w+)' object is not callable": Mistake(
        "* left out, or a number called",
        "Python needs a `*` for every multiplication, as in `w * (x + 1)`. If you have them all, "
        "has a variable taken the name of a function, such as `sum`?",
    ),
    r"unsupported operand.*'(function|builtin_function_or_method|numpy._ArrayF\w+)'": Mistake(
        "function not called",
        "You do arithmetic with a function itself. Call it, with brackets, to get its result.",
    ),
    r"truth value of an array": Mistake(
        "a whole array as a condition",
        "Python needs one True or False here, and gets one for each entry of an array. That can "
        "happen in an `if` or a `while`, and inside Python's own `max` and `min`. "
        "`np.all` asks whether every entry is True, and `np.any` whether at least one is. "
        "To join two arrays of conditions entry by entry, use `&` or `|`, not `and` or `or`.",
    ),
}


def _lacks_np(trial: Trial) -> bool:
    """An unknown `mean` that is not called is a variable without a value, and another matter."""
    match = re.match(r"name '(\w+)' is not defined", str(trial.error))
    if not (trial.error and match and callable(vars(np).get(match[1]))):
        return False
    return bool(re.search(rf"(?<![\w.]){match[1]}\(", str(student_line(trial.error))))


def python_slip(trials: Sequence[Trial]) -> Mistake | None:
    if all(trial.right or _lacks_np(trial) for trial in trials):
        return Mistake(
            "np. left out", "NumPy's functions need `np.` in front of them, as in `np.mean`."
        )
    if any(trial.error and arose_elsewhere(trial.error) for trial in trials):
        return None
    for words, mistake in PYTHON_SLIPS.items():
        if all(trial.right or re.search(words, str(trial.error)) for trial in trials):
            return mistake
    return None


# For the example that is shown. Each sentence is filled with what the pattern finds.
BY_MESSAGE = [
    (
        r"local variable '(\w+)'",
        "variable used before it has a value",
        "`{0}` is used before it has been given a value. A total needs a starting value above "
        "its loop, and a variable that is set inside an `if` or a loop may never be set at all.",
    ),
    (
        r"name '(\w+)' is not defined",
        "unknown name",
        "Python does not know the name `{0}`. Check its spelling against your `def` line and "
        "your other variables. If it comes from another cell, run that cell first.",
    ),
    (
        r"not enough values to unpack \(expected (\d+), got (\d+)",
        "wrong number of names",
        "A line has {0} names to fill, but the number of values for them is {1}.",
    ),
    (
        r"too many values to unpack \(expected (\d+)",
        "wrong number of names",
        "A line has more values than names for them, of which it has {0}.",
    ),
    (
        r"cannot unpack non-iterable (int|float|numpy)",
        "wrong number of names",
        "A line has several names to fill, and only a single number for them.",
    ),
    (
        r"index (-?\d+) is out of bounds for axis \d+ with size (\d+)",
        "position out of range",
        "You ask for position {0} where the number of entries is {1}. Positions count from 0, so "
        "the last is one less than the length.",
    ),
    (
        r"tuple index out of range",
        "position out of range",
        "You ask a tuple for a position that it does not have. The shape of a flat array is such "
        "a tuple: it has only position 0.",
    ),
    (
        r"list (?:assignment )?index out of range",
        "position out of range",
        "You ask a list for a position that it does not have. Its last is one less than its "
        "length, and it grows only by `append`.",
    ),
    (
        r"invalid index to scalar|'(?:int|float|numpy\.\w+)' object (?:is not subs|does not supp)",
        "a single number indexed",
        "You use `[...]` on a single number, which has no entries.",
    ),
    (
        r"'(?:int|float|numpy\.\w+)' object is not iterable",
        "a single number looped over",
        "A loop, or a function such as `sum`, is given a single number to go through. To count up "
        "to a number, use `range`.",
    ),
    (
        r"only integer scalar arrays",
        "an array for a whole number",
        "An array stands where one whole number is needed. Is a list indexed with it, is it given "
        "to `range`, or are the brackets missing in a call such as `np.concatenate([a, b])`?",
    ),
    (
        r"cannot be interpreted as an integer|indices must be integers|only integers[, ]",
        "not a whole number",
        "A count or a position must be a whole number, and yours is something else. `/` always "
        "gives a float, which `round` or `math.ceil` makes whole. `for a in x` gives the entries, "
        "not their positions.",
    ),
    (
        r"setting an array element with a sequence",
        "an array into one entry",
        "You put several numbers where there is room for one.",
    ),
    (
        r"append\(\) takes exactly one argument",
        "append given several values",
        "`append` takes one thing. To append a pair, give it brackets of its own: `((a, b))`.",
    ),
    (
        r"(\w+)\(\) takes (\d+) positional arguments? but (\d+)",
        "too many arguments",
        "`{0}` is given {2} arguments, and takes {1}. Does one not belong there, or should "
        "several stand in one list, as in `[a, b]`?",
    ),
    (
        r"ufunc 'bitwise_(?:and|or)'|for [&|]: 'float",
        "brackets missing round a condition",
        "`&` and `|` join conditions, and are worked out before `<` and `>`. So each condition "
        "needs brackets of its own, as in `(x > 1) & (x < 5)`.",
    ),
    (
        r"Cannot interpret '\d+' as a data type",
        "shape not in brackets",
        "NumPy takes your second number for the name of a type. Numbers that belong together need "
        "brackets of their own, as in `np.zeros((3, 4))` or `np.array([3, 4])`.",
    ),
    (
        r"can't multiply sequence|can only concatenate (?:list|tuple)|operand.*'(?:list|tuple)'",
        "arithmetic on a list",
        "You do arithmetic with a list or a tuple. Only an array works entry by entry, and "
        "`np.array` makes one.",
    ),
    (
        r"division by zero",
        "division by zero",
        "You divide by something that is 0 in the example below.",
    ),
    (
        r"(?:'(?!NoneType)([\w.]+)' object|module '[\w.]+') has no attribute '(\w+)'",
        "no such attribute",
        "You ask for `.{1}` of something that has no `{1}`. Check the spelling, and what kind of "
        "thing stands before the dot.",
    ),
    (
        r"NoneType",
        "None used as a value",
        "Something that you use holds None. That is what a function without `return` gives "
        "back, and so do `append`, `sort` and `shuffle`, which change their list in place.",
    ),
    (
        r"Cannot cast ufunc .* to dtype\('int",
        "fractions into an array of whole numbers",
        "You put fractions into an array that holds whole numbers. `a += b` keeps the type of "
        "`a`, and so do `a.copy()` and `np.zeros_like(a)`; `a = a + b` makes a new array.",
    ),
    (
        r"broadcast together with shapes (\(.*?\)) (\(.*?\))",
        "shapes do not fit",
        "Two arrays of shapes {0} and {1} meet in arithmetic that goes entry by entry, and they "
        "do not line up.",
    ),
    (
        r"\(size (\d+) is different from (\d+)\)",
        "shapes do not fit",
        "In a matrix product, the last size of the left array must equal the first size of the "
        "right one. Yours are {1} and {0}.",
    ),
]


def endless_loop(trial: Trial) -> Mistake | None:
    error = trial.error
    if not isinstance(error, EndlessLoop):
        return None
    if error.stuck is None:
        why = (
            f"A loop was still going after {error.turns:,} turns, so it was stopped. Does "
            "each turn bring it nearer to its end?"
        )
    else:
        why = (
            "A loop never ends, so it was stopped. Nothing that could end it changes from one turn "
            "to the next."
        )
        if error.stuck:
            why += f" Its condition reads {', '.join(f'`{name}`' for name in error.stuck)}."
    return Mistake("loop does not end", why)


def accidental_table(operands: list[tuple[ast.AST, Any]]) -> Mistake:
    (left, first), (right, second) = operands
    return Mistake(
        "a column meets a flat array",
        f"`{ast.unparse(left)}` has shape {first.shape} and `{ast.unparse(right)}` has shape "
        f"{second.shape}. NumPy pairs every entry of one with every entry of the other, which "
        f"makes a {first.size}-by-{first.size} table. To go entry by entry, give them one shape.",
    )


def explain_crash(trial: Trial, crash: Crash | None) -> Mistake | None:
    """`crash` has the values at the failing operation, if the search could run the function."""
    if trial.error is None:
        return None
    flat = re.search(r"= *([\w.]+)\.shape$", str(student_line(trial.error)).split("#")[0].strip())
    if flat and "(expected 2, got 1)" in str(trial.error):
        return Mistake(
            "shape of a flat array",
            f"`{flat[1]}` is flat, so its shape has one number, and you ask for two. "
            f"`len({flat[1]})` is the number of its entries.",
        )
    facts = ""
    if crash and type(crash.error) is type(trial.error):
        named = {ast.unparse(node): value for node, value in _spread(crash.operands)}
        parts = [
            f"`{text}` {_described(value)}" for text, value in named.items() if _described(value)
        ]
        facts = f"Where it stops, {', and '.join(parts[:4])}." if parts else ""
    for pattern, name, sentence in BY_MESSAGE:
        match = re.search(pattern, str(trial.error)[:500])
        if match and (name == "shapes do not fit" or not arose_elsewhere(trial.error)):
            return Mistake(name, f"{sentence.format(*match.groups())}\n{facts}".strip())
    if not facts:
        return None
    about_shapes = re.search("shape|dimension|axis|aligned|indices", str(trial.error)[:500])
    return Mistake(
        "shapes do not fit" if about_shapes else "an operation fails",
        f"Your code stops with an error. {facts}",
    )


def _spread(operands: list[tuple[ast.AST, Any]]) -> list[tuple[ast.AST, Any]]:
    """The arrays of `np.hstack([a, b])` count singly. A number that is written out is left out."""
    spread: list[tuple[ast.AST, Any]] = []
    for node, value in operands:
        if isinstance(node, ast.List | ast.Tuple) and len(node.elts) == len(value):
            spread += zip(node.elts, value, strict=True)
        else:
            spread.append((node, value))
    return [
        (node, value)
        for node, value in spread
        if any(isinstance(n, ast.Name) for n in ast.walk(node))
    ]


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"has shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"is a {type(value).__name__} of length {len(value)}"
    if isinstance(value, int | float | np.number) and not isinstance(value, bool):
        is_huge = isinstance(value, int) and abs(value) > 1e300
        return "is a single number" if is_huge else f"is the single number {value:.6g}"
    if callable(value) and not isinstance(value, type):
        return "is a function"
    return "is None" if value is None else ""
