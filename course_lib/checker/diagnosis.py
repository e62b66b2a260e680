"""Names the mistake behind a set of trials. A wrong diagnosis is worse than none."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations
from typing import Any

import numpy as np

from course_lib.checker.compare import is_shallow
from course_lib.checker.exercise import Exercise, Function, Mistake
from course_lib.checker.running import run
from course_lib.checker.trial import Trial


def diagnose(exercise: Exercise, function: Function, trials: Sequence[Trial]) -> Mistake | None:
    """Cheap evidence first: only `_ignored_input` and `_other_order` call the function again."""
    found = _no_result(trials) or _caret(trials) or _changed_input(exercise, trials)
    if not found:
        known = [mistake for mistake in exercise.mistakes if explains(mistake, trials)]
        found = known[0] if len(known) == 1 else None
    found = found or _python_slip(trials)
    if found or exercise.probe:
        return found
    return (
        _fixed_answer(trials)
        or next((mistake for mistake in ROUNDING if explains(mistake, trials)), None)
        or _ignored_input(exercise, function, trials)
        or _fixed_length(trials)
        or _other_order(exercise, function, trials)
    )


def diagnose_hidden(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """For an answer that passes the public cases, which rules out the exercise's own mistakes."""
    gives_up = all(trial.error for trial in trials) or all(
        _same_result(trial, trials[0]) for trial in trials
    )
    if len(trials) >= 3 and gives_up:
        return Mistake(
            "right only on the visible examples",
            "Your function is right on the visible examples and on no others. It has to work the "
            "answer out from its parameters.",
        )
    return _changed_input(exercise, trials)


def explains(mistake: Mistake, trials: Sequence[Trial]) -> bool:
    if not all(is_shallow(trial.result) for trial in trials):  # NumPy would unfold it for ever
        return False
    with suppress(Exception):  # a result too odd for the test to read is some other mistake
        if mistake.shows and all(map(mistake.shows, trials)):
            return True
    if all(trial.error for trial in trials):  # many different faults raise the same error
        return False
    forms = [mistake.gives] if callable(mistake.gives) else mistake.gives
    return any(all(_behaves_like(form, trial) for trial in trials) for form in forms)


def _behaves_like(form: Function, trial: Trial) -> bool:
    try:
        value = form(*deepcopy((trial.case.expected, *trial.args)))
    except Exception as error:
        return isinstance(trial.error, type(error))
    return trial.gave(value)


def _no_result(trials: Sequence[Trial]) -> Mistake | None:
    finished = [trial for trial in trials if trial.error is None]
    if not finished or any(trial.result is not None for trial in finished):
        return None
    if any(trial.printed for trial in finished):
        return Mistake(
            "prints instead of returning",
            "Your function prints, but returns nothing. `print` only shows a value on the screen; "
            "`return` hands it back to the code that called the function.",
        )
    return Mistake(
        "returns nothing",
        "Your function returns None. Is its `return` missing, or does it return a name that still "
        "holds None?",
    )


def _caret(trials: Sequence[Trial]) -> Mistake | None:
    errors = [str(trial.error) for trial in trials if isinstance(trial.error, TypeError)]
    if any("bitwise_xor" in text or "for ^" in text for text in errors):
        return Mistake("^ for a power", "In Python `^` is not a power. Write `**`, as in `r**2`.")
    return None


# By what the error says.
PYTHON_SLIPS = {
    r"name '(mean|sqrt|std|dot|array|zeros|ones|isfinite)' is not defined": Mistake(
        "np. left out", "NumPy's functions need `np.` in front of them, as in `np.mean`."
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
        "A condition needs one True or False, and yours gives one for each entry of an array. "
        "`np.all` asks whether every entry is True, and `np.any` whether at least one is.",
    ),
}


def _python_slip(trials: Sequence[Trial]) -> Mistake | None:
    for words, mistake in PYTHON_SLIPS.items():
        if all(trial.right or re.search(words, str(trial.error)) for trial in trials):
            return mistake
    return None


def _changed_input(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    for trial in trials:
        if trial.changed:
            return Mistake(
                "changes its inputs",
                f"Your function changes the caller's `{exercise.parameters[trial.changed[0]]}`. "
                "`a -= b` and `a[i] = b` alter an array in place; `a = a - b` makes a new one.",
            )
    return None


def _each_number(change: Callable[[Any], Any], value: Any, *args: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_each_number(change, item) for item in value]
    return value if isinstance(value, str | bool | dict) else change(value)


ROUNDING = [
    Mistake(
        "// or int() drops the fraction",
        "Your result has lost everything after the decimal point. Did you divide with `//`, or "
        "use `int()`? Ordinary division is `/`.",
        [partial(_each_number, np.floor), partial(_each_number, np.trunc)],
    ),
    Mistake(
        "rounds the result",
        "Your result is the right one, rounded. Return every digit, and round only when you print.",
        [partial(_each_number, partial(np.round, decimals=digits)) for digits in range(13)],
    ),
]


def _fixed_answer(trials: Sequence[Trial]) -> Mistake | None:
    first = trials[0]
    # With yes-or-no answers, a real attempt can give the same one every time.
    if len(trials) < 3 or isinstance(first.case.expected, str | bool | np.bool_):
        return None
    if all(trial.gave(_each_number(np.zeros_like, trial.case.expected)) for trial in trials):
        return Mistake(
            "always zero",
            "Your result is 0 whatever the input. Is something never added to, or multiplied by a "
            "fraction written with `//`? `1 // 2` is 0; `1 / 2` is 0.5.",
        )
    if all(_same_result(trial, first) for trial in trials):
        return Mistake(
            "fixed answer",
            "Your function gives the same answer whatever it is given. It has to work the answer "
            "out from its parameters, because it is tested on other numbers too.",
        )
    return None


def _same_result(one: Trial, other: Trial) -> bool:
    exact = replace(one, case=replace(one.case, tolerance=0.0))
    try:
        return other.error is None and is_shallow(other.result) and exact.gave(other.result)
    except (TypeError, ValueError):  # not something that can be expected, such as a generator
        return False


def _fixed_length(trials: Sequence[Trial]) -> Mistake | None:
    """Right at least twice at one length, and wrong at three others."""
    if not all(trial.args and isinstance(trial.args[0], np.ndarray) for trial in trials):
        return None
    right = [trial.args[0].shape[:1] for trial in trials if trial.right]
    wrong = {trial.args[0].shape[:1] for trial in trials if not trial.right}
    # With one or two examples, a lost factor of m or a skipped row can pass for right.
    if len(right) < 2 or len(set(right)) > 1 or right[0] <= (2,):
        return None
    if len(wrong) < 3 or right[0] in wrong:
        return None
    return Mistake(
        "fixed number of examples",
        "Your function works for only one number of examples. Does it use the notebook's own "
        "data, or its length, or a number typed in? Work only from the arrays that are passed in.",
    )


def _ignored_input(
    exercise: Exercise, function: Function, trials: Sequence[Trial]
) -> Mistake | None:
    def ignores(trial: Trial, i: int) -> bool:
        array = trial.args[i]
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "if":
            return False
        other = 3 * array**2 + np.arange(1, array.size + 1).reshape(array.shape)
        args = (*trial.args[:i], other, *trial.args[i + 1 :])
        return _same_result(run(exercise, function, replace(trial.case, args=args)), trial)

    finished = [replace(trial, part=None) for trial in trials if trial.error is None]
    if sum(trial.error is None and not trial.right for trial in trials) >= 2:
        for i, name in enumerate(exercise.parameters):
            if all(ignores(trial, i) for trial in finished):
                return Mistake(
                    "ignores an input",
                    f"Your result stays the same when the numbers in `{name}` change. Is it left "
                    "out, or does the function read one of the notebook's own variables instead?",
                )
    return None


def _orders(count: int) -> Iterator[Sequence[int]]:
    """Every other order of a few parameters; of many, every swap of two things or two pairs."""
    if count <= 4:
        yield from list(permutations(range(count)))[1:]
        return
    for width in (1, 2):
        for i, j in combinations(range(count - width + 1), 2):
            if j - i >= width:
                order = list(range(count))
                order[i : i + width], order[j : j + width] = (
                    order[j : j + width],
                    order[i : i + width],
                )
                yield order


def _other_order(exercise: Exercise, function: Function, trials: Sequence[Trial]) -> Mistake | None:
    wrong_first = sorted(trials, key=lambda trial: trial.right)
    first = wrong_first[0]
    if wrong_first[len(trials) // 2].right:  # a wrong order would spoil most cases
        return None
    # Another number in the place of a count of steps could keep a working loop going for ever.
    pinned = [] if first.error else [i for i, arg in enumerate(first.args) if type(arg) is int]

    def right_in(order: Sequence[int], trial: Trial) -> bool:
        case = replace(trial.case, args=tuple(trial.args[i] for i in order))
        return run(exercise, function, case, trial.part).right

    for order in _orders(len(first.args)):
        if all(order[i] == i for i in pinned) and all(right_in(order, t) for t in wrong_first):
            names = exercise.parameters
            theirs = ", ".join(names[i] for i in order)
            return Mistake(
                "parameters in another order",
                f"Your function would be right if it were given ({theirs}), "
                f"but it is given ({', '.join(names)}). Either your `def` line has another "
                "order, or names have changed places in the code below it.",
            )
    return None
