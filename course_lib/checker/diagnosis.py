"""Chooses what to say about a set of trials. A wrong diagnosis is worse than none."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from course_lib.checker import crashes, experiments
from course_lib.checker.case import Function
from course_lib.checker.compare import each_number, is_shallow
from course_lib.checker.exercise import Exercise, Mistake
from course_lib.checker.running import is_marking
from course_lib.checker.search.allowed import GaveUp
from course_lib.checker.search.repair import Repair, Search
from course_lib.checker.symptoms import EXACT, first_wrong_entry, symptom_of
from course_lib.checker.trial import Trial
from course_lib.checker.variables import notebook_variable, unused_variable

NOT_ON_ONE_LINE = ("fixed-answer", "parameters-in-another-order")


@dataclass(frozen=True)
class Diagnosis:
    mistake: Mistake | None = None
    is_named: bool = False  # the mistake is one of the exercise's own, and not a symptom
    repair: Repair | None = None


def diagnose(
    exercise: Exercise, function: Function, trials: Sequence[Trial], parts: list[slice | None]
) -> Diagnosis:
    """One of the exercise's own mistakes; or else a symptom, a line, or both."""
    shown = next(trial for trial in trials if not trial.passed)
    found = crashes.endless_loop(trials[-1]) or crashes.wrong_signature(exercise, function, shown)
    if found := found or _no_result(trials):
        return Diagnosis(found)
    found = crashes.caret(trials) or _changed_input(exercise, trials)
    if not found:
        known = [mistake for mistake in exercise.mistakes if explains(mistake, trials)]
        if len(known) == 1:
            return Diagnosis(known[0], is_named=True)

    symptom = symptom_of(exercise, trials)
    found = found or crashes.python_slip(trials)
    if not found and not exercise.probe:
        found = (
            experiments.fixed_answer(exercise, function, trials)
            or next((mistake for mistake in ROUNDING if explains(mistake, trials)), None)
            or (symptom if symptom and symptom.id in EXACT else None)
            or experiments.ignored_input(exercise, function, trials)
            or experiments.fixed_length(trials)
            or experiments.other_order(exercise, function, trials)
            or experiments.needs_floats(exercise, function, trials)
        )
    repair = crash = None
    if not is_marking.get() and not (found and found.id in NOT_ON_ONE_LINE):
        with suppress(GaveUp, RecursionError):
            search = Search(exercise, function, trials, parts)
            crash = search.crash
            repair = search.repair()
    if not repair and (outside := notebook_variable(function)):
        found = replace(found, message=f"{found.message}\n{outside.message}") if found else outside
    found = found or crashes.explain_crash(shown, crash) or symptom
    if not (found or repair):
        found = unused_variable(function) or first_wrong_entry(shown)
    return Diagnosis(found, repair=repair)


def diagnose_hidden(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    """For an answer that passes the public cases, which rules out the exercise's own mistakes."""
    gives_up = all(trial.error for trial in trials) or all(
        experiments.same_result(trial, trials[0]) for trial in trials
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


def _changed_input(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    for trial in trials:
        if trial.changed:
            return Mistake(
                "changes its inputs",
                f"Your function changes the caller's `{exercise.parameters[trial.changed[0]]}`. "
                "`a -= b` and `a[i] = b` alter an array in place; `a = a - b` makes a new one.",
            )
    return None


ROUNDING = [
    Mistake(
        "// or int() drops the fraction",
        "Your result has lost everything after the decimal point. Did you divide with `//`, or "
        "use `int()`? Ordinary division is `/`.",
        [partial(each_number, np.floor), partial(each_number, np.trunc)],
    ),
    Mistake(
        "rounds the result",
        "Your result is the right one, rounded. Return every digit, and round only when you print.",
        [partial(each_number, partial(np.round, decimals=digits)) for digits in range(13)],
    ),
]
