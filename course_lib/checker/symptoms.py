"""True things to say about wrong results, for any exercise. None calls the answer again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from course_lib.checker.case import Case
from course_lib.checker.compare import agrees, as_items, as_numbers, is_shallow
from course_lib.checker.exercise import Exercise, Mistake
from course_lib.checker.trial import Trial

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
# The ids of the symptoms that say that the result is not even the right kind of thing.
FORM = ("wrong-number-of-values", "wrong-kind-of-result")


def symptom_of(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """About the cases that finished. The first that fails, which is shown, must be one of them."""
    shown = next(trial for trial in trials if not trial.passed)
    if shown.error is not None or shown.right or not is_shallow(shown.result):
        return None
    if isinstance(shown.case.expected, dict):
        return _facts(shown)
    whole = replace(shown, part=None)
    if found := _form(whole.result, whole.case.expected, "Your result"):
        return found
    if any(trial.error is not None or not is_shallow(trial.result) for trial in trials):
        trials = [shown]
    if isinstance(shown.case.expected, tuple) and 1 < len(shown.case.expected) <= len(PLACES):
        return _several_values(exercise, trials, shown)
    return _one_value(exercise, trials, "Your result")


def fixed_answer(trials: Sequence[Trial]) -> Mistake | None:
    """A word, a yes or no, or a count can be the same in every example by chance."""
    first = trials[0]
    if len(trials) < 3 or any(trial.error or not is_shallow(trial.result) for trial in trials):
        return None
    numbers = as_numbers(first.result)
    if numbers is None or isinstance(first.case.expected, int | np.integer | np.bool_):
        return None
    if not (numbers.any() and np.isfinite(numbers).all()):  # these have likelier causes
        return None
    if not all(agrees(trial.result, numbers, 0.0) for trial in trials):
        return None
    if all(first.gave(trial.case.expected) for trial in trials):  # then it should be the same
        return None
    return Mistake(
        "fixed answer",
        f"Your function gives the same answer in all {len(trials)} examples. It has to work the "
        "answer out from its parameters.",
    )


def first_wrong_entry(trial: Trial) -> Mistake | None:
    """For a list or an array that is partly right, alone or among the values that are returned."""
    results, expected = as_items(trial.result), trial.case.expected
    if trial.error or not is_shallow(trial.result):
        return None
    pairs = [("your result", trial.result, expected)]
    if isinstance(expected, tuple):
        subjects = (f"the {place} value that you return" for place in PLACES)
        pairs = list(zip(subjects, results or (), expected, strict=False))
        pairs = pairs[trial.part or slice(None)] if len(results or ()) == len(expected) else []
    for subject, result, due in pairs:
        if words := _partly_right(result, due, trial.case):
            return Mistake("partly right", f"In the example below, {subject} {words}.")
    return None


def _partly_right(result: Any, due: Any, case: Case) -> str:
    given, wanted = as_items(result), as_items(due)
    if not given or not wanted or len(given) != len(wanted):
        return ""

    def wrong_in(ours: Iterable[Any], right: Iterable[Any]) -> list[int]:
        pairs = enumerate(zip(ours, right, strict=True))
        return [i for i, pair in pairs if not agrees(*pair, max(case.tolerance, 1e-6), case.scale)]

    table, unit, count = as_numbers(result), "position", len(wanted)
    wrong = wrong_in(given, wanted)
    if isinstance(due, np.ndarray) and table is not None and table.shape == due.shape:
        if wrong and agrees(np.sort(table, None), np.sort(due, None), case.tolerance):
            return "holds the right numbers, but in other places"
        if due.ndim == 2:
            unit = "row"
            if len(wrong) == count:
                unit, count, wrong = "column", due.shape[1], wrong_in(table.T, due.T)
    if not 0 < len(wrong) < count:
        return ""
    return f"is partly right, and first goes wrong at {unit} {wrong[0]}, counting from 0"


def _facts(trial: Trial) -> Mistake | None:
    found, due = trial.result, trial.case.expected
    if not isinstance(found, dict):
        return Mistake(
            "wrong kind of result",
            "Your function does not return what is asked for. Read again what the exercise says "
            "it returns.",
        )
    wrong = [
        key
        for key in due
        if key in found and not agrees(found[key], due[key], trial.case.tolerance)
    ]
    if not wrong or len(wrong) == len(due):
        return None
    listed = "; ".join(f'"{key}"' for key in wrong)
    return Mistake(
        "partly right", f"In the example below, these are not as they should be: {listed}."
    )


def _form(result: Any, due: Any, subject: str) -> Mistake | None:
    """The wrong number of values, shape or kind of thing."""
    items, numbers = as_items(result), as_numbers(result)
    if due is ...:
        return None
    if isinstance(due, tuple | list):
        if isinstance(result, np.ndarray) and result.shape == (1, len(due)):
            return None
        if items is None or len(items) != len(due):
            count = 1 if items is None else len(items)
            if items is None and (
                len(due) == 1 or not (numbers is not None or isinstance(result, str))
            ):
                return _kind(result, subject, "a tuple" if isinstance(due, tuple) else "a list")
            if isinstance(due, tuple) and isinstance(result, np.ndarray) and result.ndim:
                message = f"{subject} is one array, and should be {len(due)} separate values."
                return Mistake("wrong number of values", message)
            return Mistake(
                "wrong number of values",
                f"{subject} should hold {len(due)} values in the example below, and holds {count}.",
            )
    elif isinstance(due, bool | np.bool_):
        return (
            None if isinstance(result, bool | np.bool_) else _kind(result, subject, "True or False")
        )
    elif isinstance(due, str):
        return None if isinstance(result, str) else _kind(result, subject, "a string")
    elif (wanted := as_numbers(due)) is not None:
        if numbers is None:
            return _kind(result, subject, "an array of numbers" if wanted.ndim else "a number")
        is_flat_matrix = isinstance(result, np.matrix) and numbers.size == wanted.size
        if (
            numbers.shape != wanted.shape
            and (wanted.ndim or numbers.size != 1)
            and not is_flat_matrix
        ):
            has = f"has shape {numbers.shape}" if numbers.ndim else "is a single number"
            should = f"have shape {wanted.shape}" if wanted.ndim else "be a single number"
            return Mistake(
                "wrong shape", f"{subject} {has} in the example below, and should {should}."
            )
        if np.isfinite(wanted).all() and not np.isfinite(numbers).all():
            return Mistake(
                "not a finite number",
                f"{subject} holds nan or inf in the example below. Those often come from "
                "dividing by 0, from the root or logarithm of a negative number, or from numbers "
                "that grow without limit.",
            )
    return None


def _kind(result: Any, subject: str, due: str) -> Mistake:
    message = f"{subject} is not {due}, as it should be."
    if type(result) is int and abs(result) > 1e308:
        message = f"{subject} is far too large."
    elif result is None:
        message = f"{subject} is None, and should be {due}."
    elif type(result).__module__ == "builtins" and not isinstance(result, list | tuple):
        message = f"{subject} is of type {type(result).__name__}, and should be {due}."
    return Mistake("wrong kind of result", message)


def _several_values(exercise: Exercise, trials: Sequence[Trial], shown: Trial) -> Mistake | None:
    count = len(shown.case.expected)
    if any(len(t.case.expected) != count for t in trials):
        return None
    if any(len(as_items(t.result) or ()) != count for t in trials):
        if not all(isinstance(t.result, np.ndarray) for t in trials):
            return None
        message = f"Your function returns one array, and should return {count} values."
        return Mistake("wrong number of values", message)

    def value(trial: Trial, given: int, due: int) -> Trial:
        case = replace(trial.case, expected=trial.case.expected[due])
        return Trial(case, result=(as_items(trial.result) or [])[given])

    fits = [[all(value(t, i, j).right for t in trials) for j in range(count)] for i in range(count)]
    if any(all(fits[i][j] for i, j in enumerate(order)) for order in permutations(range(count))):
        return Mistake(
            "results in another order",
            "Your values are all right, but they are returned in another order than is asked for.",
        )
    judged = range(count)[shown.part or slice(None)]
    wrong = [i for i in judged if not fits[i][i]]
    right = [i for i in range(count) if fits[i][i] and shown.case.expected[i] is not ...]
    found = []
    for i in wrong:
        subject, own = f"The {PLACES[i]} value that you return", value(shown, i, i)
        each = _form(own.result, own.case.expected, subject)
        if each := each or _one_value(exercise, [value(t, i, i) for t in trials], subject):
            found.append(each)
    sentences = [each.message for each in found[:2]]
    if right and len(trials) > 1:
        good, bad = (" and ".join(PLACES[i] for i in group) for group in (right, wrong))
        is_or_are = "is" if len(right) == 1 else "are"
        sentences.insert(
            0,
            f"Of the values that you return, the {good} {is_or_are} right in every example. What "
            f"goes wrong shows in the {bad}.",
        )
    if not sentences:
        return None
    return Mistake(found[0].name if found else "partly right", "\n".join(sentences))


def _one_value(exercise: Exercise, trials: Sequence[Trial], subject: str) -> Mistake | None:
    """How a result is related to the right one, in the same way in every example."""
    pairs = [(as_numbers(trial.result), as_numbers(trial.case.expected)) for trial in trials]
    results = [result for result, _ in pairs if result is not None]
    due = [right for _, right in pairs if right is not None]
    if not len(trials) == len(results) == len(due) > 1:
        return None
    if any(
        result.size != right.size or not right.size
        for result, right in zip(results, due, strict=True)
    ):
        return None
    for name, words, values in _relations(results, due, dict(_quantities(exercise, trials))):
        if all(trial.gave(value) for trial, value in zip(trials, values, strict=True)):
            return Mistake(name, f"{subject} {words}, in every example.")
    return None


def _relations(
    results: list[np.ndarray], due: list[np.ndarray], quantities: dict[str, np.ndarray]
) -> Iterator[tuple[str, str, Iterable[Any]]]:
    """A symptom's name and words, and what each result would be if it held."""
    yield "sign reversed", "has the right size but the wrong sign", map(np.negative, due)

    largest = np.abs(due[0]).argmax()
    given, right = results[0].flat[largest], due[0].flat[largest]
    ratio, gap = (float(f"{number:.10g}") for number in (given / right, given - right))
    factors, terms = {}, {}
    if ratio and np.isfinite(ratio):
        is_fraction = abs(ratio) < 1 and np.isclose(1 / ratio, np.round(1 / ratio))
        factors[f"divided by {1 / ratio:.6g}" if is_fraction else f"times {ratio:.6g}"] = np.full(
            len(due), ratio
        )
    terms[f"{'plus' if gap > 0 else 'minus'} {abs(gap):.6g}"] = np.full(len(due), gap)
    for words, values in quantities.items():
        for k, more in (
            (1, ""),
            (2, ", doubled"),
            (0.5, ", halved"),
            (-1, ", with the sign reversed"),
        ):
            factors[f"times {words}{more}"] = k * values
            factors[f"divided by {words}{more}"] = k / values
            factors[f"times {words} squared{more}"] = k * values**2
        for k, how in ((1, "plus"), (-1, "minus"), (-2, "minus twice")):
            terms[f"{how} {words}"] = k * values
    for words, values in factors.items():
        yield (
            "out by a factor",
            f"is exactly the right value {words}",
            map(np.multiply, due, values),
        )
    for words, values in terms.items():
        yield "out by a term", f"is exactly the right value {words}", map(np.add, due, values)

    for words, function in (
        ("square", np.square),
        ("square root", np.sqrt),
        ("absolute value", np.abs),
    ):
        name = f"{words} of the right value"
        yield name, f"is exactly the {name}", map(function, due)
    if all(
        a.shape == b.shape and b.ndim == 1 and b.size > 1 for a, b in zip(results, due, strict=True)
    ):
        pairs = list(zip(results, due, strict=True))
        yield "entries reversed", "has the right entries in reverse order", map(np.flip, due)
        yield (
            "one entry wrong",
            "is right except for its first entry",
            (np.append(a[0], b[1:]) for a, b in pairs),
        )
        yield (
            "one entry wrong",
            "is right except for its last entry",
            (np.append(b[:-1], a[-1]) for a, b in pairs),
        )


def _quantities(exercise: Exercise, trials: Sequence[Trial]) -> Iterator[tuple[str, np.ndarray]]:
    """The numbers that can be read off the arguments, if they are not the same in every example."""
    for i, name in enumerate(() if exercise.probe else exercise.parameters):
        args = [trial.args[i] for trial in trials]
        if all(isinstance(arg, list) or (isinstance(arg, np.ndarray) and arg.ndim) for arg in args):
            name, args = f"len({name})", [*map(len, args)]
        if all(isinstance(arg, int | float) for arg in args) and len(set(args)) > 1:
            yield f"`{name}`", np.array(args, dtype=float)
