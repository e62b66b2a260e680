"""Finds things out by calling a wrong answer again, on inputs that have been changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from course_lib.checker.case import Function
from course_lib.checker.compare import each_number, is_shallow
from course_lib.checker.exercise import Exercise, Mistake
from course_lib.checker.running import run
from course_lib.checker.syntax import is_students_function
from course_lib.checker.trial import Trial


def fixed_answer(exercise: Exercise, function: Function, trials: Sequence[Trial]) -> Mistake | None:
    first = trials[0]
    # With yes-or-no answers, a real attempt can give the same one every time.
    if len(trials) < 3 or isinstance(first.case.expected, str | bool | np.bool_):
        return None
    if not all(same_result(trial, first) for trial in trials) and not all(
        trial.gave(each_number(np.zeros_like, trial.case.expected)) for trial in trials
    ):
        return None
    # A count can be the same in every example by chance.
    numbers = [i for i, arg in enumerate(first.args) if _is_numbers(arg) or isinstance(arg, float)]
    if not all(_stays_the_same(exercise, function, replace(first, part=None), i) for i in numbers):
        return None
    if all(trial.gave(each_number(np.zeros_like, trial.case.expected)) for trial in trials):
        return Mistake(
            "always zero",
            "Your result is 0 whatever the input. Is something never added to, or multiplied by a "
            "fraction written with `//`? `1 // 2` is 0; `1 / 2` is 0.5.",
        )
    return Mistake(
        "fixed answer",
        "Your function gives the same answer whatever it is given. It has to work the answer "
        "out from its parameters, because it is tested on other numbers too.",
    )


def same_result(one: Trial, other: Trial) -> bool:
    exact = replace(one, case=replace(one.case, tolerance=0.0))
    try:
        return other.error is None and is_shallow(other.result) and exact.gave(other.result)
    except (TypeError, ValueError, OverflowError):  # nothing that can be expected: a generator
        return False


def fixed_length(trials: Sequence[Trial]) -> Mistake | None:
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


def ignored_input(
    exercise: Exercise, function: Function, trials: Sequence[Trial]
) -> Mistake | None:
    def ignores(trial: Trial, i: int) -> bool:
        return _is_numbers(trial.args[i]) and _stays_the_same(exercise, function, trial, i)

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


def other_order(exercise: Exercise, function: Function, trials: Sequence[Trial]) -> Mistake | None:
    wrong_first = sorted(trials, key=lambda trial: trial.right)
    first = wrong_first[0]
    has_right_def = (
        is_students_function(function)
        and function.__code__.co_varnames[: len(first.args)] == exercise.parameters
    )
    # A crash that another order avoids proves little: `w.T * x` runs if w and x change places.
    if first.error and (has_right_def or "has no attribute 'T'" in str(first.error)):
        return None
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
            if has_right_def:
                moved = ", ".join(f"`{names[i]}`" for at, i in enumerate(order) if at != i)
                message = f"Your function behaves as if these had changed places: {moved}."
                return Mistake("parameters in another order", message, id="names-changed-places")
            return Mistake(
                "parameters in another order",
                f"Your function would be right if it were given ({theirs}), "
                f"but it is given ({', '.join(names)}). Either your `def` line has another "
                "order, or names have changed places in the code below it.",
            )
    return None


def needs_floats(exercise: Exercise, function: Function, trials: Sequence[Trial]) -> Mistake | None:
    """Wrong on whole numbers, and right on the same numbers as floats."""

    def is_right_on_floats(trial: Trial) -> bool:
        whole = [isinstance(arg, np.ndarray) and arg.dtype.kind == "i" for arg in trial.args]
        args = tuple(
            arg * 1.0 if is_whole else arg for arg, is_whole in zip(trial.args, whole, strict=True)
        )
        return (
            any(whole) and run(exercise, function, replace(trial.case, args=args), trial.part).right
        )

    failed = [trial for trial in trials if not trial.right]
    if not failed or not all(map(is_right_on_floats, failed)):
        return None
    return Mistake(
        "wrong on whole numbers only",
        "Your function goes wrong on an array of whole numbers, and is right on the same numbers "
        "as floats. An array made by `np.zeros_like` or `.copy()` can hold only what the "
        "original holds, so fractions do not fit in it.",
    )


def _varied(array: np.ndarray) -> Iterator[np.ndarray]:
    """Other numbers in the same shape: far above, far below, and close by in another order."""
    ramp = np.arange(1, array.size + 1).reshape(array.shape)
    yield from (3 * array**2 + ramp, -3 * array**2 - ramp, np.flip(array), 0 * array)


def _stays_the_same(exercise: Exercise, function: Function, trial: Trial, i: int) -> bool:
    """Whether the result is the same whatever numbers argument i holds."""
    given = trial.args[i]
    others = _varied(given) if isinstance(given, np.ndarray) else (given * 1e3 + 7, given / 1e3)
    cases = (replace(trial.case, args=(*trial.args[:i], o, *trial.args[i + 1 :])) for o in others)
    return all(same_result(run(exercise, function, case), trial) for case in cases)


def _is_numbers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "if"
